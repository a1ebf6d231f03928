/* ---- The sweep across trees, for one row ----
   A byte per tree, in groups of {{ TREES }}. A split that sends the row right rules out the leaves on its
   left, and the row's leaf is the first that is not ruled out. The steps go from the last split to
   the first, and keep the least leaf that is ruled out so far. */

/* The first chunk of each group, and the end of the last. */
static const uint32_t {{ k }}groups[] = {
{{ self::list(across.groups.iter()) }}
};

/* Chunks of {{ CHUNK }} steps. A step has each tree's line, then its cut, then the first leaf on its left. */
{{ self.table("chunks", "uint64_t", across.chunks.as_flattened().as_flattened().as_flattened()) }}

/* Where each tree starts among the values. */
static const uint32_t {{ k }}firsts[] = {
{{ self::numbers(across.firsts) }}
};
{%- if !across.categories.is_empty() %}

/* Each category, and the number of keys that those before it have. */
static const struct {
    {{ k }}column column;
    uint32_t first;
} {{ k }}categories[] = {
{{ self.categories(across) }}
};

/* For each key and chunk, a bit per step and tree: whether a split by set sends the key right. */
{{ self.table("verdicts", "uint64_t", across.verdicts.as_flattened()) }}
{%- endif %}

/* A row as the steps read it. */
typedef struct {
    uint8_t ranks[{{ LINES }}];
{%- if !across.categories.is_empty() %}
    const uint8_t *verdicts[{{ across.categories.len() }}];
{%- endif %}
} {{ k }}ranked;

{{ big_k }}INLINE void {{ k }}rank_row(const {{ input }} *row, {{ k }}ranked *ranked) {
    __builtin_memset(ranked->ranks, 0, sizeof ranked->ranks);
{%- if across.lines > 0 %}
    for (size_t line = 0; line < {{ across.lines }}; line++) {
        const {{ k }}ranking *ranking = &{{ k }}rankings[line];
        const uint64_t *tree = {{ k }}cuts.words + ranking->cuts;
        uint64_t key = {{ k }}number_key(&ranking->column, row[ranking->column.slot]);
        size_t at = 1;
        for (uint32_t level = ranking->depth; level > 0; level--) at += at + (key > tree[at]);
        ranked->ranks[line] = (uint8_t)((at - ((size_t)1 << ranking->depth)) ^ 0x80);
    }
{%- endif %}
{%- if !across.categories.is_empty() %}
    for (size_t i = 0; i < {{ across.categories.len() }}; i++) {
        const {{ k }}column *column = &{{ k }}categories[i].column;
        size_t key = {{ k }}categories[i].first + {{ k }}level_key(column, row[column->slot]);
        ranked->verdicts[i] = {{ k }}verdicts.bytes + key * {{ across.chunks.len() * TREES }};
    }
{%- endif %}
}
