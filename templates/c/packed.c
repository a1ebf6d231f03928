{#- The reader of each packed table. crates/codegen/src/packed describes the format. #}
{%- let key = self.key() %}
{%- for table in program.tables() %}
{%- let t = format!("{}packed_{}", self.m, table.name) %}
{%- let value = table.value.c() %}
{%- let questions = table.questions %}
{%- let has_steps = table.role == Role::Steps %}
{%- let wide_cuts = key == Number::I64 && questions.least.is_some() %}

// {{ table.tree_count }} tree{% if table.tree_count > 1 %}s{% endif %} as a stream of bit fields. Addresses count bits.
#ifdef __AVR__
__attribute__((section(".progmem.data.{{ t }}")))
#endif
static const uint8_t {{ t }}_bits[] = { {{- self.bytes(table) }}
};

// Reads a field and moves past it. clang would copy it to every caller, even at -Os.
#ifdef __GNUC__
__attribute__((noinline))
#endif
static uint32_t {{ t }}_take(uint32_t *at, uint32_t width) {
    uint32_t field = 0;
    for (uint32_t next = *at; next - *at < width; next = (next | 7) + 1) {
#ifdef __AVR__
        uint8_t byte;
        __asm__("lpm\n\tmov %0, r0" : "=r"(byte) : "z"(&{{ t }}_bits[next / 8]));
#else
        const uint8_t byte = {{ t }}_bits[next / 8];
#endif
        field |= (uint32_t)byte >> next % 8 << (next - *at);
    }
    *at += width;
    return field << (32 - width) >> (32 - width);
}
{%- if wide_cuts || table.value.bits() == 64 %}

static inline uint64_t {{ t }}_take_64(uint32_t *at, uint32_t width) {
    const uint64_t low = {{ t }}_take(at, width < 32 ? width : 32);
    return width > 32 ? (uint64_t){{ t }}_take(at, width - 32) << 32 | low : low;
}
{%- endif %}
{%- if table.has_narrow_lists() %}

static inline uint32_t {{ t }}_item(uint32_t list, uint32_t width, uint32_t index) {
    list += index * width;
    return {{ t }}_take(&list, width);
}
{%- endif %}

// The value that a code stands for.
static inline {{ value }} {{ t }}_value(uint32_t code) {
{%- match table.values %}
{%- when None %}
    return (int32_t)(code{{ self.plus(table.least_value, Number::I32) }});
{%- when Some(list) %}
    uint32_t at = {{ list.at }} + code * {{ list.width }};
    {%- let field = format!("{}_take{}(&at, {})", t, table.value.width_suffix(), list.width) %}
    {%- if table.value.is_float() %}
    const union { uint{{ table.value.bits() }}_t bits; {{ value }} value; } stored = { {{- field -}} };
    return stored.value;
    {%- else %}
    return ({{ value }})({{ field }}{{ self.plus(table.least_value, table.value.clone()) }});
    {%- endif %}
{%- endmatch %}
}
{%- if has_nan && !questions.codes.is_empty() %}

// The code in a slot, or `count` for an unseen one.
static inline uint32_t {{ t }}_level({{ input }} x, uint32_t count{% if questions.truncates() %}, uint32_t kind{% endif %}) {
    const {{ input }} end = ({{ input }})(int32_t)count;
    {%- for codes in questions.codes %}
    {%- match codes %}
    {%- when Codes::Exact %}
    {%- when Codes::Truncated %}
    if (kind == {{ self::kind(Some(Codes::Truncated)) }}) return x > -1 && x < end ? (uint32_t)(int32_t)x : count;
    {%- when Codes::TruncatedF32 %}
    if (kind == {{ self::kind(Some(Codes::TruncatedF32)) }}) return (float)x >= 0 && (float)x < (float)end ? (uint32_t)(int32_t)(float)x : count;
    {%- endmatch %}
    {%- endfor %}
    return x >= 0 && x < end && ({{ input }})(int32_t)x == x ? (uint32_t)(int32_t)x : count;
}
{%- endif %}

// Reads the test at `at`, and returns 1 if the row goes right.
static inline uint32_t {{ t }}_side(const {{ input }} *row, uint32_t *at{% if has_steps %}, uint32_t *tested{% endif %}) {
{%- if let Some(dictionary) = questions.dictionary %}
    uint32_t test = {{ dictionary.tests.at }} + {{ t }}_take(at, {{ dictionary.index_width }}) * {{ dictionary.tests.width }};
    at = &test;
{%- endif %}
{%- if let Some(columns) = questions.columns %}
    const uint32_t column = {{ t }}_take(at, {{ questions.column_width }});
    const uint32_t slot = {{ t }}_item({{ self.place(columns.slots) }}, column);
    const uint32_t width = {{ t }}_item({{ self.place(columns.widths) }}, column);
    {%- if let Some(kinds) = columns.kinds %}
    const uint32_t kind = {{ t }}_item({{ self.place(kinds) }}, column);
    {%- endif %}
{%- else %}
    const uint32_t slot = {{ t }}_take(at, {{ questions.column_width }}), width = {{ questions.cut_width }};
{%- endif %}
{%- if has_steps %}
    *tested = slot;
{%- endif %}
{%- if has_nan %}
    // An integer that orders as the input does, with NaN outside the infinities.
    const union { {{ input }} value; {{ key.c() }} bits; } x = {row[slot]};
    const {{ key.c() }} key = x.bits < 0 ? -(x.bits & INT{{ key.bits() }}_MAX) : x.bits;
{%- else %}
    const int32_t key = row[slot];
{%- endif %}
{%- decl unless_missing %}
{%- if let Some(test) = questions.is_missing %}
    const uint32_t side_if_missing = {{ t }}_take(at, 1);
    const int is_missing = {{ test }};
    {%- let unless_missing = "is_missing ? side_if_missing : " %}
{%- else %}
    {%- let unless_missing = "" %}
{%- endif %}
{%- if !questions.codes.is_empty() %}
    {%- decl indent %}
    {%- if questions.least.is_some() %}
    {%- let indent = "    " %}
    if (kind) {
    {%- else %}
    {%- let indent = "" %}
    {%- endif %}
    {{ indent }}uint32_t bit = *at + {% if has_nan -%}
        {{ t }}_level(row[slot], width{% if questions.truncates() %}, kind{% endif %});
    {%- else -%}
        ((uint32_t)key < width ? (uint32_t)key : width);
    {%- endif %}
    {{ indent }}*at += width + 1;
    {{ indent }}return {{ unless_missing }}{{ t }}_take(&bit, 1);
    {%- if questions.least.is_some() %}
    }
    {%- endif %}
{%- endif %}
{%- if let Some(least) = questions.least %}
    {%- let take = format!("{}_take{}", t, key.width_suffix()) %}
    u{{ key.c() }} cut = {{ take }}(at, width){{ self.plus(least, key.clone()) }};
    {%- if let Some(columns) = questions.columns %}
    uint32_t base = {{ columns.bases.at }} + column * {{ columns.bases.width }};
    cut += {{ take }}(&base, {{ columns.bases.width }});
    {%- endif %}
    return {{ unless_missing }}key > ({{ key.c() }})cut;
{%- endif %}
}

{% if has_steps -%}
// Follows the tree at `at`, and adds each step towards `score` to the sum of the slot tested.
static inline void {{ t }}_walk(const {{ input }} *row, uint32_t at, size_t score, int64_t *sums) {
    {%- if !table.scores.is_by_code() %}
    (void)score;
    {%- endif %}
{%- else -%}
// Follows the tree at `at` to a leaf, and returns its code.
static inline uint32_t {{ t }}_walk(const {{ input }} *row, uint32_t at) {
{%- endif %}
    for (;;) {
        // A bit for each side that ends in this fork. A side that does not end follows it.
        const uint32_t ends = {{ t }}_take(&at, 2);
        {%- if has_steps %}
        uint32_t slot;
        const uint32_t side = {{ t }}_side(row, &at, &slot);
        uint32_t step = at + side * {{ table.step_width }};
        at += 2 * {{ table.step_width }};
        step = {{ t }}_take(&step, {{ table.step_width }});
        {%- if let Scores::ByCode(heads) = table.scores %}
        for (uint32_t head = 1; head & 1; step++) {
            head = {{ t }}_item({{ self.place(heads) }}, step);
            if (head / 2 == score) sums[slot] += {{ t }}_value(step);
        }
        {%- else %}
        sums[slot] += {{ t }}_value(step);
        {%- endif %}
        {%- else %}
        const uint32_t side = {{ t }}_side(row, &at);
        {%- endif %}
        uint32_t next = {{ t }}_take(&at, ends ? {{ table.end_width }} : {{ table.skip_width }});
        if (!ends) {
            at += side * next;
        } else if (ends >> side & 1) {
            if (side && ends == 3) next = {{ t }}_take(&at, {{ table.end_width }});
            {% if table.shared.is_some() %}if (next < {{ table.leaf_codes }}) {% endif %}return{% if !has_steps %} next{% endif %};
            {%- if let Some(shared) = table.shared %}
            at = {{ t }}_item({{ self.place(shared) }}, next - {{ table.leaf_codes }});
            {%- endif %}
        }
    }
}

{% match table.role -%}
{%- when Role::Value -%}
static inline {{ value }} {{ t }}(const {{ input }} *row) {
    return {{ t }}_value({{ t }}_walk(row, {{ table.first_root }}));
}
{%- when Role::Array -%}
static inline void {{ t }}(const {{ input }} *row, {{ value }} *out) {
    uint32_t code = {{ t }}_walk(row, {{ table.first_root }});
    {%- if let Scores::ByCode(heads) = table.scores %}
    for (uint32_t head = 1; head & 1; code++) {
        head = {{ t }}_item({{ self.place(heads) }}, code);
        out[head / 2] = {{ t }}_value(code);
    }
    {%- else %}
    out[0] = {{ t }}_value(code);
    {%- endif %}
}
{%- else -%}
{%- if has_steps -%}
static inline void {{ t }}(const {{ input }} *row, size_t score, int64_t *sums) {
{%- else -%}
static inline void {{ t }}(const {{ input }} *row, {{ value }} *totals) {
{%- endif %}
    for (uint32_t tree = 0; tree < {{ table.tree_count }}; tree++) {
        {%- if let Some(roots) = table.roots %}
        const uint32_t root = {{ t }}_item({{ self.place(roots) }}, tree);
        {%- endif %}
        {%- if has_steps %}
        {% match table.scores %}
        {%- when Scores::Only(only) %}if (score == {{ only }}) {# -#}
        {%- when Scores::ByTree(scores) %}if (score == {{ t }}_item({{ self.place(scores) }}, tree)) {# -#}
        {%- when Scores::ByCode(_) %}
        {%- endmatch %}{{ t }}_walk(row, root, score, sums);
        {%- else %}
        {%- match table.scores %}
        {%- when Scores::Only(score) %}
        totals[{{ score }}] += {{ t }}_value({{ t }}_walk(row, root));
        {%- when Scores::ByTree(scores) %}
        totals[{{ t }}_item({{ self.place(scores) }}, tree)] += {{ t }}_value({{ t }}_walk(row, root));
        {%- when Scores::ByCode(heads) %}
        for (uint32_t code = {{ t }}_walk(row, root), head = 1; head & 1; code++) {
            head = {{ t }}_item({{ self.place(heads) }}, code);
            totals[head / 2] += {{ t }}_value(code);
        }
        {%- endmatch %}
        {%- endif %}
    }
}
{%- endmatch %}
{%- endfor %}
