{%- if interface.classes.is_some() || !categories.is_empty() %}

// Whether `text` is `name` once its spaces are trimmed.
static inline int {{ m }}is_named(const char *text, const char *name) {
    while (*text == ' ') text++;
    while (*name && *text == *name) text++, name++;
    while (*text == ' ') text++;
    return !*text && !*name;
}
{%- endif %}
{%- if let Some(classes) = interface.classes %}

// The name in the data, or NULL for no class.
{{ public }}const char *{{ classes.name }}_name({{ classes.name }} code) {
    static const char *const names[] = {{ self.names(model.target.classes) }};
    return (size_t)code < {{ big_m }}CLASS_COUNT ? names[code] : NULL;
}

// The code of the class with this name, or -1.
{{ public }}int {{ classes.name }}_from_name(const char *name) {
    for (int code = 0; code < {{ big_m }}CLASS_COUNT; code++) {
        if ({{ m }}is_named(name, {{ classes.name }}_name(({{ classes.name }})code))) return code;
    }
    return -1;
}
{%- endif %}
{%- for category in categories %}
{%- let name = category.levels.known.name.as_str() %}
{%- let count = category.feature.level_count() %}

// The name in the data, or NULL for a missing or unseen level.
{{ public }}const char *{{ name }}_name({{ name }} level) {
{%- if count > 0 %}
    static const char *const names[] = {{ self.names(category.feature.level_names()) }};
    return (size_t)level < {{ count }} ? names[level] : NULL;
{%- else %}
    (void)level;
    return NULL;
{%- endif %}
}

{% if category.can_be_missing -%}
// Reads a cell as training did. NULL is missing.
{{ public }}{{ name }} {{ name }}_from_name(const char *name) {
    if (!name || {{ m }}is_named(name, "")
    {%- for spelling in category.feature.missing %} || {{ m }}is_named(name, {{ self.text(spelling) }}){% endfor %}) {
        return {{ category.levels.missing }};
    }
{%- else -%}
// The level with this name. Any other text is unseen, since no code means missing.
{{ public }}{{ name }} {{ name }}_from_name(const char *name) {
    if (!name) return {{ category.levels.unseen }};
{%- endif %}
{%- if count > 0 %}
    for (int code = 0; code < {{ count }}; code++) {
        if ({{ m }}is_named(name, {{ name }}_name(({{ name }})code))) return ({{ name }})code;
    }
{%- endif %}
    return {{ category.levels.unseen }};
}
{%- endfor %}
