{%- let v = format!("{}neon_", self.k) %}
{%- let inline = format!("{}INLINE", self.big_k) -%}
#include <arm_neon.h>

typedef uint8x16_t {{ v }}bytes, {{ v }}mask;
{% include "c/kernels/bytes.h" %}

{{ inline }} uint8x16_t {{ v }}greater(uint8x16_t a, uint8x16_t b) {
    return vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b));
}

{{ inline }} uint8x16_t {{ v }}and_equal(uint8x16_t mask, uint8x16_t a, uint8x16_t b) {
    return vandq_u8(mask, vceqq_u8(a, b));
}

{{ inline }} uint8x16_t {{ v }}select(uint8x16_t mask, uint8x16_t yes, uint8x16_t no) {
    return vbslq_u8(mask, yes, no);
}
{%- if !sweep.sets.is_empty() %}

{{ inline }} uint8x16_t {{ v }}repeat(const void *sixteen) {
    return {{ v }}load(sixteen);
}

{{ inline }} uint8x16_t {{ v }}member(uint8x16_t set, uint8x16_t index, uint8x16_t bit) {
    return vtstq_u8(vqtbl1q_u8(set, index), bit);
}
{%- endif %}
{%- if let Some(across) = across %}

{{ inline }} uint8x16_t {{ v }}least(uint8x16_t a, uint8x16_t b) {
    return vreinterpretq_u8_s8(vminq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b)));
}

{{ inline }} uint8x16_t {{ v }}pick(const uint8_t *table, uint8x16_t index) {
    uint8x16_t found = vqtbl4q_u8(vld1q_u8_x4(table), index);
{%- if across.lines > 64 %}
    found = vqtbx4q_u8(found, vld1q_u8_x4(table + 64), index - {{ v }}splat(64));
{%- endif %}
    return found;
}
{%- endif %}
