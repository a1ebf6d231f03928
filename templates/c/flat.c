{%- for answer in program.answers %}
{%- let element = self.element(answer.kind) %}
{%- let gives_array = answer.kind.count().is_some() %}

{% if gives_array -%}
// Writes the {{ answer.kind.noun(model) }} for one flat row.
{{ public }}void {{ m }}{{ answer.kind.stem() }}_row(const {{ input }} *row, {{ element }} *out) {
{%- else -%}
// The {{ answer.kind.noun(model) }} for one flat row.
{{ public }}{{ element }} {{ m }}predict_row(const {{ input }} *row) {
{%- endif %}
{%- match answer.row %}
{%- when Source::Branches(branches) %}
    {{- self.body(branches, *gives_array) }}
{%- when Source::Packed(table) %}
    {%- if let Some(count) = answer.kind.count() %}
    for (size_t i = 0; i < {{ big_m }}{{ count }}; i++) {
        out[i] = 0;
    }
    {{ m }}packed_{{ table.name }}(row, out);
    {%- else %}
    return {{ m }}packed_{{ table.name }}(row);
    {%- endif %}
{%- when Source::Previous %}
    {%- if interface.classes.is_some() %}
    {{ m }}proba_row(row, out);
    {%- else %}
    out[0] = {{ m }}predict_row(row);
    {%- endif %}
{%- when Source::Derived %}
    {%- if program.scoring.is_some() %}
    {{ total }} totals[{{ big_m }}SCORE_COUNT];
    {{ m }}totals_row(row, totals);
    {%- else %}
    const uint32_t leaf = {{ m }}leaf_row(row);
    {%- endif %}
    {%- if gives_array %}
    {{ m }}{{ answer.kind.deriver() }}({{ program.core() }}, out);
    {%- else %}
    return {{ m }}prediction_from({{ program.core() }});
    {%- endif %}
{%- endmatch %}
}
{%- endfor %}
{%- for answer in program.answers %}
{%- let stem = answer.kind.stem() %}

// {{ m }}{{ stem }}_row for each of `count` rows, which lie one after another.
{{ public }}void {{ m }}{{ stem }}_batch(const {{ input }} *rows, size_t count, {{ self.element(answer.kind) }} *out) {
{%- if let Some(block) = program.kernels.block %}
    {%- decl found %}
    {%- if program.scoring.is_some() %}
    {%- let found = format!("&totals[i * {}SCORE_COUNT]", self.big_m) %}
    {{ total }} totals[{{ block }} * {{ big_m }}SCORE_COUNT];
    {%- else %}
    {%- let found = "leaf[i]".to_owned() %}
    uint32_t leaf[{{ block }}];
    {%- endif %}
    for (size_t start = 0; start < count; start += {{ block }}) {
        const size_t size = count - start < {{ block }} ? count - start : {{ block }};
        {{ m }}{{ program.core() }}_block(&rows[start * {{ big_m }}FEATURE_COUNT], size, {{ program.core() }});
        for (size_t i = 0; i < size; i++) {
            {%- if let Some(width) = answer.kind.count() %}
            {{ m }}{{ answer.kind.deriver() }}({{ found }}, &out[(start + i) * {{ big_m }}{{ width }}]);
            {%- else %}
            out[start + i] = {{ m }}prediction_from({{ found }});
            {%- endif %}
        }
    }
{%- else %}
    for (size_t i = 0; i < count; i++) {
        {%- if let Some(width) = answer.kind.count() %}
        {{ m }}{{ stem }}_row(&rows[i * {{ big_m }}FEATURE_COUNT], &out[i * {{ big_m }}{{ width }}]);
        {%- else %}
        out[i] = {{ m }}predict_row(&rows[i * {{ big_m }}FEATURE_COUNT]);
        {%- endif %}
    }
{%- endif %}
}
{%- endfor %}
