#define {{ big_k }}AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi")))
{%- let v = format!("{}avx512_", self.k) %}
{%- let inline = format!("{0}AVX512 {0}INLINE", self.big_k) %}

typedef uint8_t {{ v }}bytes __attribute__((vector_size(64)));
typedef uint32_t {{ v }}halves __attribute__((vector_size(64)));
typedef uint64_t {{ v }}words __attribute__((vector_size(64)));
typedef {{ sum }} {{ v }}sums __attribute__((vector_size(64)));
typedef uint64_t {{ v }}mask;
{% include "c/kernels/bytes.h" %}

{{ inline }} {{ v }}mask {{ v }}greater({{ v }}bytes a, {{ v }}bytes b) {
    {{ v }}mask mask;
    __asm__({{ big_k }}BINARY("vpcmpgtb") : "=Yk"(mask) : "v"(a), "v"(b));
    return mask;
}

{{ inline }} {{ v }}mask {{ v }}and_equal({{ v }}mask mask, {{ v }}bytes a, {{ v }}bytes b) {
    __asm__({{ big_k }}MASKED("vpcmpeqb") : "=Yk"(mask) : "v"(a), "v"(b), "Yk"(mask));
    return mask;
}

{{ inline }} {{ v }}bytes {{ v }}select({{ v }}mask mask, {{ v }}bytes yes, {{ v }}bytes no) {
    __asm__({{ big_k }}MASKED("vpblendmb") : "=v"(no) : "v"(no), "v"(yes), "Yk"(mask));
    return no;
}
{%- if !sweep.sets.is_empty() %}

{{ inline }} {{ v }}bytes {{ v }}repeat(const void *sixteen) {
    {{ v }}bytes bytes;
    __asm__({{ big_k }}UNARY("vbroadcasti32x4") : "=v"(bytes) : "m"(*(const {{ k }}pair *)sixteen));
    return bytes;
}

{{ inline }} {{ v }}mask {{ v }}member({{ v }}bytes set, {{ v }}bytes index, {{ v }}bytes bit) {
    {{ v }}mask mask;
    __asm__({{ big_k }}BINARY("vpshufb") : "=v"(index) : "v"(set), "v"(index));
    __asm__({{ big_k }}BINARY("vptestmb") : "=Yk"(mask) : "v"(index), "v"(bit));
    return mask;
}
{%- endif %}
{%- if across.is_some() %}

{{ inline }} {{ v }}bytes {{ v }}least({{ v }}bytes a, {{ v }}bytes b) {
    __asm__({{ big_k }}BINARY("vpminsb") : "=v"(a) : "v"(a), "v"(b));
    return a;
}

{{ inline }} {{ v }}bytes {{ v }}pick(const uint8_t *table, {{ v }}bytes index) {
    {{ v }}bytes low = {{ v }}load(table), high = {{ v }}load(table + 64);
    __asm__({{ big_k }}BINARY("vpermi2b") : "+v"(index) : "v"(low), "v"(high));
    return index;
}
{%- endif %}

/* Looks up `vectors` of indices among the first `count` entries of a padded table, 128 bytes at a
   time. Entries and indices have `size` bytes, which is 4 or 8. */
{{ inline }} void {{ v }}look_up(const void *table, size_t count, size_t size, size_t vectors,
        const {{ v }}words *indices, {{ v }}words *found) {
    const uint8_t *page = (const uint8_t *)table;
    {{ v }}words number = {0};
    {{ big_k }}UNROLL
    for (size_t i = 0; i < vectors; i++) found[i] = indices[i];
    if (count * size <= 128) {
        {{ v }}bytes low = {{ v }}load(page), high = {{ v }}load(page + 64);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < vectors; i++) {
            if (size == 8) __asm__({{ big_k }}BINARY("vpermi2q") : "+v"(found[i]) : "v"(low), "v"(high));
            else __asm__({{ big_k }}BINARY("vpermi2d") : "+v"(found[i]) : "v"(low), "v"(high));
        }
        return;
    }
    for (const uint8_t *end = page + count * size; page < end; page += 128) {
        {{ v }}bytes low = {{ v }}load(page), high = {{ v }}load(page + 64);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < vectors; i++) {
            {{ v }}mask here;
            if (size == 8) {
                __asm__({{ big_k }}BINARY("vpcmpeqq") : "=Yk"(here) : "v"(indices[i] >> 4), "v"(number));
                __asm__({{ big_k }}MASKED("vpermi2q") : "+v"(found[i]) : "v"(low), "v"(high), "Yk"(here));
            } else {
                {{ v }}halves pages = ({{ v }}halves)indices[i] >> 5;
                __asm__({{ big_k }}BINARY("vpcmpeqd") : "=Yk"(here) : "v"(pages), "v"(number));
                __asm__({{ big_k }}MASKED("vpermi2d") : "+v"(found[i]) : "v"(low), "v"(high), "Yk"(here));
            }
        }
        number += size == 8 ? UINT64_C(1) : UINT64_C(0x100000001);
    }
}

