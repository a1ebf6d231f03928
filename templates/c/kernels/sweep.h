/* ---- The sweep ----
   Each value is replaced by its rank among the thresholds on its feature, a byte. A row then carries
   the number of the first exit of the subtree that it is in. At each split, in pre-order, the rows
   that carry the split's number and rank above it take the number of its right side. */

#if (__GNUC__ >= 8 || __clang_major__ >= 7) && !defined(_WIN32)
#if defined(__x86_64__) && defined(__SSE2__) && __STDC_HOSTED__
#define {{ big_k }}X86
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define {{ big_k }}NEON
#include <arm_neon.h>
#endif
#endif

#if defined({{ big_k }}X86) || defined({{ big_k }}NEON)

#if defined(__clang__)
#define {{ big_k }}UNROLL _Pragma("unroll")
#else
#define {{ big_k }}UNROLL _Pragma("GCC unroll 8")
#endif

/* The source of a line of ranks{% if forest.sets %}, or for a window of levels, of two{% endif %}. */
typedef struct {
    {{ k }}column column;
    uint32_t cuts, depth; /* a search tree: its root is 1, and i has 2i and 2i + 1 */
} {{ k }}ranking;

/* The swept part of a tree. Its exits are values if it is `whole`, and else nodes to walk from. */
typedef struct {
    uint32_t first_step, step_count, first_set, first_exit, exit_count, steps_below;
    uint8_t stragglers, whole;
} {{ k }}top;

/* Rows that carry `from` and rank above `cut` take `to`. Ranks and cuts are signed bytes.
{%- if forest.sets %}
   A cut of {{ SET_STEP }} tests the next set instead.
{%- endif %} */
typedef struct {
    uint16_t line;
    uint8_t cut, from, to;
} {{ k }}split;

static const {{ k }}ranking {{ k }}rankings[] = {
{{ self.rankings(sweep) }}
};

static const uint64_t {{ k }}cuts[] {{ big_k }}ALIGNED = {
{{ self::long_words(sweep.cuts.as_flattened()) }}
};

static const {{ k }}top {{ k }}tops[] = {
{{ self::tops(sweep) }}
};

static const {{ k }}split {{ k }}splits[] = {
{{ self::splits(sweep) }}
};
{%- if !sweep.sets.is_empty() %}

static const uint64_t {{ k }}sets[] = {
{{ self::long_words(sweep.sets.as_flattened()) }}
};
{%- endif %}
{%- if !sweep.exits.is_empty() %}

static const uint32_t {{ k }}exits[] = {
{{ self::exits(sweep) }}
};
{%- endif %}
{%- if !sweep.values.is_empty() %}

static const {{ word }} {{ k }}values[] {{ big_k }}ALIGNED = {
{{ self.words(sweep.values) }}
};
{%- endif %}

/* The parts that depend on the instruction set. */
typedef struct {
    void (*search)(const uint64_t *cuts, uint32_t depth, const uint64_t *keys, uint8_t *ranks);
    void (*sweep)(const {{ k }}top *top, const uint8_t *ranks, size_t line, uint8_t *exits);
    void (*add_values)(const {{ word }} *values, size_t count, const uint8_t *exits, size_t line,
        {{ sum }} *sums);
} {{ k }}code;

/* Counts the cuts below each of {{ BUNCH }} keys. */
static void {{ k }}search(const uint64_t *cuts, uint32_t depth, const uint64_t *keys,
        uint8_t *ranks) {
    for (size_t first = 0; first < {{ BUNCH }}; first += 8) {
        size_t at[8] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (uint32_t level = 0; level < depth; level++) {
            {{ big_k }}UNROLL
            for (size_t i = 0; i < 8; i++) at[i] += at[i] + (keys[first + i] > cuts[at[i]]);
        }
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 8; i++) ranks[first + i] = (uint8_t)((at[i] - (1u << depth)) ^ 0x80);
    }
}

/* Adds to each sum the value at its exit, which is one of the first `count`. */
static void {{ k }}add_values(const {{ word }} *values, size_t count, const uint8_t *exits,
        size_t line, {{ sum }} *sums) {
    (void)count;
    for (size_t row = 0; row < line; row++) sums[row] += {{ k }}value(values[exits[row]]);
}

