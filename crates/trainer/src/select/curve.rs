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
        Self { basis, prices: (0..RUNGS).map(price).collect() }
    }

    pub fn price(&self, rung: usize) -> f64 {
        self.prices[rung]
    }

    pub fn prune(&self, sketch: &[Part], rung: usize) -> Sketch {
        prune::at_price(sketch, self.prices[rung], |at| self.basis.of(&sketch[at]))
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

    /// Each split that some rung keeps, and the first such rung.
    fn entries(&self, sketch: &[Part]) -> impl Iterator<Item = (usize, usize)> {
        let breaking = prune::breaking_prices(sketch, |at| self.basis.of(&sketch[at]));
        let rungs =
            breaking.into_iter().map(|limit| self.prices.partition_point(|&price| price >= limit));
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

    /// For each rung, the logarithm of its loss plus `thrift` times that of its leaves. The losses
    /// are averaged with those of nearby rungs, since a lone dip is likelier to be chance.
    pub fn merits(&self, thrift: f64) -> Vec<f64> {
        let reach = RUNGS_PER_HALVING;
        // Near a loss of nothing, one row more or less must not outweigh any number of leaves.
        let floor = (self.0[0].loss * 0.002).max(f64::MIN_POSITIVE);
        let merit = |rung: usize| {
            let near = rung.saturating_sub(reach)..=(rung + reach).min(RUNGS - 1);
            let weight = |other: usize| (reach + 1 - rung.abs_diff(other)) as f64;
            let loss = near.clone().map(|other| weight(other) * self.0[other].loss).sum::<f64>();
            let loss = loss / near.map(weight).sum::<f64>();
            libm::log(loss + floor) + thrift * libm::log(self.0[rung].leaves)
        };
        (0..RUNGS).map(merit).collect()
    }
}

/// The place of the first value that is the least, but for rounding.
pub(super) fn first_least(values: &[f64]) -> usize {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    values.iter().position(|&value| value <= least + least.abs() * 1e-12).unwrap_or(0)
}
