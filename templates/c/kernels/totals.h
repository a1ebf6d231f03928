{% let scores = forest.start.len() -%}
{% let width = forest.leaf_width() -%}
/* The totals of one row, walking the trees in step. */
static {{ big_k }}APART void {{ k }}walk_row(const {{ input }} *row, {{ sum }} *out) {
    {{ self.room(sizes.row_keys) }}
    {{ k }}source source = {{ k }}keys(row, 1, room);
    for (size_t group = 0; group < {{ forest.ends.len() }}; group++) {
        uint32_t at[{{ LANES }}], end = {{ k }}bounds[group + 1];
        {{ sum }} sums[{{ width }}];
        for (size_t i = 0; i < {{ width }}; i++) sums[i] = {{ k }}value({{ k }}start[group + i]);
        for (uint32_t first = {{ k }}bounds[group]; first < end; first += {{ LANES }}) {
            size_t lanes = {{ k }}least(end - first, {{ LANES }});
            for (uint32_t lane = 0; lane < lanes; lane++) at[lane] = first + lane;
            {{ k }}march(source, 0, 0, at, lanes, {{ forest.pace.steps }});
{%- if forest.pace.stragglers %}
            {{ k }}finish(source, 0, 0, at, lanes);
{%- endif %}
            for (size_t lane = 0; lane < lanes; lane++) {{ k }}add_leaf({{ k }}answer(source, at[lane]), sums);
        }
        for (size_t i = 0; i < {{ width }}; i++) out[group + i] = sums[i];
    }
}

