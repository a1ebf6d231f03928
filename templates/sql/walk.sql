{%- let slots = self::array(slots, "INT") %}
{%- let values = self::array(values, "DOUBLE") -%}
AGGREGATE(
  TRANSFORM({{ self::array(roots, "INT") }}, tc_root -> {{ values }}[
    AGGREGATE(ARRAY_REPEAT(0, {{ depth }}), tc_root, (tc_node, tc_step) ->
      {{ self::array(next, "INT") }}[tc_node]
      + IF(
        {%- if !sets.is_empty() %}
        IF(
          {{ slots }}[tc_node] >= {{ first_category }},
          FIND_IN_SET(
            CAST(CAST({{ row }}[{{ slots }}[tc_node]] AS INT) AS STRING),
            SPLIT('{{ sets|join(";") }}', ';')[CAST({{ values }}[tc_node] AS INT)]
          ) > 0,
        {%- endif %}
        {{ row }}[{{ slots }}[tc_node]]
        > {{ values }}[tc_node]
        {%- if !sets.is_empty() %}
        )
        {%- endif %},
        1,
        0
      )
    )
  ]),
  {{ start }},
  (tc_sum, tc_value) -> tc_sum + {{ term }}
)
