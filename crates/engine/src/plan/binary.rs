//! Trees restated as two-way questions about keys, from which every layout is made.

use treecast_model::{Feature, FeatureId, Leaf, NodeId, NodeKind, Test, Tree};

use crate::kernel::key::order;
use crate::kernel::walk::WINDOW;

/// A tree of two-way forks. The root is first, and children come after their parent.
pub(super) struct Binary {
    pub nodes: Vec<Node>,
}

pub(super) struct Node {
    pub kind: Kind,
    /// The share of rows expected here: by training weights, or else with all branches alike.
    pub share: f64,
    /// The most steps that a walk takes to get here.
    pub depth: u32,
}

impl Node {
    /// What a leaf holds.
    pub fn answer(&self) -> Option<u64> {
        match self.kind {
            Kind::Leaf(answer) => Some(answer),
            Kind::Fork { .. } => None,
        }
    }
}

pub(super) enum Kind {
    /// A leaf's answer, as the tables hold it.
    Leaf(u64),
    /// Rows go to node `no`, or to the one after it if the answer is yes.
    Fork { feature: FeatureId, question: Question, no: usize },
}

pub(super) enum Question {
    /// Is a number's key above `cut`? For a missing value the answer is `missing`.
    Above { cut: u64, missing: bool },
    /// Is a category's key among these? They ascend, and there is at least one.
    Among(Vec<u32>),
}

/// The key of a category's missing value, which follows those of its levels and of unseen values.
pub(super) fn missing_level(feature: &Feature) -> u32 {
    feature.level_count() + 1
}

/// The greatest key of a number that is at most `x`. The two zeros have different keys.
pub(super) fn greatest_key(x: f64) -> u64 {
    order(if x == 0.0 { 0.0 } else { x })
}

/// Parts ascending keys into aligned windows of `size`: each one's first key, and a bit per member.
pub(super) fn windows(keys: &[u32], size: u32) -> impl Iterator<Item = (u32, u128)> {
    keys.chunk_by(move |a, b| a / size == b / size).map(move |keys| {
        (keys[0] / size * size, keys.iter().fold(0, |bits, key| bits | 1 << (key % size)))
    })
}

/// One way out of a split.
struct Branch {
    child: NodeId,
    share: f64,
    /// The keys that lead here, if the split reads a category.
    keys: Vec<u32>,
}

impl Binary {
    pub fn new(tree: &Tree, features: &[Feature], mut answer: impl FnMut(&Leaf) -> u64) -> Self {
        let vacant = |share, depth| Node { kind: Kind::Leaf(0), share, depth };
        let mut nodes = vec![vacant(1.0, 0)];
        // Each entry is some branches of one split, which are halved until one is left.
        let root = Branch { child: NodeId::ROOT, share: 1.0, keys: Vec::new() };
        let mut pending = vec![(0, NodeId::ROOT, vec![root])];
        while let Some((index, mut id, mut no)) = pending.pop() {
            while let [only] = no.as_slice() {
                id = only.child;
                no = branches(tree, id, only.share, features);
            }
            let split = match &tree[id].kind {
                NodeKind::Split(split, _) => split,
                NodeKind::Leaf(leaf) => {
                    nodes[index].kind = Kind::Leaf(answer(leaf));
                    continue;
                }
            };
            let yes = no.split_off(no.len() / 2);
            let (question, steps) = match split.test {
                Test::Threshold(threshold) => {
                    let (cut, missing) = (greatest_key(threshold), split.missing == 1);
                    (Question::Above { cut, missing }, 1)
                }
                Test::Levels { .. } => {
                    let mut keys: Vec<u32> = yes.iter().flat_map(|b| &b.keys).copied().collect();
                    keys.sort_unstable();
                    let search = windows(&keys, WINDOW).count().next_power_of_two().ilog2();
                    (Question::Among(keys), search + 1)
                }
            };
            nodes[index].kind = Kind::Fork { feature: split.feature, question, no: nodes.len() };
            for side in [no, yes] {
                let share = side.iter().map(|branch| branch.share).sum();
                pending.push((nodes.len(), id, side));
                nodes.push(vacant(share, nodes[index].depth + steps));
            }
        }
        Self { nodes }
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.answer().is_some())
    }

    /// For each node, the number of places where paths from it end, if they pass only `open` forks.
    pub fn end_counts(&self, open: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut counts = vec![1; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let (Kind::Fork { no, .. }, true) = (&node.kind, open(index)) {
                counts[index] = counts[*no] + counts[no + 1];
            }
        }
        counts
    }

    /// Each fork's feature and question.
    pub fn questions(&self) -> impl Iterator<Item = (FeatureId, &Question)> {
        self.nodes.iter().filter_map(|node| match &node.kind {
            Kind::Leaf(_) => None,
            Kind::Fork { feature, question, .. } => Some((*feature, question)),
        })
    }
}

/// The branches of node `id` that a value can take. The first takes all that no other lists.
fn branches(tree: &Tree, id: NodeId, share: f64, features: &[Feature]) -> Vec<Branch> {
    let NodeKind::Split(split, children) = &tree[id].kind else { return Vec::new() };
    let weight = |child: NodeId| tree[child].weight().unwrap_or(0.0);
    let total: f64 = children.iter().map(weight).sum();
    let branch = |child| {
        let part = if total.is_normal() {
            weight(child) / total
        } else {
            1.0 / children.iter().len() as f64
        };
        Branch { child, share: share * part, keys: Vec::new() }
    };
    let mut branches: Vec<Branch> = children.iter().map(branch).collect();
    if let Test::Levels { groups, unseen } = &split.test {
        for (branch, group) in branches.iter_mut().zip(groups) {
            branch.keys.extend(group.iter());
        }
        branches[split.missing].keys.push(missing_level(&features[split.feature.index()]));
        let rest = branches.remove(*unseen);
        branches.retain(|branch| !branch.keys.is_empty());
        branches.insert(0, rest);
    }
    branches
}
