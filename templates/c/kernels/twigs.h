/* ---- Twigs: the parts of deep trees that lie below the sweep ----
   They compare ranks in place of keys, which makes a node a quarter of the size. A path goes
   `distance` nodes on, or one more if its rank is above `cut`. A leaf reads line 0, whose rank is
   always 0, and has no distance; its `cut` is the position of its answer. */
typedef struct __attribute__((may_alias)) {
    uint16_t cut;
    uint8_t line, distance;
} {{ k }}twig;
{%- let lines = sweep.twig_rankings.len() + 1 %}

{{ self.table("twigs", "uint64_t", sweep.twigs.as_flattened()) }}
{%- if lines > 1 %}

static const {{ k }}ranking {{ k }}twig_rankings[] = {
{{ self.rankings(sweep.twig_rankings) }}
};
{%- endif %}

typedef struct {
    const uint16_t *ranks;
    const {{ word }} *answers;
} {{ k }}twig_source;

{{ big_k }}INLINE const {{ k }}twig *{{ k }}twig_at(uint32_t node) {
    return (const {{ k }}twig *){{ k }}twigs.words + node;
}

{{ big_k }}INLINE uint32_t {{ k }}twig_step({{ k }}twig_source source, size_t row, uint32_t node) {
    const {{ k }}twig *twig = {{ k }}twig_at(node);
    return node + twig->distance + ((source.ranks + row * {{ lines }})[twig->line] > twig->cut);
}

{{ big_k }}INLINE size_t {{ k }}twig_is_split(uint32_t node) {
    return {{ k }}twig_at(node)->distance != 0;
}

{{ big_k }}INLINE uint64_t {{ k }}twig_answer({{ k }}twig_source source, uint32_t leaf) {
    return source.answers[{{ k }}twig_at(leaf)->cut];
}
{%- let w = format!("{}twig_", self.k) %}
{% include "c/kernels/paths.h" %}

/* Goes a line at a time, since one search tree can fill the cache. */
static void {{ k }}rank_for_twigs(const {{ k }}loops *loops, const {{ input }} *rows, size_t count,
        uint16_t *ranks) {
    for (size_t row = 0; row < count; row++) ranks[row * {{ lines }}] = 0;
{%- if lines > 1 %}
    for (size_t line = 1; line < {{ lines }}; line++) {
        for (size_t first = 0; first < count; first += {{ BUNCH }}) {
            size_t bunch = {{ k }}least(count - first, {{ BUNCH }});
            uint16_t counts[{{ BUNCH }}];
            {{ k }}rank_numbers(loops, &{{ k }}twig_rankings[line - 1], rows + first * {{ forest.slots }}, bunch, counts);
            for (size_t row = 0; row < bunch; row++) ranks[(first + row) * {{ lines }} + line] = counts[row];
        }
    }
{%- else %}
    (void)loops;
    (void)rows;
{%- endif %}
}
