#define {{ big_k }}AVX2 __attribute__((target("avx2")))
{%- let v = format!("{}avx2_", self.k) %}
{%- let inline = format!("{0}AVX2 {0}INLINE", self.big_k) %}

typedef uint8_t {{ v }}bytes __attribute__((vector_size(32)));
typedef int8_t {{ v }}mask __attribute__((vector_size(32)));
{% include "c/kernels/bytes.h" %}

{{ inline }} {{ v }}mask {{ v }}greater({{ v }}bytes a, {{ v }}bytes b) {
    return ({{ v }}mask)(({{ v }}mask)a > ({{ v }}mask)b);
}

{{ inline }} {{ v }}mask {{ v }}and_equal({{ v }}mask mask, {{ v }}bytes a, {{ v }}bytes b) {
    return mask & ({{ v }}mask)(a == b);
}

{{ inline }} {{ v }}bytes {{ v }}select({{ v }}mask mask, {{ v }}bytes yes, {{ v }}bytes no) {
    __asm__("vpblendvb {{ "{%3, %2, %1, %0|%0, %1, %2, %3}" }}" : "=x"(no) : "x"(no), "x"(yes), "x"(mask));
    return no;
}
{%- if !sweep.sets.is_empty() || across.is_some() %}

{{ inline }} {{ v }}bytes {{ v }}repeat(const void *sixteen) {
    {{ v }}bytes bytes;
    __asm__({{ big_k }}UNARY("vbroadcasti128") : "=x"(bytes) : "m"(*(const {{ k }}pair *)sixteen));
    return bytes;
}

{{ inline }} {{ v }}bytes {{ v }}shuffle({{ v }}bytes table, {{ v }}bytes index) {
    __asm__({{ big_k }}BINARY("vpshufb") : "=x"(index) : "x"(table), "x"(index));
    return index;
}
{%- endif %}
{%- if !sweep.sets.is_empty() %}

{{ inline }} {{ v }}mask {{ v }}member({{ v }}bytes set, {{ v }}bytes index, {{ v }}bytes bit) {
    return ({{ v }}mask)(({{ v }}shuffle(set, index) & bit) != {{ v }}splat(0));
}
{%- endif %}
{%- if let Some(across) = across %}

{{ inline }} {{ v }}bytes {{ v }}least({{ v }}bytes a, {{ v }}bytes b) {
    __asm__({{ big_k }}BINARY("vpminsb") : "=x"(a) : "x"(a), "x"(b));
    return a;
}

/* A shuffle reads 16 entries, and gives 0 for a negative index. So an index collects each page's
   change from the page before, up to its own. */
{{ inline }} {{ v }}bytes {{ v }}pick(const uint8_t *table, {{ v }}bytes index) {
    {{ v }}bytes found = {0}, before = {0};
    {{ big_k }}UNROLL
    for (size_t first = 0; first < {{ across.lines.max(1) }}; first += 16) {
        {{ v }}bytes page = {{ v }}repeat(table + first);
        found ^= {{ v }}shuffle(page ^ before, index);
        index -= {{ v }}splat(16);
        before = page;
    }
    return found;
}
{%- endif %}
