{#- The link in fixed point. -#}
#[inline]
{% if scoring.link == Link::SignedSquare %}#[allow(clippy::identity_op)]{% endif %}
fn link(scores: [i32; SCORE_COUNT]) -> [i32; SCORE_COUNT] {
    {% match scoring.link %}
    {% when Link::Identity %}
        scores
    {% when Link::Sigmoid(_) %}
        scores.map(|score| {
            let (one, odds) = (1 << {{ self::DECAY_BITS }}, decay(score.unsigned_abs()));
            share(if score < 0 { odds } else { one }, one + odds)
        })
    {% when Link::Softmax %}
        let greatest = scores.iter().copied().fold(i32::MIN, i32::max);
        let weights = scores.map(|score| decay(greatest.abs_diff(score)));
        let total = weights.iter().sum();
        weights.map(|weight| share(weight, total))
    {% when Link::Exp %}
        scores.map(|score| decay(score.abs_diff({{ scoring.link_constant }})) as i32)
    {% when Link::SignedSquare %}
        scores.map(|score| score.signum() * (i64::from(score).pow(2) >> {{ scoring.link_constant }}) as i32)
    {% when Link::Step %}
        scores.map(|score| if score > 0 { {{ scoring.one }} } else { 0 })
    {% endmatch %}
}

{% if let Some(decay) = scoring.decay %}
    /// `2^{{ self::DECAY_BITS }} * e^-x`, where `x` is the gap between two scores as the link weighs it.
    ///
    /// It is a whole number of halvings, and a Taylor series for the rest of one.
    #[allow(clippy::erasing_op, clippy::identity_op)]
    fn decay(gap: u32) -> u64 {
        const TAYLOR: [u32; {{ decay.taylor.len() }}] = [{{ decay.taylor|join(", ") }}];
        let halvings = (u64::from(gap) * {{ decay.factor }}) >> {{ decay.shift }};
        let rest = halvings & 0xff_ffff;
        let power = TAYLOR.iter().fold(0, |power, &term| u64::from(term) - ((power * rest) >> 24));
        power >> (halvings >> 24).min(32)
    }

    {% if scoring.link != Link::Exp %}
        fn share(part: u64, whole: u64) -> i32 {
            (((part << {{ self::SHARE_BITS }}) + whole / 2) / whole) as i32
        }
    {% endif %}
{% endif %}
