//! Finds a number's place among the limits of a column's bins.

use super::BYTE_BINS;

const CELLS: usize = 1 << 12;

/// An even grid tells roughly where a number falls, and a binary search of the few limits in that
/// cell tells exactly. For most columns that is one comparison in place of eight.
pub(super) struct Finder {
    /// In ascending order, and then infinities.
    limits: [f64; 2 * BYTE_BINS],
    origin: f64,
    cells_per_unit: f64,
    /// The number of limits in the cells before each.
    before: [u8; CELLS],
    /// The first stride of a search that can cross the fullest cell.
    stride: usize,
}

impl Finder {
    /// There must be fewer limits than bins.
    pub fn new(limits: &[f64]) -> Self {
        // Outliers would stretch the grid until one cell held all the rest.
        let inner = &limits[limits.len() / 64..limits.len() - limits.len() / 64];
        let mut finite = inner.iter().copied().filter(|limit| limit.is_finite());
        let origin = finite.next().unwrap_or(0.0);
        let extent = finite.next_back().map_or(1.0, |last| last - origin);
        // Zero or infinity could make a product that is not a number.
        let cells_per_unit = ((CELLS / 2) as f64 / extent).clamp(f64::MIN_POSITIVE, f64::MAX);
        let padded = [f64::INFINITY; _];
        let mut finder = Self { limits: padded, origin, cells_per_unit, before: [0; _], stride: 0 };
        finder.limits[..limits.len()].copy_from_slice(limits);
        let cells = Vec::from_iter(limits.iter().map(|&limit| finder.cell(limit)));
        let ends = cells.iter().map(|cell| cell + 1).chain([CELLS]);
        let starts = [0].into_iter().chain(ends.clone());
        for (count, (start, end)) in starts.zip(ends).enumerate() {
            finder.before[start..end].fill(count as u8);
        }
        let fullest = cells.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        finder.stride = (fullest + 1).next_power_of_two() / 2;
        finder
    }

    /// Never falls as the number grows, which is all that exactness needs.
    #[inline]
    fn cell(&self, number: f64) -> usize {
        /// Adding this leaves the nearest integer in a double's low bits.
        const SHIFT: f64 = (1u64 << 52) as f64;
        const LAST: f64 = (CELLS - 1) as f64;
        let place = (number - self.origin) * self.cells_per_unit + (CELLS / 4) as f64;
        let place = if place > 0.0 { place } else { 0.0 };
        (if place < LAST { place } else { LAST } + SHIFT).to_bits() as usize % CELLS
    }

    /// How many limits are less than each number, found without a branch.
    #[inline]
    pub fn limits_below<const N: usize>(&self, numbers: &[f64; N]) -> [usize; N] {
        let mut below = numbers.map(|number| usize::from(self.before[self.cell(number)]));
        let mut stride = self.stride;
        while stride > 0 {
            for (below, &number) in below.iter_mut().zip(numbers) {
                let passes = self.limits[(*below + stride - 1) % self.limits.len()] < number;
                *below = std::hint::select_unpredictable(passes, *below + stride, *below);
            }
            stride /= 2;
        }
        below
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_as_a_plain_search_does() {
        let extremes = [f64::NEG_INFINITY, f64::MIN, -1.0, 0.0, 5e-324, f64::MAX, f64::INFINITY];
        let even = Vec::from_iter((0..254).map(|step| 1.7e12 + f64::from(step)));
        let skewed = Vec::from_iter((-127..127).map(|step| f64::from(step).exp()));
        let windows = (1..=extremes.len()).flat_map(|length| extremes.windows(length));
        for limits in windows.chain([&[][..], &even, &skewed]) {
            let finder = Finder::new(limits);
            for &near in limits.iter().chain(&extremes) {
                let numbers = [near.next_down(), near, near.next_up()];
                let expected = numbers.map(|x| limits.partition_point(|&limit| limit < x));
                assert_eq!(finder.limits_below(&numbers), expected, "{near} in {limits:?}");
            }
        }
    }
}
