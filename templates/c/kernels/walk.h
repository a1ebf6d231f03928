/* ---- The trees as tables ----
   Each value becomes an integer key, so that every split is one comparison. Many paths go down in
   step, with no branch that depends on the data, and the processor overlaps their loads. */

#if defined(__GNUC__)
#define {{ big_k }}INLINE static inline __attribute__((always_inline))
#define {{ big_k }}APART __attribute__((noinline))
#define {{ big_k }}ALIGNED __attribute__((aligned(64)))
#else
#define {{ big_k }}INLINE static inline
#define {{ big_k }}APART
#define {{ big_k }}ALIGNED
#endif

#if defined(__clang__)
#define {{ big_k }}UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define {{ big_k }}UNROLL _Pragma("GCC unroll 8")
#else
#define {{ big_k }}UNROLL
#endif

/* How to read a slot. A value is missing if its order is above `top`{% if forest.bands %} or in the band{% endif %}. */
typedef struct {
    uint32_t slot;
{%- if forest.sets %}
    uint32_t reading; /* 0: a number; 1: a code; 2: truncated; 3: rounded to float, then down */
    uint32_t levels;  /* also the key of an unseen value */
    uint32_t window;  /* the first level of a set, or UINT32_MAX */
{%- endif %}
{%- if forest.bands %}
    uint64_t band_start, band_span;
{%- endif %}
    uint64_t top, missing;
} {{ k }}column;

static const {{ k }}column {{ k }}columns[] = {
{{ self.columns() }}
};

/* Four little-endian words for each node: the halves of a cut, a column, and the next node. A path
   goes there, or to the one after it if its key is above the cut. A leaf reads column 0, whose key is
   always 0, and is its own next; its cut holds its answer. Tree t starts at node t.
   Strings build far faster than numbers. Each leaves out its last zeros, and is short enough for C99. */
static const union {
    uint8_t strings[{{ forest.nodes.len().div_ceil(NODES_PER_STRING) }}][{{ 16 * NODES_PER_STRING }}];
    uint32_t words[{{ 4 * forest.nodes.len() }}];
} {{ k }}nodes {{ big_k }}ALIGNED = {{ "{{" }}
{{- self::nodes(forest) }}
{{ "}}" }};

{{ big_k }}INLINE const uint32_t *{{ k }}node(uint32_t index) {
    return {{ k }}nodes.words + 4 * (size_t)index;
}

{{ big_k }}INLINE uint32_t {{ k }}word(const uint32_t *word) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    return *word;
#else
    const uint8_t *bytes = (const uint8_t *)word;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
#endif
}

{{ big_k }}INLINE uint64_t {{ k }}cut(const uint32_t *node) {
    return {{ k }}word(node) | (uint64_t){{ k }}word(node + 1) << 32;
}

/* Numbers the doubles in order, from 0 for negative infinity. Every NaN comes after infinity. */
{{ big_k }}INLINE uint64_t {{ k }}order(double x) {
    union { double value; uint64_t bits; } slot;
    slot.value = x;
    return (slot.bits ^ ((0 - (slot.bits >> 63)) >> 1)) - UINT64_C(0x800fffffffffffff);
}

{{ big_k }}INLINE uint64_t {{ k }}unless_missing(const {{ k }}column *column, uint64_t key, double x) {
    uint64_t order = {{ k }}order(x), missing = column->missing;
{%- if forest.bands %}
    key = order - column->band_start <= column->band_span ? missing : key;
{%- endif %}
    return order > column->top ? missing : key;
}

{{ big_k }}INLINE uint64_t {{ k }}number_key(const {{ k }}column *column, double x) {
    return {{ k }}unless_missing(column, {{ k }}order(x), x);
}
{%- if forest.sets %}

{{ big_k }}INLINE uint64_t {{ k }}level_key(const {{ k }}column *column, double x) {
    double read = column->reading == 3 ? (double)(float)x : x;
    uint32_t code = read > -1 && read < column->levels ? (uint32_t)read : column->levels;
    int known = column->reading == 2 || (read >= code && (column->reading == 3 || read <= code));
    return {{ k }}unless_missing(column, known ? code : column->levels, x);
}

/* A key, and a mask for the cut. For a set, the mask picks the level's bit and the key is 1. */
typedef struct {
    uint64_t key, mask;
} {{ k }}key;

{{ big_k }}INLINE {{ k }}key {{ k }}read(const {{ k }}column *column, const {{ input }} *row) {
    double x = row[column->slot];
    {{ k }}key read;
    read.key = column->reading ? {{ k }}level_key(column, x) : {{ k }}number_key(column, x);
    read.mask = UINT64_MAX;
    if (column->window != UINT32_MAX) {
        uint64_t bit = read.key - column->window;
        read.key = 1;
        read.mask = (uint64_t)(bit < 64) << (bit % 64);
    }
    return read;
}
{%- else %}

typedef uint64_t {{ k }}key;

{{ big_k }}INLINE {{ k }}key {{ k }}read(const {{ k }}column *column, const {{ input }} *row) {
    return {{ k }}number_key(column, row[column->slot]);
}
{%- endif %}

/* Where the paths' keys come from: `keys` if they are `ready`, or else `rows` at each step. */
typedef struct {
    const {{ input }} *rows;
    const {{ k }}key *keys;
    int ready;
} {{ k }}source;

/* The keys of `count` rows, which are worked out now if there is `room` for them. */
{{ big_k }}INLINE {{ k }}source {{ k }}keys(const {{ input }} *rows, size_t count, {{ k }}key *room) {
    {{ k }}source source;
    source.rows = rows;
    source.keys = room;
    source.ready = room != NULL;
    for (size_t row = 0; source.ready && row < count; row++) {
        for (size_t column = 0; column < {{ forest.columns.len() }}; column++) {
            *room++ = {{ k }}read(&{{ k }}columns[column], rows + row * {{ forest.slots }});
        }
    }
    return source;
}

{{ big_k }}INLINE uint32_t {{ k }}step({{ k }}source source, size_t row, uint32_t index) {
    const uint32_t *node = {{ k }}node(index);
    {{ k }}key key = source.ready
        ? (source.keys + row * {{ forest.columns.len() }})[{{ k }}word(node + 2)]
        : {{ k }}read(&{{ k }}columns[{{ k }}word(node + 2)], source.rows + row * {{ forest.slots }});
    return {{ k }}word(node + 3) + ({% if forest.sets %}key.key > ({{ k }}cut(node) & key.mask){% else %}key > {{ k }}cut(node){% endif %});
}

{{ big_k }}INLINE size_t {{ k }}is_split(uint32_t node) {
    return {{ k }}node(node)[2] != 0;
}

{{ big_k }}INLINE uint64_t {{ k }}answer({{ k }}source source, uint32_t leaf) {
    (void)source;
    return {{ k }}cut({{ k }}node(leaf));
}

{{ big_k }}INLINE size_t {{ k }}least(size_t a, size_t b) {
    return a < b ? a : b;
}
