{% let width = forest.leaf_width() -%}
/* The bits of each total before any leaf is added. */
static const {{ word }} {{ k }}start[] = {
{{ self::start(forest) }}
};

/* Trees are in groups, {% if width > 1 %}here just one{% else %}one per score{% endif %}. Group g is from bound g up to the next. */
static const uint32_t {{ k }}bounds[] = {
    0,
{{ self::list(forest.ends.iter()) }}
};
{%- if width > 1 %}

/* The bits of the vectors that leaves index. */
static const {{ word }} {{ k }}vectors[] = {
{{ self.words(forest.vectors) }}
};
{%- endif %}

{{ big_k }}INLINE {{ sum }} {{ k }}value({{ word }} bits) {
    union { {{ word }} bits; {{ sum }} value; } leaf;
    leaf.bits = bits;
    return leaf.value;
}

{{ big_k }}INLINE void {{ k }}add_leaf(uint64_t answer, {{ sum }} *sums) {
{%- if width > 1 %}
    const {{ word }} *vector = {{ k }}vectors + answer * {{ width }};
    for (size_t score = 0; score < {{ width }}; score++) sums[score] += {{ k }}value(vector[score]);
{%- else %}
    *sums += {{ k }}value({% if word != "uint64_t" %}({{ word }}){% endif %}answer);
{%- endif %}
}
