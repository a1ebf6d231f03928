#define {{ big_k }}AVX2 __attribute__((target("avx2")))

{{ big_k }}AVX2 {{ big_k }}INLINE __m256i {{ k }}avx2_splat(uint8_t byte) {
    return _mm256_set1_epi8((char)byte);
}

{{ big_k }}AVX2 {{ big_k }}INLINE __m256i {{ k }}avx2_load(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

{{ big_k }}AVX2 {{ big_k }}INLINE void {{ k }}avx2_store(__m256i bytes, void *to) {
    _mm256_storeu_si256((__m256i *)to, bytes);
}

{{ big_k }}AVX2 {{ big_k }}INLINE __m256i {{ k }}avx2_greater(__m256i a, __m256i b) {
    return _mm256_cmpgt_epi8(a, b);
}
{%- if !sweep.sets.is_empty() %}

{{ big_k }}AVX2 {{ big_k }}INLINE __m256i {{ k }}avx2_member(const void *set, __m256i index,
        __m256i bit) {
    __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)set));
    __m256i found = _mm256_and_si256(_mm256_shuffle_epi8(bytes, index), bit);
    return _mm256_xor_si256(_mm256_cmpeq_epi8(found, _mm256_setzero_si256()), _mm256_set1_epi8(-1));
}
{%- endif %}

{{ big_k }}AVX2 {{ big_k }}INLINE __m256i {{ k }}avx2_advance(__m256i mask, __m256i at,
        __m256i from, __m256i to) {
    return _mm256_blendv_epi8(at, to, _mm256_and_si256(mask, _mm256_cmpeq_epi8(at, from)));
}
