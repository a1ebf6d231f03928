{#- Tests of a slot against many levels, or under an imported library's reading rule. #}
{%- for category in categories %}
{%- if category.is_decoded %}

// Reads a slot of a flat row as one of {{ category.levels.known.name }}.
static inline int {{ category.levels.known.name }}_from_code({{ input }} slot) {
    {%- let band = category.feature.missing_band %}
    {%- if category.can_be_missing %}
    if ({% if has_nan %}slot != slot{% if band.is_some() %} || {% endif %}{% endif %}
        {%- if let Some(band) = band %}{{ syntax.band_test("slot", band.clone(), true) }}{% endif %}) {
        return {{ category.levels.missing }};
    }
    {%- endif %}
    {%- let count = category.feature.level_count() %}
    {%- match category.codes %}
    {%- when Codes::Exact %}
    {%- if has_nan %}
    if (slot >= 0 && slot < {{ count }} && ({{ input }})(int)slot == slot) {
    {%- else %}
    if ((uint32_t)slot < {{ count }}) {
    {%- endif %}
        return (int)slot;
    }
    {%- when Codes::Truncated %}
    if (slot > -1 && slot < {{ count }}) {
        return (int)slot;
    }
    {%- when Codes::TruncatedF32 %}
    if ((float)slot >= 0 && (float)slot < {{ count }}) {
        return (int)(float)slot;
    }
    {%- endmatch %}
    return {{ category.levels.unseen }};
}
{%- endif %}
{%- endfor %}
{%- for (group, number) in groups %}

static inline int {{ m }}group_{{ number }}_has({{ input }} slot) {
    {%- if is_small %}
    {#- A switch may become a table. #}
    const int level = {{ group.category }}_from_code(slot);
    return {% for variant in group.variants %}{% if !loop.first %} ||
        {% endif %}level == {{ variant }}{% endfor %};
    {%- else %}
    switch ({{ group.category }}_from_code(slot)) {
    {%- for variant in group.variants %}
    case {{ variant }}:
    {%- endfor %}
        return 1;
    default:
        return 0;
    }
    {%- endif %}
}
{%- endfor %}
