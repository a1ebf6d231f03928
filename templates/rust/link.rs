{#- The link in floating point. -#}
#[inline]
{% if scoring.steepness.is_some() %}#[allow(clippy::approx_constant)]{% endif %}
fn link(scores: [{{ linked }}; SCORE_COUNT]) -> [{{ linked }}; SCORE_COUNT] {
    {% match scoring.link %}
    {% when Link::Identity %}
        scores
    {% when Link::Sigmoid(_) %}
        scores.map(|score| 1.0 / (1.0 + exp(-
            {%- if let Some(steepness) = scoring.steepness %}{{ steepness }} * {% endif %}score
        )))
    {% when Link::Softmax %}
        let greatest = scores.iter().copied().fold({{ linked }}::NEG_INFINITY, {{ linked }}::max);
        let weights = scores.map(|score| exp(score - greatest));
        let total: {{ linked }} = weights.iter().sum();
        weights.map(|weight| weight / total)
    {% when Link::Exp %}
        scores.map(exp)
    {% when Link::SignedSquare %}
        scores.map(|score| if score.is_sign_negative() { -score * score } else { score * score })
    {% when Link::Step %}
        scores.map(|score| if score > 0.0 { 1.0 } else { 0.0 })
    {% endmatch %}
}

{% if let Some(exp) = scoring.exp %}
    /// `e^x` to within one unit in the last place, since `core` has none.
    ///
    /// It is `2^k * e^r`, where `r = x - k * ln 2` is small enough for a Taylor series. `ln 2` comes
    /// in two parts, of which the first is short enough to multiply exactly. `2^k` is applied in
    /// two halves, so that the result can overflow or be subnormal.
    #[inline]
    fn exp(x: {{ linked }}) -> {{ linked }} {
        const LN_2_PARTS: [{{ linked }}; 2] = [{{ exp.ln_2[0] }}, {{ exp.ln_2[1] }}];
        const TAYLOR: [{{ linked }}; {{ exp.taylor.len() }}] = [{{ exp.taylor.join(", ") }}];
        let x = x.clamp(-{{ exp.limit }}, {{ exp.limit }});
        let k = (x * core::{{ linked }}::consts::LOG2_E + {{ exp.shift.1 }}) as i32 - {{ exp.shift.0 }};
        let (high, low) = (x - k as {{ linked }} * LN_2_PARTS[0], k as {{ linked }} * LN_2_PARTS[1]);
        let r = high - low;
        let tail = TAYLOR[1..].iter().fold(TAYLOR[0], |sum, term| sum * r + term);
        let two_to = |power: i32| {{ linked }}::from_bits(((power + {{ exp.format[2] }}) as u{{ exp.format[0] }}) << {{ exp.format[1] }});
        (1.0 + (high + (r * r * tail - low))) * two_to(k / 2) * two_to(k - k / 2)
    }
{% endif %}
