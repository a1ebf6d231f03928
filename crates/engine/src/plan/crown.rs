//! Chooses the forks of a tree that are swept, and numbers the exits below them.

use std::collections::BinaryHeap;

use treecast_model::FeatureId;

use super::binary::{Binary, Kind, Question};
use super::cost::Lengths;

/// An exit's number is a byte.
pub(super) const MAX_EXITS: usize = 256;

/// The swept forks of a tree.
pub(super) struct Crown<'a> {
    pub tree: &'a Binary,
    /// Whether each of the tree's nodes is one of them.
    swept: Vec<bool>,
    /// In pre-order.
    pub forks: Vec<Fork<'a>>,
    /// The nodes just below them, from the left.
    pub exits: Vec<usize>,
}

pub(super) struct Fork<'a> {
    pub feature: FeatureId,
    pub question: &'a Question,
    /// The number of the first exit on each side.
    pub no: u8,
    pub yes: u8,
}

impl<'a> Crown<'a> {
    /// Takes all of a small tree, and of a large one the forks that `least_share` of rows meet.
    pub fn new(tree: &'a Binary, least_share: f64) -> Self {
        let is_small = tree.leaves().count() <= MAX_EXITS;
        let swept = likeliest_forks(tree, if is_small { 0.0 } else { least_share });
        let exit_counts = tree.end_counts(|index| swept[index]);
        let (mut forks, mut exits, mut pending) = (Vec::new(), Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            match tree.nodes[index].kind {
                Kind::Fork { feature, ref question, no } if swept[index] => {
                    pending.extend([no + 1, no]);
                    let [no, yes] = [exits.len(), exits.len() + exit_counts[no]].map(|n| n as u8);
                    forks.push(Fork { feature, question, no, yes });
                }
                _ => exits.push(index),
            }
        }
        Self { tree, swept, forks, exits }
    }

    pub fn is_whole(&self) -> bool {
        self.forks_below().next().is_none()
    }

    /// The feature, question and first child of each fork that is not swept.
    pub fn forks_below(&self) -> impl Iterator<Item = (FeatureId, &'a Question, usize)> {
        self.tree.nodes.iter().zip(&self.swept).filter_map(|(node, swept)| match node.kind {
            Kind::Fork { feature, ref question, no } if !swept => Some((feature, question, no)),
            _ => None,
        })
    }

    /// The lengths of the paths from the exits to the leaves.
    pub fn lengths_below(&self) -> Lengths {
        let nodes = &self.tree.nodes;
        let mut exit_depths = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            if let Kind::Fork { no, .. } = node.kind {
                let depth = if self.swept[index] { nodes[no].depth } else { exit_depths[index] };
                exit_depths[no..no + 2].fill(depth);
            }
        }
        let leaves = nodes.iter().zip(exit_depths).filter(|(node, _)| node.answer().is_some());
        leaves.map(|(leaf, exit_depth)| (leaf.depth - exit_depth, leaf.share)).collect()
    }
}

fn likeliest_forks(tree: &Binary, least_share: f64) -> Vec<bool> {
    let mut swept = vec![false; tree.nodes.len()];
    let mut frontier = BinaryHeap::from([(1f64.to_bits(), 0)]);
    let mut exits = 1;
    while let Some((_, index)) = frontier.pop().filter(|_| exits < MAX_EXITS) {
        let node = &tree.nodes[index];
        if let (Kind::Fork { no, .. }, true) = (&node.kind, node.share >= least_share) {
            swept[index] = true;
            exits += 1;
            // Shares are not negative, so their bits sort as they do.
            frontier.extend([*no, no + 1].map(|child| (tree.nodes[child].share.to_bits(), child)));
        }
    }
    swept
}
