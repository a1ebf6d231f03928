//! Tries each boundary in an ordered list of cells.

use treecast_model::FeatureId;

use crate::measure::{Measure, Tally};

/// What every split of one node by one feature is judged against.
pub(super) struct Judge<'a, M: Measure> {
    pub measure: &'a M,
    /// The node's rows.
    pub total: &'a M::Tally,
    pub min_leaf: usize,
    pub feature: FeatureId,
}

/// A way to part a node's rows in two.
pub(super) struct Boundary<T> {
    pub loss: f64,
    /// How many cells of the list go left.
    pub cells: usize,
    pub left: T,
}

/// A cell whose rows might be divided to beat the best split so far.
pub(super) struct Doubt<T> {
    pub cell: u32,
    pub rows: usize,
    /// The rows before the cell.
    pub left: T,
    /// No such division loses less than this.
    pub floor: f64,
}

impl<M: Measure> Judge<'_, M> {
    /// The loss of sending `left` one way and the other rows the other, if that is allowed.
    #[inline]
    pub fn loss(&self, left: &M::Tally, right: &M::Tally) -> Option<f64> {
        let loss = || self.measure.loss(left.as_ref()) + self.measure.loss(right.as_ref());
        self.allows(left, right).then(loss)
    }

    #[inline]
    fn allows(&self, left: &M::Tally, right: &M::Tally) -> bool {
        let (left, right) = (left.as_ref(), right.as_ref());
        self.measure.rows(left).min(self.measure.rows(right)) >= self.min_leaf
            && self.measure.admits(self.feature, left, right)
    }

    /// Moves the cells in `order` one by one to the left, which begins as `start`.
    ///
    /// Returns the first best of the first `count` boundaries if its loss is at most `bar`, and a
    /// lower bound on the loss of any split inside a cell: that of leaving the cell out.
    #[inline]
    pub fn sweep(
        &self,
        cells: &[i64],
        order: &[u32],
        count: usize,
        start: &M::Tally,
        bar: f64,
    ) -> (Option<Boundary<M::Tally>>, f64) {
        let measure = self.measure;
        let (mut left, mut right) = (start.clone(), self.total.minus(start.as_ref()));
        let (mut best_loss, mut best_cells) = (bar.next_up(), 0);
        let (mut left_loss, mut floor) = (measure.loss(left.as_ref()), f64::INFINITY);
        for (index, &bin) in order.iter().enumerate() {
            let cell = measure.cell(cells, bin as usize);
            left.add(cell);
            right.subtract(cell);
            let right_loss = measure.loss(right.as_ref());
            let without_cell = left_loss + right_loss;
            floor = if without_cell < floor { without_cell } else { floor };
            left_loss = measure.loss(left.as_ref());
            let loss = left_loss + right_loss;
            if loss < best_loss && index < count && self.allows(&left, &right) {
                (best_loss, best_cells) = (loss, index + 1);
            }
        }
        let best = (best_cells > 0).then(|| {
            let moved = order[best_cells..].iter();
            moved.for_each(|&bin| left.subtract(measure.cell(cells, bin as usize)));
            Boundary { loss: best_loss, cells: best_cells, left }
        });
        (best, floor)
    }

    /// The cells in `order` that are `mixed` and inside which a split might lose at most `bar`.
    pub fn doubts(
        &self,
        cells: &[i64],
        order: &[u32],
        start: &M::Tally,
        bar: f64,
        mixed: impl Fn(usize) -> bool,
    ) -> Vec<Doubt<M::Tally>> {
        let measure = self.measure;
        let (mut left, mut right) = (start.clone(), self.total.minus(start.as_ref()));
        let mut doubts = Vec::new();
        for &bin in order {
            let cell = measure.cell(cells, bin as usize);
            right.subtract(cell);
            let rows = measure.rows(cell);
            let fewest = || measure.rows(left.as_ref()).min(measure.rows(right.as_ref()));
            let without_cell = measure.loss(left.as_ref()) + measure.loss(right.as_ref());
            if (without_cell <= bar) & (rows > 1)
                && mixed(bin as usize)
                && fewest() + rows > self.min_leaf
            {
                let floor = measure.floor(&left, cell, &right).max(without_cell);
                if floor <= bar {
                    doubts.push(Doubt { cell: bin, rows, left: left.clone(), floor });
                }
            }
            left.add(cell);
        }
        doubts
    }
}
