SELECT {{ verdict }} AS verdict
FROM (SELECT CASE
{%- for (is_wrong, fault) in faults %}
  WHEN {{ is_wrong }} THEN {{ fault }}
{%- endfor %}
END AS fault FROM (
{{ query }}
) AS scored) AS compared
