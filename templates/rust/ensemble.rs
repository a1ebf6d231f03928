{#- An ensemble as if/else. -#}
{% if !program.terms.is_empty() %}
    /// Adds the trees in the model's order, because another order would change the last bits.
    #[allow(clippy::approx_constant)]
    fn totals_row(row: &[{{ input }}; FEATURE_COUNT]) -> [{{ total }}; SCORE_COUNT] {
        let mut totals = [{{ scoring.start.join(", ") }}];
        {% for term in program.terms %}
            {% if let Some(score) = term.score %}
                totals[{{ score }}] += tree_{{ loop.index0 }}(row);
            {% else %}
                add(&mut totals, tree_{{ loop.index0 }}(row));
            {% endif %}
        {% endfor %}
        totals
    }
{% endif %}

{% if program.adds_arrays() %}
    #[inline]
    fn add(totals: &mut [{{ total }}; SCORE_COUNT], values: [{{ total }}; SCORE_COUNT]) {
        for (total, value) in totals.iter_mut().zip(values) {
            *total += value;
        }
    }
{% endif %}

{% for term in program.terms %}
    #[allow({{ tree_lints }})]
    fn tree_{{ loop.index0 }}({{ self.row_for(term.branches) }})
        -> {% if term.score.is_some() %}{{ total }}{% else %}[{{ total }}; SCORE_COUNT]{% endif %}
    {
        {{ self.body(term.branches, term.score.is_none()) }}
    }
{% endfor %}
