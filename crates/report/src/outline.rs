//! One tree in reading order, with what every view says about each node.

use treecast_model::{
    Condition, Leaf, Link, Model, Node, NodeId, NodeKind, Outcome, Path, Prediction, Present,
    Region, Split, Stats, Tree, quoted_if_needed,
};

use crate::figures::{amount, percent, rounded};

/// The nodes that some row can reach, each split before its branches.
pub(crate) struct Outline<'a> {
    pub model: &'a Model,
    pub entries: Vec<Entry<'a>>,
}

pub(crate) struct Entry<'a> {
    pub id: NodeId,
    pub node: &'a Node,
    pub depth: usize,
    /// Positions in the outline.
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// What sends a row here from the parent.
    pub condition: Option<Condition>,
    /// The number of leaves here and below.
    pub leaves: usize,
    /// A leaf's answer, or what a split would answer if it were a leaf.
    pub answer: Prediction,
    /// Each class's share of the rows here, or nothing if that is not known.
    pub shares: Vec<f64>,
}

impl<'a> Outline<'a> {
    pub fn new(model: &'a Model, tree: &'a Tree) -> Self {
        let (means, width) = (tree.means(), tree.width());
        let mut conditions = vec![None; tree.nodes().len()];
        let mut entries: Vec<Entry<'a>> = Vec::new();
        let mut ancestors = Vec::new();
        tree.visit_reachable(&model.features, |id, path| {
            let node = &tree[id];
            if let NodeKind::Split(split, children) = &node.kind {
                for (child, condition) in children.iter().zip(branch_conditions(model, split, path))
                {
                    conditions[child.index()] = condition;
                }
            }
            ancestors.truncate(path.depth());
            let (position, parent) = (entries.len(), ancestors.last().copied());
            ancestors.push(position);
            if let Some(parent) = parent {
                entries[parent].children.push(position);
            }
            let (answer, shares) = answer(model, node, &means[id.index() * width..][..width]);
            entries.push(Entry {
                id,
                node,
                depth: path.depth(),
                parent,
                children: Vec::new(),
                condition: conditions[id.index()].take(),
                leaves: usize::from(node.leaf().is_some()),
                answer,
                shares,
            });
        });
        for position in (0..entries.len()).rev() {
            if let Some(parent) = entries[position].parent {
                entries[parent].leaves += entries[position].leaves;
            }
        }
        Self { model, entries }
    }

    /// The greatest depth, at least 1, down to which there are at most `limit` nodes.
    pub fn depth_within(&self, limit: usize) -> usize {
        let mut depths: Vec<usize> = self.entries.iter().map(|entry| entry.depth).collect();
        depths.sort_unstable();
        depths.get(limit).map_or(usize::MAX, |&too_deep| too_deep.max(2) - 1)
    }

    pub fn class_name(&self, class: usize) -> String {
        quoted_if_needed(&self.model.target.classes[class]).into()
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
}

impl Entry<'_> {
    pub fn stats(&self) -> Option<&Stats> {
        self.node.stats.as_deref()
    }

    /// The number of training rows, or failing that their weight.
    pub fn size_text(&self) -> Option<String> {
        self.stats().map(|stats| amount(stats.rows.map_or(stats.weight, |rows| rows as f64)))
    }

    /// What [`Self::size_text`] counts.
    pub fn size_noun(&self) -> &'static str {
        if self.stats().is_some_and(|stats| stats.rows.is_none()) { "weight" } else { "rows" }
    }

    /// The mean and standard deviation of a numeric target here.
    pub fn spread(&self) -> Option<(f64, f64)> {
        match self.stats()?.outcome {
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

/// What each branch asks, unless no row can take it. Levels that were sent elsewhere are left out,
/// but a threshold stands alone, as it does in the code.
fn branch_conditions(model: &Model, split: &Split, path: &Path<'_>) -> Vec<Option<Condition>> {
    let feature = model.feature(split.feature);
    let worded = |(branch, mut region): (usize, Region)| {
        if region.is_empty() {
            return None;
        }
        if feature.is_number() && region.present != Present::Nothing {
            region.present = Region::all(feature).through(feature, split, branch).present;
        }
        Some(Condition::new(feature, &region))
    };
    path.branches(split).into_iter().enumerate().map(worded).collect()
}

/// The answer and class shares of a node whose leaves have these mean values.
fn answer(model: &Model, node: &Node, values: &[f64]) -> (Prediction, Vec<f64>) {
    let (answer, probabilities) = if model.single_tree().is_some() {
        let totals = model.totals_of([&Leaf { number: 0, values: values.to_vec() }]);
        (model.prediction_from(&totals), model.proba_from(&totals))
    } else if values.len() > 1 {
        let shares = if model.link == Link::Identity { values.to_vec() } else { Vec::new() };
        (Prediction::Class(model.decision().class(values)), shares)
    } else {
        (Prediction::Value(values[0]), Vec::new())
    };
    let shares = match node.stats.as_deref() {
        Some(Stats { outcome: Some(Outcome::Classes(weights)), .. }) => {
            let total: f64 = weights.iter().sum();
            weights.iter().filter(|_| total.is_normal()).map(|weight| weight / total).collect()
        }
        // Without weights, the mean of the leaves below says nothing about the rows.
        None if node.leaf().is_none() => Vec::new(),
        _ => probabilities,
    };
    (answer, shares)
}
