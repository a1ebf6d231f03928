{#- From an ensemble's totals to its answers. -#}
{% let totals = format!("totals: [{}; SCORE_COUNT]", self.total) %}
{% let linked = scoring.linked.rust() %}
{% decl scores %}
{% if scoring.finishes() %}
    {% let scores = "scores_from(totals)" %}
{% else %}
    {% let scores = "totals" %}
{% endif %}

#[inline]
{% if let Some(choice) = scoring.choice %}
    #[allow(clippy::approx_constant)]
    fn prediction_from({{ totals }}) -> u32 {
        {% match choice %}
        {% when Choice::Above(cut) %}
            u32::from({{ scores }}[0] > {{ cut }})
        {% when Choice::Greatest %}
            let scores = {{ scores }};
            let mut best = (0, scores[0]);
            for (class, score) in (0..).zip(scores) {
                if score > best.1 {
                    best = (class, score);
                }
            }
            best.0
        {% when Choice::Prefer { class, share, first_other } %}
            let scores = {{ scores }};
            if scores[{{ class }}] >= {{ share }} {
                return {{ class }};
            }
            let mut best = ({{ first_other }}, scores[{{ first_other }}]);
            for (class, score) in (0..).zip(scores) {
                if class != {{ class }} && score > best.1 {
                    best = (class, score);
                }
            }
            best.0
        {% endmatch %}
    }

    #[inline]
    fn proba_from({{ totals }}) -> [{{ output }}; CLASS_COUNT] {
        {% if scoring.shared_score %}
            let [second] = link({{ scores }}{{ self.map(total, linked) }});
            [{{ scoring.one }} - second, second]{{ self.map(linked, output) }}
        {% else if scoring.has_link() %}
            link({{ scores }}{{ self.map(total, linked) }}){{ self.map(linked, output) }}
        {% else %}
            {{ scores }}{{ self.map(total, output) }}
        {% endif %}
    }
{% else %}
    fn prediction_from({{ totals }}) -> {{ output }} {
        {% if scoring.has_link() %}
            link({{ scores }}{{ self.map(total, linked) }}){{ self.map(linked, output) }}[0]
        {% else %}
            {{ scores }}{{ self.map(total, output) }}[0]
        {% endif %}
    }
{% endif %}

#[inline]
fn margin_from({{ totals }}) -> [{{ output }}; SCORE_COUNT] {
    {% match scoring.margin_scaling.as_deref() %}
    {% when Some("") %}totals
    {% when Some(scaling) %}totals.map(|total| total {{ scaling }})
    {% when None %}{{ scores }}
    {% endmatch %}{{ self.map(total, output) }}
}

{% if scoring.finishes() %}
    #[inline]
    #[allow(clippy::approx_constant)]
    fn scores_from({{ totals }}) -> [{{ total }}; SCORE_COUNT] {
        {% if let Some(base) = scoring.late_base %}
            let mut scores = [{{ base.join(", ") }}];
            for (score, total) in scores.iter_mut().zip(totals) {
                *score += total {{ scoring.scaling.as_deref().unwrap_or("") }};
            }
            scores
        {% else if let Some(scaling) = scoring.scaling %}
            totals.map(|total| total {{ scaling }})
        {% endif %}
    }
{% endif %}

{% if scoring.has_link() || scoring.shared_score %}
    {% if scoring.linked.is_float() %}
        {% include "rust/link.rs" %}
    {% else %}
        {% include "rust/link_fixed.rs" %}
    {% endif %}
{% endif %}
