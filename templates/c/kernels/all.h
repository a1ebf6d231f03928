{% include "c/kernels/walk.h" %}

{% if single_tree -%}
{% include "c/kernels/leaves.h" %}
{%- else -%}
{% include "c/kernels/totals.h" %}
{%- endif %}
