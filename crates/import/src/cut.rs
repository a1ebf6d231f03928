//! Restates tests on a value rounded to f32 as tests on the double itself.

use treecast_model::Bounds;

/// Where f32's infinity would lie if its exponent went on: 2¹²⁸.
const BEYOND_F32: f64 = f32::MAX as f64 + (f32::MAX - f32::MAX.next_down()) as f64;

/// The greatest double that rounds to at most `limit`.
pub(crate) fn rounds_to_at_most(limit: f32) -> f64 {
    if limit == f32::INFINITY {
        return f64::INFINITY;
    }
    let widen = |single: f32| f64::from(single).clamp(-BEYOND_F32, BEYOND_F32);
    let midpoint = widen(limit).midpoint(widen(limit.next_up()));
    // A tie goes to the even neighbour, which may be either.
    if midpoint as f32 <= limit { midpoint } else { midpoint.next_down() }
}

/// The greatest double that rounds to less than `limit`. Nothing is less than minus infinity.
pub(crate) fn rounds_below(limit: f32) -> Option<f64> {
    (limit != f32::NEG_INFINITY).then(|| rounds_to_at_most(limit.next_down()))
}

/// Every double that rounds to `value`.
pub(crate) fn rounds_to(value: f32) -> Bounds {
    let low = rounds_below(value).map_or(f64::NEG_INFINITY, f64::next_up);
    Bounds { low, high: rounds_to_at_most(value) }
}

#[cfg(test)]
mod tests {
    use treecast_testkit::Random;

    use super::*;

    #[test]
    fn a_band_ends_exactly_where_rounding_flips() {
        let mut random = Random::new(1);
        let edges = [0.0, 1e-45, f32::MIN_POSITIVE, 1.0, 1f32.next_up(), f32::MAX];
        let others = (0..100_000).map(|_| f32::from_bits(random.below(0x7f80_0000) as u32));
        for value in edges.into_iter().chain(others).flat_map(|value| [value, -value]) {
            let Bounds { low, high } = rounds_to(value);
            assert_eq!([low as f32, high as f32], [value; 2]);
            assert!((low.next_down() as f32) < value && high.next_up() as f32 > value, "{value}");
        }
    }

    #[test]
    fn infinities_take_in_the_doubles_that_overflow() {
        let [least, greatest] = [f32::NEG_INFINITY, f32::INFINITY].map(rounds_to);
        assert_eq!((least.low, least.high.next_up()), (f64::NEG_INFINITY, rounds_to(f32::MIN).low));
        assert_eq!(greatest.low.next_down(), rounds_to(f32::MAX).high);
        assert_eq!(greatest.high, f64::INFINITY);
    }
}
