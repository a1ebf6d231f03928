{#- Descends through whichever table the functions that start with `w` read. #}
/* Takes every path `steps` on. Path `lane` follows row `first + lane * stride`. */
{{ big_k }}INLINE void {{ w }}march({{ w }}source source, size_t first, size_t stride,
        uint32_t *at, size_t lanes, uint32_t steps) {
    for (; steps > 0; steps--) {
        for (size_t lane = 0; lane < lanes; lane++) {
            at[lane] = {{ w }}step(source, first + lane * stride, at[lane]);
        }
    }
}

/* Takes the paths that have not ended to their leaves. */
{{ big_k }}INLINE void {{ w }}finish({{ w }}source source, size_t first, size_t stride,
        uint32_t *at, size_t lanes) {
    uint8_t moving[{{ LANES }}];
    size_t count = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        moving[count] = (uint8_t)lane;
        count += {{ w }}is_split(at[lane]);
    }
    while (count > 0) {
        size_t kept = 0;
        for (size_t position = 0; position < count; position++) {
            size_t lane = moving[position];
            uint32_t node = {{ w }}step(source, first + lane * stride, at[lane]);
            at[lane] = node;
            moving[kept] = (uint8_t)lane;
            kept += {{ w }}is_split(node);
        }
        count = kept;
    }
}

/* Moves up to {{ LANES }} nodes down to their leaves, for the rows from `first` on, {{ GROUP }} at a time in
   registers. All take `steps` steps; if there may be `stragglers`, those then go on alone. */
{{ big_k }}INLINE void {{ w }}descend_rows({{ w }}source source, size_t first, uint32_t *at,
        size_t lanes, uint32_t steps, int stragglers) {
    size_t done = 0;
    for (; done + {{ GROUP }} <= lanes; done += {{ GROUP }}) {
        uint32_t nodes[{{ GROUP }}];
        {{ big_k }}UNROLL
        for (size_t i = 0; i < {{ GROUP }}; i++) nodes[i] = at[done + i];
        for (uint32_t step = 0; step < steps; step++) {
            {{ big_k }}UNROLL
            for (size_t i = 0; i < {{ GROUP }}; i++) nodes[i] = {{ w }}step(source, first + done + i, nodes[i]);
        }
        {{ big_k }}UNROLL
        for (size_t i = 0; i < {{ GROUP }}; i++) at[done + i] = nodes[i];
    }
    {{ w }}march(source, first + done, 1, at + done, lanes - done, steps);
    if (stragglers) {{ w }}finish(source, first, 1, at, lanes);
}
{%- if !single_tree %}

/* Walks `count` rows through one tree, and adds the leaves to their sums. A row starts at the node
   that its exit picks, or at the first if there are no exits. */
{{ big_k }}INLINE void {{ w }}add_tree({{ w }}source source, const uint32_t *starts,
        const uint8_t *exits, uint32_t steps, int stragglers, size_t count, {{ sum }} *sums) {
    for (size_t first = 0; first < count; first += {{ LANES }}) {
        size_t lanes = {{ k }}least(count - first, {{ LANES }});
        uint32_t at[{{ LANES }}];
        for (size_t lane = 0; lane < lanes; lane++) at[lane] = starts[exits ? exits[first + lane] : 0];
        {{ w }}descend_rows(source, first, at, lanes, steps, stragglers);
        for (size_t lane = 0; lane < lanes; lane++) {
            {{ k }}add_leaf({{ w }}answer(source, at[lane]), sums + (first + lane) * {{ forest.leaf_width() }});
        }
    }
}
{%- endif %}
