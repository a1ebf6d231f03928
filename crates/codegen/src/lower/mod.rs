//! Lowers a tree to a flat list of if/else steps, which every language spells in its own way.
//!
//! The last branch of a split continues the `else if` chain instead of opening a block. Keeping
//! the most deeply nested branch for last bounds the nesting by log2 of the number of leaves.

mod condition;

use treecast_model::{Feature, FeatureId, NodeId, NodeKind, Present, Region, Tree};

pub use condition::{Check, Condition};

/// One line of nested if/else.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The number of chains that enclose the line. A chain's own lines are not inside it.
    pub depth: usize,
    /// What the line does.
    pub kind: StepKind,
}

/// A chain is `If`, any number of `ElseIf`, `Else` and `End`. Each of its arms holds one `Leaf` or
/// one chain, and the `Else` arm always holds a leaf.
#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    /// Opens a chain.
    If(Condition),
    /// Continues it.
    ElseIf(Condition),
    /// Opens its last arm.
    Else,
    /// Closes it.
    End,
    /// Gives the answer of this leaf.
    Leaf(NodeId),
}

/// Which branch of a split is tested first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The least nesting, and then the plainest tests: missing and unseen values fall through.
    Readable,
    /// The branch that most training rows took, as far as the bound on nesting allows.
    Likely,
    /// The branch of missing values comes last, where it needs no test, if that nests at most
    /// one level past the usual bound and no deeper than `most_nesting`.
    #[expect(missing_docs, reason = "described above")]
    MissingLast { most_nesting: usize },
}

impl Order {
    /// The order for a model with this many leaves. Only a small one will be read.
    pub(crate) fn of(leaves: usize) -> Self {
        if leaves <= 64 { Self::Readable } else { Self::Likely }
    }
}

/// A branch that some row can take.
struct Branch {
    child: NodeId,
    region: Region,
}

/// What the walk has yet to emit.
enum Pending {
    Step(Step),
    Node { id: NodeId, depth: usize, continues_chain: bool },
}

/// The steps of `tree`, which should be simplified first.
pub fn lower(tree: &Tree, features: &[Feature], order: Order) -> Vec<Step> {
    let mut branches = open_branches(tree, features);
    let nesting = least_nesting(&branches);
    let most_nesting = tree.leaf_count().ilog2() as usize;

    let mut steps = Vec::new();
    let mut pending = vec![Pending::Node { id: NodeId::ROOT, depth: 0, continues_chain: false }];
    while let Some(next) = pending.pop() {
        let (id, depth, continues_chain) = match next {
            Pending::Node { id, depth, continues_chain } => (id, depth, continues_chain),
            Pending::Step(step) => {
                steps.push(step);
                continue;
            }
        };
        let Some(split) = tree[id].split() else {
            steps.extend(leaf_steps(id, depth, continues_chain));
            continue;
        };
        let mut arms = std::mem::take(&mut branches[id.index()]);
        arrange_for_reading(&mut arms, &nesting);
        let fits = |arm: &Branch, most| depth + 1 + nesting[arm.child.index()] <= most;
        match order {
            Order::Readable => {}
            Order::Likely => arrange_by_weight(&mut arms, tree, |arm| fits(arm, most_nesting)),
            Order::MissingLast { most_nesting: most } => {
                if arms.last().is_some_and(|arm| fits(arm, most.min(most_nesting + 1))) {
                    arms.sort_by_key(|arm| arm.region.missing);
                }
            }
        }
        pending.extend(chain(split.feature, features, &arms, depth, continues_chain).rev());
    }
    steps
}

/// A leaf, which ends the chain that it continues.
fn leaf_steps(id: NodeId, depth: usize, continues_chain: bool) -> Vec<Step> {
    let step = |depth, kind| Step { depth, kind };
    if continues_chain {
        let leaf = step(depth + 1, StepKind::Leaf(id));
        vec![step(depth, StepKind::Else), leaf, step(depth, StepKind::End)]
    } else {
        vec![step(depth, StepKind::Leaf(id))]
    }
}

