{#- An ensemble's totals, unless a kernel finds them. #}
{%- if let Totals::Branches(terms) = program.totals %}
{%- for term in terms %}

{% if term.score.is_some() -%}
static inline {{ total }} {{ m }}tree_{{ loop.index0 }}(const {{ input }} *row) {
{%- else -%}
static inline void {{ m }}tree_{{ loop.index0 }}(const {{ input }} *row, {{ total }} *totals) {
{%- endif %}
{{- self.body(term.branches, false) }}
}
{%- endfor %}
{%- endif %}
{%- if !program.kernels.row %}

{% if program.total.is_float() -%}
// Adds the trees in the model's order, because another order would change the last bits.
{% endif -%}
static inline void {{ m }}totals_row(const {{ input }} *row, {{ total }} *totals) {
    {%- for start in scoring.start %}
    totals[{{ loop.index0 }}] = {{ start }};
    {%- endfor %}
    {%- if let Totals::Branches(terms) = program.totals %}
    {%- for term in terms %}
    {%- if let Some(score) = term.score %}
    totals[{{ score }}] += {{ m }}tree_{{ loop.index0 }}(row);
    {%- else %}
    {{ m }}tree_{{ loop.index0 }}(row, totals);
    {%- endif %}
    {%- endfor %}
    {%- else %}
    {{ m }}packed_totals(row, totals);
    {%- endif %}
    {%- if let Some(sum) = scoring.sum_of_pair %}
    totals[0] = {{ sum }} - totals[1];
    {%- endif %}
}
{%- endif %}
