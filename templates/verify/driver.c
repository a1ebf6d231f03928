/* Calls each generated function on the rows on standard input, and writes the results. */
{% for subject in subjects %}
#include "{{ subject.file }}"
{%- endfor %}

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

static const size_t PIECES[] = { {{ self::PIECES|join(", ") }} };

/* Exactly as large as asked, so that a sanitizer sees any overrun. The filling is no valid result. */
static void *allocate(size_t bytes) {
    void *block = malloc(bytes ? bytes : 1);
    if (!block) abort();
    return memset(block, 0xff, bytes);
}

static void put(double result) {
    fwrite(&result, sizeof result, 1, stdout);
}

/* Runs CALL on each `piece` of `rows`, which is `size` rows long, and writes its `out`. */
#define IN_PIECES(T, FEATURES, R, WIDTH, rows, SIZE, CALL)                      \
    for (size_t done = 0, turn = 0; done < count; turn++) {                     \
        size_t size = (SIZE) < count - done ? (SIZE) : count - done;            \
        T *piece = (T *)allocate(size * FEATURES * sizeof(T));                  \
        R *out = (R *)allocate(size * WIDTH * sizeof(R));                       \
        memcpy(piece, rows + done * FEATURES, size * FEATURES * sizeof(T));     \
        CALL;                                                                   \
        for (size_t at = 0; at != size * WIDTH; at++) put((double)out[at]);     \
        free(piece);                                                            \
        free(out);                                                              \
        done += size;                                                           \
    }
{% for subject in subjects %}
{%- let input = subject.input.c() %}
{%- let features = subject.model.features.len() %}
{%- let prefix = subject.names.prefix %}
{%- let upper = prefix|upper %}
static const {{ prefix }}features *features{{ loop.index0 }}(const {{ input }} *row) {
    static {{ prefix }}features features;
    (void)row;
    {%- for field in subject.names.fields %}
    {%- let slot = field.feature.index() %}
    {%- match field.kind %}
    {%- when FieldKind::Number %}
    features.{{ field.name }} = row[{{ slot }}];
    {%- when FieldKind::Boolean %}
    features.{{ field.name }} = row[{{ slot }}] == 0 ? {{ upper }}BOOLEAN_FALSE
        : {% if field.can_be_missing %}row[{{ slot }}] != 1 ? {{ upper }}BOOLEAN_MISSING : {% endif %}{{ upper }}BOOLEAN_TRUE;
    {%- when FieldKind::Category(levels) %}
    static const {{ levels.known.name }} levels{{ slot }}[] = {
        {% for variant in levels.known.variants %}{{ variant }}, {% endfor %}
        {% if field.can_be_missing %}{{ levels.missing }}{% else %}{{ levels.unseen }}{% endif %}, {{ levels.unseen }}
    };
    features.{{ field.name }} = levels{{ slot }}[(size_t)row[{{ slot }}]];
    {%- endmatch %}
    {%- endfor %}
    return &features;
}

{% let index = loop.index0 -%}
static void run{{ index }}(size_t count) {
    {{ input }} *flat = ({{ input }} *)allocate(2 * count * {{ features }} * sizeof({{ input }}));
    for (size_t at = 0; at != 2 * count * {{ features }}; at++) {
        double slot;
        if (fread(&slot, sizeof slot, 1, stdin) != 1) abort();
        flat[at] = ({{ input }})slot;
    }
    {%- for call in Call::all(subject.model) %}
    IN_PIECES({{ input }}, {{ features }}, {{ subject.c_result(call) }}, {{ call.answer.width(subject.model) }},
    {%- match call.form %}
    {%- when Form::Row %} flat, 1,
    {%- if call.answer == Answer::Prediction %} *out = {{ prefix }}{{ call.function() }}(piece)
    {%- else %} {{ prefix }}{{ call.function() }}(piece, out)
    {%- endif %}
    {%- when Form::Batch %} flat, count + 1, {{ prefix }}{{ call.function() }}(piece, size, out)
    {%- when Form::Pieces %} flat, PIECES[turn % {{ self::PIECES.len() }}], {{ prefix }}{{ call.function() }}(piece, size, out)
    {%- when Form::Typed %} flat + count * {{ features }}, 1,
    {%- if call.answer == Answer::Prediction %} *out = ({{ subject.c_result(call) }}){{ prefix }}predict(features{{ index }}(piece))
    {%- else %} {{ prefix }}{{ call.function() }}(features{{ index }}(piece), out)
    {%- endif %}
    {%- endmatch -%}
    )
    {%- endfor %}
    {%- if subject.explains %}
    for (size_t row = 0; row != 2 * count; row++) {
        {{ prefix }}explanation why;
        uint32_t hash = 0x811c9dc5;
        memset(&why, 0xff, sizeof why);
        if (row < count) {
            {{ prefix }}explain_row(flat + row * {{ features }}, &why);
        } else {
            {{ prefix }}explain(features{{ index }}(flat + row * {{ features }}), &why);
        }
        {%- if subject.model.single_tree().is_some() %}
        put(why.leaf);
        {%- else %}
        put((double)why.baseline);
        for (size_t at = 0; at != {{ features }}; at++) put((double)why.contributions[at]);
        for (size_t at = 0; at != {{ self::MAX_REASONS }}; at++) put(why.reasons[at]);
        {%- endif %}
        for (const char *text = why.reason; *text; text++) hash = (hash ^ (uint8_t)*text) * 0x01000193;
        put(hash);
    }
    {%- endif %}
    free(flat);
}
{% endfor %}
int main(int argc, char **argv) {
    static void (*const runs[])(size_t) = { {% for _ in subjects %}run{{ loop.index0 }}, {% endfor %}};
    if (argc != 3) return 2;
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    runs[strtoul(argv[1], NULL, 10)](strtoul(argv[2], NULL, 10));
    return fflush(stdout) != 0;
}
