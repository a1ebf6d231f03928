//! What a tree answers on average, for the rows that reach each node.

use crate::{Children, Model, NodeKind, Tree};

impl Tree {
    /// The part of a split's training weight that took each branch.
    ///
    /// Where statistics are lacking or all zero, the branches count equally.
    pub(super) fn branch_shares(&self, children: Children) -> Vec<f64> {
        let weights: Option<Vec<f64>> = children.iter().map(|child| self[child].weight()).collect();
        let weights = weights
            .filter(|weights| weights.iter().sum::<f64>().is_normal())
            .unwrap_or_else(|| vec![1.0; children.iter().len()]);
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// For each node, the mean of the leaves below it, weighted by the training rows: as many
    /// values as a leaf has, one node after another.
    pub fn means(&self) -> Vec<f64> {
        let width = self.width();
        let mut means = vec![0.0; self.nodes().len() * width];
        for id in self.ids().rev() {
            let at = id.index() * width;
            match self[id].kind {
                NodeKind::Leaf(ref leaf) => means[at..][..width].copy_from_slice(&leaf.values),
                NodeKind::Split(_, children) => {
                    for (child, share) in children.iter().zip(self.branch_shares(children)) {
                        for offset in 0..width {
                            means[at + offset] += share * means[child.index() * width + offset];
                        }
                    }
                }
            }
        }
        means
    }
}

impl Model {
    /// The raw scores before anything is known about a row, given each tree's [`Tree::means`].
    pub(super) fn baseline(&self, means: &[Vec<f64>]) -> Vec<f64> {
        let mut totals = self.sum.start();
        for (tree, means) in self.trees.iter().zip(means) {
            let root = &means[..tree.width()];
            totals[tree.first_score()..].iter_mut().zip(root).for_each(|(sum, mean)| *sum += mean);
        }
        self.margin_from(&totals)
    }

    /// What a leaf's value is divided by on its way into a raw score.
    pub(super) fn margin_divisor(&self) -> f64 {
        if self.sum.undivided_margin { 1.0 } else { self.sum.divisor }
    }
}
