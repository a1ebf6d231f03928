CASE
{%- if !refusals.is_empty() %}
  -- Text that is no number stops the query.
  {%- for refusal in refusals %}
  WHEN {{ refusal.test }}
    THEN {{ refusal.failure }}
  {%- endfor %}
  -- The tree.
{%- endif %}
{%- for line in lines %}
{{ line.indent }}
  {%- match line.kind %}
    {%- when LineKind::When { test, answer } %}WHEN {{ test }} THEN {{ answer }}
    {%- when LineKind::WhenCase { test } %}WHEN {{ test }} THEN CASE
    {%- when LineKind::Else { answer } %}ELSE {{ answer }}
    {%- when LineKind::End %}END
  {%- endmatch %}
{%- endfor %}
