//! How the trees along a pruning path do on held-out rows.

use super::loss::Loss;
use super::prune;
use super::sketch::{Part, Sketch, Summary, children, route};
use crate::Columns;

const RUNGS_PER_HALVING: usize = 4;
const RUNGS: usize = 40 * RUNGS_PER_HALVING;

/// What a price per leaf is weighed against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    /// The criterion's impurity, as in classical cost-complexity pruning.
    Impurity,
    Loss,
}

/// Prices per leaf, from one that leaves only the root down to nearly nothing.
#[derive(Clone)]
pub(super) struct Ladder {
    basis: Basis,
    prices: Vec<f64>,
    /// The weight of the rows that the prices are for.
    weight: f64,
}

/// Sums over held-out rows for one tree or several.
#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub weight: f64,
    /// The sum of the squared weights.
    pub weight_squares: f64,
    /// The loss by which trees are compared.
    pub loss: f64,
    /// The loss that users see, and the sum of each row's squared loss by weight.
    pub plain: f64,
    pub plain_squares: f64,
    /// The leaves of the tree that judged each row, by weight.
    pub leaves: f64,
}

/// A point for each rung of a ladder.
#[derive(Clone)]
pub(super) struct Curve(pub Vec<Point>);

impl Basis {
    pub fn of(self, part: &Part) -> f64 {
        match self {
            Self::Impurity => part.impurity(),
            Self::Loss => part.summary.loss,
        }
    }
}

impl Ladder {
    pub fn new(basis: Basis, root: &Part) -> Self {
        let price = |rung| basis.of(root) * libm::exp2(-(rung as f64) / RUNGS_PER_HALVING as f64);
        Self { basis, prices: (0..RUNGS).map(price).collect(), weight: root.summary.stats.weight }
    }

    pub fn price(&self, rung: usize) -> f64 {
        self.prices[rung]
    }

    pub fn prune(&self, sketch: &[Part], rung: usize) -> Sketch {
        prune::at_price(sketch, self.prices[rung] * self.scale(sketch), |at| {
            self.basis.of(&sketch[at])
        })
    }

    /// The number of leaves that `sketch` keeps at each rung.
    pub fn sizes(&self, sketch: &[Part]) -> Vec<usize> {
        let mut sizes = vec![0; RUNGS];
        sizes[0] = 1;
        self.entries(sketch).for_each(|(at, rung)| sizes[rung] += sketch[at].branch_count() - 1);
        (1..RUNGS).for_each(|rung| sizes[rung] += sizes[rung - 1]);
        sizes
    }

    /// How `sketch` does on `rows` at each rung.
    pub fn curve(&self, columns: &Columns, loss: &Loss, sketch: &[Part], rows: &[u32]) -> Curve {
        let plain = loss.plain();
        let mut as_leaf = vec![Point::default(); sketch.len()];
        route(columns, sketch, rows, |at, _, rows| {
            let (Summary { answer, .. }, point) = (&*sketch[at].summary, &mut as_leaf[at]);
            for &row in rows {
                let (weight, error) = (loss.weight(row), plain.of_row(row, answer));
                point.loss += loss.of_row(row, answer);
                point.plain += error;
                point.plain_squares += error * (error / weight);
            }
        });
        let mut points = vec![Point::default(); RUNGS];
        let weights = || rows.iter().map(|&row| loss.weight(row));
        let weight = weights().sum();
        let weight_squares = weights().map(|weight| weight * weight).sum();
        points[0] = Point { weight, weight_squares, leaves: weight, ..as_leaf[0] };
        for (at, rung) in self.entries(sketch) {
            children(sketch, at).for_each(|child| points[rung].add(as_leaf[child.start], 1.0));
            points[rung].add(as_leaf[at], -1.0);
            points[rung].leaves += weight * (sketch[at].branch_count() - 1) as f64;
        }
        for rung in 1..RUNGS {
            let before = points[rung - 1];
            points[rung].add(before, 1.0);
        }
        Curve(points)
    }

