

#define {{ big_m }}FEATURE_COUNT {{ model.features.len() }}
#define {{ big_m }}CLASS_COUNT {{ model.target.classes.len() }}
#define {{ big_m }}SCORE_COUNT {{ model.score_count() }}
{%- for (name, noun, bits) in program.fraction_bits() %}
#define {{ big_m }}{{ name }} {% if bits.is_negative() %}({{ bits }}){% else %}{{ bits }}{% endif %} // After the point, in a {{ noun }}.
{%- endfor %}
{%- if !interface.slots.is_empty() %}

// Where each feature sits in a flat row.
enum {
{%- for slot in interface.slots %}
    {{ slot }},
{%- endfor %}
};
{%- endif %}
{%- if let Some(classes) = interface.classes %}

// The classes of {{ self.quoted(model.target.name) }}, in code order.
typedef enum {
{%- for variant in classes.variants %}
    {{ variant }},
{%- endfor %}
} {{ classes.name }};
{%- endif %}
{%- for category in categories %}

// The levels of {{ self.quoted(category.feature.name) }}, in code order.
typedef enum {
{%- for variant in category.levels.known.variants %}
    {{ variant }},
{%- endfor %}
{%- if category.can_be_missing %}
    {{ category.levels.missing }} = -1,
{%- endif %}
    {{ category.levels.unseen }} = -2,
} {{ category.levels.known.name }};
{%- endfor %}
{%- if !self.booleans().is_empty() %}

typedef enum {
    {{ big_m }}BOOLEAN_FALSE,
    {{ big_m }}BOOLEAN_TRUE,
{%- if self.has_missing_boolean() %}
    {{ big_m }}BOOLEAN_MISSING = -1,
{%- endif %}
} {{ m }}boolean;
{%- endif %}

// What the model is asked about.{% if has_nan %} A missing number is NaN, which {{ m }}missing() gives.{% endif %}
typedef struct {
{%- for field in inputs %}
    {% match field.kind %}
    {%- when FieldKind::Number %}{{ input }}
    {%- when FieldKind::Boolean %}{{ m }}boolean
    {%- when FieldKind::Category(levels) %}{{ levels.known.name }}
    {%- endmatch %} {{ field.name }};
    {%- if field.name != field.feature.name %} // {{ self.quoted(field.feature.name) }}{% endif %}
{%- else %}
    char unused; // The model reads nothing, and C has no empty struct.
{%- endfor %}
} {{ m }}features;
