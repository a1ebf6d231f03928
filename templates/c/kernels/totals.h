{% let scores = forest.start.len() -%}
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

{{ big_k }}INLINE void {{ k }}add_leaf(uint32_t leaf, {{ sum }} *sums) {
{%- if width > 1 %}
    const {{ word }} *vector = {{ k }}vectors + {{ k }}nodes[leaf].cut * {{ width }};
    for (size_t score = 0; score < {{ width }}; score++) sums[score] += {{ k }}value(vector[score]);
{%- else %}
    *sums += {{ k }}value({% if word != "uint64_t" %}({{ word }}){% endif %}{{ k }}nodes[leaf].cut);
{%- endif %}
}

/* The totals of one row, walking the trees in step. */
static inline void {% if row %}{{ prefix }}totals_row{% else %}{{ k }}row{% endif %}(const {{ input }} *row, {{ sum }} *out) {
    {{ self.room(sizes.row_keys) }}
    {{ k }}source source = {{ k }}keys(row, 1, room);
    for (size_t group = 0; group < {{ forest.ends.len() }}; group++) {
        uint32_t at[{{ LANES }}], end = {{ k }}bounds[group + 1];
        {{ sum }} sums[{{ width }}];
        for (size_t i = 0; i < {{ width }}; i++) sums[i] = {{ k }}value({{ k }}start[group + i]);
        for (uint32_t first = {{ k }}bounds[group]; first < end; first += {{ LANES }}) {
            size_t lanes = {{ k }}least(end - first, {{ LANES }});
            for (uint32_t lane = 0; lane < lanes; lane++) at[lane] = first + lane;
            {{ k }}descend(source, 0, 0, at, lanes, {{ self.pace() }});
            for (size_t lane = 0; lane < lanes; lane++) {{ k }}add_leaf(at[lane], sums);
        }
        for (size_t i = 0; i < {{ width }}; i++) out[group + i] = sums[i];
    }
}

/* Walks `count` rows through one tree, and adds the leaves to their sums. A row starts at the node
   that its exit picks, or at the first if there are no exits. */
{{ big_k }}INLINE void {{ k }}add_tree({{ k }}source source, const uint32_t *nodes,
        const uint8_t *exits, uint32_t steps, int stragglers, size_t count, {{ sum }} *sums) {
    for (size_t first = 0; first < count; first += {{ LANES }}) {
        size_t lanes = {{ k }}least(count - first, {{ LANES }});
        uint32_t at[{{ LANES }}];
        for (size_t lane = 0; lane < lanes; lane++) at[lane] = nodes[exits ? exits[first + lane] : 0];
        {{ k }}descend(source, first, 1, at, lanes, steps, stragglers);
        for (size_t lane = 0; lane < lanes; lane++) {
            {{ k }}add_leaf(at[lane], sums + (first + lane){% if width > 1 %} * {{ width }}{% endif %});
        }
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
static inline void {{ k }}walk(const {{ input }} *rows, size_t count, {{ sum }} *out) {
    {{ self.room(sizes.block_keys) }}
    {{ k }}source source = {{ k }}keys(rows, count, room);
{%- call each_tree("count") %}
{{ k }}add_tree(source, &tree, NULL, {{ self.pace() }}, count, sums);
{%- endcall %}
}
{%- if let Some(sweep) = sweep %}

{% include "c/kernels/sweep.h" %}

/* The totals of a block of rows, sweeping each tree and walking what is below. */
static void {{ k }}sweep_block(const {{ k }}code *code, const {{ input }} *rows, size_t count,
        {{ sum }} *out) {
    size_t line = (count + {{ BUNCH - 1 }}) / {{ BUNCH }} * {{ BUNCH }};
    uint8_t ranks[{{ sizes.ranks }}] {{ big_k }}ALIGNED, exits[{{ sizes.block.next_multiple_of(BUNCH) }}] {{ big_k }}ALIGNED;
    for (size_t first = 0; first < count; first += {{ BUNCH }}) {
        size_t bunch = {{ k }}least(count - first, {{ BUNCH }});
        {{ k }}rank(code, rows + first * {{ forest.slots }}, bunch, ranks + first, line);
    }
{%- if !sweep.exits.is_empty() %}
    {{ self.room(sizes.sweep_keys) }}
    {{ k }}source source = {{ k }}keys(rows, count, room);
{%- endif %}
{%- call each_tree("line") %}
const {{ k }}top *top = &{{ k }}tops[tree];
code->sweep(top, ranks, line, exits);
{%- if !sweep.values.is_empty() && !sweep.exits.is_empty() %}
if (top->whole) {
    code->add_values({{ k }}values + top->first_exit, top->exit_count, exits, line, sums);
    continue;
}
{%- endif %}
{%- if sweep.exits.is_empty() %}
code->add_values({{ k }}values + top->first_exit, top->exit_count, exits, line, sums);
{%- else %}
const uint32_t *nodes = {{ k }}exits + top->first_exit;
{{ k }}add_tree(source, nodes, exits, top->steps_below, top->stragglers, count, sums);
{%- endif %}
{%- endcall %}
}
#endif
{%- endif %}

static inline void {{ prefix }}totals_block(const {{ input }} *rows, size_t count, {{ sum }} *out) {
    if (count < {{ sizes.least_block }}) {
        for (size_t row = 0; row < count; row++) {
            {% if row %}{{ prefix }}totals_row{% else %}{{ k }}row{% endif %}(rows + row * {{ forest.slots }}, out + row * {{ scores }});
        }
        return;
    }
{%- if sweep.is_some() %}
#if defined({{ big_k }}X86) || defined({{ big_k }}NEON)
    const {{ k }}code *code = {{ k }}choose();
    if (code) {
        {{ k }}sweep_block(code, rows, count, out);
        return;
    }
#endif
{%- endif %}
    for (size_t first = 0; first < count; first += {{ self.part() }}) {
        size_t part = {{ k }}least(count - first, {{ self.part() }});
        {{ k }}walk(rows + first * {{ forest.slots }}, part, out + first * {{ scores }});
    }
}
