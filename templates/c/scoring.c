{#- From an ensemble's totals to its answers. #}
{%- let each_score = format!("for (size_t i = 0; i < {}SCORE_COUNT; i++)", self.big_m) %}

static inline {{ total }} {{ m }}score(const {{ total }} *totals, size_t i) {
    {%- if let Some(base) = scoring.late_base %}
    static const {{ total }} base[] = {{ self.list(base) }};
    {%- endif %}
    return totals[i]
    {%- if let Some(divisor) = scoring.divisor %} / {{ divisor }}{% endif %}
    {%- if scoring.late_base.is_some() %} + base[i]{% endif %};
}
{%- if scoring.uses_exp() %}

// e^x to within one unit in the last place.
//
// It is 2^k * e^r, where r = x - k * ln 2 is small enough for a Taylor series. ln 2 comes in two
// parts, of which the first is short enough to multiply exactly. So the bound holds whether or not
// the compiler fuses multiplications with additions. 2^k is applied in two halves, so that the
// result can overflow or be subnormal.
static inline double {{ m }}exp(double x) {
    static const double taylor[] = {{ self.list(exp.taylor) }};
    x = x < -750.0 ? -750.0 : x > 750.0 ? 750.0 : x;
    const int k = (int)(x * {{ exp.log2_e }} + 2048.5) - 2048;
    const double high = x - k * {{ exp.ln_2[0] }}, low = k * {{ exp.ln_2[1] }};
    const double r = high - low;
    double tail = taylor[0];
    for (size_t i = 1; i < sizeof taylor / sizeof *taylor; i++) {
        tail = tail * r + taylor[i];
    }
    union { uint64_t bits; double value; } half, rest;
    half.bits = (uint64_t)(k / 2 + 1023) << 52;
    rest.bits = (uint64_t)(k - k / 2 + 1023) << 52;
    return (1.0 + (high + (r * r * tail - low))) * half.value * rest.value;
}
{%- endif %}
{%- let is_linked = scoring.has_link() || scoring.shared_score %}
{%- if is_linked %}

static inline void {{ m }}link(const {{ total }} *totals, double *out) {
    {%- if scoring.link == Link::Softmax %}
    double greatest = -DBL_MAX, sum = 0.0;
    {{ each_score }} {
        out[i] = {{ self.cast(total, "double") }}{{ m }}score(totals, i);
        greatest = out[i] > greatest ? out[i] : greatest;
    }
    {{ each_score }} {
        out[i] = {{ m }}exp(out[i] - greatest);
        sum += out[i];
    }
    {{ each_score }} {
        out[i] /= sum;
    }
    {%- else %}
    {{ each_score }} {
        const double score = {{ self.cast(total, "double") }}{{ m }}score(totals, i);
        out[i] = {% match scoring.link %}
        {%- when Link::Sigmoid(_) -%}
            1.0 / (1.0 + {{ m }}exp(-{% if let Some(steepness) = scoring.steepness %}{{ steepness }} * {% endif %}score))
        {%- when Link::Exp %}{{ m }}exp(score)
        {%- when Link::SignedSquare %}score == 0.0 ? score : score < 0.0 ? -score * score : score * score
        {%- when Link::Step %}score > 0.0 ? 1.0 : 0.0
        {%- else %}score
        {%- endmatch %};
    }
    {%- endif %}
}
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
    double value;
    {{ m }}link(totals, &value);
    return {{ self.cast("double", output) }}value;
    {%- else %}
    return {{ self.cast(total, output) }}{{ m }}score(totals, 0);
    {%- endif %}
{%- endmatch %}
}
{%- if scoring.choice.is_some() %}

static inline void {{ m }}proba_from(const {{ total }} *totals, {{ output }} *out) {
    {%- if scoring.shared_score %}
    double shares[2];
    {{ m }}link(totals, &shares[1]);
    shares[0] = 1.0 - shares[1];
    {%- else if is_linked %}
    double shares[{{ big_m }}CLASS_COUNT];
    {{ m }}link(totals, shares);
    {%- endif %}
    for (size_t i = 0; i < {{ big_m }}CLASS_COUNT; i++) {
        {%- if is_linked %}
        out[i] = {{ self.cast("double", output) }}shares[i];
        {%- else %}
        out[i] = {{ self.cast(total, output) }}{{ m }}score(totals, i);
        {%- endif %}
    }
}
{%- endif %}

static inline void {{ m }}margin_from(const {{ total }} *totals, {{ output }} *out) {
    {{ each_score }} {
        out[i] = {{ self.cast(total, output) }}
        {%- if scoring.margin_is_totals %}totals[i]{% else %}{{ m }}score(totals, i){% endif %};
    }
}
