//! One scikit-learn tree. A number goes left if it is at most the threshold, after rounding to f32
//! in all but histogram boosting; a category goes left if it is listed.

use treecast_model::{Outcome, Split, Sprout, Stats, Tree};

use super::{Ensemble, Estimator};
use crate::tree::{self, entry};
use crate::{Error, cut};

/// The bitset of a category split has this many words.
const SET_WORDS: usize = 8;

/// A tree, as lists with an entry per node.
#[derive(Clone, Debug, Default)]
pub struct Nodes {
    /// The left child's number. In a leaf it is not positive.
    pub left: Vec<i64>,
    /// The right child's number.
    pub right: Vec<i64>,
    /// The column that a split reads.
    pub feature: Vec<i64>,
    /// The threshold of a split on a number.
    pub threshold: Vec<f64>,
    /// Whether NaN goes left.
    pub missing_left: Vec<bool>,
    /// One value, or a share per class, for one node after another.
    pub values: Vec<f64>,
    /// The number of training rows.
    pub rows: Vec<i64>,
    /// Their total weight.
    pub weight: Vec<f64>,
    /// Their impurity. Histogram boosting has none.
    pub impurity: Vec<f64>,
    /// A split's gain. Only histogram boosting records it.
    pub gain: Vec<f64>,
    /// Only histogram boosting has any.
    pub categories: CategorySplits,
}

/// The splits of a tree that go by level.
#[derive(Clone, Debug, Default)]
pub struct CategorySplits {
    /// For each node, the number of its set, or -1.
    pub set_of_node: Vec<i64>,
    /// The levels that go left, as bitsets of 256 bits.
    pub sets: Vec<u32>,
}

impl Nodes {
    pub(super) fn translate(&self, index: usize, estimator: &Estimator) -> Result<Tree, Error> {
        let width = self.values.len() / self.left.len().max(1);
        tree::assemble(index, self.left.len(), |node| {
            let values = &self.values[node * width..][..width];
            let children = [self.left[node], entry(&self.right, "right", node)?];
            let children = (children[0] > 0).then(|| children.map(|child| child as usize));
            let sprout = match (children, &estimator.ensemble) {
                (Some(children), _) => self.split(node, children, estimator)?,
                (None, Ensemble::Boosting { learning_rate, .. }) => {
                    Sprout::Leaf(values.iter().map(|value| learning_rate * value).collect())
                }
                (None, _) => Sprout::Leaf(values.into()),
            };
            let rows = self.rows.get(node).map(|&rows| rows as u64);
            let gain = children.and_then(|children| self.gain(node, children));
            let stats = tree::stats(entry(&self.weight, "weight", node)?, rows, gain);
            Ok((sprout, stats.map(|stats| self.describe(node, values, estimator, stats))))
        })
    }

    fn split(
        &self,
        node: usize,
        children: [usize; 2],
        estimator: &Estimator,
    ) -> Result<Sprout<usize>, String> {
        let slot = u32::try_from(entry(&self.feature, "feature", node)?).unwrap_or(u32::MAX);
        let feature = tree::feature(slot, estimator.feature_names.len())?;
        let missing_left = entry(&self.missing_left, "missing_left", node)?;
        if let Some(&set @ 0..) = self.categories.set_of_node.get(node) {
            let words = self.categories.sets.chunks(SET_WORDS).nth(set as usize);
            let test = tree::by_levels(tree::levels_in(words.ok_or("it has no set of levels")?), 0);
            let missing = usize::from(!missing_left);
            return Ok(Sprout::Split(Split { feature, test, missing }, children.into()));
        }
        let threshold = entry(&self.threshold, "threshold", node)?;
        let cut = match estimator.ensemble {
            Ensemble::Histogram { .. } => threshold,
            _ => {
                let nearest = threshold as f32;
                let is_above = f64::from(nearest) > threshold;
                cut::rounds_to_at_most(if is_above { nearest.next_down() } else { nearest })
            }
        };
        Ok(tree::by_cut(feature, Some(cut), missing_left, children))
    }

    fn gain(&self, node: usize, [left, right]: [usize; 2]) -> Option<f64> {
        let loss = |node: usize| Some(self.weight.get(node)? * self.impurity.get(node)?);
        self.gain.get(node).copied().or_else(|| Some(loss(node)? - loss(left)? - loss(right)?))
    }

    /// Adds what is known of the targets. A boosted tree saw only residuals.
    fn describe(&self, node: usize, values: &[f64], estimator: &Estimator, stats: Stats) -> Stats {
        let (Ensemble::Mean, Some(&impurity)) = (&estimator.ensemble, self.impurity.get(node))
        else {
            return stats;
        };
        let is_variance = matches!(&*estimator.criterion, "squared_error" | "friedman_mse");
        let outcome = match values {
            &[mean] if estimator.class_count == 0 => {
                is_variance.then(|| Outcome::Spread { mean, deviation: impurity.max(0.0).sqrt() })
            }
            shares => {
                Some(Outcome::Classes(shares.iter().map(|share| share * stats.weight).collect()))
            }
        };
        Stats { impurity: Some(impurity).filter(|figure| !figure.is_nan()), outcome, ..stats }
    }
}
