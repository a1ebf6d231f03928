//! Builds a tree from numbered nodes that refer to each other, as every library stores them.

use treecast_model::{FeatureId, LevelSet, Split, Sprout, Stats, Test, Tree};

use crate::Error;

/// A node whose children are given by number, with its statistics.
pub(crate) type Numbered = (Sprout<usize>, Option<Stats>);

/// Follows the nodes from number 0, and refuses any that is missing or reached twice.
///
/// Nodes that nothing leads to are ignored, because XGBoost leaves pruned ones in place.
pub(crate) fn assemble(
    tree: usize,
    node_count: usize,
    mut node: impl FnMut(usize) -> Result<Numbered, String>,
) -> Result<Tree, Error> {
    let mut reached = vec![false; node_count];
    Tree::try_unfold(0, |number| {
        let grown = match reached.get_mut(number).map(|reached| std::mem::replace(reached, true)) {
            Some(false) => node(number),
            Some(true) => Err("it is reached twice, so this is not a tree".into()),
            None => Err(format!("it does not exist, since the tree has {node_count} nodes")),
        };
        grown.map_err(|cause| Error::damaged(format!("tree {tree}, node {number}"), cause))
    })
}

/// The entry for one node in the list that the file calls `key`.
pub(crate) fn entry<T: Copy>(list: &[T], key: &str, index: usize) -> Result<T, String> {
    list.get(index).copied().ok_or_else(|| format!("`{key}` has no entry {index}"))
}

/// The feature in `slot`, if the model has that many.
pub(crate) fn feature(slot: u32, feature_count: usize) -> Result<FeatureId, String> {
    if slot as usize >= feature_count {
        return Err(format!("it reads feature {slot}, and the model has {feature_count} features"));
    }
    Ok(FeatureId(slot))
}

/// Sends numbers up to `cut` left. With no cut, every number goes right.
pub(crate) fn by_cut(
    feature: FeatureId,
    cut: Option<f64>,
    missing_left: bool,
    [left, right]: [usize; 2],
) -> Sprout<usize> {
    // Any threshold sends minus infinity left, so "none left" is said as "all left", mirrored.
    let (threshold, missing_first, children) = match cut {
        Some(cut) => (cut, missing_left, vec![left, right]),
        None => (f64::INFINITY, !missing_left, vec![right, left]),
    };
    let missing = usize::from(!missing_first);
    Sprout::Split(Split { feature, test: Test::Threshold(threshold), missing }, children)
}

/// Sends the `listed` levels down `branch`, and all others, unseen ones too, down the other.
pub(crate) fn by_levels(listed: LevelSet, branch: usize) -> Test {
    let mut groups = vec![LevelSet::default(); 2];
    groups[branch] = listed;
    Test::Levels { groups, unseen: 1 - branch }
}

/// A node's statistics. A custom objective can leave a cover that is no weight, and then it has none.
pub(crate) fn stats(cover: f64, rows: Option<u64>, gain: Option<f64>) -> Option<Stats> {
    let gain = gain.filter(|gain| !gain.is_nan());
    (cover.is_finite() && cover >= 0.0).then(|| Stats {
        weight: cover,
        rows,
        gain,
        ..Stats::default()
    })
}
