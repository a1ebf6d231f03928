//! One tree in reading order, with what every view says about each node.

use treecast_model::{
    Feature, Leaf, Link, Model, Node, NodeId, NodeKind, Outcome, Path, Prediction, Present, Region,
    Split, Stats,
};

use crate::View;
use crate::figures::{amount, percent, rounded, size_phrase};
use crate::label::label;

/// The nodes that some row can reach, each split before its branches.
pub(crate) struct Outline<'a> {
    pub view: View<'a>,
    pub entries: Vec<Entry<'a>>,
}

pub(crate) struct Entry<'a> {
    pub id: NodeId,
    pub node: &'a Node,
    pub stats: Option<&'a Stats>,
    pub depth: usize,
    /// Positions in the outline.
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The parent's feature, and the values of it that come here.
    pub way_in: Option<(&'a Feature, Region)>,
    /// The number of leaves here and below.
    pub leaves: usize,
    /// A leaf's answer, or what a split would answer if it were a leaf.
    pub answer: Prediction,
    /// Each class's share of the rows here, or nothing if that is not known.
    pub shares: Vec<f64>,
}

impl<'a> Outline<'a> {
    /// Lists the nodes down to the view's depth. A split at that depth is folded.
    pub fn new(view: View<'a>) -> Self {
        let (model, tree) = (view.model, view.tree());
        let (means, width) = (tree.means(), tree.width());
        let mut ways_in = vec![None; tree.nodes().len()];
        let mut entries: Vec<Entry<'a>> = Vec::new();
        let mut ancestors: Vec<usize> = Vec::new();
        tree.visit_reachable(&model.features, |id, path| {
            let (node, stats, depth) = (&tree[id], view.stats(id), path.depth());
            ancestors.truncate(depth);
            if view.depth.is_none_or(|limit| depth <= limit) {
                let parent = ancestors.last().copied();
                ancestors.push(entries.len());
                let (answer, probabilities) = answer(model, &means[id.index() * width..][..width]);
                let (way_in, shares) =
                    (ways_in[id.index()].take(), shares(node, stats, probabilities));
                let children = Vec::new();
                entries.push(Entry {
                    id,
                    node,
                    stats,
                    depth,
                    parent,
                    children,
                    way_in,
                    leaves: 0,
                    answer,
                    shares,
                });
            }
            match &node.kind {
                NodeKind::Leaf(_) => ancestors.iter().for_each(|&above| entries[above].leaves += 1),
                NodeKind::Split(split, children) => {
                    let feature = model.feature(split.feature);
                    for (child, region) in children.iter().zip(branches(feature, split, path)) {
                        ways_in[child.index()] = Some((feature, region));
                    }
                }
            }
        });
        for position in 0..entries.len() {
            if let Some(parent) = entries[position].parent {
                entries[parent].children.push(position);
            }
        }
        Self { view, entries }
    }

    /// The greatest depth, at least 1, down to which there are at most `limit` nodes.
    pub fn depth_within(&self, limit: usize) -> usize {
        let mut depths: Vec<usize> = self.entries.iter().map(|entry| entry.depth).collect();
        depths.sort_unstable();
        depths.get(limit).map_or(usize::MAX, |&too_deep| too_deep.max(2) - 1)
    }

    pub fn class_name(&self, class: usize) -> String {
        label(&self.view.model.target.classes[class])
    }

    pub fn answer_text(&self, answer: Prediction) -> String {
        match answer {
            Prediction::Class(class) => self.class_name(class),
            Prediction::Value(value) => rounded(value),
        }
    }

    /// The commonest classes at `entry`, each with a text such as `yes 64%`.
    pub fn leading_shares(&self, entry: &Entry<'_>) -> Vec<(usize, String)> {
        let leading = entry.ranked_classes().into_iter().take(3);
        let text = |class| format!("{} {}", self.class_name(class), percent(entry.shares[class]));
        leading.map(|class| (class, text(class))).collect()
    }

    /// What is known of the rows at `entry`, a line for each fact.
    pub fn facts(&self, entry: &Entry<'_>) -> Vec<String> {
        let shares: Vec<String> =
            self.leading_shares(entry).into_iter().map(|(_, text)| text).collect();
        let outcome = match entry.spread() {
            Some((mean, deviation)) => {
                Some(format!("mean {} ± {}", rounded(mean), rounded(deviation)))
            }
            None => (!shares.is_empty()).then(|| shares.join(", ")),
        };
        entry.stats.map(size_phrase).into_iter().chain(outcome).collect()
    }
}

impl Entry<'_> {
    /// Whether this is a split whose branches are not listed.
    pub fn is_folded(&self) -> bool {
        self.node.split().is_some() && self.children.is_empty()
    }

    /// The number of training rows, or failing that their weight.
    pub fn size_text(&self) -> Option<String> {
        self.stats.map(|stats| amount(stats.rows.map_or(stats.weight, |rows| rows as f64)))
    }

    /// What [`Self::size_text`] counts.
    pub fn size_noun(&self) -> &'static str {
        if self.stats.is_some_and(|stats| stats.rows.is_none()) { "weight" } else { "rows" }
    }

    /// The mean and standard deviation of a numeric target here.
    pub fn spread(&self) -> Option<(f64, f64)> {
        match self.stats?.outcome {
            Some(Outcome::Spread { mean, deviation }) => Some((mean, deviation)),
            _ => None,
        }
    }

    /// The classes that have rows here, the commonest first.
    pub fn ranked_classes(&self) -> Vec<usize> {
        let mut classes: Vec<usize> = (0..self.shares.len()).collect();
        classes.retain(|&class| self.shares[class] > 0.0);
        classes.sort_by(|&a, &b| self.shares[b].total_cmp(&self.shares[a]));
        classes
    }
}

/// The values that take each branch. Levels that were sent elsewhere are left out, but a threshold
/// stands alone, as it does in the code.
fn branches(feature: &Feature, split: &Split, path: &Path<'_>) -> Vec<Region> {
    let mut regions = path.branches(split);
    for (branch, region) in regions.iter_mut().enumerate() {
        if let Present::Numbers { .. } = region.present {
            region.present = Region::all(feature).through(feature, split, branch).present;
        }
    }
    regions
}

/// The answer and class probabilities of a leaf with these values, in any of the model's trees.
pub(crate) fn answer(model: &Model, values: &[f64]) -> (Prediction, Vec<f64>) {
    if model.single_tree().is_some() {
        let totals = model.totals_of([&Leaf { number: 0, values: values.to_vec() }]);
        (model.prediction_from(&totals), model.proba_from(&totals))
    } else if values.len() > 1 {
        let shares = if model.link == Link::Identity { values.to_vec() } else { Vec::new() };
        (Prediction::Class(model.decision().class(values)), shares)
    } else {
        (Prediction::Value(values[0]), Vec::new())
    }
}

fn shares(node: &Node, stats: Option<&Stats>, probabilities: Vec<f64>) -> Vec<f64> {
    match stats {
        Some(Stats { outcome: Some(Outcome::Classes(weights)), .. }) => {
            let total: f64 = weights.iter().sum();
            weights.iter().filter(|_| total.is_normal()).map(|weight| weight / total).collect()
        }
        // Without weights, a split's mean says nothing about rows, nor does a leaf's bare label.
        None if node.split().is_some() || probabilities.contains(&1.0) => Vec::new(),
        _ => probabilities,
    }
}
