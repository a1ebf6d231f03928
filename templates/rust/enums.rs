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
        Missing,
        Unseen,
    }

    #[allow(dead_code)]
    impl {{ levels.name }} {
        /// The name in the data, unless this is `Missing` or `Unseen`.
        pub fn name(self) -> Option<&'static str> {
            [{% for name in category.feature.level_names() %}{{ self.text(name) }},{% endfor %}]
                .get(self as usize)
                .copied()
        }

        /// Reads a cell as training did.
        pub fn from_name(name: &str) -> Self {
            match name.trim_matches(' ') {
                {% for (variant, name) in category.named_variants() %}
                    {{ self.text(name) }} => Self::{{ variant }},
                {% endfor %}
                ""{% for name in category.feature.missing %} | {{ self.text(name) }}{% endfor %}
                    => Self::Missing,
                _ => Self::Unseen,
            }
        }

        /// Its value in a flat row.
        pub const fn code(self) -> {{ input }} {
            if matches!(self, Self::Missing) { {{ input }}::NAN } else { self as u32 as {{ input }} }
        }

        {% if category.is_decoded %}
            /// Reads a slot of a flat row.
            #[inline]
            fn from_code(code: {{ input }}) -> Self {
                if code.is_nan()
                {% if let Some(band) = category.feature.missing_band %}
                    || {{ syntax.within("code", **band) }}
                {% endif %}
                {
                    return Self::Missing;
                }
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
                match code as u32 {
                    {% for variant in levels.variants %}
                        {{ loop.index0 }} => Self::{{ variant }},
                    {% endfor %}
                    _ => Self::Unseen,
                }
            }
        {% endif %}
    }
{% endfor %}
