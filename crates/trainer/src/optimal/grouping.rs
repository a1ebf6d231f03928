//! A tree as nested groups of rows. Its splits are worked out only for the tree that wins.

use treecast_data::Column;
use treecast_model::{FeatureId, NodeId, NodeKind, Split, Test, Tree};

use crate::columns::level_bin;
use crate::sapling::{Bud, Sapling};
use crate::search::{heaviest, level_split};
use crate::summary::weight_of;
use crate::{Candidate, Learner, threshold};

#[derive(Clone)]
pub(super) enum Grouping {
    Leaf(Vec<u32>),
    /// One split on this feature can part the rows of the two.
    Fork(FeatureId, Box<[Grouping; 2]>),
}

impl Grouping {
    /// How the subtree at `id` groups `rows`.
    pub fn of(learner: &Learner, tree: &Tree, id: NodeId, rows: Vec<u32>) -> Self {
        let NodeKind::Split(split, children) = &tree[id].kind else { return Self::Leaf(rows) };
        let mut parts = learner.partition(split, &rows);
        let mut side = |b| Self::of(learner, tree, children.get(b), std::mem::take(&mut parts[b]));
        Self::Fork(split.feature, Box::new([side(0), side(1)]))
    }

    pub fn leaves(&self) -> Vec<&[u32]> {
        match self {
            Self::Leaf(rows) => vec![rows],
            Self::Fork(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// In ascending order.
    pub fn rows(&self) -> Vec<u32> {
        let mut rows = self.leaves().concat();
        rows.sort_unstable();
        rows
    }

    /// The number of rows, if every leaf and every split has enough of them.
    pub fn size_within(&self, min_leaf: usize, min_split: usize) -> Option<usize> {
        let (size, least) = match self {
            Self::Leaf(rows) => (rows.len(), min_leaf),
            Self::Fork(_, sides) => {
                let sizes = sides.iter().map(|side| side.size_within(min_leaf, min_split));
                (sizes.sum::<Option<usize>>()?, min_split)
            }
        };
        (size >= least).then_some(size)
    }

    /// The tree, with its splits placed as growth places them.
    pub fn sapling(&self, learner: &Learner) -> Sapling {
        let rows = self.leaves().concat();
        let mut nodes = vec![Bud { rows: 0..rows.len(), step: 0.0, fork: None }];
        let mut pending = vec![(0, self)];
        while let Some((id, grouping)) = pending.pop() {
            let Self::Fork(feature, sides) = grouping else { continue };
            let parts = [sides[0].rows(), sides[1].rows()];
            let (split, branches) = split_between(learner, *feature, &parts);
            let (start, end) = (nodes[id].rows.start, nodes[id].rows.end);
            let ranges = [start..start + parts[0].len(), start + parts[0].len()..end];
            nodes[id].fork = Some((Candidate { split, gain: 0.0 }, nodes.len()));
            for side in branches {
                pending.push((nodes.len(), &sides[side]));
                nodes.push(Bud { rows: ranges[side].clone(), step: 0.0, fork: None });
            }
        }
        Sapling { rows, nodes }
    }
}

/// The split that parts two groups of rows, and the group that takes each of its branches.
fn split_between(
    learner: &Learner,
    feature: FeatureId,
    parts: &[Vec<u32>; 2],
) -> (Split, [usize; 2]) {
    let column = &learner.data().columns[feature.index()];
    let slots = |part: usize| parts[part].iter().map(|&row| column.slot(row as usize));
    let least = |part| slots(part).fold(f64::NAN, f64::min);
    let in_order = least(0) < least(1) || least(1).is_nan();
    let [left, right] = if in_order { [0, 1] } else { [1, 0] };
    let weight =
        |part: usize| parts[part].iter().map(|&row| weight_of(learner.weights(), row)).sum();
    let heavier = heaviest([weight(left), weight(right)]);
    let split = if let Column::Codes(codes) = column {
        let bins = |part: usize| {
            let bins = parts[part].iter().map(|&row| level_bin(codes[row as usize]) as u32);
            Vec::from_iter(std::collections::BTreeSet::from_iter(bins))
        };
        level_split(feature, &[bins(left), bins(right)], heavier)
    } else {
        let (low, high) = (slots(left).fold(f64::NAN, f64::max), least(right));
        let cut = if high.is_nan() { f64::INFINITY } else { threshold::between(low, high) };
        let missing = [left, right].iter().position(|&part| slots(part).any(f64::is_nan));
        Split { feature, test: Test::Threshold(cut), missing: missing.unwrap_or(heavier) }
    };
    (split, [left, right])
}
