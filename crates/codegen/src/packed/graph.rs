//! Trees as two-way forks, in which whatever is equal is stored once.

use indexmap::IndexSet;
use treecast_model::{NodeId, NodeKind, Split, Test, Tree, Value};

use super::questions::{Form, Question, key};
use super::{Request, Role};
use crate::Number;
use crate::program::terms;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    /// An index into [`Graph::leaves`].
    Leaf(usize),
    /// An index into [`Graph::forks`].
    Fork(usize),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Fork {
    pub question: usize,
    pub sides: [Side; 2],
    /// For [`Role::Steps`], what taking each side adds, as an index into [`Graph::leaves`].
    pub steps: Option<[usize; 2]>,
}

/// One value that a leaf or a step adds to one score.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Term {
    /// It is 0 if the tree says which score.
    pub score: usize,
    /// An integer, or the bits of a float.
    pub value: i64,
}

#[derive(Default)]
pub(super) struct Graph {
    pub questions: IndexSet<Question>,
    /// A fork comes after those that it leads to.
    pub forks: IndexSet<Fork>,
    pub leaves: IndexSet<Vec<Term>>,
    /// A fork for each tree.
    pub roots: Vec<usize>,
}

impl Graph {
    /// There is none if no tree has a split.
    pub fn new(request: &Request<'_>) -> Option<Self> {
        let mut graph = Self::default();
        let roots = (0..request.trees.len()).map(|tree| graph.tree(request, tree));
        let roots: Vec<Side> = roots.collect();
        graph.questions.first()?;
        // A walk starts at a fork, so a lone leaf gets one that decides nothing.
        let steps = graph.no_steps(request);
        let fork = |root| match root {
            Side::Fork(fork) => fork,
            leaf => graph.forks.insert_full(Fork { question: 0, sides: [leaf; 2], steps }).0,
        };
        graph.roots = roots.into_iter().map(fork).collect();
        Some(graph)
    }

    fn tree(&mut self, request: &Request<'_>, index: usize) -> Side {
        let tree = &request.trees[index];
        let mut sides = vec![Side::Leaf(0); tree.nodes().len()];
        for id in tree.ids().rev() {
            sides[id.index()] = match &tree[id].kind {
                NodeKind::Leaf(_) if request.role == Role::Steps => Side::Leaf(0),
                NodeKind::Leaf(_) => Side::Leaf(self.leaf(request, index, id)),
                NodeKind::Split(split, children) => {
                    let arm = |child: NodeId| {
                        let step =
                            (request.role == Role::Steps).then(|| self.leaf(request, index, child));
                        (sides[child.index()], step)
                    };
                    let arms = children.iter().map(arm).collect();
                    self.chain(request, split, arms)
                }
            };
        }
        sides[0]
    }

    /// Each fork tells one branch from all the later ones.
    fn chain(
        &mut self,
        request: &Request<'_>,
        split: &Split,
        arms: Vec<(Side, Option<usize>)>,
    ) -> Side {
        let no_step = self.no_steps(request).map(|[step, _]| step);
        let mut arms = arms.into_iter().enumerate().rev();
        let (_, mut later) = arms.next().expect("a split has branches");
        let homes = homes(request, split);
        for (branch, (side, step)) in arms {
            let form = match split.test {
                Test::Threshold(cut) => Form::Above(key(cut, request.input)),
                Test::Levels { .. } => {
                    Form::Among(homes.iter().map(|&home| home > branch).collect())
                }
            };
            let missing_goes_right = split.missing > branch;
            let question = Question { feature: split.feature, missing_goes_right, form };
            let fork = Fork {
                question: self.questions.insert_full(question).0,
                sides: [side, later.0],
                steps: step.zip(later.1).map(Into::into),
            };
            later = (Side::Fork(self.forks.insert_full(fork).0), no_step);
        }
        later.0
    }

    fn no_steps(&mut self, request: &Request<'_>) -> Option<[usize; 2]> {
        let nothing = || [self.leaves.insert_full(vec![Term { score: 0, value: 0 }]).0; 2];
        (request.role == Role::Steps).then(nothing)
    }

    fn leaf(&mut self, request: &Request<'_>, index: usize, id: NodeId) -> usize {
        let tree: &Tree = &request.trees[index];
        let first = if request.has_wide_leaves { tree.first_score() } else { 0 };
        let term = |(score, value): (usize, f64)| Term {
            score,
            value: match request.value {
                Number::F64 => value.to_bits() as i64,
                Number::F32 => (value as f32).to_bits().into(),
                _ => value as i64,
            },
        };
        let terms = terms(&(request.values)(index, id), first, request.keeps_zeros);
        self.leaves.insert_full(terms.into_iter().map(term).collect()).0
    }
}

/// The branch that each level takes, and then that of an unseen one.
fn homes(request: &Request<'_>, split: &Split) -> Vec<usize> {
    let Test::Levels { groups, .. } = &split.test else { return Vec::new() };
    let level_count = request.features[split.feature.index()].level_count() as usize;
    let mut homes = vec![split.branch(Value::Unseen); level_count + 1];
    for (branch, group) in groups.iter().enumerate() {
        group.iter().for_each(|code| homes[code as usize] = branch);
    }
    homes
}