{#- The frame of a block kernel. The body adds `tree` to `sums`, for `count` rows. #}
{%- macro each_tree(padded) %}
{%- let body %}{{ caller() }}{% endlet %}
{%- if width > 1 %}
    {{ sum }} *sums = out;
    for (size_t i = 0; i < count * {{ width }}; i++) sums[i] = {{ k }}value({{ k }}start[i % {{ width }}]);
    for (uint32_t tree = 0; tree < {{ k }}bounds[1]; tree++) {
        {{ body|trim|indent(8) }}
    }
{%- else %}
    for (size_t score = 0; score < {{ scores }}; score++) {
        {{ sum }} sums[{{ sizes.block.next_multiple_of(BUNCH) }}] {{ big_k }}ALIGNED;
        for (size_t row = 0; row < {{ padded }}; row++) sums[row] = {{ k }}value({{ k }}start[score]);
        for (uint32_t tree = {{ k }}bounds[score]; tree < {{ k }}bounds[score + 1]; tree++) {
            {{ body|trim|indent(12) }}
        }
        for (size_t row = 0; row < count; row++) out[row * {{ scores }} + score] = sums[row];
    }
{%- endif %}
{%- endmacro %}

/* The totals of up to {{ self.part() }} rows, walking them in step. */
static {{ big_k }}APART void {{ k }}walk(const {{ input }} *rows, size_t count, {{ sum }} *out) {
    {{ self.room(sizes.block_keys) }}
    {{ k }}source source = {{ k }}keys(rows, count, room);
{%- call each_tree("count") %}
{{ k }}add_tree(source, &tree, NULL, {{ self.pace() }}, count, sums);
{%- endcall %}
}
{%- if let Some(sweep) = sweep %}

#if defined(__GNUC__) && (__GNUC__ >= 9 || defined(__clang__)) && !defined(_WIN32) && \
    ((defined(__x86_64__) && defined(__SSE2__) && __STDC_HOSTED__) || \
     (defined(__AARCH64EL__) && defined(__ARM_NEON)))
#define {{ big_k }}VECTORS

/* Large tables are strings, which build many times faster than numbers. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"

{% include "c/kernels/sweep.h" %}

#pragma GCC diagnostic pop

/* The totals of a block of rows, sweeping each tree and walking what is below. */
static {{ big_k }}APART void {{ k }}sweep_block(const {{ k }}loops *loops, const {{ input }} *rows, size_t count,
        {{ sum }} *out) {
    size_t line = (count + {{ BUNCH - 1 }}) / {{ BUNCH }} * {{ BUNCH }};
    uint8_t ranks[{{ sizes.ranks }}] {{ big_k }}ALIGNED, exits[{{ sizes.block.next_multiple_of(BUNCH) }}] {{ big_k }}ALIGNED;
    for (size_t first = 0; first < count; first += {{ BUNCH }}) {
        size_t bunch = {{ k }}least(count - first, {{ BUNCH }});
        {{ k }}rank(loops, rows + first * {{ forest.slots }}, bunch, ranks + first, line);
    }
{%- if !sweep.twigs.is_empty() %}
    uint16_t twig_ranks[{{ sizes.twig_ranks }}];
    {{ k }}rank_for_twigs(loops, rows, count, twig_ranks);
{%- endif %}
{%- if self::walks_nodes(sweep) %}
    {{ self.room(sizes.sweep_keys) }}
    {{ k }}source source = {{ k }}keys(rows, count, room);
{%- endif %}
{%- call each_tree("line") %}
const {{ k }}top *top = &{{ k }}tops[tree];
const {{ word }} *values = {{ k }}values.words + top->first_value;
{%- if !sweep.twigs.is_empty() %}
if (top->below == 1) {
    /* They arrive during the sweep. There are about two nodes for each leaf. */
    {{ k }}prefetch((uintptr_t){{ k }}twig_at({{ k }}exits[top->first_exit]), 8 * top->value_count);
    {{ k }}prefetch((uintptr_t)values, sizeof *values * top->value_count);
}
{%- endif %}
loops->sweep(top, ranks, line, exits);
if (top->below == 0) loops->add_values(values, top->value_count, exits, line, sums);
{%- if !sweep.twigs.is_empty() %}
if (top->below == 1) {
    {{ k }}twig_source twigs = {twig_ranks, values};
    {{ k }}twig_add_tree(twigs, {{ k }}exits + top->first_exit, exits,
        top->steps_below, top->stragglers, count, sums);
}
{%- endif %}
{%- if self::walks_nodes(sweep) %}
if (top->below == 2) {
    {{ k }}add_tree(source, {{ k }}exits + top->first_exit, exits,
        top->steps_below, top->stragglers, count, sums);
}
{%- endif %}
{%- endcall %}
}
{%- if across.is_some() %}

/* The totals of one row, sweeping across the trees. */
static void {{ k }}sweep_row(const {{ k }}loops *loops, const {{ input }} *row, {{ sum }} *out) {
    {{ k }}ranked ranked {{ big_k }}ALIGNED;
    uint8_t exits[{{ TREES }}] {{ big_k }}ALIGNED = {0};
    {{ k }}rank_row(row, &ranked);
    for (size_t score = 0, tree = 0; score < {{ scores }}; score++) {
        {{ sum }} sum = {{ k }}value({{ k }}start[score]);
        while (tree < {{ k }}bounds[score + 1]) {
            size_t first = tree / {{ TREES }} * {{ TREES }}, stop = {{ k }}least({{ k }}bounds[score + 1], first + {{ TREES }});
            if (tree == first) loops->cross(&ranked, tree / {{ TREES }}, exits);
            for (; tree < stop; tree++) {
                sum += {{ k }}value({{ k }}values.words[{{ k }}firsts[tree] + exits[tree - first]]);
            }
        }
        out[score] = sum;
    }
}
{%- endif %}
#endif
{%- endif %}
{%- decl row_name %}
{%- if row %}
{%- let row_name = format!("{}totals_row", self.prefix) %}
{%- else %}
{%- let row_name = format!("{}row", self.k) %}
{%- endif %}

static inline void {{ row_name }}(const {{ input }} *row, {{ sum }} *out) {
{%- if across.is_some() %}
#if defined({{ big_k }}VECTORS)
    const {{ k }}loops *loops = {{ k }}choose();
    if (loops) {
        {{ k }}sweep_row(loops, row, out);
        return;
    }
#endif
{%- endif %}
    {{ k }}walk_row(row, out);
}

/* Each way is a function apart, so that their stacks do not add up. */
static inline void {{ prefix }}totals_block(const {{ input }} *rows, size_t count, {{ sum }} *out) {
    if (count < {{ sizes.least_block }}) {
        for (size_t row = 0; row < count; row++) {
            {{ row_name }}(rows + row * {{ forest.slots }}, out + row * {{ scores }});
        }
        return;
    }
{%- if sweep.is_some() %}
#if defined({{ big_k }}VECTORS)
    const {{ k }}loops *loops = {{ k }}choose();
    if (loops) {
        {{ k }}sweep_block(loops, rows, count, out);
        return;
    }
#endif
{%- endif %}
    for (size_t first = 0; first < count; first += {{ self.part() }}) {
        size_t part = {{ k }}least(count - first, {{ self.part() }});
        {{ k }}walk(rows + first * {{ forest.slots }}, part, out + first * {{ scores }});
    }
}
