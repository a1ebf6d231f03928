{% if let Some(classes) = interface.classes %}
    /// The classes of {{ self.code_span(model.target.name) }}, in code order.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[allow(missing_docs{{ self.naming_lints(classes) }})]
    pub enum {{ classes.name }} { {{ classes.variants.join(", ") }} }

    #[allow(dead_code)]
    impl {{ classes.name }} {
        /// Every class, in code order.
        pub const ALL: [Self; CLASS_COUNT] = [
            {% for variant in classes.variants %}Self::{{ variant }},{% endfor %}
        ];

        /// The name in the data.
        pub fn name(self) -> &'static str {
            [{% for name in model.target.classes %}{{ self.text(name) }},{% endfor %}][self as usize]
        }

        /// The class with this name, once spaces are trimmed.
        pub fn from_name(name: &str) -> Option<Self> {
            Self::ALL.iter().copied().find(|class| class.name() == name.trim_matches(' '))
        }
    }
{% endif %}

{% for category in categories %}
    {% let levels = category.levels.known %}
    /// The levels of {{ self.code_span(category.feature.name) }}, in code order.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[allow(missing_docs{{ self.naming_lints(levels) }})]
    pub enum {{ levels.name }} {
        {% for variant in levels.variants %}{{ variant }},{% endfor %}
        {% if category.can_be_missing %}Missing,{% endif %}
        Unseen,
    }

    #[allow(dead_code)]
    impl {{ levels.name }} {
        /// The name in the data, unless this is {% if category.can_be_missing %}`Missing` or {% endif %}`Unseen`.
        pub fn name(self) -> Option<&'static str> {
            [{% for name in category.feature.level_names() %}{{ self.text(name) }},{% endfor %}]
                .get(self as usize)
                .copied()
        }

        {% if category.can_be_missing %}
            /// Reads a cell as training did.
        {% else %}
            /// The level with this name. Any other text is unseen, since no code means missing.
            #[allow(clippy::match_single_binding)]
        {% endif %}
        pub fn from_name(name: &str) -> Self {
            match name.trim_matches(' ') {
                {% for (variant, name) in category.named_variants() %}
                    {{ self.text(name) }} => Self::{{ variant }},
                {% endfor %}
                {% if category.can_be_missing %}
                    ""{% for name in category.feature.missing %} | {{ self.text(name) }}{% endfor %}
                        => Self::Missing,
                {% endif %}
                _ => Self::Unseen,
            }
        }

        /// Its value in a flat row.
        pub const fn code(self) -> {{ input }} {
            {% if has_nan %}
                if matches!(self, Self::Missing) { {{ input }}::NAN } else { self as u32 as {{ input }} }
            {% else if category.can_be_missing %}
                match self {
                    Self::Missing => {{ self.missing(category.feature) }},
                    Self::Unseen => {{ self.unseen(category.feature) }},
                    {% if !levels.variants.is_empty() %}level => level as {{ input }},{% endif %}
                }
            {% else %}
                self as {{ input }}
            {% endif %}
        }

        {% if category.is_decoded %}
            /// Reads a slot of a flat row.
            #[inline]
            fn from_code(code: {{ input }}) -> Self {
                {% let band = category.feature.missing_band %}
                {% if category.can_be_missing %}
                    if {% if has_nan %}code.is_nan(){% if band.is_some() %} || {% endif %}{% endif %}
                        {% if let Some(band) = band %}{{ syntax.band_test("code", band.clone(), true) }}{% endif %}
                    {
                        return Self::Missing;
                    }
                {% endif %}
                {% if has_nan %}
                {% if category.codes == Codes::TruncatedF32 && input != "f32" %}
                    let code = code as f32;
                {% endif %}
                {% match category.codes %}
                {% when Codes::Exact %}
                    if code as u32 as {{ input }} != code
                {% when Codes::Truncated %}
                    if code <= -1.0
                {% when Codes::TruncatedF32 %}
                    if code < 0.0
                {% endmatch %}
                {
                    return Self::Unseen;
                }
                {% endif %}
                match code{% if has_nan %} as u32{% endif %} {
                    {% for variant in levels.variants %}
                        {{ loop.index0 }} => Self::{{ variant }},
                    {% endfor %}
                    _ => Self::Unseen,
                }
            }
        {% endif %}
    }
{% endfor %}
