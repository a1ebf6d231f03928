//! Finds the best split of a node.
//!
//! Of splits that tie, the one on the earliest column wins; then the one that sends missing values
//! right; then the lowest threshold.

mod cut;
mod histogram;
mod levels;
mod medians;
mod node;
mod numbers;
mod sweep;
mod table;
mod tallying;

use treecast_model::Split;

use crate::columns::PerBranch;
use crate::random::Random;
pub(crate) use cut::{has_many_levels, heaviest, level_split};

pub(crate) use medians::Medians;
pub(crate) use tallying::Tallying;

/// The number of values that are worth waking a thread to tally.
const SHARED_WORK: usize = 1 << 16;

/// A split that a node could take.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The split.
    pub split: Split,
    /// The node's weight times its impurity, less the same for each branch.
    pub gain: f64,
}

/// Which splits are considered, and how they are compared.
#[derive(Clone, Copy)]
pub(crate) struct Manner {
    /// At least 1.
    pub min_leaf: usize,
    pub branch_per_level: bool,
    pub gain_ratio: bool,
    /// Thresholds lie only between bins. That is quicker, and leaves an ensemble few enough of
    /// them on each feature that compiled code can rank a value in a byte.
    pub binned: bool,
    /// Without it, every node tries every column.
    pub draw: Option<Draw>,
}

/// Makes each node try only some columns, chosen at random. If none of them has a split, it draws
/// again from the others.
#[derive(Clone, Copy)]
pub(crate) struct Draw {
    /// At least 1.
    pub count: usize,
    pub random: Random,
}

impl Manner {
    /// The choices of a tree's root.
    fn random(self) -> Random {
        self.draw.map_or(Random::new(0), |draw| draw.random)
    }

    /// What `search` finds among the columns that a node tries. `all` lists every column's index.
    fn among_columns<T>(
        self,
        all: &[usize],
        mut random: Random,
        undrawn: &mut Vec<usize>,
        mut search: impl FnMut(&[usize]) -> Option<T>,
    ) -> Option<T> {
        let Some(Draw { count, .. }) = self.draw else { return search(all) };
        all.clone_into(undrawn);
        let mut starts = (0..all.len()).step_by(count);
        starts.find_map(|drawn| search(random.draw(&mut undrawn[drawn..], count)))
    }
}

/// The rows that took one branch of a split.
#[derive(Clone, Copy)]
pub(crate) struct Branch<'a> {
    pub rows: &'a [u32],
    /// Whether they may be split again.
    pub open: bool,
}

/// What growth asks of a search. The number of threads never changes an answer.
pub(crate) trait Splitter: Sync {
    /// What is known of a node's rows.
    type Node: Send;
    /// Space that one thread uses for node after node.
    type Workspace: Default;

    fn root(&self, rows: &[u32], threads: usize) -> Self::Node;

    /// The best split of a node, unless it is pure or has none.
    fn best(
        &self,
        node: &mut Self::Node,
        rows: &[u32],
        max_branches: usize,
        threads: usize,
        workspace: &mut Self::Workspace,
    ) -> Option<Candidate>;

    /// The best split on each column, best first.
    fn best_of_each(&self, rows: &[u32], threads: usize) -> Vec<Candidate>;

    /// The children of a node that took its best split.
    fn descend(
        &self,
        node: Self::Node,
        branches: &[Branch],
        threads: usize,
    ) -> PerBranch<Self::Node>;

    /// What the node would add to its rows' scores as a leaf, in boosting.
    fn step(&self, _node: &Self::Node) -> f64 {
        0.0
    }

    /// Lets a node of this many rows give up memory while it waits with others.
    fn set_aside(&self, _node: &mut Self::Node, _rows: usize, _waiting: usize) {}
}