/* Ranks up to {{ BUNCH }} rows, into the start of each line. */
static void {{ k }}rank(const {{ k }}code *code, const {{ input }} *rows, size_t count,
        uint8_t *ranks, size_t line) {
    uint64_t keys[{{ BUNCH }}] {{ big_k }}ALIGNED = {0};
    for (size_t index = 0; index < {{ sweep.rankings.len() }}; index++, ranks += line) {
        const {{ k }}ranking ranking = {{ k }}rankings[index];
        const {{ input }} *slots = rows + ranking.column.slot;
{%- if forest.sets %}
        if (ranking.column.reading) {
            for (size_t row = 0; row < {{ BUNCH }}; row++) {
                double x = row < count ? slots[row * {{ forest.slots }}] : 0;
                uint64_t level = {{ k }}level_key(&ranking.column, x) - ranking.column.window;
                ranks[row] = level / 8 % 16;
                ranks[line + row] = (uint8_t)((level < {{ SET_WINDOW }}) << (level % 8));
            }
            ranks += line;
            continue;
        }
{%- endif %}
        for (size_t row = 0; row < count; row++) {
            keys[row] = {{ k }}number_key(&ranking.column, slots[row * {{ forest.slots }}]);
        }
        code->search({{ k }}cuts + ranking.cuts, ranking.depth, keys, ranks);
    }
}

{#- The sweep, over the primitives of one instruction set. `target` is its attribute. #}
{%- macro passes(isa, target, vector, width) %}
{%- let v = format!("{}{}_", self.k, isa) %}

/* Takes `count` vectors of rows past every split of `top`, and returns the number of rows. */
{{ target }}{{ big_k }}INLINE size_t {{ v }}pass(size_t count, const {{ k }}top *top,
        const uint8_t *ranks, size_t line, uint8_t *exits) {
    const {{ k }}split *split = {{ k }}splits + top->first_step, *end = split + top->step_count;
{%- if !sweep.sets.is_empty() %}
    const uint64_t *set = {{ k }}sets + 2 * (size_t)top->first_set;
{%- endif %}
    {{ vector }} at[8];
    {{ big_k }}UNROLL
    for (size_t i = 0; i < count; i++) at[i] = {{ v }}splat(0);
    for (; split < end; split++) {
        const uint8_t *first = ranks + split->line * line;
        {{ vector }} from = {{ v }}splat(split->from), to = {{ v }}splat(split->to);
{%- if !sweep.sets.is_empty() %}
        if (split->cut == {{ SET_STEP }}) {
            {{ big_k }}UNROLL
            for (size_t i = 0; i < count; i++) {
                {{ vector }} index = {{ v }}load(first + i * {{ width }});
                {{ vector }} bit = {{ v }}load(first + line + i * {{ width }});
                at[i] = {{ v }}advance({{ v }}member(set, index, bit), at[i], from, to);
            }
            set += 2;
            continue;
        }
{%- endif %}
        {{ vector }} cut = {{ v }}splat(split->cut);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < count; i++) {
            {{ vector }} rank = {{ v }}load(first + i * {{ width }});
            at[i] = {{ v }}advance({{ v }}greater(rank, cut), at[i], from, to);
        }
    }
    {{ big_k }}UNROLL
    for (size_t i = 0; i < count; i++) {{ v }}store(at[i], exits + i * {{ width }});
    return count * {{ width }};
}

/* Finds each row's exit, with as many vectors in step as the rows fill. */
{{ target }}static void {{ v }}sweep(const {{ k }}top *top, const uint8_t *ranks,
        size_t line, uint8_t *exits) {
    for (size_t done = 0; done < line;) {
        size_t left = (line - done) / {{ width }};
        done += left >= 8 ? {{ v }}pass(8, top, ranks + done, line, exits + done)
            : left >= 4 ? {{ v }}pass(4, top, ranks + done, line, exits + done)
            : left >= 2 ? {{ v }}pass(2, top, ranks + done, line, exits + done)
            : {{ v }}pass(1, top, ranks + done, line, exits + done);
    }
}
{%- endmacro %}

#if defined({{ big_k }}X86)
{% include "c/kernels/avx2.h" %}
{%- call passes("avx2", format!("{}AVX2 ", self.big_k), "__m256i", 32) %}{% endcall %}
{%- if avx512 %}

{% include "c/kernels/avx512.h" %}
{%- call passes("avx512", format!("{}AVX512 ", self.big_k), "__m512i", 64) %}{% endcall %}
{%- endif %}

{% include "c/kernels/cpu.h" %}
#else
{% include "c/kernels/neon.h" %}
{%- call passes("neon", "", "uint8x16_t", 16) %}{% endcall %}

static const {{ k }}code *{{ k }}choose(void) {
    static const {{ k }}code neon = { {{- k }}search, {{ k }}neon_sweep, {{ k }}add_values};
    return &neon;
}
#endif
