{#- The link in fixed point. #}
{%- if let Some(decay) = scoring.decay %}

// 2^{{ self::DECAY_BITS }} * e^-x, where x is the gap between two scores as the link weighs it.
//
// It is a whole number of halvings, and a Taylor series for the rest of one.
static inline uint32_t {{ m }}decay(uint32_t gap) {
    const uint64_t halvings = (uint64_t)gap * {{ decay.factor }}u >> {{ decay.shift }};
    const uint64_t rest = halvings & 0xffffff;
    {%- for term in decay.taylor %}
    {%- if loop.first %}
    uint32_t power = {{ term }};
    {%- else %}
    power = {{ term }} - (uint32_t)(power * rest >> 24);
    {%- endif %}
    {%- endfor %}
    return halvings >> 24 < 32 ? power >> (halvings >> 24) : 0;
}
{%- if scoring.link != Link::Exp %}

static inline int32_t {{ m }}share(uint64_t part, uint64_t whole) {
    return (int32_t)(((part << {{ self::SHARE_BITS }}) + whole / 2) / whole);
}
{%- endif %}
{%- endif %}

static inline void {{ m }}link(const int32_t *totals, int32_t *out) {
    {%- if scoring.link == Link::Softmax %}
    int32_t greatest = {{ m }}score(totals, 0);
    uint64_t sum = 0;
    {{ each_score }} {
        greatest = {{ m }}score(totals, i) > greatest ? {{ m }}score(totals, i) : greatest;
    }
    {{ each_score }} {
        out[i] = (int32_t){{ m }}decay((uint32_t)greatest - (uint32_t){{ m }}score(totals, i));
        sum += (uint32_t)out[i];
    }
    {{ each_score }} {
        out[i] = {{ m }}share((uint32_t)out[i], sum);
    }
    {%- else %}
    {{ each_score }} {
        const int32_t score = {{ m }}score(totals, i);
        {%- match scoring.link %}
        {%- when Link::Sigmoid(_) %}
        const uint32_t one = (uint32_t)1 << {{ self::DECAY_BITS }}, odds = {{ m }}decay((uint32_t)(score < 0 ? -score : score));
        out[i] = {{ m }}share(score < 0 ? odds : one, one + odds);
        {%- when Link::Exp %}
        out[i] = (int32_t){{ m }}decay((uint32_t){{ scoring.link_constant }} - (uint32_t)score);
        {%- when Link::SignedSquare %}
        const int32_t square = (int32_t)((int64_t)score * score >> {{ scoring.link_constant }});
        out[i] = score < 0 ? -square : square;
        {%- when Link::Step %}
        out[i] = score > 0 ? {{ scoring.one }} : 0;
        {%- else %}
        out[i] = score;
        {%- endmatch %}
    }
    {%- endif %}
}
