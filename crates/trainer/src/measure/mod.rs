//! Criteria that can be read from sums over rows.
//!
//! Every sum is kept in integers. So the order of the rows and the number of threads cannot change
//! it, a sibling's sums can be subtracted exactly, and splits that part the rows alike tie exactly.

mod classes;
mod floors;
mod mass;
mod newton;
mod slopes;
mod squares;

use std::cell::Cell;

use treecast_model::FeatureId;

pub(crate) use classes::{Classes, Impurity};
pub(crate) use newton::{Direction, Newton, Restraints};
pub(crate) use slopes::Slopes;
pub(crate) use squares::Squares;

/// The sums over a set of rows, one per lane.
pub(crate) trait Tally: AsRef<[i64]> + AsMut<[i64]> + Clone + Send + Sync {
    /// The number of lanes, where the type fixes it and loops can be unrolled.
    const WIDTH: Option<usize>;

    fn zero(width: usize) -> Self;

    #[inline]
    fn add(&mut self, other: &[i64]) {
        self.as_mut().iter_mut().zip(other).for_each(|(lane, other)| *lane += other);
    }

    #[inline]
    fn subtract(&mut self, other: &[i64]) {
        self.as_mut().iter_mut().zip(other).for_each(|(lane, other)| *lane -= other);
    }

    #[inline]
    fn plus(&self, other: &[i64]) -> Self {
        let mut sum = self.clone();
        sum.add(other);
        sum
    }

    #[inline]
    fn minus(&self, other: &[i64]) -> Self {
        let mut rest = self.clone();
        rest.subtract(other);
        rest
    }
}

impl<const N: usize> Tally for [i64; N] {
    const WIDTH: Option<usize> = Some(N);

    fn zero(_: usize) -> Self {
        [0; N]
    }
}

impl Tally for Vec<i64> {
    const WIDTH: Option<usize> = None;

    fn zero(width: usize) -> Self {
        vec![0; width]
    }
}

/// What each row adds to a tally, and what a tally's rows would lose as one leaf.
pub(crate) trait Measure: Clone + Send + Sync {
    type Tally: Tally;
    /// One row's part, worked out once for all columns.
    type Amount: Copy + Send + Sync;

    /// The number of lanes in a tally.
    fn width(&self) -> usize;

    fn amount(&self, row: u32) -> Self::Amount;

    /// Takes cells, so that the tallies of several columns can be in view at once.
    fn add_shared(tally: &[Cell<i64>], amount: Self::Amount);

    #[inline]
    fn add(tally: &mut [i64], amount: Self::Amount) {
        Self::add_shared(Cell::from_mut(tally).as_slice_of_cells(), amount);
    }

    /// The number of rows in a tally. A measure that does not count them gives 1 for any number.
    fn rows(&self, tally: &[i64]) -> usize;

    /// In the measure's own unit.
    fn weight(&self, tally: &[i64]) -> f64;

    /// In the measure's own unit, and zero for no rows. A search for exact thresholds also needs
    /// that adding a row never lowers it.
    fn loss(&self, tally: &[i64]) -> f64;

    /// Turns a difference of losses into the unit of the data.
    fn natural(&self, loss: f64) -> f64;

    /// A lower bound on the loss of every split that divides the rows of `cell` between `left` and
    /// `right`.
    fn floor(&self, _left: &Self::Tally, _cell: &[i64], _right: &Self::Tally) -> f64 {
        f64::NEG_INFINITY
    }

    /// Whether a split on `feature` may part the rows like this.
    #[inline]
    fn admits(&self, _feature: FeatureId, _left: &[i64], _right: &[i64]) -> bool {
        true
    }

    /// What giving one level a leaf of its own gains by chance, at a node of this loss and size.
    fn noise(&self, loss: f64, rows: usize) -> f64 {
        loss / (rows - 1) as f64
    }

    /// What a leaf should add to its rows' scores, if the measure is one of boosting.
    fn step(&self, _tally: &[i64]) -> f64 {
        0.0
    }

    /// Whether no split of `rows` can help, because they share one label.
    fn is_pure(&self, total: &[i64], rows: &[u32]) -> bool;

    /// A measure that suits `rows` better, if this one has become too coarse or wide for them.
    fn refit(&self, _total: &[i64], _rows: &[u32]) -> Option<Self> {
        None
    }

    /// The lanes by whose [`Self::share`] levels are worth sorting. If there is only one, a cut of
    /// its order is the best of all sets of levels.
    fn axes(&self, _total: &[i64]) -> Vec<usize> {
        vec![1]
    }

    /// A lane's sum for each unit of weight.
    fn share(&self, tally: &[i64], axis: usize) -> f64;

    fn zero(&self) -> Self::Tally {
        Self::Tally::zero(self.width())
    }

    fn tally(&self, rows: &[u32]) -> Self::Tally {
        let mut total = self.zero();
        rows.iter().for_each(|&row| Self::add(total.as_mut(), self.amount(row)));
        total
    }

    /// The tally at `index` in a list of them.
    #[inline]
    fn cell<'c>(&self, cells: &'c [i64], index: usize) -> &'c [i64] {
        &cells[index * self.width()..][..self.width()]
    }

    #[inline]
    fn cell_mut<'c>(&self, cells: &'c mut [i64], index: usize) -> &'c mut [i64] {
        &mut cells[index * self.width()..][..self.width()]
    }
}

/// Adds a lane to each cell, which is one vector addition for every two.
#[inline]
fn add_lanes<const N: usize>(tally: &[Cell<i64>], amount: [i64; N]) {
    tally[..N].iter().zip(amount).for_each(|(lane, amount)| lane.set(lane.get() + amount));
}

/// Visits every subset of `count` items from the empty one, changing one item at each step. Yields
/// that item, and whether it joins.
pub(crate) fn gray_steps(count: usize) -> impl Iterator<Item = (usize, bool)> {
    (1..1usize << count).map(|step| {
        let item = step.trailing_zeros() as usize;
        (item, (step ^ step >> 1) >> item & 1 == 1)
    })
}
