{#- The link in floating point. #}
{%- let zero = scoring.zero.as_str() %}
{%- let one = scoring.one.as_str() %}
{%- if let Some(exp) = scoring.exp %}
{%- let word = format!("uint{}_t", exp.format[0]) %}

// e^x to within one unit in the last place.
//
// It is 2^k * e^r, where r = x - k * ln 2 is small enough for a Taylor series. ln 2 comes in two
// parts, of which the first is short enough to multiply exactly. So the bound holds whether or not
// the compiler fuses multiplications with additions. 2^k is applied in two halves, so that the
// result can overflow or be subnormal.
static inline {{ linked }} {{ m }}exp({{ linked }} x) {
    x = x < -{{ exp.limit }} ? -{{ exp.limit }} : x > {{ exp.limit }} ? {{ exp.limit }} : x;
    const int k = (int)(x * {{ exp.log2_e }} + {{ exp.shift.1 }}) - {{ exp.shift.0 }};
    const {{ linked }} high = x - ({{ linked }})k * {{ exp.ln_2[0] }}, low = ({{ linked }})k * {{ exp.ln_2[1] }};
    const {{ linked }} r = high - low;
    {%- for term in exp.taylor %}
    {% if loop.first %}{{ linked }} tail = {% else %}tail = tail * r + {% endif %}{{ term }};
    {%- endfor %}
    union { {{ word }} bits; {{ linked }} value; } half, rest;
    half.bits = ({{ word }})(k / 2 + {{ exp.format[2] }}) << {{ exp.format[1] }};
    rest.bits = ({{ word }})(k - k / 2 + {{ exp.format[2] }}) << {{ exp.format[1] }};
    return ({{ one }} + (high + (r * r * tail - low))) * half.value * rest.value;
}
{%- endif %}

static inline void {{ m }}link(const {{ total }} *totals, {{ linked }} *out) {
    {%- if scoring.link == Link::Softmax %}
    {{ linked }} greatest = {{ self.cast(total, linked) }}{{ m }}score(totals, 0), sum = {{ zero }};
    {{ each_score }} {
        out[i] = {{ self.cast(total, linked) }}{{ m }}score(totals, i);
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
        const {{ linked }} score = {{ self.cast(total, linked) }}{{ m }}score(totals, i);
        out[i] = {% match scoring.link %}
        {%- when Link::Sigmoid(_) -%}
            {{ one }} / ({{ one }} + {{ m }}exp(-{% if let Some(steepness) = scoring.steepness %}{{ steepness }} * {% endif %}score))
        {%- when Link::Exp %}{{ m }}exp(score)
        {%- when Link::SignedSquare %}score == 0 ? score : score < 0 ? -score * score : score * score
        {%- when Link::Step %}score > 0 ? {{ one }} : {{ zero }}
        {%- else %}score
        {%- endmatch %};
    }
    {%- endif %}
}
