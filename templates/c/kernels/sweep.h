/* ---- The sweep ----
   Each value is replaced by its rank among the thresholds on its feature, a byte. A row then carries
   the number of the first exit of the subtree that it is in. At each split, in pre-order, the rows
   that carry the split's number and rank above it take the number of its right side. */

/* The source of a line of ranks{% if forest.sets %}, or for a window of levels, of two{% endif %}. */
typedef struct {
    {{ k }}column column;
    uint32_t cuts, depth; /* a search tree: its root is 1, and i has 2i and 2i + 1 */
} {{ k }}ranking;

/* The swept part of a tree. Below it are values alone (0), twigs (1) or the walk's nodes (2). */
typedef struct {
    uint32_t first_step, step_count, first_set, first_exit, first_value, value_count, steps_below;
    uint8_t stragglers, below;
} {{ k }}top;

static const {{ k }}ranking {{ k }}rankings[] = {
{{ self.rankings(sweep.rankings) }}
};

{{ self.table("cuts", "uint64_t", sweep.cuts.as_flattened()) }}

static const {{ k }}top {{ k }}tops[] = {
{{ self::tops(sweep) }}
};

/* Five bytes each: two for a line of ranks, then a cut, the number before and the number after.
   Ranks and cuts are signed.{% if !sweep.sets.is_empty() %} A cut of {{ SET_STEP }} tests the next set instead.{% endif %} */
{{ self.table("steps", "uint64_t", sweep.steps.as_flattened()) }}
{%- if !sweep.sets.is_empty() %}

{{ self.table("sets", "uint64_t", sweep.sets.as_flattened()) }}
{%- endif %}
{%- if !sweep.exits.is_empty() %}

static const uint32_t {{ k }}exits[] = {
{{ self::numbers(sweep.exits) }}
};
{%- endif %}

{{ self.table("values", word, sweep.values) }}
{%- if let Some(across) = across %}

{% include "c/kernels/across.h" %}
{%- endif %}

{% include "c/kernels/vectors.h" %}

/* Counts the cuts below the number in each of up to {{ BUNCH }} rows. */
static void {{ k }}rank_numbers(const {{ k }}loops *loops, const {{ k }}ranking *ranking,
        const {{ input }} *rows, size_t count, uint16_t *counts) {
    const {{ input }} *slots = rows + ranking->column.slot;
    double numbers[{{ BUNCH }}] {{ big_k }}ALIGNED;
    for (size_t row = 0; row < count; row++) numbers[row] = slots[row * {{ forest.slots }}];
    for (size_t row = count; row < {{ BUNCH }}; row++) numbers[row] = 0;
    loops->search(ranking, numbers, counts);
}

/* Ranks up to {{ BUNCH }} rows, into the start of each line. */
static void {{ k }}rank(const {{ k }}loops *loops, const {{ input }} *rows, size_t count,
        uint8_t *ranks, size_t line) {
    /* The processor does not foresee reading by column, so the next bunch is fetched meanwhile. */
    const size_t share = {{ k }}least(count * {{ forest.slots }} * sizeof *rows / {{ sweep.rankings.len() }}, {{ 64 * BUNCH }});
    uintptr_t next = (uintptr_t)(rows + count * {{ forest.slots }});
    for (size_t index = 0; index < {{ sweep.rankings.len() }}; index++, ranks += line, next += share) {
        const {{ k }}ranking *ranking = &{{ k }}rankings[index];
        uint16_t counts[{{ BUNCH }}];
        {{ k }}prefetch(next, share);
{%- if forest.sets %}
        if (ranking->column.reading) {
            const {{ k }}column column = ranking->column;
            for (size_t row = 0; row < {{ BUNCH }}; row++) {
                double x = row < count ? rows[row * {{ forest.slots }} + column.slot] : 0;
                uint64_t level = {{ k }}level_key(&column, x) - column.window;
                ranks[row] = level / 8 % 16;
                ranks[line + row] = (uint8_t)((level < {{ SET_WINDOW }}) << (level % 8));
            }
            ranks += line;
            continue;
        }
{%- endif %}
        {{ k }}rank_numbers(loops, ranking, rows, count, counts);
        for (size_t row = 0; row < {{ BUNCH }}; row++) ranks[row] = (uint8_t)(counts[row] ^ 0x80);
    }
}
{%- if !sweep.twigs.is_empty() %}

{% include "c/kernels/twigs.h" %}
{%- endif %}
