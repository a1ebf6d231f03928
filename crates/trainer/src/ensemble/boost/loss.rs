//! What boosting lowers, and its slopes.
//!
//! Each row has a *margin* per score. For classes it is the score. For a number it is the score
//! less the label, in a unit near the labels' spread, so that singles hold it at any size.

use rayon::prelude::*;
use treecast_data::Labels;
use treecast_model::Link;

use crate::summary::{Point, median_of};
use crate::{Criterion, Learner};

/// Rows that stay in the cache while each class passes over them.
const BLOCK_ROWS: usize = 1 << 11;

#[derive(Clone, Copy)]
enum Kind<'a> {
    Squared(&'a [f64]),
    Absolute(&'a [f64]),
    /// One score, for the second of two classes.
    Logistic(&'a [u32]),
    /// A score per class.
    Softmax(&'a [u32]),
}

/// The loss on one table.
pub(super) struct Loss<'a> {
    kind: Kind<'a>,
    /// With a mean of 1, so that their scale does not change what the penalties mean.
    weights: Option<Vec<f32>>,
    mean_weight: f64,
    /// The best constant for each score.
    pub base: Vec<f64>,
    /// What a margin of 1 is as a score.
    pub unit: f64,
}

/// A row's greatest margin, and one over the sum of the exponentials of its margins less that.
pub(super) type Normalizer = [f32; 2];

impl<'a> Loss<'a> {
    pub fn new(learner: &'a Learner) -> Self {
        let (data, summarizer) = (learner.data(), learner.summarizer(learner.weights()));
        let rows = Vec::from_iter(0..data.row_count() as u32);
        let (stats, half_row) = (summarizer.stats(&rows), 0.5 / rows.len() as f64);
        let constant = summarizer.values(&rows, &stats);
        // A class with no rows still needs a finite score.
        let log = |share: f64| libm::log(if share > 0.0 { share } else { half_row });
        let (kind, base) = match &data.labels {
            Labels::Values(labels) if learner.criterion() == Criterion::Mae => {
                (Kind::Absolute(labels), constant)
            }
            Labels::Values(labels) => (Kind::Squared(labels), constant),
            Labels::Classes(labels) => match constant[..] {
                [first, second] => (Kind::Logistic(labels), vec![log(second) - log(first)]),
                _ => (Kind::Softmax(labels), constant.into_iter().map(log).collect()),
            },
        };
        let unit = match &data.labels {
            Labels::Values(labels) => {
                let widest = labels.iter().map(|label| (label * 0.5 - base[0] * 0.5).abs());
                widest.fold(f64::MIN_POSITIVE, f64::max)
            }
            Labels::Classes(_) => 1.0,
        };
        let mean_weight = stats.weight / rows.len() as f64;
        let scaled = |all: &[f64]| all.iter().map(|weight| (weight / mean_weight) as f32).collect();
        Self { kind, weights: learner.weights().map(scaled), mean_weight, base, unit }
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Squared(_) => "mse",
            Kind::Absolute(_) => "mae",
            Kind::Logistic(_) | Kind::Softmax(_) => "log-loss",
        }
    }

    pub fn link(&self) -> Link {
        match self.kind {
            Kind::Squared(_) | Kind::Absolute(_) => Link::Identity,
            Kind::Logistic(_) => Link::Sigmoid(1.0),
            Kind::Softmax(_) => Link::Softmax,
        }
    }

    /// Turns a gain on the slopes into one on the labels and weights as they were given.
    pub fn gain_factor(&self) -> f64 {
        match self.kind {
            Kind::Squared(_) => self.mean_weight * self.unit * self.unit,
            _ => self.mean_weight,
        }
    }

    /// Each row's margin before any tree.
    pub fn start(&self, score: usize) -> Vec<f32> {
        let base = self.base[score];
        match self.kind {
            Kind::Squared(labels) | Kind::Absolute(labels) => {
                // Halves, because the difference of two labels could overflow.
                let margin = |label: &f64| ((base * 0.5 - label * 0.5) / self.unit * 2.0) as f32;
                labels.iter().map(margin).collect()
            }
            Kind::Logistic(labels) | Kind::Softmax(labels) => vec![base as f32; labels.len()],
        }
    }

    /// The score that a margin stands for.
    pub fn score(&self, row: u32, margin: f32) -> f64 {
        match self.kind {
            Kind::Squared(labels) | Kind::Absolute(labels) => {
                labels[row as usize] + f64::from(margin) * self.unit
            }
            Kind::Logistic(_) | Kind::Softmax(_) => f64::from(margin),
        }
    }

    /// One per row if the scores depend on each other, given the margins of each.
    pub fn normalizers(&self, margins: &[Vec<f32>]) -> Vec<Normalizer> {
        let Kind::Softmax(labels) = self.kind else { return Vec::new() };
        let mut normalizers = vec![[f32::MIN, 0.0]; labels.len()];
        normalizers.par_chunks_mut(BLOCK_ROWS).enumerate().for_each(|(block, normalizers)| {
            let classes = || margins.iter().map(|margins| &margins[block * BLOCK_ROWS..]);
            for margins in classes() {
                for ([greatest, _], &margin) in normalizers.iter_mut().zip(margins) {
                    *greatest = greatest.max(margin);
                }
            }
            for margins in classes() {
                for ([greatest, sum], &margin) in normalizers.iter_mut().zip(margins) {
                    *sum += decay(*greatest - margin);
                }
            }
            normalizers.iter_mut().for_each(|[_, sum]| *sum = sum.recip());
        });
        normalizers
    }

    /// Works out the slopes by one score of the rows from `first`.
    pub fn slopes(
        &self,
        score: usize,
        margins: &[f32],
        normalizers: &[Normalizer],
        first: usize,
        [gradients, curvatures]: [&mut [f32]; 2],
    ) {
        let rows = gradients.iter_mut().zip(curvatures.iter_mut()).zip(&margins[first..]);
        match self.kind {
            Kind::Squared(_) => rows.for_each(|((gradient, curvature), &margin)| {
                (*gradient, *curvature) = (margin, 1.0);
            }),
            Kind::Absolute(_) => rows.for_each(|((gradient, curvature), &margin)| {
                (*gradient, *curvature) = (f32::from(margin > 0.0) - f32::from(margin < 0.0), 1.0);
            }),
            Kind::Logistic(labels) => {
                for (((gradient, curvature), &margin), &label) in rows.zip(&labels[first..]) {
                    let odds = decay(margin.abs());
                    let likely = (1.0 + odds).recip();
                    let unlikely = odds * likely;
                    let share = if margin > 0.0 { likely } else { unlikely };
                    (*gradient, *curvature) = (share - label as i32 as f32, likely * unlikely);
                }
            }
            Kind::Softmax(labels) => {
                // All scores move at once, and moving them all alike changes nothing.
                let damping = self.base.len() as f32 / (self.base.len() - 1).max(1) as f32;
                let rows = rows.zip(&labels[first..]).zip(&normalizers[first..]);
                for ((((gradient, curvature), &margin), &label), &[greatest, per_sum]) in rows {
                    let share = decay(greatest - margin) * per_sum;
                    *gradient = share - f32::from(label == score as u32);
                    *curvature = damping * share * (1.0 - share);
                }
            }
        }
        if let Some(weights) = &self.weights {
            for derivatives in [gradients, curvatures] {
                let rows = derivatives.iter_mut().zip(&weights[first..]);
                rows.for_each(|(derivative, weight)| *derivative *= weight);
            }
        }
    }

    /// The best step for a leaf, where the slopes do not give it.
    pub fn exact_step(&self, margins: &[f32], rows: &[u32]) -> Option<f64> {
        let point = |&row: &u32| Point {
            label: -f64::from(margins[row as usize]),
            weight: self.weight(row),
        };
        matches!(self.kind, Kind::Absolute(_)).then(|| median_of(rows.iter().map(point)).0)
    }

    /// The summed loss of `rows`, in a unit of its own.
    pub fn total(&self, margins: &[Vec<f32>], normalizers: &[Normalizer], rows: &[u32]) -> f64 {
        let loss = |row: usize| match self.kind {
            Kind::Squared(_) => margins[0][row] * margins[0][row],
            Kind::Absolute(_) => margins[0][row].abs(),
            Kind::Logistic(labels) => {
                let wrongness = if labels[row] == 1 { -margins[0][row] } else { margins[0][row] };
                wrongness.max(0.0) + libm::logf(1.0 + decay(wrongness.abs()))
            }
            Kind::Softmax(labels) => {
                let [greatest, per_sum] = normalizers[row];
                greatest - margins[labels[row] as usize][row] - libm::logf(per_sum)
            }
        };
        rows.iter().map(|&row| self.weight(row) * f64::from(loss(row as usize))).sum()
    }

    fn weight(&self, row: u32) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row as usize].into())
    }
}

/// `exp(-x)` for `x` of at least 0, to five digits and never below 10⁻¹³. Unlike a library's, it
/// can be vectorised and gives the same bits on every platform.
#[inline]
fn decay(x: f32) -> f32 {
    /// Adding this leaves the nearest integer in a single's low bits.
    const SHIFT: f32 = (3 << 22) as f32;
    const GREATEST: f32 = 29.0;
    let exponent = if x < GREATEST { x } else { GREATEST } * -std::f32::consts::LOG2_E;
    let shifted = exponent + SHIFT;
    let rest = (exponent - (shifted - SHIFT)) * std::f32::consts::LN_2;
    let terms = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let series = terms.into_iter().fold(1.0 / 120.0, |sum: f32, term| sum * rest + term);
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decay_is_the_exponential() {
        for x in (0..2900).map(|step| step as f32 / 100.0) {
            assert!((decay(x) / (-x).exp() - 1.0).abs() < 1e-5, "at {x}");
        }
        assert_eq!((decay(0.0), decay(f32::INFINITY)), (1.0, decay(29.0)));
    }
}
