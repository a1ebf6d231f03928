

// NaN, which stands for a missing value.
{{ public }}{{ input }} {{ m }}missing(void) {
    const union { uint32_t bits; float value; } quiet_nan = {0x7fc00000};
    return {{ self.cast("float", input) }}quiet_nan.value;
}

// Writes the same values as a flat row.
{{ public }}void {{ m }}features_to_row(const {{ m }}features *features, {{ input }} *row) {
{%- if inputs.is_empty() %}
    (void)features;
{%- endif %}
{%- if model.features.is_empty() %}
    row[0] = {{ m }}missing();
{%- else if inputs.len() < model.features.len() %}
    for (size_t i = 0; i < {{ big_m }}FEATURE_COUNT; i++) {
        row[i] = {{ m }}missing();
    }
{%- endif %}
{%- for field in inputs %}
    {%- let value = format!("features->{}", field.name) %}
    row[{{ field.slot }}] =
    {%- match field.kind %}
    {%- when FieldKind::Number %} {{ value }};
    {%- when FieldKind::Boolean %}
        {{ value }} == {{ big_m }}BOOLEAN_MISSING ? {{ m }}missing() : ({{ input }}){{ value }};
    {%- when FieldKind::Category(levels) %}
        {{ value }} == {{ levels.missing }} ? {{ m }}missing() : ({{ input }}){{ value }};
    {%- endmatch %}
{%- endfor %}
}
{%- decl slots %}
{%- if model.features.is_empty() %}
{%- let slots = "1".to_owned() %}
{%- else %}
{%- let slots = format!("{}FEATURE_COUNT", self.big_m) %}
{%- endif %}

// Predicts {{ self.quoted(model.target.name) }}.
{%- if let Some(classes) = interface.classes %}
{{ public }}{{ classes.name }} {{ m }}predict(const {{ m }}features *features) {
    {{ input }} row[{{ slots }}];
    {{ m }}features_to_row(features, row);
    return ({{ classes.name }}){{ m }}predict_row(row);
}

// Writes the probability of each class, in code order.
{{ public }}void {{ m }}predict_proba(const {{ m }}features *features, {{ output }} *out) {
    {{ input }} row[{{ slots }}];
    {{ m }}features_to_row(features, row);
    {{ m }}proba_row(row, out);
}
{%- else %}
{{ public }}{{ output }} {{ m }}predict(const {{ m }}features *features) {
    {{ input }} row[{{ slots }}];
    {{ m }}features_to_row(features, row);
    return {{ m }}predict_row(row);
}
{%- endif %}
