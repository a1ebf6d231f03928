//! Counts effort as work, never as time, so that results repeat on any machine.
//!
//! A unit of work is roughly a nanosecond of one core.

use super::sketch::Part;
use crate::{Criterion, Learner};

/// The work of a default run for each row, and the least and most for a table.
const WORK_PER_ROW: f64 = 1.8e5;
const LEAST_WORK: f64 = 1e9;
const MOST_WORK: f64 = 6e9;

/// What the steps of learning cost on one table.
#[derive(Clone, Copy)]
pub(super) struct Tariff {
    rows: usize,
    columns: f64,
    /// The bins of all columns.
    bins: f64,
    classes: usize,
    per_value: f64,
}

impl Tariff {
    pub fn new(learner: &Learner) -> Self {
        let (data, columns) = (learner.data(), learner.columns().all());
        Self {
            rows: data.row_count(),
            columns: columns.len() as f64,
            bins: columns.iter().map(|column| column.bin_count()).sum::<usize>() as f64,
            classes: data.target.classes.len(),
            per_value: if learner.criterion() == Criterion::Mae { 60.0 } else { 1.5 },
        }
    }

    /// The work of moving and summing the rows of one node.
    pub fn visit(self, rows: usize) -> f64 {
        300.0 + 5.0 * rows as f64
    }

    /// The work of finding the best split of a node in which this many classes occur.
    pub fn search(self, rows: usize, classes: usize) -> f64 {
        let values = rows as f64 * self.columns;
        let filled_bins = values * self.bins / (values + self.bins).max(1.0);
        let per_bin = if self.classes <= 2 { 8.0 } else { 12.0 + 2.0 * classes as f64 };
        800.0
            + 60.0 * self.columns
            + values * self.per_value
            + filled_bins * per_bin
            + self.visit(rows)
    }

    /// The work of growing one node.
    pub fn node(self, part: &Part) -> f64 {
        let classes = part.summary.answer.values.iter().filter(|&&share| share > 0.0).count();
        if part.summary.loss > 0.0 {
            self.search(part.rows(), classes)
        } else {
            self.visit(part.rows())
        }
    }

    /// A guess at the work of a greedy tree on this many rows.
    pub fn growth(self, rows: usize, max_leaves: Option<usize>) -> f64 {
        let levels = max_leaves.unwrap_or(usize::MAX).min(rows / 4).max(2).ilog2();
        let level = |level: u32| {
            self.search(rows >> level, self.classes >> (level / 3)) * f64::from(1 << level)
        };
        (0..=levels).map(level).sum()
    }

    /// The work of making up, labelling and binning this many rows.
    pub fn preparation(self, rows: usize) -> f64 {
        rows as f64 * (400.0 + 60.0 * self.columns)
    }

    /// The work that a default run may take.
    pub fn budget(self) -> f64 {
        (self.rows as f64 * WORK_PER_ROW).clamp(LEAST_WORK, MOST_WORK)
    }
}
