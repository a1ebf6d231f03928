/* Whether register `which` of a `cpuid` leaf has all these bits. */
static int {{ k }}has(uint32_t leaf, int which, uint32_t bits) {
    uint32_t r[4];
    __asm__("cpuid" : "=a"(r[0]), "=b"(r[1]), "=c"(r[2]), "=d"(r[3]) : "a"(leaf), "c"(0));
    return (r[which] & bits) == bits;
}

/* 1 for no usable vectors, 2 for AVX2, 3 for AVX-512 F, BW and VBMI. */
static int {{ k }}ask(void) {
    uint32_t saved, high;
    /* Leaf 7 exists wherever the system has enabled `xgetbv`, which needs leaf 13. */
    if (!{{ k }}has(1, 2, 1u << 27 | 1u << 28)) return 1;
    __asm__ __volatile__("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
    if ((saved & 0x06) != 0x06 || !{{ k }}has(7, 1, 1u << 5)) return 1;
    if ((saved & 0xe0) != 0xe0 || !{{ k }}has(7, 1, 1u << 16 | 1u << 30)) return 2;
    return {{ k }}has(7, 2, 1u << 1) ? 3 : 2;
}

static const {{ k }}loops *{{ k }}choose(void) {
    static const {{ k }}loops avx2 = {{ self.loops("avx2", "") }};
{%- if avx512 %}
    static const {{ k }}loops avx512 = {{ self.loops("avx512", "avx512_") }};
{%- endif %}
    /* `cpuid` takes microseconds in a virtual machine, so its answer is kept. */
    static int known;
    int level = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!level) __atomic_store_n(&known, level = {{ k }}ask(), __ATOMIC_RELAXED);
    return {% if avx512 %}level == 3 ? &avx512 : {% endif %}level >= 2 ? &avx2 : NULL;
}
