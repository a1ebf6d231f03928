{#- From an ensemble's totals to its answers. #}
{%- let each_score = format!("for (size_t i = 0; i < {}SCORE_COUNT; i++)", self.big_m) %}

static inline {{ total }} {{ m }}score(const {{ total }} *totals, size_t i) {
    {%- if let Some(base) = scoring.late_base %}
    {%- if is_small %}
    const {{ total }} base =
        {%- for each in base %} {% if !loop.last %}i == {{ loop.index0 }} ? {{ each }} :{% else %}{{ each }}{% endif %}{% endfor %};
    {%- else %}
    static const {{ total }} bases[] = {{ self.list(base) }};
    const {{ total }} base = bases[i];
    {%- endif %}
    {%- endif %}
    return totals[i]{{ scoring.scaling.as_deref().unwrap_or("") }}{% if scoring.late_base.is_some() %} + base{% endif %};
}
{%- let linked = scoring.linked.c() %}
{%- let is_linked = scoring.has_link() || scoring.shared_score %}
{%- if is_linked && scoring.linked.is_float() %}
    {%- include "c/link.c" %}
{%- else if is_linked %}
    {%- include "c/link_fixed.c" %}
{%- endif %}

static inline {{ self.element(&AnswerKind::Prediction) }} {{ m }}prediction_from(const {{ total }} *totals) {
{%- match scoring.choice %}
{%- when Some(Choice::Above(cut)) %}
    return {{ m }}score(totals, 0) > {{ cut }};
{%- when Some(Choice::Greatest) %}
    size_t best = 0;
    {{ each_score }} {
        best = {{ m }}score(totals, i) > {{ m }}score(totals, best) ? i : best;
    }
    return (int32_t)best;
{%- when Some(Choice::Prefer { class, share, first_other }) %}
    if ({{ m }}score(totals, {{ class }}) >= {{ share }}) {
        return {{ class }};
    }
    size_t best = {{ first_other }};
    {{ each_score }} {
        best = i != {{ class }} && {{ m }}score(totals, i) > {{ m }}score(totals, best) ? i : best;
    }
    return (int32_t)best;
{%- when None %}
    {%- if is_linked %}
    {{ linked }} value;
    {{ m }}link(totals, &value);
    return {{ self.cast(linked, output) }}value;
    {%- else %}
    return {{ self.cast(total, output) }}{{ m }}score(totals, 0);
    {%- endif %}
{%- endmatch %}
}
{%- if scoring.choice.is_some() %}

static inline void {{ m }}proba_from(const {{ total }} *totals, {{ output }} *out) {
    {%- if scoring.shared_score %}
    {{ linked }} shares[2];
    {{ m }}link(totals, &shares[1]);
    shares[0] = {{ scoring.one }} - shares[1];
    {%- else if is_linked %}
    {{ linked }} shares[{{ big_m }}CLASS_COUNT];
    {{ m }}link(totals, shares);
    {%- endif %}
    for (size_t i = 0; i < {{ big_m }}CLASS_COUNT; i++) {
        {%- if is_linked %}
        out[i] = {{ self.cast(linked, output) }}shares[i];
        {%- else %}
        out[i] = {{ self.cast(total, output) }}{{ m }}score(totals, i);
        {%- endif %}
    }
}
{%- endif %}

static inline void {{ m }}margin_from(const {{ total }} *totals, {{ output }} *out) {
    {{ each_score }} {
        out[i] = {{ self.cast(total, output) }}
        {%- if let Some(scaling) = scoring.margin_scaling %}totals[i]{{ scaling }}{% else %}{{ m }}score(totals, i){% endif %};
    }
}
