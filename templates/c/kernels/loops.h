{#- The sweeps, over the primitives that start with `v`. They have `size` bytes and need `target`. #}
{%- let bytes = format!("{}bytes", v) %}
/* Takes `count` vectors of rows past every split of `top`. */
{{ target }}{{ big_k }}INLINE void {{ v }}pass(size_t count, const {{ k }}top *top,
        const uint8_t *ranks, size_t line, uint8_t *exits) {
    const uint8_t *step = {{ k }}steps.bytes + 5 * (size_t)top->first_step;
{%- if !sweep.sets.is_empty() %}
    const uint64_t *set = {{ k }}sets.words + 2 * (size_t)top->first_set;
{%- endif %}
    {{ bytes }} at[8];
    {{ big_k }}UNROLL
    for (size_t i = 0; i < count; i++) at[i] = {{ v }}splat(0);
    for (const uint8_t *end = step + 5 * top->step_count; step < end; step += 5) {
        const uint8_t *first = ranks + (step[0] | (size_t)step[1] << 8) * line;
        {{ bytes }} from = {{ v }}splat(step[3]), to = {{ v }}splat(step[4]);
{%- if !sweep.sets.is_empty() %}
        if (step[2] == {{ SET_STEP }}) {
            {{ bytes }} levels = {{ v }}repeat(set);
            {{ big_k }}UNROLL
            for (size_t i = 0; i < count; i++) {
                {{ v }}mask right = {{ v }}member(levels,
                    {{ v }}load(first + i * {{ size }}), {{ v }}load(first + line + i * {{ size }}));
                at[i] = {{ v }}select({{ v }}and_equal(right, at[i], from), to, at[i]);
            }
            set += 2;
            continue;
        }
{%- endif %}
        {{ bytes }} cut = {{ v }}splat(step[2]);
        {{ big_k }}UNROLL
        for (size_t i = 0; i < count; i++) {
            {{ v }}mask right = {{ v }}greater({{ v }}load(first + i * {{ size }}), cut);
            at[i] = {{ v }}select({{ v }}and_equal(right, at[i], from), to, at[i]);
        }
    }
    {{ big_k }}UNROLL
    for (size_t i = 0; i < count; i++) {{ v }}store(at[i], exits + i * {{ size }});
}

/* Finds each row's exit, with as many vectors in step as the rows fill. */
{{ target }}static void {{ v }}sweep(const {{ k }}top *top, const uint8_t *ranks,
        size_t line, uint8_t *exits) {
    size_t done = 0;
{%- for count in self.passes(size) %}
    for (; done + {{ count * size }} <= line; done += {{ count * size }}) {{ v }}pass({{ count }}, top, ranks + done, line, exits + done);
{%- endfor %}
}
{%- if let Some(across) = across %}

/* Finds one row's leaf in each tree of a group. */
{{ target }}static void {{ v }}cross(const {{ k }}ranked *row, size_t group, uint8_t *exits) {
    const size_t start = {{ k }}groups[group], end = {{ k }}groups[group + 1];
    const {{ bytes }} never = {{ v }}splat({{ NEVER }}), one = {{ v }}splat(1);
    for (size_t part = 0; part < {{ TREES }}; part += {{ size }}) {
        {{ bytes }} leaf = {{ v }}splat((uint8_t)({{ CHUNK }} * (end - start) ^ 0x80));
        {{ bytes }} exit = {{ v }}splat((uint8_t)({{ k }}least({{ CHUNK }} * (end - start), 255) ^ 0x80));
        {{ bytes }} ruled_out = never;
        for (size_t chunk = start; chunk < end; chunk++) {
            const uint8_t *step = {{ k }}chunks.bytes + chunk * {{ CHUNK * 3 * TREES }} + part;
{%- if !across.categories.is_empty() %}
            {{ bytes }} verdicts = {{ v }}splat(0);
            for (size_t i = 0; i < {{ across.categories.len() }}; i++) {
                verdicts |= {{ v }}load(row->verdicts[i] + chunk * {{ TREES }} + part);
            }
{%- endif %}
            for (size_t i = 0; i < {{ CHUNK }}; i++, step += {{ 3 * TREES }}) {
                {{ bytes }} rank = {{ v }}pick(row->ranks, {{ v }}load(step));
                {{ bytes }} cut = {{ v }}load(step + {{ TREES }}), first = {{ v }}load(step + {{ 2 * TREES }});
                {{ bytes }} out = {{ v }}select({{ v }}greater(rank, cut), first, never);
{%- if !across.categories.is_empty() %}
                out = {{ v }}select({{ v }}greater({{ v }}splat(0), verdicts), first, out);
                verdicts += verdicts;
{%- endif %}
                ruled_out = {{ v }}least(ruled_out, out);
                leaf -= one;
                exit = {{ v }}select({{ v }}greater(ruled_out, leaf), leaf, exit);
            }
        }
        {{ v }}store(exit ^ {{ v }}splat(0x80), exits + part);
    }
}
{%- endif %}