{{ big_k }}AVX512 static void {{ v }}search(const {{ k }}ranking *ranking, const double *numbers,
        uint16_t *counts) {
    const {{ k }}column *column = &ranking->column;
    const uint64_t *tree = {{ k }}cuts.words + ranking->cuts;
    const uint32_t depth = (uint32_t){{ k }}least(ranking->depth, {{ TOP_LEVELS }});
    {{ v }}words keys[8], at[8], found[8], zero = {0};
    for (size_t i = 0; i < 8; i++) {
        {{ v }}words bits = ({{ v }}words){{ v }}load(numbers + 8 * i);
        {{ v }}words order = (bits ^ ((zero - (bits >> 63)) >> 1)) - UINT64_C(0x800fffffffffffff);
        {{ v }}words missing = ({{ v }}words)(order > column->top);
{%- if forest.bands %}
        missing |= ({{ v }}words)(order - column->band_start <= column->band_span);
{%- endif %}
        keys[i] = (order & ~missing) | (column->missing & missing);
    }
    {{ big_k }}UNROLL
    for (size_t i = 0; i < 8; i++) at[i] = zero;
    for (size_t count = 1; count < (size_t)1 << depth; count *= 2) {
        {{ v }}look_up(tree + count, count, 8, 8, at, found);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 8; i++) at[i] += at[i] - ({{ v }}words)(keys[i] > found[i]);
    }
    {{ big_k }}UNROLL
    for (size_t i = 0; i < 8; i++) {
        __asm__({{ big_k }}UNARY("vpmovqw") : "=x"(*({{ k }}pair *)(counts + 8 * i)) : "v"(at[i]));
    }
{%- if self::searches_deeply(sweep) %}
    uint64_t each[{{ BUNCH }}];
    __builtin_memcpy(each, keys, sizeof each);
    {{ k }}search_below(tree, ranking->depth, each, counts);
{%- endif %}
}

{{ big_k }}AVX512 static void {{ v }}add_values(const {{ word }} *values, size_t count,
        const uint8_t *exits, size_t line, {{ sum }} *sums) {
    const size_t lanes = 64 / sizeof *sums;
    for (size_t row = 0; row < line; row += 4 * lanes) {
        {{ v }}words indices[4], found[4];
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 4; i++) {
{%- if word == "uint64_t" %}
            uint64_t eight;
            __builtin_memcpy(&eight, exits + row + i * lanes, 8);
            {{ k }}pair some = {eight, 0};
            __asm__({{ big_k }}UNARY("vpmovzxbq") : "=v"(indices[i]) : "x"(some));
{%- else %}
            {{ k }}pair some = *(const {{ k }}pair *)(exits + row + i * lanes);
            __asm__({{ big_k }}UNARY("vpmovzxbd") : "=v"(indices[i]) : "x"(some));
{%- endif %}
        }
        {{ v }}look_up(values, count, sizeof *values, 4, indices, found);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 4; i++) {
            {{ sum }} *to = sums + row + i * lanes;
            {{ v }}store(({{ v }}bytes)(({{ v }}sums){{ v }}load(to) + ({{ v }}sums)found[i]), to);
        }
    }
}
