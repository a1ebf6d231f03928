{#- prettyplease lays the output out, so white space here is only for the template's reader. -#}

{% include "rust/typed.rs" %}
{% include "rust/flat.rs" %}
{% if let Some(explainer) = program.explainer %}
    {% include "rust/explain.rs" %}
{% endif %}
{% include "rust/enums.rs" %}

{% if let Some(block) = program.kernels.block %}
    {% let (core_type, zero) = self.core() %}
    fn each_row<Out>(
        rows: &[[{{ input }}; FEATURE_COUNT]],
        out: &mut [Out],
        answer: impl Fn({{ core_type }}) -> Out,
    ) {
        assert_eq!(rows.len(), out.len(), "each row needs one result");
        let mut buffer = [{{ zero }}; {{ block }}];
        for (rows, out) in rows.chunks({{ block }}).zip(out.chunks_mut({{ block }})) {
            let found = &mut buffer[..rows.len()];
            {{ program.core() }}_block(rows, found);
            for (out, found) in out.iter_mut().zip(found) {
                *out = answer(*found);
            }
        }
    }
{% else %}
    fn each_row<Row, Out>(rows: &[Row], out: &mut [Out], answer: impl Fn(&Row) -> Out) {
        assert_eq!(rows.len(), out.len(), "each row needs one result");
        for (row, out) in rows.iter().zip(out) {
            *out = answer(row);
        }
    }
{% endif %}

{% if let Some(scoring) = program.scoring %}
    {% include "rust/scoring.rs" %}
    {% include "rust/ensemble.rs" %}
{% else %}
    {% include "rust/leaves.rs" %}
{% endif %}
{% include "rust/packed.rs" %}
