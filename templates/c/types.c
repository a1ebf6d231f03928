

#define {{ big_m }}FEATURE_COUNT {{ model.features.len() }}
#define {{ big_m }}CLASS_COUNT {{ model.target.classes.len() }}
#define {{ big_m }}SCORE_COUNT {{ model.score_count() }}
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
    {{ category.levels.missing }} = -1,
    {{ category.levels.unseen }} = -2,
} {{ category.levels.known.name }};
{%- endfor %}
{%- if self.has_boolean() %}

typedef enum {
    {{ big_m }}BOOLEAN_FALSE,
    {{ big_m }}BOOLEAN_TRUE,
    {{ big_m }}BOOLEAN_MISSING = -1,
} {{ m }}boolean;
{%- endif %}

// What the model is asked about. A missing number is NaN, which {{ m }}missing() gives.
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
