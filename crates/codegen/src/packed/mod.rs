//! Packs trees into one stream of bits, for the least flash.
//!
//! Every field is as narrow as the model allows, and wherever there is a choice of form, the
//! smallest is taken. The templates named `packed` read the stream.

mod bits;
mod forks;
mod graph;
mod questions;

use treecast_model::{Feature, NodeId, Tree};

pub(crate) use bits::List;
use bits::{Bits, width_of};
use forks::Layout;
use graph::{Graph, Side};
use questions::Questions;
pub(crate) use questions::kind;

use crate::{Error, Number};

/// Compilers need gigabytes for a larger array.
const MOST_BYTES: usize = 64 << 20;

/// What a table's function does with the leaves that a row reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Returns the one value of the one tree.
    Value,
    /// Writes the one tree's values over zeros.
    Array,
    /// Adds each tree's values to the totals.
    Sum,
    /// Adds the step into each node passed to the sum for its parent's feature, for one score.
    Steps,
}

/// What to pack.
pub(crate) struct Request<'a> {
    /// It tells the table from the file's others.
    pub name: &'static str,
    pub role: Role,
    /// With bands in the input type, as the trees' cuts are.
    pub features: &'a [Feature],
    pub input: Number,
    pub trees: &'a [Tree],
    /// The values of a tree's leaf, or of the step into its node.
    pub values: &'a dyn Fn(usize, NodeId) -> Vec<f64>,
    /// Their type.
    pub value: Number,
    /// Whether some leaf has several values.
    pub has_wide_leaves: bool,
    /// Whether adding zero could change a total.
    pub keeps_zeros: bool,
}

/// Packed trees, and where a reader finds each part.
pub(crate) struct Table {
    pub name: &'static str,
    pub role: Role,
    pub value: Number,
    pub bytes: Vec<u8>,
    pub questions: Questions,
    pub end_width: u32,
    pub skip_width: u32,
    /// For [`Role::Steps`], the width of the code of a step.
    pub step_width: u32,
    /// An end below this is a leaf's code.
    pub leaf_codes: u64,
    /// The address of each shared subtree.
    pub shared: Option<List>,
    pub tree_count: usize,
    /// The address of the first tree.
    pub first_root: u64,
    /// The address of each tree, if there are several.
    pub roots: Option<List>,
    pub scores: Scores,
    /// The value for each code. Without it, a code is its own value.
    pub values: Option<List>,
    /// What is added to a stored value.
    pub least_value: i64,
    /// The most tests that one row meets.
    pub most_tests: usize,
}

/// Which score a value is for.
#[derive(Clone, Copy)]
pub(crate) enum Scores {
    /// Always this one.
    Only(usize),
    /// The one listed for its tree.
    ByTree(List),
    /// The one listed for its code, above a bit that is set if the next code belongs to it too.
    ByCode(List),
}

impl Table {
    /// There is none if no tree has a split.
    pub fn new(request: &Request<'_>) -> Result<Option<Self>, Error> {
        let Some(graph) = Graph::new(request) else { return Ok(None) };
        let can_be_direct =
            request.role != Role::Steps && !request.value.is_float() && !request.has_wide_leaves;
        let listed = Self::packed(request, &graph, false);
        let direct = can_be_direct.then(|| Self::packed(request, &graph, true));
        let table = direct.filter(|direct| direct.flash() <= listed.flash()).unwrap_or(listed);
        if table.bytes.len() > MOST_BYTES {
            return Err(Error::Unsupported(format!(
                "a table for this model would take {} MiB, and a compiler can be given {}; use a \
                 smaller model",
                table.bytes.len() >> 20,
                MOST_BYTES >> 20,
            )));
        }
        Ok(Some(table))
    }

    /// With `is_direct`, a leaf's code is its value. Otherwise it is the index of its first term.
    fn packed(request: &Request<'_>, graph: &Graph, is_direct: bool) -> Self {
        let mut bits = Bits::default();
        let questions = Questions::new(request, graph, &mut bits);

        let terms = || graph.leaves.iter().flatten();
        let least = terms().map(|term| term.value).min().filter(|_| !request.value.is_float());
        let least_value = least.unwrap_or(0);
        let stored = |value: i64| value.wrapping_sub(least_value) as u64;
        let values = (!is_direct).then(|| bits.list(terms().map(|term| stored(term.value))));
        let codes: Vec<u64> = if is_direct {
            terms().map(|term| stored(term.value)).collect()
        } else {
            let lengths = graph.leaves.iter().map(|terms| terms.len() as u64);
            lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length))).collect()
        };
        let scores = Self::append_scores(request, graph, &mut bits);

        let code_count = codes.iter().max().map_or(1, |greatest| greatest + 1);
        let (step_width, leaf_codes) = match request.role {
            Role::Steps => (width_of(code_count - 1), 1),
            _ => (0, code_count),
        };
        let own_width = |fork: &graph::Fork| {
            questions.width_in_fork(graph, fork.question) + 2 * u64::from(step_width)
        };
        let layout =
            Layout::new(graph, &Vec::from_iter(graph.forks.iter().map(own_width)), leaf_codes);
        let append_own = |fork: usize, bits: &mut Bits| {
            let fork = &graph.forks[fork];
            questions.append_to_fork(graph, fork.question, bits);
            fork.steps.iter().flatten().for_each(|&step| bits.push(codes[step], step_width));
        };
        let addresses = layout.append(graph, &mut bits, |leaf| codes[leaf], append_own);
        let mut listed = |forks: &[usize]| bits.list(forks.iter().map(|&fork| addresses[fork]));
        Self {
            name: request.name,
            role: request.role,
            value: request.value,
            end_width: layout.end_width,
            skip_width: layout.skip_width,
            step_width,
            leaf_codes,
            shared: (!layout.shared.is_empty()).then(|| listed(&layout.shared)),
            tree_count: graph.roots.len(),
            first_root: addresses[graph.roots[0]],
            roots: (graph.roots.len() > 1).then(|| listed(&graph.roots)),
            most_tests: most_tests(graph),
            bytes: bits.bytes,
            questions,
            scores,
            values,
            least_value,
        }
    }

    fn append_scores(request: &Request<'_>, graph: &Graph, bits: &mut Bits) -> Scores {
        let by_tree = || request.trees.iter().map(Tree::first_score);
        if request.has_wide_leaves {
            let heads = graph.leaves.iter().flat_map(|terms| {
                let heads = terms.iter().zip(1..);
                heads.map(|(term, place)| 2 * term.score as u64 + u64::from(place < terms.len()))
            });
            Scores::ByCode(bits.list(heads))
        } else if by_tree().min() == by_tree().max() {
            Scores::Only(request.trees[0].first_score())
        } else {
            Scores::ByTree(bits.list(by_tree().map(|score| score as u64)))
        }
    }

    /// Whether any list of small numbers is read.
    pub fn has_narrow_lists(&self) -> bool {
        let has_addresses = self.shared.is_some() || self.roots.is_some();
        has_addresses || self.questions.columns.is_some() || self.scores.is_by_code()
    }
}

impl Scores {
    pub fn is_by_code(&self) -> bool {
        matches!(self, Self::ByCode(_))
    }
}

fn most_tests(graph: &Graph) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for fork in &graph.forks {
        let below =
            fork.sides.map(|side| if let Side::Fork(fork) = side { depths[fork] } else { 0 });
        depths.push(1 + below[0].max(below[1]));
    }
    graph.roots.iter().map(|&root| depths[root]).sum()
}
