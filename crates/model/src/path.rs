//! Path conditions: what is known about a row once it has reached a node.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::{Feature, FeatureId, NodeId, NodeKind, Region, Split, Tree};

/// The conditions on the way from the root to a node.
#[derive(Debug)]
pub struct Path<'a> {
    features: &'a [Feature],
    /// For each split passed: its feature, and that feature's region after it.
    steps: Vec<(FeatureId, Region)>,
}

impl Path<'_> {
    /// The number of splits passed.
    pub fn depth(&self) -> usize {
        self.steps.len()
    }

    /// The values of `feature` that can get here.
    pub fn region(&self, feature: FeatureId) -> Cow<'_, Region> {
        match self.steps.iter().rev().find(|(tested, _)| *tested == feature) {
            Some((_, region)) => Cow::Borrowed(region),
            None => Cow::Owned(Region::all(&self.features[feature.index()])),
        }
    }

    /// For each branch of `split`, the values that can get here and then take it.
    pub fn branches(&self, split: &Split) -> Vec<Region> {
        let (feature, here) = (&self.features[split.feature.index()], self.region(split.feature));
        (0..split.branch_count()).map(|branch| here.through(feature, split, branch)).collect()
    }

    /// One merged condition per feature tested, in the order in which they were first tested.
    pub fn conditions(&self) -> Vec<(FeatureId, &Region)> {
        let mut positions = HashMap::new();
        let mut conditions = Vec::new();
        for (feature, region) in &self.steps {
            let position = *positions.entry(feature).or_insert(conditions.len());
            match conditions.get_mut(position) {
                Some(earlier) => *earlier = (*feature, region),
                None => conditions.push((*feature, region)),
            }
        }
        conditions
    }
}

impl Tree {
    /// Calls `visit` in pre-order for each node that some row can reach, with the way there.
    pub fn visit_reachable(&self, features: &[Feature], mut visit: impl FnMut(NodeId, &Path<'_>)) {
        let mut path = Path { features, steps: Vec::new() };
        let mut pending = vec![(NodeId::ROOT, 0, None)];
        while let Some((id, parent_depth, step)) = pending.pop() {
            path.steps.truncate(parent_depth);
            path.steps.extend(step);
            visit(id, &path);
            if let NodeKind::Split(split, children) = &self[id].kind {
                for (child, region) in children.iter().zip(path.branches(split)).rev() {
                    if !region.is_empty() {
                        pending.push((child, path.depth(), Some((split.feature, region))));
                    }
                }
            }
        }
    }
}
