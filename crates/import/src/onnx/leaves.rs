//! The values at the leaves, which ONNX lists apart from the nodes.

use treecast_model::Precision;

use super::graph::CLASSIFIER;
use super::proto::Node;
use crate::Error;

/// What one leaf adds to one score.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub tree: i64,
    pub node: i64,
    pub score: usize,
    pub value: f64,
}

/// Every weight, sorted by tree, node and score.
pub(super) struct Leaves(Vec<Weight>);

impl Leaves {
    pub fn read(ensemble: &Node<'_>, precision: Precision) -> Result<Self, Error> {
        let prefix = if ensemble.operator == CLASSIFIER { "class" } else { "target" };
        let damaged = |cause: &str| Error::damaged(format!("{prefix}_weights"), cause);
        let ids = |key: &str| ensemble.integers(&format!("{prefix}_{key}"));
        let (trees, nodes, scores) = (ids("treeids")?, ids("nodeids")?, ids("ids")?);
        let values = ensemble.numbers(&format!("{prefix}_weights"))?;
        if [trees.len(), nodes.len(), scores.len()] != [values.len(); 3] {
            return Err(damaged("its length differs from that of its ids"));
        }
        let weights = values.into_iter().enumerate().map(|(index, value)| Weight {
            tree: trees[index],
            node: nodes[index],
            score: scores[index] as usize,
            value: precision.round(value),
        });
        let mut weights: Vec<Weight> = weights.collect();
        let key = |weight: &Weight| (weight.tree, weight.node, weight.score);
        weights.sort_unstable_by_key(key);
        if weights.windows(2).any(|pair| key(&pair[0]) == key(&pair[1])) {
            return Err(damaged("a leaf has two values for one score"));
        }
        Ok(Self(weights))
    }

    pub fn all(&self) -> &[Weight] {
        &self.0
    }

    pub fn of_tree(&self, tree: i64) -> &[Weight] {
        run(&self.0, tree, |weight| weight.tree)
    }

    /// Moves the only score to second place, behind its negative.
    pub fn mirror(&mut self) {
        let pair = |&weight: &Weight| {
            [Weight { value: -weight.value, ..weight }, Weight { score: 1, ..weight }]
        };
        self.0 = self.0.iter().flat_map(pair).collect();
    }
}

/// The weights whose `key`, by which they are sorted, is `wanted`.
pub(super) fn run(weights: &[Weight], wanted: i64, key: impl Fn(&Weight) -> i64) -> &[Weight] {
    let rest = &weights[weights.partition_point(|weight| key(weight) < wanted)..];
    &rest[..rest.partition_point(|weight| key(weight) == wanted)]
}
