{% for line in branches.lines -%}
{% match line.kind -%}
{% when LineKind::If(test) -%} if {{ test }} {
{% when LineKind::ElseIf(test) -%} } else if {{ test }} {
{% when LineKind::Else -%} } else {
{% when LineKind::End -%} }
{% when LineKind::Leaf(values) -%}
    {% if gives_array %}[{{ values.join(", ") }}]{% else %}{{ values[0] }}{% endif %}
{% when LineKind::Add(terms) -%}
    {% for (score, value) in terms %}totals[{{ score }}] += {{ value }};{% endfor %}
{% endmatch -%}
{% endfor %}
