{#- An ensemble as if/else. #}
{%- for term in program.terms %}

{% if term.score.is_some() -%}
static inline {{ total }} {{ m }}tree_{{ loop.index0 }}(const {{ input }} *row) {
{%- else -%}
static inline void {{ m }}tree_{{ loop.index0 }}(const {{ input }} *row, {{ total }} *out) {
{%- endif %}
{{- self.body(term.branches, term.score.is_none()) }}
}
{%- endfor %}
{%- if program.adds_arrays() %}

static inline void {{ m }}add({{ total }} *totals, const {{ total }} *values) {
    for (size_t i = 0; i < {{ big_m }}SCORE_COUNT; i++) {
        totals[i] += values[i];
    }
}
{%- endif %}
{%- if !program.terms.is_empty() %}

// Adds the trees in the model's order, because another order would change the last bits.
static inline void {{ m }}totals_row(const {{ input }} *row, {{ total }} *out) {
    {{ total }} totals[] = {{ self.list(scoring.start) }};
    {%- if program.adds_arrays() %}
    {{ total }} values[{{ big_m }}SCORE_COUNT];
    {%- endif %}
    {%- for term in program.terms %}
    {%- if let Some(score) = term.score %}
    totals[{{ score }}] += {{ m }}tree_{{ loop.index0 }}(row);
    {%- else %}
    {{ m }}tree_{{ loop.index0 }}(row, values);
    {{ m }}add(totals, values);
    {%- endif %}
    {%- endfor %}
    for (size_t i = 0; i < {{ big_m }}SCORE_COUNT; i++) {
        out[i] = totals[i];
    }
}
{%- endif %}
