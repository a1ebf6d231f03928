{#- An ensemble's totals, unless a kernel finds them. -#}
{% if !program.kernels.row %}
    {% if program.total.is_float() %}
        /// Adds the trees in the model's order, because another order would change the last bits.
        #[allow(clippy::approx_constant)]
    {% endif %}
    fn totals_row(row: &[{{ input }}; FEATURE_COUNT]) -> [{{ total }}; SCORE_COUNT] {
        let mut totals = [{{ scoring.start.join(", ") }}];
        {% if let Totals::Branches(terms) = program.totals %}
            {% for term in terms %}
                {% if let Some(score) = term.score %}
                    totals[{{ score }}] += tree_{{ loop.index0 }}(row);
                {% else %}
                    tree_{{ loop.index0 }}(row, &mut totals);
                {% endif %}
            {% endfor %}
        {% else %}
            packed_totals::run(row, &mut totals);
        {% endif %}
        {% if let Some(sum) = scoring.sum_of_pair %}totals[0] = {{ sum }} - totals[1];{% endif %}
        totals
    }
{% endif %}

{% if let Totals::Branches(terms) = program.totals %}
    {% for term in terms %}
        #[allow({{ self.tree_lints() }})]
        fn tree_{{ loop.index0 }}({{ self.row_for(term.branches) }}
            {%- if term.score.is_some() %}) -> {{ total }}{% else %}, totals: &mut [{{ total }}; SCORE_COUNT]){% endif %}
        {
            {{ self.body(term.branches, false) }}
        }
    {% endfor %}
{% endif %}
