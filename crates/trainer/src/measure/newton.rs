//! The loss of a boosted model to second order, as one more tree could lower it.

use std::cell::Cell;

use treecast_model::FeatureId;

use super::{Measure, add_lanes};

/// The first and second derivative of a row's loss by its score, times its weight.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slope {
    pub gradient: f32,
    pub curvature: f32,
}

/// Sums over all slopes, from which a measure takes its scale.
#[derive(Clone, Copy, Default)]
pub(crate) struct SlopeSums {
    gradient_sizes: f64,
    gradient_squares: f64,
    curvatures: f64,
}

impl SlopeSums {
    /// Right to about four digits for some thousands of slopes.
    pub fn of(slopes: &[Slope]) -> Self {
        /// Sums that run side by side in vectors.
        const LANES: usize = 8;
        let (mut sizes, mut squares, mut curvatures) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        let mut add = |slopes: &[Slope]| {
            for (lane, &Slope { gradient, curvature }) in slopes.iter().enumerate() {
                sizes[lane] += gradient.abs();
                squares[lane] += gradient * gradient;
                curvatures[lane] += curvature;
            }
        };
        let (blocks, rest) = slopes.as_chunks::<LANES>();
        blocks.iter().for_each(|block| add(block));
        add(rest);
        let sum = |lanes: [f32; LANES]| lanes.into_iter().map(f64::from).sum();
        Self {
            gradient_sizes: sum(sizes),
            gradient_squares: sum(squares),
            curvatures: sum(curvatures),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            gradient_sizes: self.gradient_sizes + other.gradient_sizes,
            gradient_squares: self.gradient_squares + other.gradient_squares,
            curvatures: self.curvatures + other.curvatures,
        }
    }
}

/// The way that a score must move as a feature grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
}

/// What holds a tree back from fitting its slopes. Amounts are in units of curvature.
pub(crate) struct Restraints {
    /// Added to each leaf's curvature, which shrinks its step.
    pub l2: f64,
    /// The least curvature in a leaf.
    pub least_curvature: f64,
    /// Added to a level's curvature when levels are sorted, which keeps rare ones from the ends.
    pub level_smoothing: f64,
    /// One per feature.
    pub directions: Vec<Option<Direction>>,
}

/// With one lane, its low half sums the curvatures and its high half the gradients, which tallies
/// a third faster. With two, the first also counts rows, and all sums are finer.
#[derive(Clone, Copy)]
pub(crate) struct Newton<'a, const LANES: usize> {
    slopes: &'a [Slope],
    directions: &'a [Option<Direction>],
    units_per_gradient: f64,
    units_per_curvature: f64,
    /// The low bits of the first of two lanes, which count rows.
    count_bits: u32,
    l2: f64,
    least_curvature: f64,
    level_smoothing: f64,
    noise: f64,
}

impl Newton<'_, 1> {
    /// With more, half a lane would leave the average row under 500 units.
    pub const MAX_ROWS: usize = 1 << 22;
}

impl<'a, const LANES: usize> Newton<'a, LANES> {
    pub fn new(slopes: &'a [Slope], sums: SlopeSums, restraints: &'a Restraints) -> Self {
        /// Leaves room for the rounding of the sums, and of each row.
        const FILL: f64 = 0.99;
        /// Keeps the scales finite once every row is fitted.
        const LEAST_SUM: f64 = 1e-30;
        let count_bits = usize::BITS - slopes.len().leading_zeros();
        let (gradient_bits, curvature_bits) =
            if LANES == 1 { (31, 32) } else { (50, (63 - count_bits).min(50)) };
        let units_per = |sum: f64, bits: u32| {
            ((1u64 << bits) as f64 * FILL - slopes.len() as f64) / sum.max(LEAST_SUM)
        };
        let units_per_gradient = units_per(sums.gradient_sizes, gradient_bits);
        let units_per_curvature = units_per(sums.curvatures, curvature_bits);
        let dispersion = sums.gradient_squares / sums.curvatures.max(LEAST_SUM);
        Self {
            slopes,
            directions: &restraints.directions,
            units_per_gradient,
            units_per_curvature,
            count_bits,
            // One unit keeps an empty tally from dividing by zero.
            l2: (restraints.l2 * units_per_curvature).max(1.0),
            least_curvature: restraints.least_curvature * units_per_curvature,
            level_smoothing: restraints.level_smoothing * units_per_curvature,
            noise: dispersion * units_per_gradient * units_per_gradient / units_per_curvature,
        }
    }

    #[inline]
    fn gradient(&self, tally: &[i64]) -> f64 {
        if LANES == 1 { (tally[0] >> 32) as f64 } else { tally[1] as f64 }
    }
}

impl<const LANES: usize> Measure for Newton<'_, LANES> {
    type Tally = [i64; LANES];
    type Amount = [i64; LANES];

    #[inline]
    fn width(&self) -> usize {
        LANES
    }

    #[inline]
    fn amount(&self, row: u32) -> [i64; LANES] {
        let Slope { gradient, curvature } = self.slopes[row as usize];
        let gradient = nearest(f64::from(gradient) * self.units_per_gradient);
        // At least one unit, so that no row vanishes.
        let curvature = nearest(f64::from(curvature) * self.units_per_curvature).max(1);
        std::array::from_fn(|lane| match (LANES, lane) {
            (1, _) => gradient << 32 | curvature,
            (_, 0) => curvature << self.count_bits | 1,
            _ => gradient,
        })
    }

    #[inline]
    fn add_shared(tally: &[Cell<i64>], amount: [i64; LANES]) {
        add_lanes(tally, amount);
    }

    #[inline]
    fn rows(&self, tally: &[i64]) -> usize {
        match LANES {
            1 => usize::from(tally[0] != 0),
            _ => (tally[0] & ((1 << self.count_bits) - 1)) as usize,
        }
    }

    #[inline]
    fn weight(&self, tally: &[i64]) -> f64 {
        if LANES == 1 { f64::from(tally[0] as u32) } else { (tally[0] >> self.count_bits) as f64 }
    }

    /// Twice the change that the best step makes, so never above zero.
    #[inline]
    fn loss(&self, tally: &[i64]) -> f64 {
        let gradient = self.gradient(tally);
        -gradient * gradient / (self.weight(tally) + self.l2)
    }

    fn natural(&self, loss: f64) -> f64 {
        loss * self.units_per_curvature / self.units_per_gradient / self.units_per_gradient
    }

    #[inline]
    fn admits(&self, feature: FeatureId, left: &[i64], right: &[i64]) -> bool {
        self.weight(left).min(self.weight(right)) >= self.least_curvature
            && match self.directions[feature.index()] {
                None => true,
                Some(Direction::Up) => self.step(left) < self.step(right),
                Some(Direction::Down) => self.step(left) > self.step(right),
            }
    }

    fn noise(&self, _: f64, _: usize) -> f64 {
        self.noise
    }

    fn step(&self, tally: &[i64]) -> f64 {
        let in_units = -self.gradient(tally) / (self.weight(tally) + self.l2);
        in_units * self.units_per_curvature / self.units_per_gradient
    }

    fn is_pure(&self, total: &[i64], _: &[u32]) -> bool {
        self.weight(total) < 2.0 * self.least_curvature
    }

    #[inline]
    fn share(&self, tally: &[i64], _: usize) -> f64 {
        self.gradient(tally) / (self.weight(tally) + self.level_smoothing)
    }
}

/// Rounds a number below 2⁵¹ in size, in two instructions where a cast takes eight.
#[inline]
fn nearest(number: f64) -> i64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (number + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64
}
