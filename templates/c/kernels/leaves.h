{% if row -%}
static inline uint32_t {{ prefix }}leaf_row(const {{ input }} *row) {
    uint32_t at = 0;
    {{ k }}source source = {{ k }}keys(row, 1, NULL);
    while ({{ k }}is_split(at)) at = {{ k }}step(source, 0, at);
    return (uint32_t){{ k }}answer(source, at);
}

{% endif -%}
static inline void {{ prefix }}leaf_block(const {{ input }} *rows, size_t count, uint32_t *out) {
    {{ self.room(sizes.block_keys) }}
    for (size_t first = 0; first < count; first += {{ self.part() }}) {
        size_t lanes = {{ k }}least(count - first, {{ self.part() }});
        uint32_t *at = out + first;
        for (size_t lane = 0; lane < lanes; lane++) at[lane] = 0;
        {{ k }}source source = {{ k }}keys(rows + first * {{ forest.slots }}, lanes, room);
        {{ k }}descend_rows(source, 0, at, lanes, {{ self.pace() }});
        for (size_t lane = 0; lane < lanes; lane++) at[lane] = (uint32_t){{ k }}answer(source, at[lane]);
    }
}
