{%- if has_nan %}

// NaN, which stands for a missing value.
{{ public }}{{ input }} {{ m }}missing(void) {
    const union { uint32_t bits; float value; } quiet_nan = {0x7fc00000};
    return {{ self.cast("float", input) }}quiet_nan.value;
}
{%- endif %}

// Writes the same values as a flat row.
{{ public }}void {{ m }}features_to_row(const {{ m }}features *features, {{ input }} *row) {
{%- if inputs.is_empty() %}
    (void)features;
{%- endif %}
{%- if model.features.is_empty() %}
    row[0] = 0;
{%- else if !has_nan %}
    {#- A loop that writes zeros may become a call of memset. #}
    {%- for slot in self.idle_slots() %}
    row[{{ slot }}] = 0;
    {%- endfor %}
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
        {%- if field.can_be_missing %}
        {{ value }} == {{ big_m }}BOOLEAN_MISSING ? {{ self.missing(field.feature) }} :
        {%- endif %} ({{ input }}){{ value }};
    {%- when FieldKind::Category(levels) %}
        {%- if field.can_be_missing %}
        {{ value }} == {{ levels.missing }} ? {{ self.missing(field.feature) }} :
        {%- endif %}
        {%- if !has_nan %}
        {{ value }} == {{ levels.unseen }} ? {{ self.unseen(field.feature) }} :
        {%- endif %} ({{ input }}){{ value }};
    {%- endmatch %}
{%- endfor %}
}
{%- let slots = self.slot_count() %}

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
