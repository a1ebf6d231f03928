{%- if is_header %}
#ifndef {{ big_m }}TREECAST_{{ fingerprint }}
#define {{ big_m }}TREECAST_{{ fingerprint }}
{% endif %}
{%- if uses_floats %}
#include <float.h>
{%- endif %}
#include <stddef.h>
#include <stdint.h>
{%- if uses_floats %}

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast math changes this model's answers; build this file without it"
#elif FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "excess precision changes this model's answers; on x86, use -msse2 -mfpmath=sse"
{%- if uses_double %}
#elif DBL_MANT_DIG != 53
#error "this file needs an 8-byte double; try --input-type f32 --output-type f32"
{%- endif %}
#endif
{%- endif %}
{%- include "c/types.c" %}
{%- if !program.kernels.source.is_empty() %}

{{ program.kernels.source.trim() }}
{%- endif %}
{%- include "c/codes.c" %}
{%- include "c/packed.c" %}
{%- if let Some(scoring) = program.scoring %}
    {%- include "c/ensemble.c" %}
    {%- include "c/scoring.c" %}
{%- else %}
    {%- include "c/leaves.c" %}
{%- endif %}
{%- if !is_header %}

#ifdef __cplusplus
extern "C" {
#endif
{%- endif %}
{%- include "c/flat.c" %}
{%- include "c/typed.c" %}
{%- if let Some(explainer) = program.explainer %}
    {%- include "c/explain.c" %}
{%- endif %}
{%- include "c/names.c" %}
{%- if is_header %}

#endif
{%- else %}

#ifdef __cplusplus
}
#endif
{%- endif %}
