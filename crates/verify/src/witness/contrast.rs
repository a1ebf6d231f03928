//! Finds a row for which two branches of a split end in different answers.

use treecast_model::{FeatureId, Leaf, NodeId, NodeKind, Region, Tree};

use super::values::Values;

/// A search is nearly always over within two descents. This bounds the rare one that is not.
const MAX_STEPS: usize = 4096;

/// At most one region per feature. A feature that is not listed is free.
pub(super) type Conditions = Vec<(FeatureId, Region)>;

/// Two subtrees to compare, with the slot of their parent's feature held fixed.
pub(super) struct Contrast<'a> {
    pub tree: &'a Tree,
    pub values: &'a Values<'a>,
    pub pinned: (FeatureId, f64),
    pub sides: [NodeId; 2],
}

impl Contrast<'_> {
    /// A row within `start` whose leaves on the two sides `differ`.
    ///
    /// It descends the first side, narrowing the conditions, and from each leaf there descends the
    /// second side under the same conditions.
    pub fn find(
        &self,
        start: &Conditions,
        differ: impl Fn(&Leaf, &Leaf) -> bool,
    ) -> Option<Vec<f64>> {
        let mut pending = vec![(self.sides[0], None, start.clone())];
        for _ in 0..MAX_STEPS {
            let (id, first_leaf, conditions) = pending.pop()?;
            match (&self.tree[id].kind, first_leaf) {
                (NodeKind::Leaf(leaf), None) => {
                    pending.push((self.sides[1], Some(leaf), conditions));
                }
                (NodeKind::Leaf(leaf), Some(first)) if differ(first, leaf) => {
                    return self.values.row_within(&conditions);
                }
                (NodeKind::Leaf(_), Some(_)) => {}
                (NodeKind::Split(split, children), _) if split.feature == self.pinned.0 => {
                    let value = self.values.feature(split.feature).read(self.pinned.1);
                    pending.push((children.get(split.branch(value)), first_leaf, conditions));
                }
                (NodeKind::Split(split, children), _) => {
                    let feature = self.values.feature(split.feature);
                    let mut others = conditions;
                    let here = match others.iter().position(|(id, _)| *id == split.feature) {
                        Some(position) => others.swap_remove(position).1,
                        None => Region::all(feature),
                    };
                    for (branch, child) in children.iter().enumerate() {
                        let region = here.through(feature, split, branch);
                        if self.values.within(split.feature, &region).is_some() {
                            let mut narrowed = others.clone();
                            narrowed.push((split.feature, region));
                            pending.push((child, first_leaf, narrowed));
                        }
                    }
                }
            }
        }
        None
    }
}
