//! Runs the ordinary split search on two sides that are made up for the purpose.

use treecast_model::{Split, Tree};

use crate::grow::Growth;
use crate::measure::{Classes, Impurity};
use crate::sapling::Sapling;
use crate::search::{Manner, Tallying};
use crate::{Learner, Limits};

/// A side, 0 or 1, and perhaps a weight, for each row of the table.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub learner: &'a Learner<'a>,
    pub sides: &'a [u32],
    pub weights: Option<&'a [f64]>,
}

impl Sides<'_> {
    /// The split in two that leaves the least weight of `rows` among the other side.
    pub fn best_split(self, rows: &[u32]) -> Option<Split> {
        let limits = Limits { max_depth: Some(1), ..Limits::default() };
        let manner = Manner { branch_per_level: false, ..self.learner.manner(limits) };
        let mut sapling = self.sapling(Impurity::Error, rows, limits, manner);
        sapling.nodes[0].fork.take().map(|(best, _)| best.split)
    }

    /// A greedy tree that parts the sides, with the statistics of the real labels.
    pub fn tree(self, rows: &[u32], limits: Limits) -> Tree {
        let manner = self.learner.manner(limits);
        self.learner.tree_of(self.sapling(Impurity::Entropy, rows, limits, manner))
    }

    fn sapling(self, impurity: Impurity, rows: &[u32], limits: Limits, manner: Manner) -> Sapling {
        let measure = Classes::<[i64; 2]>::new(impurity, self.sides, 2, self.weights, rows);
        let manner = Manner { gain_ratio: false, ..manner };
        let splitter = Tallying::new(self.learner.columns(), measure, manner);
        Growth { threads: 1, ..self.learner.growth(limits) }.run(&splitter, rows.to_vec())
    }
}
