#define {{ big_k }}AVX512 __attribute__((target("avx512f,avx512bw")))

{{ big_k }}AVX512 {{ big_k }}INLINE __m512i {{ k }}avx512_splat(uint8_t byte) {
    return _mm512_set1_epi8((char)byte);
}

{{ big_k }}AVX512 {{ big_k }}INLINE __m512i {{ k }}avx512_load(const void *from) {
    return _mm512_loadu_si512(from);
}

{{ big_k }}AVX512 {{ big_k }}INLINE void {{ k }}avx512_store(__m512i bytes, void *to) {
    _mm512_storeu_si512(to, bytes);
}

{{ big_k }}AVX512 {{ big_k }}INLINE __mmask64 {{ k }}avx512_greater(__m512i a, __m512i b) {
    return _mm512_cmpgt_epi8_mask(a, b);
}
{%- if !sweep.sets.is_empty() %}

{{ big_k }}AVX512 {{ big_k }}INLINE __mmask64 {{ k }}avx512_member(const void *set, __m512i index,
        __m512i bit) {
    __m512i bytes = _mm512_maskz_broadcast_i32x4(0xffff, _mm_loadu_si128((const __m128i *)set));
    return _mm512_test_epi8_mask(_mm512_shuffle_epi8(bytes, index), bit);
}
{%- endif %}

{{ big_k }}AVX512 {{ big_k }}INLINE __m512i {{ k }}avx512_advance(__mmask64 mask, __m512i at,
        __m512i from, __m512i to) {
    return _mm512_mask_mov_epi8(at, _mm512_mask_cmpeq_epi8_mask(mask, at, from), to);
}

/* Looks up `vectors` of indices among the first `count` entries of a padded table, 128 bytes at a
   time. Entries and indices have `size` bytes, which is 4 or 8. */
{{ big_k }}AVX512 {{ big_k }}INLINE void {{ k }}avx512_look_up(const void *table, size_t count,
        size_t size, size_t vectors, const __m512i *indices, __m512i *found) {
    const uint8_t *page = (const uint8_t *)table;
    {{ big_k }}UNROLL
    for (size_t i = 0; i < vectors; i++) found[i] = indices[i];
    for (int number = 0; (size_t)number * 128 < count * size; number++, page += 128) {
        __m512i low = _mm512_loadu_si512(page), high = _mm512_loadu_si512(page + 64);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < vectors; i++) {
            if (size == 8) {
                __m512i pages = _mm512_maskz_srli_epi64(0xff, indices[i], 4);
                __mmask8 here = _mm512_cmpeq_epi64_mask(pages, _mm512_set1_epi64(number));
                found[i] = _mm512_mask2_permutex2var_epi64(low, found[i], here, high);
            } else {
                __m512i pages = _mm512_maskz_srli_epi32(0xffff, indices[i], 5);
                __mmask16 here = _mm512_cmpeq_epi32_mask(pages, _mm512_set1_epi32(number));
                found[i] = _mm512_mask2_permutex2var_epi32(low, found[i], here, high);
            }
        }
    }
}

{{ big_k }}AVX512 static void {{ k }}avx512_search(const uint64_t *cuts, uint32_t depth,
        const uint64_t *keys, uint8_t *ranks) {
    __m512i at[8], found[8];
    {{ big_k }}UNROLL
    for (size_t i = 0; i < 8; i++) at[i] = _mm512_setzero_si512();
    for (size_t count = 1; count < (size_t)1 << depth; count *= 2) {
        {{ k }}avx512_look_up(cuts + count, count, 8, 8, at, found);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 8; i++) {
            __mmask8 above = _mm512_cmpgt_epu64_mask(_mm512_loadu_si512(keys + 8 * i), found[i]);
            __m512i left = _mm512_add_epi64(at[i], at[i]);
            at[i] = _mm512_mask_add_epi64(left, above, left, _mm512_set1_epi64(1));
        }
    }
    {{ big_k }}UNROLL
    for (size_t i = 0; i < 8; i++) {
        __m128i bytes = _mm_xor_si128(_mm512_maskz_cvtepi64_epi8(0xff, at[i]), _mm_set1_epi8(-128));
        _mm_storel_epi64((__m128i *)(void *)(ranks + 8 * i), bytes);
    }
}
{%- let (lanes, kind) = self.sum_vector() %}

{{ big_k }}AVX512 static void {{ k }}avx512_add_values(const {{ word }} *values, size_t count,
        const uint8_t *exits, size_t line, {{ sum }} *sums) {
    for (size_t row = 0; row < line; row += 4 * {{ lanes }}) {
        __m512i indices[4], found[4];
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 4; i++) {
            const __m128i *bytes = (const __m128i *)(const void *)(exits + row + i * {{ lanes }});
{%- if lanes == 8 %}
            indices[i] = _mm512_maskz_cvtepu8_epi64(0xff, _mm_loadl_epi64(bytes));
{%- else %}
            indices[i] = _mm512_maskz_cvtepu8_epi32(0xffff, _mm_loadu_si128(bytes));
{%- endif %}
        }
        {{ k }}avx512_look_up(values, count, sizeof *values, 4, indices, found);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < 4; i++) {
            {{ sum }} *to = sums + row + i * {{ lanes }};
            _mm512_storeu_{{ kind }}(to, _mm512_add_{{ kind }}(_mm512_loadu_{{ kind }}(to), _mm512_castsi512_{{ kind }}(found[i])));
        }
    }
}