    /// What the prices are multiplied by for `sketch`. The classical alpha is per unit of weight.
    /// A price in errors stays as it is, since what a leaf gains by chance does too.
    fn scale(&self, sketch: &[Part]) -> f64 {
        match self.basis {
            Basis::Impurity => sketch[0].summary.stats.weight / self.weight,
            Basis::Loss => 1.0,
        }
    }

    /// Each split that some rung keeps, and the first such rung.
    fn entries(&self, sketch: &[Part]) -> impl Iterator<Item = (usize, usize)> {
        let scale = self.scale(sketch);
        let breaking = prune::breaking_prices(sketch, |at| self.basis.of(&sketch[at]));
        let rungs = breaking
            .into_iter()
            .map(move |limit| self.prices.partition_point(|&price| price * scale >= limit));
        rungs.enumerate().filter(|&(_, rung)| rung < RUNGS)
    }
}

impl Point {
    fn add(&mut self, other: Self, sign: f64) {
        self.weight += sign * other.weight;
        self.weight_squares += sign * other.weight_squares;
        self.loss += sign * other.loss;
        self.plain += sign * other.plain;
        self.plain_squares += sign * other.plain_squares;
        self.leaves += sign * other.leaves;
    }

    pub fn mean(self) -> f64 {
        (self.plain / self.weight).max(0.0)
    }

    /// The standard error of [`Self::mean`], where each row was judged `repeats` times.
    pub fn standard_error(self, repeats: f64) -> f64 {
        let variance = (self.plain_squares / self.weight - self.mean() * self.mean()).max(0.0);
        (variance * repeats * self.weight_squares).sqrt() / self.weight
    }
}

impl Curve {
    pub fn sum<'c>(curves: impl IntoIterator<Item = &'c Self>) -> Self {
        let mut points = vec![Point::default(); RUNGS];
        for curve in curves {
            points.iter_mut().zip(&curve.0).for_each(|(point, more)| point.add(*more, 1.0));
        }
        Self(points)
    }

    /// Each rung's loss averaged with those nearby, since a lone dip is likelier to be chance.
    pub fn losses(&self) -> Vec<f64> {
        let reach = RUNGS_PER_HALVING;
        let smoothed = |rung: usize| {
            let near = rung.saturating_sub(reach)..=(rung + reach).min(RUNGS - 1);
            let weight = |other: usize| (reach + 1 - rung.abs_diff(other)) as f64;
            let sum: f64 = near.clone().map(|other| weight(other) * self.0[other].loss).sum();
            sum / near.map(weight).sum::<f64>()
        };
        (0..RUNGS).map(smoothed).collect()
    }

    /// For each rung, the logarithm of its loss plus `thrift` times that of its leaves.
    ///
    /// Where the signal is weak, thrift alone would give all of it up. So a rung is ruled out if it
    /// forgoes a tenth of the best rung's gain, unless that could be chance, the loss's relative
    /// standard error.
    pub fn merits(&self, thrift: f64, chance: f64) -> Vec<f64> {
        let (losses, root) = (self.losses(), self.0[0].loss);
        let least = losses[first_least(&losses)];
        let bar = least + (0.1 * (root - least)).max(0.25 * chance * least);
        // Near a loss of nothing, one row more or less must not outweigh any number of leaves.
        let floor = (root * 0.002).max(f64::MIN_POSITIVE);
        let merit = |(loss, point): (f64, &Point)| match loss > bar {
            true => f64::INFINITY,
            false => libm::log(loss + floor) + thrift * libm::log(point.leaves),
        };
        losses.into_iter().zip(&self.0).map(merit).collect()
    }
}

/// The place of the first value that is the least, but for rounding.
pub(super) fn first_least(values: &[f64]) -> usize {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    values.iter().position(|&value| value <= least + least.abs() * 1e-12).unwrap_or(0)
}
