//! What a set of rows holds and would predict, from the labels and weights as they were given.

use rayon::prelude::*;
use treecast_data::{Dataset, Labels};
use treecast_model::{Outcome, Stats, Tree};

use crate::Criterion;
use crate::sapling::{Bud, Sapling};

/// A row's numeric label and its weight.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub label: f64,
    pub weight: f64,
}

impl Point {
    #[inline]
    pub fn of(labels: &[f64], weights: Option<&[f64]>, row: u32) -> Self {
        Self { label: labels[row as usize], weight: weight_of(weights, row) }
    }
}

#[inline]
pub(crate) fn weight_of(weights: Option<&[f64]>, row: u32) -> f64 {
    weights.map_or(1.0, |weights| weights[row as usize])
}

/// The weighted median of points in ascending order, and their absolute error around it. Where the
/// weight divides evenly, it is midway between the two halves.
pub(crate) fn median(sorted: &[Point]) -> (f64, f64) {
    let half = sorted.iter().map(|point| point.weight).sum::<f64>() / 2.0;
    let mut below = 0.0;
    let reaches_half = |point: &Point| {
        below += point.weight;
        below >= half
    };
    let Some(middle) = sorted.iter().position(reaches_half) else { return (0.0, 0.0) };
    let upper = sorted.get(middle + 1).filter(|_| below == half).unwrap_or(&sorted[middle]);
    let median = sorted[middle].label.midpoint(upper.label);
    (median, sorted.iter().map(|point| point.weight * (point.label - median).abs()).sum())
}

/// [`median`] for points in any order.
pub(crate) fn median_of(points: impl Iterator<Item = Point>) -> (f64, f64) {
    let mut points = Vec::from_iter(points);
    points.sort_by(|a, b| a.label.total_cmp(&b.label));
    median(&points)
}

/// Describes sets of rows of one table.
#[derive(Clone, Copy)]
pub(crate) struct Summarizer<'a> {
    pub data: &'a Dataset,
    pub weights: Option<&'a [f64]>,
    pub criterion: Criterion,
}

