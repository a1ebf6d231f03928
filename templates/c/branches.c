{%- if !branches.reads_row() %}
    (void)row;
{%- endif %}
{%- for line in branches.lines %}
{{ self.indent(line.depth) }}
{%- match line.kind %}
{%- when LineKind::If(test) %}if ({{ test }}) {
{%- when LineKind::ElseIf(test) %}} else if ({{ test }}) {
{%- when LineKind::Else %}} else {
{%- when LineKind::End %}}
{%- when LineKind::Leaf(values) %}
    {%- if gives_array %}
        {%- for value in values %}{% if !loop.first %} {% endif %}out[{{ loop.index0 }}] = {{ value }};{% endfor %}
    {%- else %}return {{ values[0] }};
    {%- endif %}
{%- when LineKind::Add(terms) %}
    {%- for (score, value) in terms %}{% if !loop.first %} {% endif %}totals[{{ score }}] += {{ value }};{% endfor %}
{%- endmatch %}
{%- endfor %}
