{% include "c/kernels/walk.h" %}
{%- if !single_tree %}

{% include "c/kernels/sums.h" %}
{%- endif %}
{%- let w = self.k.as_str() %}
{% include "c/kernels/paths.h" %}

{% if single_tree -%}
{% include "c/kernels/leaves.h" %}
{%- else -%}
{% include "c/kernels/totals.h" %}
{%- endif %}