impl Summarizer<'_> {
    /// Gives a sapling its leaves and statistics.
    pub fn tree(self, sapling: Sapling) -> Tree {
        /// A tree on fewer rows is summarised before a second thread would wake.
        const SHARED_ROWS: usize = 1 << 15;
        let rows = |bud: &Bud| &sapling.rows[bud.rows.clone()];
        let of_leaf =
            |bud: &Bud| if bud.fork.is_none() { self.stats(rows(bud)) } else { Stats::default() };
        let mut stats: Vec<Stats> = match sapling.rows.len() < SHARED_ROWS {
            true => sapling.nodes.iter().map(of_leaf).collect(),
            false => sapling.nodes.par_iter().map(of_leaf).collect(),
        };
        for (id, bud) in
            sapling.nodes.iter().enumerate().rev().filter(|(_, bud)| bud.fork.is_some())
        {
            let children = &stats[bud.children()];
            let merged = self.merge(rows(bud), children);
            let loss = |stats: &Stats| stats.weight * stats.impurity.unwrap_or(0.0);
            let gain = loss(&merged) - children.iter().map(loss).sum::<f64>();
            stats[id] = Stats { gain: Some(gain.max(0.0)), ..merged };
        }
        sapling.into_tree(stats, |_, rows, stats| self.values(rows, stats))
    }

    pub fn stats(self, rows: &[u32]) -> Stats {
        let weight_of = |row: u32| weight_of(self.weights, row);
        let weight = rows.iter().map(|&row| weight_of(row)).sum();
        let outcome = match &self.data.labels {
            Labels::Classes(labels) => Outcome::Classes(self.class_weights(labels, rows)),
            Labels::Values(labels) => {
                spread(weight, rows.iter().map(|&row| (weight_of(row), labels[row as usize], 0.0)))
            }
        };
        self.complete(rows, weight, outcome)
    }

    /// What a leaf with these rows and statistics holds.
    pub fn values(self, rows: &[u32], stats: &Stats) -> Vec<f64> {
        match &stats.outcome {
            Some(Outcome::Classes(classes)) => {
                classes.iter().map(|weight| weight / stats.weight).collect()
            }
            Some(Outcome::Spread { mean, .. }) if self.criterion != Criterion::Mae => vec![*mean],
            _ => vec![self.median(rows).0],
        }
    }

    /// [`Self::values`], where no statistics are wanted.
    pub fn leaf(self, rows: &[u32]) -> Vec<f64> {
        let Labels::Classes(labels) = &self.data.labels else {
            return self.values(rows, &self.stats(rows));
        };
        let mut shares = self.class_weights(labels, rows);
        let weight: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= weight);
        shares
    }

    fn class_weights(self, labels: &[u32], rows: &[u32]) -> Vec<f64> {
        let mut classes = vec![0.0; self.data.target.classes.len()];
        for &row in rows {
            classes[labels[row as usize] as usize] += weight_of(self.weights, row);
        }
        classes
    }

    fn merge(self, rows: &[u32], parts: &[Stats]) -> Stats {
        let weight = parts.iter().map(|part| part.weight).sum();
        let outcome = if self.data.target.is_classification() {
            let mut classes = vec![0.0; self.data.target.classes.len()];
            for part in parts {
                if let Some(Outcome::Classes(more)) = &part.outcome {
                    classes.iter_mut().zip(more).for_each(|(class, more)| *class += more);
                }
            }
            Outcome::Classes(classes)
        } else {
            let part = |part: &Stats| match part.outcome {
                Some(Outcome::Spread { mean, deviation }) => Some((part.weight, mean, deviation)),
                _ => None,
            };
            spread(weight, parts.iter().filter_map(part))
        };
        self.complete(rows, weight, outcome)
    }

    fn complete(self, rows: &[u32], weight: f64, outcome: Outcome) -> Stats {
        let impurity = match &outcome {
            Outcome::Classes(classes) => {
                let shares =
                    classes.iter().map(|class| class / weight).filter(|&share| share > 0.0);
                match self.criterion {
                    Criterion::Gini => shares.map(|share| share * (1.0 - share)).sum(),
                    Criterion::Error => 1.0 - shares.fold(0.0, f64::max),
                    _ => shares.map(|share| -share * libm::log2(share)).sum(),
                }
            }
            Outcome::Spread { .. } if self.criterion == Criterion::Mae => {
                self.median(rows).1 / weight
            }
            Outcome::Spread { deviation, .. } => deviation * deviation,
        };
        let (rows, impurity) = (Some(rows.len() as u64), Some(impurity.abs()));
        Stats { weight, rows, impurity, gain: None, outcome: Some(outcome) }
    }

    fn median(self, rows: &[u32]) -> (f64, f64) {
        let Labels::Values(labels) = &self.data.labels else { return (0.0, 0.0) };
        median_of(rows.iter().map(|&row| Point::of(labels, self.weights, row)))
    }
}

/// The mean and deviation of parts that weigh `weight` in all, each given by its weight, mean and
/// deviation.
fn spread(weight: f64, parts: impl Iterator<Item = (f64, f64, f64)> + Clone) -> Outcome {
    let means = parts.clone().map(|(_, mean, _)| mean);
    let (least, greatest) = means.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
    // Dividing last keeps the mean of whole numbers exact, and dividing first cannot overflow.
    let mut mean = parts.clone().map(|(part, mean, _)| part * mean).sum::<f64>() / weight;
    if !mean.is_normal() {
        mean = parts.clone().map(|(part, mean, _)| part / weight * mean).sum();
    }
    // Rounding must not move the mean of equal labels.
    let mean = mean.max(least).min(greatest) + 0.0;
    let squares =
        parts.map(|(part, x, deviation)| part * (deviation * deviation + (x - mean) * (x - mean)));
    Outcome::Spread { mean, deviation: (squares.sum::<f64>() / weight).sqrt() }
}
