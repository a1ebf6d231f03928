//! One XGBoost tree. A number goes left if, rounded to f32, it is below the threshold; a category
//! goes right if it is listed.

use std::collections::HashMap;

use treecast_model::{LevelSet, Split, Sprout, Tree};

use super::records::{Single, TreeRecord};
use crate::tree::{self, Numbered, entry};
use crate::{Error, cut};

const NO_CHILD: i32 = -1;
const CATEGORY_SPLIT: u8 = 1;

/// `weight` scales the leaves, for DART.
pub(super) fn translate(
    index: usize,
    record: &TreeRecord,
    weight: f32,
    feature_count: usize,
    score_count: usize,
) -> Result<Tree, Error> {
    let damaged = |cause: String| Error::damaged(format!("tree {index}"), cause);
    let (stated, node_count) = (record.tree_param.num_nodes.0, record.left_children.len());
    if stated != node_count {
        return Err(damaged(format!("`num_nodes` is {stated}, and it has {node_count} nodes")));
    }
    let width = record.tree_param.size_leaf_vector.0.max(1);
    let stored_values = record.leaf_weights.as_ref().unwrap_or(&record.base_weights);
    if width > 1 && (width != score_count || stored_values.len() < node_count.div_ceil(2) * width) {
        return Err(damaged(format!("its leaves do not each hold {score_count} values")));
    }
    let sets = level_sets(record).ok_or_else(|| damaged("its category lists disagree".into()))?;
    let mut nodes = Nodes { record, sets, width, weight, feature_count };
    tree::assemble(index, node_count, |node| nodes.translate(node))
}

/// The listed codes of each category split, by node.
fn level_sets(record: &TreeRecord) -> Option<HashMap<usize, LevelSet>> {
    let mut end = 0;
    let sets = record.categories_nodes.iter().enumerate().map(|(index, &node)| {
        // Lists that overlap could ask for far more memory than the file holds.
        let start = record.categories_segments.get(index).copied().filter(|&start| start >= end)?;
        end = start.checked_add(*record.categories_sizes.get(index)?)?;
        Some((node, record.categories.get(start..end)?.iter().copied().collect()))
    });
    sets.collect()
}

struct Nodes<'a> {
    record: &'a TreeRecord,
    sets: HashMap<usize, LevelSet>,
    /// The number of values in a leaf.
    width: usize,
    weight: f32,
    feature_count: usize,
}

impl Nodes<'_> {
    fn translate(&mut self, node: usize) -> Result<Numbered, String> {
        let record = self.record;
        let figure = |list: &[Single]| list.get(node).map(|single| f64::from(single.0));
        let (sprout, gain) = if record.left_children[node] == NO_CHILD {
            (Sprout::Leaf(self.leaf_values(node)?), None)
        } else {
            (self.split(node)?, figure(&record.loss_changes))
        };
        Ok((sprout, figure(&record.sum_hessian).and_then(|cover| tree::stats(cover, None, gain))))
    }

    fn leaf_values(&self, node: usize) -> Result<Vec<f64>, String> {
        let record = self.record;
        let (values, position) = match &record.leaf_weights {
            _ if self.width == 1 => (&record.split_conditions, node),
            // From XGBoost 3.2, a vector leaf's right child is its place among the leaves.
            Some(values) => {
                (values, entry(&record.right_children, "right_children", node)? as usize)
            }
            None => (&record.base_weights, node),
        };
        let values =
            values.chunks_exact(self.width).nth(position).ok_or("the leaf has no value")?;
        Ok(values.iter().map(|value| f64::from(value.0 * self.weight)).collect())
    }

    fn split(&mut self, node: usize) -> Result<Sprout<usize>, String> {
        let record = self.record;
        let slot = entry(&record.split_indices, "split_indices", node)?;
        let feature = tree::feature(slot, self.feature_count)?;
        let missing_left = entry(&record.default_left, "default_left", node)? != 0;
        let right = entry(&record.right_children, "right_children", node)?;
        let [Ok(left), Ok(right)] = [record.left_children[node], right].map(usize::try_from) else {
            return Err("a child's number is negative".into());
        };
        if record.split_type.get(node) == Some(&CATEGORY_SPLIT) {
            let listed = self.sets.remove(&node).ok_or("the split lists no categories")?;
            let (test, missing) = (tree::by_levels(listed, 1), usize::from(!missing_left));
            return Ok(Sprout::Split(Split { feature, test, missing }, vec![left, right]));
        }
        let Single(threshold) = entry(&record.split_conditions, "split_conditions", node)?;
        Ok(tree::by_cut(feature, cut::rounds_below(threshold), missing_left, [left, right]))
    }
}
