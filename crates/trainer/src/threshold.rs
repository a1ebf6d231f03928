//! Where a learned threshold lies between two training values.

/// No double needs more significant digits than this.
const MAX_DIGITS: usize = 17;

/// The shortest decimal in the middle half of the gap from `low` to a greater `high`, and of those
/// the nearest to the midpoint. Failing that it is `low`, so always `low <= threshold < high`.
pub fn between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let (first, last) = (low.midpoint(middle), middle.midpoint(high));
    let fits = |x: &f64| (first..=last).contains(x) && (low..high).contains(x) && x.is_finite();
    // Zero is written in one character, as only the whole numbers below ten also are.
    if fits(&0.0) && !(1.0..9.5).contains(&middle.abs()) {
        return 0.0;
    }
    // At most one decimal this coarse fits, so any shorter one that fits is that one too.
    let coarse = libm::log10(middle.abs() / (last - first)) as usize;
    let rounded = |digits: usize| format!("{middle:.*e}", digits - 1).parse().ok();
    let start = coarse.saturating_sub(1).clamp(1, MAX_DIGITS);
    (start..=MAX_DIGITS).filter_map(rounded).find(fits).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_are_short_and_central() {
        let cases = [
            (1.9, 3.0, 2.5),
            (2.0, 3.0, 2.5),
            (0.0, 1.0, 0.5),
            (70.0, 140.0, 100.0),
            (-0.3, 0.5, 0.0),
            (-3.0, 5.0, 1.0),
            (-7.26, -7.24, -7.25),
            (1_700_000_000_000.0, 1_700_000_000_001.0, 1_700_000_000_000.5),
            (1.0, 1.000_000_001, 1.000_000_000_5),
            (f64::MIN, f64::MAX, 0.0),
        ];
        for (low, high, expected) in cases {
            assert_eq!(between(low, high), expected, "between {low} and {high}");
        }
    }

    #[test]
    fn neighbouring_doubles_and_infinities_stay_apart() {
        for low in [f64::NEG_INFINITY, -1.0, -5e-324, 0.0, 0.1, 1f64.next_up(), f64::MAX] {
            assert_eq!(between(low, low.next_up()), low);
            assert_eq!(between(low, f64::INFINITY), low);
        }
    }
}
