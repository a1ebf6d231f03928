{% for answer in program.answers %}
    {% let stem = answer.kind.stem() %}
    {% let result = self.result(answer.kind) %}
    /// The {{ answer.kind.noun(model) }} for one flat row.
    {% match answer.row %}
    {% when Source::Branches(branches) %}
        #[allow({% if answer.kind == AnswerKind::Margin %}dead_code, {% endif %}{{ self.tree_lints() }})]
        pub fn {{ stem }}_row({{ self.row_for(branches) }}) -> {{ result }} {
            {% if result == "u32" %}
                let class = {{ self.body(branches, false) }};
                class as u32
            {% else %}
                {{ self.body(branches, answer.kind.count().is_some()) }}
            {% endif %}
        }
    {% when Source::Packed(table) %}
        #[allow(dead_code)]
        pub fn {{ stem }}_row(row: &[{{ input }}; FEATURE_COUNT]) -> {{ result }} {
            {% if let Some(count) = answer.kind.count() %}
                let mut out = [{{ program.output.rust_literal(0.0) }}; {{ count }}];
                packed_{{ table.name }}::run(row, &mut out);
                out
            {% else %}
                packed_{{ table.name }}::run(row){% if result == "u32" %} as u32{% endif %}
            {% endif %}
        }
    {% when Source::Derived %}
        #[allow(dead_code)]
        pub fn {{ stem }}_row(row: &[{{ input }}; FEATURE_COUNT]) -> {{ result }} {
            {{ answer.kind.deriver() }}({{ program.core() }}_row(row))
        }
    {% when Source::Previous %}
        #[allow(dead_code)]
        pub fn {{ stem }}_row(row: &[{{ input }}; FEATURE_COUNT]) -> {{ result }} {
            {% if interface.classes.is_some() %}proba_row(row){% else %}[predict_row(row)]{% endif %}
        }
    {% endmatch %}
{% endfor %}

{% for answer in program.answers %}
    {% let stem = answer.kind.stem() %}
    /// [`{{ stem }}_row`] for each of `rows`. Panics unless `out` is as long as `rows`.
    #[allow(dead_code)]
    pub fn {{ stem }}_batch(
        rows: &[[{{ input }}; FEATURE_COUNT]],
        out: &mut [{{ self.result(answer.kind) }}],
    ) {
        {% if program.kernels.block.is_some() %}
            each_row(rows, out, {{ answer.kind.deriver() }});
        {% else %}
            each_row(rows, out, {{ stem }}_row);
        {% endif %}
    }
{% endfor %}

/// The number of slots in a flat row.
pub const FEATURE_COUNT: usize = {{ model.features.len() }};

{% if interface.classes.is_some() %}
    /// The number of classes.
{% else %}
    /// A regression has no classes.
    #[allow(dead_code)]
{% endif %}
pub const CLASS_COUNT: usize = {{ model.target.classes.len() }};

/// The number of raw scores for each row.
pub const SCORE_COUNT: usize = {{ model.score_count() }};

{% for (name, noun, bits) in program.fraction_bits() %}
    /// The bits after the point in a {{ noun }}.
    #[allow(dead_code)]
    pub const {{ name }}: i32 = {{ bits }};
{% endfor %}

/// Where each feature sits in a flat row.
#[allow(dead_code, missing_docs)]
pub mod slot {
    {% for slot in interface.slots %}
        pub const {{ slot }}: usize = {{ loop.index0 }};
    {% endfor %}
}
