//! Finds the exact double at which a test changes its answer.

/// The greatest double, infinities included, that passes `test`. Every lesser one must pass too.
pub fn last_double_where(test: impl Fn(f64) -> bool) -> Option<f64> {
    // Numbers the doubles in order, so that at most 64 halvings find the exact one.
    let double_at = |rank: i64| f64::from_bits(rank.unsigned_abs()).copysign(rank as f64);
    let top = f64::INFINITY.to_bits() as i64;
    let (mut low, mut high) = (-top - 1, top + 1);
    while low + 1 < high {
        let middle = low.midpoint(high);
        *(if test(double_at(middle)) { &mut low } else { &mut high }) = middle;
    }
    (low >= -top).then(|| double_at(low))
}
