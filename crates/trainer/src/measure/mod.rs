//! Criteria that can be read from sums over rows.
//!
//! Every sum is kept in integers. So the order of the rows and the number of threads cannot change
//! it, a sibling's sums can be subtracted exactly, and splits that part the rows alike tie exactly.

mod classes;
mod mass;
mod squares;

pub(crate) use classes::{Classes, Impurity};
pub(crate) use mass::Scale;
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

    fn add(tally: &mut [i64], amount: Self::Amount);

    /// How [`Self::mass`] is read.
    fn scale(&self) -> Scale;

    /// The number of rows and their weight, in one word.
    fn mass(&self, tally: &[i64]) -> i64;

    /// In the measure's own unit, and zero for no rows. Adding a row never lowers it.
    fn loss(&self, tally: &[i64]) -> f64;

    /// Turns a difference of losses into the unit of the data.
    fn natural(&self, loss: f64) -> f64;

    /// A lower bound on the loss of every split that divides the rows of `cell` between `left` and
    /// `right`.
    fn floor(&self, left: &Self::Tally, cell: &[i64], right: &Self::Tally) -> f64;

    /// Whether no split of `rows` can help, because they share one label.
    fn is_pure(&self, total: &[i64], rows: &[u32]) -> bool;

    /// A measure that suits `rows` better, if this one has become too coarse or wide for them.
    fn refit(&self, total: &[i64], rows: &[u32]) -> Option<Self>;

    /// The lanes by whose [`Self::share`] levels are worth sorting. If there is only one, a cut of
    /// its order is the best of all sets of levels.
    fn axes(&self, _total: &[i64]) -> Vec<usize> {
        vec![1]
    }

    /// A lane's sum for each unit of weight.
    #[inline]
    fn share(&self, tally: &[i64], axis: usize) -> f64 {
        tally[axis] as f64 / self.weight(tally)
    }

    fn zero(&self) -> Self::Tally {
        Self::Tally::zero(self.width())
    }

    fn tally(&self, rows: &[u32]) -> Self::Tally {
        let mut total = self.zero();
        rows.iter().for_each(|&row| Self::add(total.as_mut(), self.amount(row)));
        total
    }

    #[inline]
    fn rows(&self, tally: &[i64]) -> usize {
        self.scale().rows(self.mass(tally))
    }

    #[inline]
    fn weight(&self, tally: &[i64]) -> f64 {
        self.scale().units(self.mass(tally)) as f64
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

/// Visits every subset of `count` items from the empty one, changing one item at each step. Yields
/// that item, and whether it joins.
pub(crate) fn gray_steps(count: usize) -> impl Iterator<Item = (usize, bool)> {
    (1..1usize << count).map(|step| {
        let item = step.trailing_zeros() as usize;
        (item, (step ^ step >> 1) >> item & 1 == 1)
    })
}
