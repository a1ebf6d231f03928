{#- From an ensemble's totals to its answers. -#}
{% let totals = format!("totals: [{}; SCORE_COUNT]", self.total) %}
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
            let [second] = link({{ scores }}{{ self.map(total, "f64") }});
            [1.0 - second, second]{{ self.map("f64", output) }}
        {% else if scoring.has_link() %}
            link({{ scores }}{{ self.map(total, "f64") }}){{ self.map("f64", output) }}
        {% else %}
            {{ scores }}{{ self.map(total, output) }}
        {% endif %}
    }
{% else %}
    fn prediction_from({{ totals }}) -> {{ output }} {
        {% if scoring.has_link() %}
            link({{ scores }}{{ self.map(total, "f64") }}){{ self.map("f64", output) }}[0]
        {% else %}
            {{ scores }}{{ self.map(total, output) }}[0]
        {% endif %}
    }
{% endif %}

#[inline]
fn margin_from({{ totals }}) -> [{{ output }}; SCORE_COUNT] {
    {% if scoring.margin_is_totals %}totals{% else %}{{ scores }}{% endif %}{{ self.map(total, output) }}
}

{% if scoring.finishes() %}
    #[inline]
    #[allow(clippy::approx_constant)]
    fn scores_from({{ totals }}) -> [{{ total }}; SCORE_COUNT] {
        {% if let Some(base) = scoring.late_base %}
            let mut scores = [{{ base.join(", ") }}];
            for (score, total) in scores.iter_mut().zip(totals) {
                *score += total{% if let Some(divisor) = scoring.divisor %} / {{ divisor }}{% endif %};
            }
            scores
        {% else if let Some(divisor) = scoring.divisor %}
            totals.map(|total| total / {{ divisor }})
        {% endif %}
    }
{% endif %}

{% if scoring.has_link() || scoring.shared_score %}
    #[inline]
    {% if scoring.steepness.is_some() %}#[allow(clippy::approx_constant)]{% endif %}
    fn link(scores: [f64; SCORE_COUNT]) -> [f64; SCORE_COUNT] {
        {% match scoring.link %}
        {% when Link::Identity %}
            scores
        {% when Link::Sigmoid(_) %}
            scores.map(|score| 1.0 / (1.0 + exp(-
                {%- if let Some(steepness) = scoring.steepness %}{{ steepness }} * {% endif %}score
            )))
        {% when Link::Softmax %}
            let greatest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let weights = scores.map(|score| exp(score - greatest));
            let total: f64 = weights.iter().sum();
            weights.map(|weight| weight / total)
        {% when Link::Exp %}
            scores.map(exp)
        {% when Link::SignedSquare %}
            scores.map(|score| if score.is_sign_negative() { -score * score } else { score * score })
        {% when Link::Step %}
            scores.map(|score| if score > 0.0 { 1.0 } else { 0.0 })
        {% endmatch %}
    }
{% endif %}

{% if scoring.uses_exp() %}
    /// `e^x` to within one unit in the last place, since `core` has none.
    ///
    /// It is `2^k * e^r`, where `r = x - k * ln 2` is small enough for a Taylor series. `ln 2` comes
    /// in two parts, of which the first is short enough to multiply exactly. `2^k` is applied in
    /// two halves, so that the result can overflow or be subnormal.
    #[inline]
    fn exp(x: f64) -> f64 {
        const LN_2_PARTS: [f64; 2] = [{{ exp.ln_2[0] }}, {{ exp.ln_2[1] }}];
        const TAYLOR: [f64; {{ exp.taylor.len() }}] = [{{ exp.taylor.join(", ") }}];
        let x = x.clamp(-750.0, 750.0);
        let k = (x * core::f64::consts::LOG2_E + 2048.5) as i32 - 2048;
        let (high, low) = (x - f64::from(k) * LN_2_PARTS[0], f64::from(k) * LN_2_PARTS[1]);
        let r = high - low;
        let tail = TAYLOR[1..].iter().fold(TAYLOR[0], |sum, term| sum * r + term);
        let two_to = |power: i32| f64::from_bits(((power + 1023) as u64) << 52);
        (1.0 + (high + (r * r * tail - low))) * two_to(k / 2) * two_to(k - k / 2)
    }
{% endif %}
