//! The loss of a boosted model to second order, as one more tree could lower it.

use std::cell::Cell;

use treecast_model::FeatureId;

use super::{Measure, Slopes, add_lanes};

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

/// With one lane, a tally is a sum of slopes as they are packed, which is a third faster. With two,
/// the first has the curvature and a count of rows, and the second the gradient.
#[derive(Clone, Copy)]
pub(crate) struct Newton<'a, const LANES: usize> {
    slopes: &'a [i64],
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

impl<'a, const LANES: usize> Newton<'a, LANES> {
    pub fn new(slopes: &'a Slopes, restraints: &'a Restraints) -> Self {
        assert!(LANES == 2 || slopes.fit_one_lane());
        let [units_per_gradient, units_per_curvature] = slopes.units().map(f64::from);
        Self {
            slopes: slopes.packed(),
            directions: &restraints.directions,
            units_per_gradient,
            units_per_curvature,
            count_bits: slopes.count_bits(),
            // One unit keeps an empty tally from dividing by zero.
            l2: (restraints.l2 * units_per_curvature).max(1.0),
            least_curvature: restraints.least_curvature * units_per_curvature,
            level_smoothing: restraints.level_smoothing * units_per_curvature,
            noise: slopes.dispersion() * units_per_gradient * units_per_gradient
                / units_per_curvature,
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
        let packed = self.slopes[row as usize];
        std::array::from_fn(|lane| match (LANES, lane) {
            (1, _) => packed,
            (_, 0) => i64::from(packed as u32) << self.count_bits | 1,
            _ => packed >> 32,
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
