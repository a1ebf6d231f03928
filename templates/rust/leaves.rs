{#- A single tree's answers, by the index of the leaf. -#}
{% for answer in program.answers %}
    {% if program.derives(answer) %}
        {% let result = self.result(answer.kind) %}
        {% if let Some(table) = answer.table %}
            #[inline]
            #[allow(clippy::approx_constant)]
            fn {{ answer.kind.deriver() }}(leaf: u32) -> {{ result }} {
                static BY_LEAF: [{{ result }}; {{ table.len() }}] = [
                    {% for values in table %}
                        {% if answer.kind.count().is_some() %}
                            [{{ values.join(", ") }}],
                        {% else %}
                            {{ values[0] }},
                        {% endif %}
                    {% endfor %}
                ];
                BY_LEAF[leaf as usize]
            }
        {% else %}
            fn {{ answer.kind.deriver() }}(leaf: u32) -> {{ result }} {
                {% if interface.classes.is_some() %}
                    proba_from(leaf)
                {% else %}
                    [prediction_from(leaf)]
                {% endif %}
            }
        {% endif %}
    {% endif %}
{% endfor %}

{% if let Some(branches) = program.leaf_finder %}
    #[allow({{ self.tree_lints() }})]
    fn leaf_row({{ self.row_for(branches) }}) -> u32 {
        {{ self.body(branches, false) }}
    }
{% endif %}
