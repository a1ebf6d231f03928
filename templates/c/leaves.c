{#- A single tree's answers, by the index of the leaf. #}
{%- if let Some(branches) = program.leaf_finder %}

static inline uint32_t {{ m }}leaf_row(const {{ input }} *row) {
{{- self.body(branches, false) }}
}
{%- endif %}
{%- for answer in program.answers %}
{%- if program.derives(answer) %}
{%- let element = self.element(answer.kind) %}
{%- if let Some(count) = answer.kind.count() %}

static inline void {{ m }}{{ answer.kind.deriver() }}(uint32_t leaf, {{ element }} *out) {
    {%- if let Some(table) = answer.table %}
    static const {{ element }} by_leaf[] = {{ self.flat(table) }};
    for (size_t i = 0; i < {{ big_m }}{{ count }}; i++) {
        out[i] = by_leaf[(size_t)leaf * {{ big_m }}{{ count }} + i];
    }
    {%- else if interface.classes.is_some() %}
    {{ m }}proba_from(leaf, out);
    {%- else %}
    out[0] = {{ m }}prediction_from(leaf);
    {%- endif %}
}
{%- else if let Some(table) = answer.table %}

static inline {{ element }} {{ m }}prediction_from(uint32_t leaf) {
    static const {{ element }} by_leaf[] = {{ self.flat(table) }};
    return by_leaf[leaf];
}
{%- endif %}
{%- endif %}
{%- endfor %}
