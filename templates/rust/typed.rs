/// What the model is asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features {
    {% for field in inputs %}
        {% let name = self.code_span(field.feature.name) %}
        {% match field.kind %}
        {% when FieldKind::Number %}
            /// {{ name }}{{ self.number_notes(field) }}.
            pub {{ field.name }}: {{ input }},
        {% when FieldKind::Boolean %}
            {% if field.can_be_missing %}
                /// {{ name }}, or `None` if it is missing.
                pub {{ field.name }}: Option<bool>,
            {% else %}
                /// {{ name }}.
                pub {{ field.name }}: bool,
            {% endif %}
        {% when FieldKind::Category(levels) %}
            /// {{ name }}.
            pub {{ field.name }}: {{ levels.known.name }},
        {% endmatch %}
    {% endfor %}
}

impl Features {
    /// The same values as a flat row.
    #[inline]
    pub fn row(&self) -> [{{ input }}; FEATURE_COUNT] {
        {% if inputs.is_empty() %}
            [{% if has_nan %}{{ input }}::NAN{% else %}0{% endif %}; FEATURE_COUNT]
        {% else %}
            let mut row = [{% if has_nan %}{{ input }}::NAN{% else %}0{% endif %}; FEATURE_COUNT];
            {% for field in inputs %}
                row[slot::{{ field.slot }}] = self.{{ field.name }}
                {%- match field.kind %}
                {%- when FieldKind::Number %}
                {%- when FieldKind::Boolean %}
                    {%- if field.can_be_missing %}.map_or({{ self.missing(field.feature) }}, {{ input }}::from)
                    {%- else %}.into(){% endif %}
                {%- when FieldKind::Category(_) %}.code()
                {%- endmatch %};
            {% endfor %}
            row
        {% endif %}
    }
}

/// Predicts {{ self.code_span(model.target.name) }}.
#[allow(dead_code)]
{% if let Some(classes) = interface.classes %}
    pub fn predict(features: &Features) -> {{ classes.name }} {
        {{ classes.name }}::ALL[predict_row(&features.row()) as usize]
    }

    /// The probability of each class, in the order of [`{{ classes.name }}::ALL`].
    #[allow(dead_code)]
    pub fn predict_proba(features: &Features) -> [{{ output }}; CLASS_COUNT] {
        proba_row(&features.row())
    }
{% else %}
    pub fn predict(features: &Features) -> {{ output }} {
        predict_row(&features.row())
    }
{% endif %}
