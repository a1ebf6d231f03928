//! The squared error around a mean.

use std::cell::Cell;

use super::mass::{SUM_BITS, Scale, factor_to_fill};
use super::{Measure, Tally, add_lanes};

/// The lanes hold the mass, the sum of the deviations from a centre, and the sum of their squares.
#[derive(Clone)]
pub(crate) struct Squares<'a> {
    labels: &'a [f64],
    weights: Option<&'a [f64]>,
    scale: Scale,
    /// Half the mean label. Labels are halved so that no difference of two can overflow.
    centre: f64,
    /// Takes every deviation to within 1 of zero.
    shrink: f64,
    /// Takes the sum of the shrunken deviations' sizes as near to overflow as is safe.
    stretch: f64,
}

impl<'a> Squares<'a> {
    pub fn new(labels: &'a [f64], weights: Option<&'a [f64]>, rows: &[u32]) -> Self {
        let scale = Scale::of(weights, rows);
        let halves = || rows.iter().map(|&row| labels[row as usize] * 0.5);
        let units = || rows.iter().map(|&row| scale.row_units(weights, row));
        let per_unit = 1.0 / units().sum::<i64>().max(1) as f64;
        let weighted = || halves().zip(units().map(|units| units as f64));
        let centre: f64 = weighted().map(|(half, units)| half * (units * per_unit)).sum();
        let widest = halves().map(|half| (half - centre).abs()).fold(0.0, f64::max);
        let shrink = factor_to_fill(widest, 0);
        let sizes = weighted().map(|(half, units)| (half - centre).abs() * shrink * units);
        let stretch = factor_to_fill(sizes.sum(), SUM_BITS);
        Self { labels, weights, scale, centre, shrink, stretch }
    }
}

impl Measure for Squares<'_> {
    type Tally = [i64; 3];
    type Amount = [i64; 3];

    #[inline]
    fn width(&self) -> usize {
        3
    }

    #[inline]
    fn amount(&self, row: u32) -> [i64; 3] {
        let units = self.scale.row_units(self.weights, row);
        let deviation = (self.labels[row as usize] * 0.5 - self.centre) * self.shrink;
        let sum = deviation * self.stretch * units as f64;
        // The square is rounded up and the sum towards zero, so that no loss is negative.
        [self.scale.mass(units), sum as i64, (sum * deviation) as i64 + 1]
    }

    #[inline]
    fn add_shared(tally: &[Cell<i64>], amount: [i64; 3]) {
        add_lanes(tally, amount);
    }

    #[inline]
    fn rows(&self, tally: &[i64]) -> usize {
        self.scale.rows(tally[0])
    }

    #[inline]
    fn weight(&self, tally: &[i64]) -> f64 {
        self.scale.units(tally[0]) as f64
    }

    #[inline]
    fn share(&self, tally: &[i64], axis: usize) -> f64 {
        tally[axis] as f64 / self.weight(tally)
    }

    #[inline]
    fn loss(&self, tally: &[i64]) -> f64 {
        let sum = tally[1] as f64;
        tally[2] as f64 * self.stretch - sum * sum / self.scale.units(tally[0]).max(1) as f64
    }

    fn natural(&self, loss: f64) -> f64 {
        let unstretched = self.scale.natural(loss / self.stretch / self.stretch);
        unstretched * 4.0 / self.shrink / self.shrink
    }

    /// By Cauchy and Schwarz, the sum over any part of the cell is within `reach` of that part's
    /// due share. The gain is convex, so it is greatest at a corner of that band.
    fn floor(&self, left: &[i64; 3], cell: &[i64], right: &[i64; 3]) -> f64 {
        let total = left.plus(cell).plus(right);
        let (weight, mean) = (self.weight(&total), self.share(&total, 1));
        let reach = (self.loss(cell).max(0.0) * self.weight(cell)).sqrt() / 2.0;
        let gain = |part: &[i64; 3]| {
            let part_weight = self.weight(part);
            let excess = (part[1] as f64 - part_weight * mean).abs() + reach;
            if part_weight == 0.0 {
                return f64::INFINITY;
            }
            excess * excess * weight / (part_weight * (weight - part_weight))
        };
        self.loss(&total) - gain(left).max(gain(right))
    }

    fn is_pure(&self, _: &[i64], rows: &[u32]) -> bool {
        rows.iter().all(|&row| self.labels[row as usize] == self.labels[rows[0] as usize])
    }

    /// Labels that lie close together far from the centre, or far inside an outlier, would lose
    /// their differences to rounding.
    fn refit(&self, total: &[i64], rows: &[u32]) -> Option<Self> {
        const LEAST_SHARE: f64 = 1.0 / (1 << 14) as f64;
        const LEAST_UNITS: f64 = (1 << 20) as f64;
        let needed = (total[2] as f64 * LEAST_SHARE).max(rows.len() as f64 * LEAST_UNITS);
        (self.loss(total) < needed * self.stretch || self.scale.is_coarse(total[0]))
            .then(|| Self::new(self.labels, self.weights, rows))
    }
}
