//! Builds a tree from numbered nodes that refer to each other, as every library stores them.

use treecast_model::{FeatureId, LevelSet, NodeId, NodeKind, Split, Sprout, Stats, Test, Tree};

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
    let (split, is_swapped) = cut_split(feature, cut, missing_left);
    Sprout::Split(split, if is_swapped { vec![right, left] } else { vec![left, right] })
}

/// The split for [`by_cut`], and whether its first branch is the right one.
pub(crate) fn cut_split(feature: FeatureId, cut: Option<f64>, missing_left: bool) -> (Split, bool) {
    // Any threshold sends minus infinity left, so "none left" is said as "all left", mirrored.
    let (test, is_swapped) = (Test::Threshold(cut.unwrap_or(f64::INFINITY)), cut.is_none());
    (Split { feature, test, missing: usize::from(missing_left == is_swapped) }, is_swapped)
}

/// The tree with each split replaced by another, whose branches may be in reverse order.
pub(crate) fn rewrite_splits(
    tree: &Tree,
    mut rewrite: impl FnMut(&Split) -> (Split, bool),
) -> Tree {
    let rebuilt = Tree::unfold(NodeId::ROOT, |id| {
        let sprout = match &tree[id].kind {
            NodeKind::Leaf(leaf) => Sprout::Leaf(leaf.values.clone()),
            NodeKind::Split(split, children) => match rewrite(split) {
                (split, false) => Sprout::Split(split, children.iter().collect()),
                (split, true) => Sprout::Split(split, children.iter().rev().collect()),
            },
        };
        (sprout, tree[id].stats.as_deref().cloned())
    });
    rebuilt.adding_to(tree.first_score())
}

/// The levels in a bitset.
pub(crate) fn levels_in(words: &[u32]) -> LevelSet {
    let codes = |(word, first): (&u32, u32)| {
        let lowest_bits =
            std::iter::successors(Some(*word), |bits| Some(bits & bits.wrapping_sub(1)));
        lowest_bits.take_while(|&bits| bits != 0).map(move |bits| first + bits.trailing_zeros())
    };
    words.iter().zip((0..u32::MAX).step_by(32)).flat_map(codes).collect()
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