/// A test and a block for each arm but the last, which continues the chain.
fn chain(
    feature: FeatureId,
    features: &[Feature],
    arms: &[Branch],
    depth: usize,
    mut continues_chain: bool,
) -> impl DoubleEndedIterator<Item = Pending> {
    let regions: Vec<&Region> = arms.iter().map(|arm| &arm.region).collect();
    let (last, tested) = arms.split_last().expect("a row that reaches a split takes a branch");
    let mut parts = Vec::new();
    for (index, arm) in tested.iter().enumerate() {
        let others = &regions[index + 1..];
        let test = Condition::new(feature, &features[feature.index()], &arm.region, others);
        let kind = if continues_chain { StepKind::ElseIf(test) } else { StepKind::If(test) };
        parts.push(Pending::Step(Step { depth, kind }));
        parts.push(Pending::Node { id: arm.child, depth: depth + 1, continues_chain: false });
        continues_chain = true;
    }
    parts.push(Pending::Node { id: last.child, depth, continues_chain });
    parts.into_iter()
}

/// For each node, the branches that some row can take.
fn open_branches(tree: &Tree, features: &[Feature]) -> Vec<Vec<Branch>> {
    let mut branches: Vec<Vec<Branch>> = tree.ids().map(|_| Vec::new()).collect();
    tree.visit_reachable(features, |id, path| {
        if let NodeKind::Split(split, children) = &tree[id].kind {
            let all = children.iter().zip(path.branches(split));
            let open = all.filter(|(_, region)| !region.is_empty());
            branches[id.index()] = open.map(|(child, region)| Branch { child, region }).collect();
        }
    });
    branches
}

/// For each node, the fewest nested chains that can spell it: its Strahler number.
fn least_nesting(branches: &[Vec<Branch>]) -> Vec<usize> {
    let mut nesting = vec![0; branches.len()];
    for (index, arms) in branches.iter().enumerate().rev() {
        let needs = || arms.iter().map(|arm| nesting[arm.child.index()]);
        let most = needs().max().unwrap_or(0);
        nesting[index] = most + usize::from(needs().filter(|&need| need == most).count() > 1);
    }
    nesting
}

/// Moves to the end the arm that nests most, or else the one whose test would be longest.
fn arrange_for_reading(arms: &mut [Branch], nesting: &[usize]) {
    let claim_to_be_last = |&index: &usize| {
        let Branch { child, region } = &arms[index];
        (nesting[child.index()], matches!(region.present, Present::Except(_)), region.missing)
    };
    if let Some(last) = (0..arms.len()).max_by_key(claim_to_be_last) {
        arms[last..].rotate_left(1);
    }
}

/// Puts heavier arms first. The last arm moves only if it `fits` in a block of its own.
fn arrange_by_weight(arms: &mut [Branch], tree: &Tree, fits: impl Fn(&Branch) -> bool) {
    let movable = arms.len() - usize::from(!arms.last().is_some_and(fits));
    let weight = |arm: &Branch| tree[arm.child].weight().unwrap_or(0.0);
    arms[..movable].sort_by(|a, b| weight(b).total_cmp(&weight(a)));
}

#[cfg(test)]
mod tests {
    use treecast_model::{Model, Output};
    use treecast_testkit::{Shape, boundary_rows, chain, random_model};

    use super::*;

    /// Follows the steps as a program would.
    fn run(model: &Model, steps: &[Step], row: &[f64]) -> NodeId {
        let mut depth = 0;
        for step in steps {
            match &step.kind {
                _ if step.depth != depth => {}
                StepKind::If(test) | StepKind::ElseIf(test) => {
                    let value = model.feature(test.feature).read(row[test.feature.index()]);
                    depth += usize::from(test.passes(value));
                }
                StepKind::Else => depth += 1,
                StepKind::Leaf(id) => return *id,
                StepKind::End => break,
            }
        }
        panic!("no leaf was reached")
    }

    #[test]
    fn steps_reach_the_same_leaf_as_the_tree_within_the_nesting_bound() {
        for seed in 0..200 {
            let model = random_model(seed, Shape { trees: 1, ..Shape::varied(seed) });
            let simplified = model.simplified(Output::Scores);
            for tree in [&model.trees[0], &simplified[0]] {
                for order in [Order::Readable, Order::Likely] {
                    let steps = lower(tree, &model.features, order);
                    let bound = tree.leaf_count().ilog2() as usize;
                    assert!(steps.iter().all(|step| step.depth <= bound), "seed {seed}");
                    for row in boundary_rows(&model, seed, 100) {
                        let leaf = tree.route(&model.features, &row).last().unwrap();
                        assert_eq!(run(&model, &steps, &row), leaf, "seed {seed}, {row:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_long_chain_does_not_nest() {
        let model = chain(2000);
        let steps = lower(&model.trees[0], &model.features, Order::Readable);
        assert_eq!(steps.iter().map(|step| step.depth).max(), Some(1));
    }
}
