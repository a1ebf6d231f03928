/* The loops that depend on the instruction set. */
typedef struct {
    void (*search)(const {{ k }}ranking *ranking, const double *numbers, uint16_t *counts);
    void (*add_values)(const {{ word }} *values, size_t count, const uint8_t *exits, size_t line,
        {{ sum }} *sums);
    void (*sweep)(const {{ k }}top *top, const uint8_t *ranks, size_t line, uint8_t *exits);
{%- if across.is_some() %}
    void (*cross)(const {{ k }}ranked *row, size_t group, uint8_t *exits);
{%- endif %}
} {{ k }}loops;

/* Hints that some bytes will be read soon. They need not exist. */
{{ big_k }}INLINE void {{ k }}prefetch(uintptr_t start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch((const void *)(start + at), 0, 2);
}

{% if self::searches_deeply(sweep) -%}
/* Takes counts among the top {{ TOP_LEVELS }} levels of a search tree down the rest. Those wait on memory, so
   all {{ BUNCH }} keys go in step. */
{{ big_k }}INLINE void {{ k }}search_below(const uint64_t *tree, uint32_t depth, const uint64_t *keys,
        uint16_t *counts) {
    for (uint32_t level = {{ TOP_LEVELS }}; level < depth; level++) {
        const uint64_t *cuts = tree + ((size_t)1 << level);
        {{ big_k }}UNROLL
        for (size_t row = 0; row < {{ BUNCH }}; row++) {
            size_t at = counts[row];
            counts[row] = (uint16_t)(at + at + (keys[row] > cuts[at]));
        }
    }
}

{% endif -%}
/* Counts the cuts below each of {{ BUNCH }} numbers. */
static {{ big_k }}APART void {{ k }}search(const {{ k }}ranking *ranking, const double *numbers,
        uint16_t *counts) {
    const uint64_t *tree = {{ k }}cuts.words + ranking->cuts;
    const uint32_t depth = (uint32_t){{ k }}least(ranking->depth, {{ TOP_LEVELS }});
    uint64_t keys[{{ BUNCH }}];
    for (size_t row = 0; row < {{ BUNCH }}; row++) keys[row] = {{ k }}number_key(&ranking->column, numbers[row]);
    for (size_t first = 0; first < {{ BUNCH }}; first += 8) {
        size_t at[8] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (uint32_t level = 0; level < depth; level++) {
            {{ big_k }}UNROLL
            for (size_t i = 0; i < 8; i++) at[i] += at[i] + (keys[first + i] > tree[at[i]]);
        }
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 8; i++) counts[first + i] = (uint16_t)(at[i] - (1u << depth));
    }
{%- if self::searches_deeply(sweep) %}
    {{ k }}search_below(tree, ranking->depth, keys, counts);
{%- endif %}
}

/* Adds to each sum the value at its exit, which is one of the first `count`. */
static void {{ k }}add_values(const {{ word }} *values, size_t count, const uint8_t *exits,
        size_t line, {{ sum }} *sums) {
    (void)count;
    for (size_t row = 0; row < line; row += 4) {
        {{ sum }} found[4];
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 4; i++) found[i] = {{ k }}value(values[exits[row + i]]);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 4; i++) sums[row + i] += found[i];
    }
}

#if defined(__x86_64__)
/* Reading <immintrin.h> takes longer than building all the rest, so the few instructions that have
   no operator are named here, with their operands in both dialects of assembly. */
#define {{ big_k }}UNARY(name) name " {{ "{%1, %0|%0, %1}" }}"
#define {{ big_k }}BINARY(name) name " {{ "{%2, %1, %0|%0, %1, %2}" }}"
#define {{ big_k }}MASKED(name) name " {{ "{%2, %1, %0%{%3%}|%0%{%3%}, %1, %2}" }}"

typedef uint64_t {{ k }}pair __attribute__((vector_size(16), aligned(1), may_alias));

{% include "c/kernels/avx2.h" %}
{%- let v = format!("{}avx2_", self.k) %}
{%- let target = format!("{}AVX2 ", self.big_k) %}
{%- let size = 32usize %}
{% include "c/kernels/loops.h" %}
{%- if avx512 %}

{% include "c/kernels/avx512.h" %}
{%- let v = format!("{}avx512_", self.k) %}
{%- let target = format!("{}AVX512 ", self.big_k) %}
{%- let size = 64usize %}
{% include "c/kernels/loops.h" %}
{%- endif %}

{% include "c/kernels/cpu.h" %}
#else
{% include "c/kernels/neon.h" %}
{%- let v = format!("{}neon_", self.k) %}
{%- let target = "" %}
{%- let size = 16usize %}
{% include "c/kernels/loops.h" %}

static const {{ k }}loops *{{ k }}choose(void) {
    static const {{ k }}loops neon = {{ self.loops("neon", "") }};
    return &neon;
}
#endif
