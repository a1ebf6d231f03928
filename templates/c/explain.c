{%- match explainer %}
{%- when Explainer::Rules { leaf, rules } %}

// The leaf that a row reached.
typedef struct {
    int32_t leaf;       // Its number in the model.
    const char *reason; // The rule that the row met.
} {{ m }}explanation;

static inline int32_t {{ m }}leaf_number(const {{ input }} *row) {
{%- match leaf %}
{%- when Source::Branches(branches) %}
    {{- self.body(branches, false) }}
{%- else %}
    return {{ m }}packed_leaf(row);
{%- endmatch %}
}
{%- let is_long = self.has_long_text(rules) %}
{%- if is_long %}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
{%- endif %}

// Says why the model gives its prediction for one flat row.
{{ public }}void {{ m }}explain_row(const {{ input }} *row, {{ m }}explanation *out) {
    static const char *const rules[] = {
    {%- for rule in rules %}
        {{ self.text(rule) }},
    {%- endfor %}
    };
    out->leaf = {{ m }}leaf_number(row);
    out->reason = rules[out->leaf];
}
{%- if is_long %}

#pragma GCC diagnostic pop
{%- endif %}
{%- when Explainer::Contributions { steps, unit, baseline, names, longest_text } %}
{%- let slots = self.slot_count() %}
{%- let is_shared = model.target.classes.len() > model.score_count() %}

// What each feature added to the raw score behind a prediction.
typedef struct {
    {{ output }} baseline; // That score before anything is known of the row.
    {{ output }} contributions[{{ slots }}]; // What each slot added to it.
    int32_t reasons[{{ self::MAX_REASONS }}]; // The slots that speak most for the prediction, then -1.
    char reason[{{ longest_text + 1 }}]; // Their names.
} {{ m }}explanation;

// Says why the model gives its prediction for one flat row.
//
// Steps are added as integers, so that reasons rank exactly.
{{ public }}void {{ m }}explain_row(const {{ input }} *row, {{ m }}explanation *out) {
    static const {{ output }} baseline[] = {{ self.list(baseline) }};
    static const char *const names[] = {% if names.is_empty() %}{""}{% else %}{{ self.names(names.as_slice()) }}{% endif %};
    {%- if is_shared %}
    const size_t score = 0;
    const int sign = {{ m }}predict_row(row) ? 1 : -1;
    {%- else if interface.classes.is_some() %}
    const size_t score = (size_t){{ m }}predict_row(row);
    {%- else %}
    const size_t score = 0;
    {%- endif %}
    int64_t sums[{{ slots }}];
    for (size_t i = 0; i < {{ slots }}; i++) {
        sums[i] = 0;
    }
    {%- if steps.is_some() %}
    {{ m }}packed_steps(row, score, sums);
    {%- else %}
    (void)row;
    {%- endif %}
    out->baseline = baseline[score];
    for (size_t i = 0; i < {{ slots }}; i++) {
        out->contributions[i] = ({{ output }})sums[i] * {{ unit }};
        {%- if is_shared %}
        sums[i] *= sign;
        {%- else if interface.classes.is_none() %}
        sums[i] = sums[i] < 0 ? -sums[i] : sums[i];
        {%- endif %}
    }
    char *end = out->reason;
    for (size_t place = 0; place < {{ self::MAX_REASONS }}; place++) {
        size_t best = 0;
        for (size_t i = 0; i < {{ slots }}; i++) {
            best = sums[i] > sums[best] ? i : best;
        }
        out->reasons[place] = sums[best] > 0 ? (int32_t)best : -1;
        if (sums[best] <= 0) continue;
        sums[best] = 0;
        for (const char *text = place ? {{ self.text(self::REASON_SEPARATOR) }} : ""; *text;) *end++ = *text++;
        for (const char *text = names[best]; *text;) *end++ = *text++;
    }
    *end = 0;
}
{%- endmatch %}

// Says why the model gives its prediction.
{{ public }}void {{ m }}explain(const {{ m }}features *features, {{ m }}explanation *out) {
    {{ input }} row[{{ self.slot_count() }}];
    {{ m }}features_to_row(features, row);
    {{ m }}explain_row(row, out);
}
