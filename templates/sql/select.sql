{%- macro named(columns, depth) %}
  {%- for column in columns.iter() %}
{{ " ".repeat(*depth) }}{{ column.value|indent(depth) }} AS {{ column.name }}{% if !loop.last %},{% endif %}
  {%- endfor %}
{%- endmacro %}

{%- macro values(columns) %}
  {%- for column in columns.iter() %}
  {{ column.value|indent(2) }}{% if !loop.last %},{% endif %}
  {%- endfor %}
{%- endmacro %}

{%- if let Staging::Ctes { exclude } = staging %}
  {%- for stage in stages %}
{% if loop.first %}WITH {% endif %}{{ stage.name }} AS (
  SELECT
    *,
    {{- named(stage.columns, 4) }}
  FROM {% if loop.first %}{{ table }}{% else %}{{ stages[loop.index0 - 1].name }}{% endif %}
){% if !loop.last %},{% endif %}
  {%- endfor %}
SELECT
  {%- if let Some(last) = stages.last() %}
  * {{ exclude }} (
    {%- for stage in stages %}
      {%- for column in stage.columns %}
    {{ column.name }}{% if !loop.last %},{% endif %}
      {%- endfor %}{% if !loop.last %},{% endif %}
    {%- endfor %}
  ),
  {{- named(columns, 2) }}
FROM {{ last.name }}
  {%- else %}
  *,
  {{- named(columns, 2) }}
FROM {{ table }}
  {%- endif %}

{%- else %}
SELECT
  {{ self::TABLE_ALIAS }}.*,
  {{- named(columns, 2) }}
FROM {{ table }} AS {{ self::TABLE_ALIAS }}
  {%- for stage in stages %}
    {%- if staging == Staging::LateralCtes %}
      {%- if loop.first %}
CROSS JOIN LATERAL (WITH
      {%- endif %}
  {{ stage.name }} AS (
    SELECT{% if !loop.first %} *,{% endif %}
      {{- named(stage.columns, 6) }}
      {%- if !loop.first %}
    FROM {{ stages[loop.index0 - 1].name }}
      {%- endif %}
      {#- The offset keeps the planner from copying a value into each place that uses it. #}
    OFFSET 0
  ){% if !loop.last %},{% endif %}
      {%- if loop.last %}
  SELECT * FROM {{ stage.name }}
) AS {{ stage.name }}
      {%- endif %}

    {%- else if let Staging::Lateral { join } = staging %}
{{ join }} (
  SELECT
    {{- named(stage.columns, 4) }}
) AS {{ stage.name }}

    {%- else if staging == Staging::LateralView %}
LATERAL VIEW INLINE(ARRAY(STRUCT(
  {{- named(stage.columns, 2) }}
))) {{ stage.name }}

    {%- else if staging == Staging::JsonTable %}
CROSS JOIN JSON_TABLE(JSON_ARRAY(
  {{- values(stage.columns) }}
), '$' COLUMNS (
      {%- for column in stage.columns %}
  {{ column.name }} DOUBLE PATH '$[{{ loop.index0 }}]'{% if !loop.last %},{% endif %}
      {%- endfor %}
)) AS {{ stage.name }}

    {%- else %}
      {#- QUOTE keeps every bit of a double, and JSON_ARRAY only 15 digits. #}
CROSS JOIN JSON_EACH('[[' ||
      {%- for column in stage.columns %} QUOTE(
  {{ column.value|indent(2) }}
) || {% if !loop.last %}',' ||{% endif %}
      {%- endfor %}']]') AS {{ stage.name }}
    {%- endif %}
  {%- endfor %}
{%- endif %}

{%- if !refusals.is_empty() %}
-- Text that is no number stops the query.
WHERE CASE
  {%- for refusal in refusals %}
  WHEN {{ refusal.test }}
    THEN {{ refusal.failure }}
  {%- endfor %}
  ELSE 1
END = 1
{%- endif %}
