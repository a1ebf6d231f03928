{{ big_k }}INLINE uint8x16_t {{ k }}neon_splat(uint8_t byte) {
    return vdupq_n_u8(byte);
}

{{ big_k }}INLINE uint8x16_t {{ k }}neon_load(const uint8_t *from) {
    return vld1q_u8(from);
}

{{ big_k }}INLINE void {{ k }}neon_store(uint8x16_t bytes, uint8_t *to) {
    vst1q_u8(to, bytes);
}

{{ big_k }}INLINE uint8x16_t {{ k }}neon_greater(uint8x16_t a, uint8x16_t b) {
    return vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b));
}
{%- if !sweep.sets.is_empty() %}

{{ big_k }}INLINE uint8x16_t {{ k }}neon_member(const uint64_t *set, uint8x16_t index,
        uint8x16_t bit) {
    return vtstq_u8(vqtbl1q_u8(vreinterpretq_u8_u64(vld1q_u64(set)), index), bit);
}
{%- endif %}

{{ big_k }}INLINE uint8x16_t {{ k }}neon_advance(uint8x16_t mask, uint8x16_t at, uint8x16_t from,
        uint8x16_t to) {
    return vbslq_u8(vandq_u8(mask, vceqq_u8(at, from)), to, at);
}
