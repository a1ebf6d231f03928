//! A tree as a flat list of nodes.

use std::convert::Infallible;
use std::ops::Index;

use crate::Split;

/// A node's position in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// Where every walk starts.
    pub const ROOT: Self = Self(0);

    /// The position, for indexing lists that run parallel to [`Tree::nodes`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One decision tree.
///
/// The root comes first, and a split's children are adjacent and come after it. So a pass in order
/// meets parents before children, and a pass in reverse meets children first.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    nodes: Vec<Node>,
    first_score: usize,
}

/// A split or a leaf, with what training saw there.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What the node does.
    pub kind: NodeKind,
    /// Absent in a model written by hand.
    pub stats: Option<Box<Stats>>,
}

/// What a node does.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// Ends the path.
    Leaf(Leaf),
    /// Sends a row on to one child.
    Split(Split, Children),
}

/// The end of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// Counts from 0, left to right in the tree as stored. Simplifying keeps the numbers.
    pub number: u32,
    /// One value, or a share per class. They are added to the scores from [`Tree::first_score`].
    pub values: Vec<f64>,
}

/// A split's children, one per branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Children {
    first: u32,
    count: u32,
}

impl Children {
    /// The child at the end of `branch`.
    pub fn get(self, branch: usize) -> NodeId {
        assert!(branch < self.count as usize, "no branch {branch}");
        NodeId(self.first + branch as u32)
    }

    /// The children in branch order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone {
        (self.first..self.first + self.count).map(NodeId)
    }
}

/// What training saw at a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stats {
    /// The rows' total weight. For an import, the cover that its library records.
    pub weight: f64,
    /// The number of rows.
    pub rows: Option<u64>,
    /// The rows' impurity, by the criterion in [`crate::Origin`].
    pub impurity: Option<f64>,
    /// At a split, how much it lowered the tree's total loss: comparable between nodes.
    pub gain: Option<f64>,
    /// The rows' targets.
    pub outcome: Option<Outcome>,
}

/// A summary of the targets of the rows at a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The weight of each class.
    Classes(Vec<f64>),
    /// The weighted mean and standard deviation of a numeric target.
    #[expect(missing_docs, reason = "described above")]
    Spread { mean: f64, deviation: f64 },
}

/// What a seed grows into in [`Tree::unfold`].
#[derive(Debug)]
pub enum Sprout<Seed> {
    /// A leaf with these values.
    Leaf(Vec<f64>),
    /// A split, and a seed for each of its branches.
    Split(Split, Vec<Seed>),
}

impl Tree {
    /// Builds a tree from the top down, without recursion.
    ///
    /// `grow` meets the nodes in pre-order, so the result depends only on the tree's shape and not
    /// on how the caller stores it.
    pub fn unfold<Seed>(
        root: Seed,
        mut grow: impl FnMut(Seed) -> (Sprout<Seed>, Option<Stats>),
    ) -> Self {
        let Ok(tree) = Self::try_unfold(root, |seed| Ok::<_, Infallible>(grow(seed)));
        tree
    }

    /// Like [`Self::unfold`], and stops at the first error. Ruling out cycles is up to `grow`.
    pub fn try_unfold<Seed, E>(
        root: Seed,
        mut grow: impl FnMut(Seed) -> Result<(Sprout<Seed>, Option<Stats>), E>,
    ) -> Result<Self, E> {
        let vacant =
            || Node { kind: NodeKind::Leaf(Leaf { number: 0, values: Vec::new() }), stats: None };
        let mut nodes = vec![vacant()];
        let mut leaf_count = 0;
        let mut pending = vec![(NodeId::ROOT, root)];
        while let Some((id, seed)) = pending.pop() {
            let (sprout, stats) = grow(seed)?;
            let kind = match sprout {
                Sprout::Leaf(values) => {
                    leaf_count += 1;
                    NodeKind::Leaf(Leaf { number: leaf_count - 1, values })
                }
                Sprout::Split(split, seeds) => {
                    assert_eq!(seeds.len(), split.branch_count(), "one seed per branch");
                    let children =
                        Children { first: nodes.len() as u32, count: seeds.len() as u32 };
                    nodes.resize_with(nodes.len() + seeds.len(), vacant);
                    pending.extend(children.iter().zip(seeds).rev());
                    NodeKind::Split(split, children)
                }
            };
            nodes[id.index()] = Node { kind, stats: stats.map(Box::new) };
        }
        Ok(Self { nodes, first_score: 0 })
    }

    /// Makes the leaves add to the scores from `first_score`, as a boosted tree for one class does.
    #[must_use]
    pub fn adding_to(self, first_score: usize) -> Self {
        Self { first_score, ..self }
    }

    /// The score to which a leaf's first value is added.
    pub fn first_score(&self) -> usize {
        self.first_score
    }

    /// The number of values in each leaf.
    pub fn width(&self) -> usize {
        // Children follow their parent, so the last node has none.
        self.nodes.last().and_then(Node::leaf).map_or(0, |leaf| leaf.values.len())
    }

    /// Every node, parents before children.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Every node's id, parents before children.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// Every node with its depth, in reading order: a split, then each branch from the left.
    pub fn preorder(&self) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        let mut pending = vec![(NodeId::ROOT, 0)];
        std::iter::from_fn(move || {
            let (id, depth) = pending.pop()?;
            if let NodeKind::Split(_, children) = self[id].kind {
                pending.extend(children.iter().rev().map(|child| (child, depth + 1)));
            }
            Some((id, depth))
        })
    }

    /// Every leaf, left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.preorder().filter_map(|(id, _)| self[id].leaf())
    }

    /// Every split, parents before children.
    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes.iter().filter_map(Node::split)
    }

    /// The number of leaves.
    pub fn leaf_count(&self) -> usize {
        self.nodes.iter().filter_map(Node::leaf).count()
    }

    /// The most splits on any path. A stump has depth 1.
    pub fn depth(&self) -> usize {
        self.preorder().map(|(_, depth)| depth).max().unwrap_or(0)
    }

    /// Gives the leaf that is now numbered `n` the number `numbers[n]`.
    pub(crate) fn renumber(mut self, numbers: &[u32]) -> Self {
        for node in &mut self.nodes {
            if let NodeKind::Leaf(leaf) = &mut node.kind {
                leaf.number = numbers[leaf.number as usize];
            }
        }
        self
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Node {
    /// The leaf, if this is one.
    pub fn leaf(&self) -> Option<&Leaf> {
        match &self.kind {
            NodeKind::Leaf(leaf) => Some(leaf),
            NodeKind::Split(..) => None,
        }
    }

    /// The split, if this is one.
    pub fn split(&self) -> Option<&Split> {
        match &self.kind {
            NodeKind::Leaf(_) => None,
            NodeKind::Split(split, _) => Some(split),
        }
    }

    /// The training weight that reached this node, if recorded.
    pub fn weight(&self) -> Option<f64> {
        self.stats.as_ref().map(|stats| stats.weight)
    }
}
