//! The first and second derivative of each row's loss by its score, rounded so that they can be
//! summed as integers.

use rayon::prelude::*;

use super::mass::SUM_BITS;

/// Rows that are worked out and rounded while they are in the first-level cache.
const BLOCK_ROWS: usize = 1 << 10;
/// A single that is below this in size is rounded by one addition.
const MOST_UNITS: f32 = (1 << 22) as f32;

/// A gradient and a curvature for every row of a table. Pairs come in that order.
#[derive(Clone)]
pub(crate) struct Slopes {
    /// The gradient in the high half, and the curvature in the low.
    packed: Vec<i64>,
    units: [f32; 2],
    dispersion: f64,
}

/// The sizes of some gradients, or of some curvatures.
#[derive(Clone, Copy, Default)]
struct Sizes {
    sum: f64,
    squares: f64,
    greatest: f32,
}

impl Slopes {
    pub fn new(rows: usize) -> Self {
        Self { packed: vec![0; rows], units: [0.0; 2], dispersion: 0.0 }
    }

    pub fn packed(&self) -> &[i64] {
        &self.packed
    }

    /// How many units make 1.
    pub fn units(&self) -> [f32; 2] {
        self.units
    }

    /// The squared gradient for each unit of curvature.
    pub fn dispersion(&self) -> f64 {
        self.dispersion
    }

    /// Whether no sum of packed slopes overflows either half. With more rows, a half would leave
    /// the average one only a few hundred units.
    pub fn fit_one_lane(&self) -> bool {
        self.packed.len() <= 1 << 22
    }

    /// The bits that a count of rows takes.
    pub fn count_bits(&self) -> u32 {
        usize::BITS - self.packed.len().leading_zeros()
    }

    /// Has `fill` work out every block of slopes, given the first of its rows.
    ///
    /// The right scale is known only afterwards. The last one nearly always serves, which saves a
    /// pass over the rows.
    pub fn update(&mut self, fill: impl Fn(usize, [&mut [f32]; 2]) + Sync) {
        /// The share of the finest scale that leaves the slopes room to grow.
        const CHOSEN: f32 = 0.75;
        const LEAST: f32 = 0.4;
        let sizes = self.round(&fill);
        self.dispersion = sizes[0].squares / sizes[1].sum.max(f64::MIN_POSITIVE);
        let finest = self.finest_units(sizes);
        if !(0..2).all(|part| (finest[part] * LEAST..=finest[part]).contains(&self.units[part])) {
            self.units = finest.map(|units| units * CHOSEN);
            self.round(&fill);
        }
    }

    fn round(&mut self, fill: &(impl Fn(usize, [&mut [f32]; 2]) + Sync)) -> [Sizes; 2] {
        let [per_gradient, per_curvature] = self.units;
        let round = |(block, packed): (usize, &mut [i64])| {
            let mut space = [[0.0; BLOCK_ROWS]; 2];
            fill(block * BLOCK_ROWS, space.each_mut().map(|part| &mut part[..packed.len()]));
            for ((packed, gradient), curvature) in packed.iter_mut().zip(&space[0]).zip(&space[1]) {
                let (gradient, curvature) = (gradient * per_gradient, curvature * per_curvature);
                // At least one unit, so that no row vanishes.
                let curvature = if curvature > 1.0 { curvature } else { 1.0 };
                *packed =
                    (u64::from(nearest(gradient)) << 32 | u64::from(nearest(curvature))) as i64;
            }
            space.each_ref().map(|part| Sizes::of(&part[..packed.len().next_multiple_of(LANES)]))
        };
        let blocks = self.packed.par_chunks_mut(BLOCK_ROWS).with_min_len(16).enumerate();
        let blocks: Vec<[Sizes; 2]> = blocks.map(round).collect();
        [0, 1]
            .map(|part| blocks.iter().map(|block| block[part]).fold(Sizes::default(), Sizes::plus))
    }

    fn finest_units(&self, sizes: [Sizes; 2]) -> [f32; 2] {
        /// Leaves room for the rounding of the sizes.
        const FILL: f64 = 0.99;
        /// Keeps the scale finite once every row is fitted.
        const FINEST: f32 = 1e30;
        let bits = if self.fit_one_lane() { [31, 32] } else { [SUM_BITS, 63 - self.count_bits()] };
        [0, 1].map(|part| {
            let room = (1u64 << bits[part]) as f64 * FILL - self.packed.len() as f64;
            let Sizes { sum, greatest, .. } = sizes[part];
            ((room / sum) as f32).min(MOST_UNITS * FILL as f32 / greatest).min(FINEST)
        })
    }
}

/// Sums that run side by side in vectors.
const LANES: usize = 16;

impl Sizes {
    /// Of a whole number of [`LANES`].
    fn of(numbers: &[f32]) -> Self {
        let [mut sums, mut squares, mut greatest] = [[0.0; LANES]; 3];
        for numbers in numbers.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                let size = numbers[lane].abs();
                sums[lane] += size;
                squares[lane] += size * size;
                greatest[lane] = if size > greatest[lane] { size } else { greatest[lane] };
            }
        }
        let sum = |lanes: [f32; LANES]| lanes.into_iter().map(f64::from).sum();
        Self {
            sum: sum(sums),
            squares: sum(squares),
            greatest: greatest.into_iter().fold(0.0, f32::max),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            greatest: self.greatest.max(other.greatest),
        }
    }
}

/// The bits of the nearest integer. Unlike a cast, it is vectorised.
#[inline]
fn nearest(number: f32) -> u32 {
    const SHIFT: f32 = 3.0 * MOST_UNITS;
    (number + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())
}
