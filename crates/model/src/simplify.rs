//! Removes tests that cannot change one chosen output.
//!
//! Each step below keeps that output the same for every row, missing and unseen values included.

use std::collections::HashMap;

use crate::{
    Feature, FeatureId, Leaf, LevelSet, Model, NodeId, NodeKind, Prediction, Region, Split, Sprout,
    Test, Tree, Value,
};

/// What a simplified tree must still tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// The class or value. In a single classification tree, leaves of one class merge.
    Prediction,
    /// Probabilities and raw scores. Leaves with the same bits merge.
    Scores,
    /// The leaf's number. No leaves merge.
    Leaf,
}

impl Model {
    /// The model's trees, simplified for `output`. Merged leaves are stood for by one of them.
    pub fn simplified(&self, output: Output) -> Vec<Tree> {
        let by_class = self.target.is_classification() && self.single_tree().is_some();
        let answer = |leaf: &Leaf| match output {
            Output::Leaf => vec![u64::from(leaf.number)],
            Output::Prediction if by_class => match self.prediction_from(&self.totals_of([leaf])) {
                Prediction::Class(class) => vec![class as u64],
                Prediction::Value(value) => vec![value.to_bits()],
            },
            _ => leaf.values.iter().map(|value| value.to_bits()).collect(),
        };
        self.trees.iter().map(|tree| simplify(tree, &self.features, &answer)).collect()
    }
}

/// What is left of a node. Children are still named by their ids in the source tree.
#[derive(Clone)]
enum Form<'a> {
    Leaf(&'a Leaf),
    Split(Split, Vec<NodeId>),
}

/// A form, with a number that it shares with exactly the subtrees that look the same.
#[derive(Clone)]
struct Reduced<'a> {
    form: Form<'a>,
    identity: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Signature {
    Leaf(Vec<u64>),
    Threshold(FeatureId, usize, u64, Vec<usize>),
    Levels(FeatureId, usize, Vec<LevelSet>, usize, Vec<usize>),
}

fn simplify(tree: &Tree, features: &[Feature], answer: &impl Fn(&Leaf) -> Vec<u64>) -> Tree {
    let mut reachable = Vec::new();
    tree.visit_reachable(features, |id, path| {
        let form = match &tree[id].kind {
            NodeKind::Leaf(leaf) => Form::Leaf(leaf),
            NodeKind::Split(split, children) => {
                let (here, branches) = (path.region(split.feature), path.branches(split));
                let open = children.iter().zip(branches);
                let open = open.map(|(child, region)| (!region.is_empty()).then_some(child));
                regroup(&drop_decided_levels(split, &here), open)
            }
        };
        reachable.push((id, form));
    });

    let mut subtrees = Subtrees { reduced: vec![None; tree.nodes().len()], seen: HashMap::new() };
    for (id, form) in reachable.into_iter().rev() {
        subtrees.reduced[id.index()] = Some(subtrees.reduce(form, answer));
    }

    let mut numbers = Vec::new();
    let simplified = Tree::unfold(NodeId::ROOT, |id| {
        let sprout = match subtrees.get(id).form.clone() {
            Form::Leaf(leaf) => {
                numbers.push(leaf.number);
                Sprout::Leaf(leaf.values.clone())
            }
            Form::Split(split, children) => Sprout::Split(split, children),
        };
        (sprout, tree[id].stats.as_deref().cloned())
    });
    simplified.renumber(&numbers).adding_to(tree.first_score())
}

/// Unlists the levels that an ancestor has sent elsewhere.
fn drop_decided_levels(split: &Split, here: &Region) -> Split {
    let mut split = split.clone();
    if let Test::Levels { groups, .. } = &mut split.test {
        for group in groups {
            *group = group.iter().filter(|&code| here.contains(Value::Level(code))).collect();
        }
    }
    split
}

/// Sends each branch to the given child, joining branches with the same child and dropping those
/// with none. A split may be left with one child, which [`Subtrees::reduce`] puts in its place.
fn regroup(split: &Split, targets: impl Iterator<Item = Option<NodeId>>) -> Form<'static> {
    let mut children = Vec::new();
    let mut positions = HashMap::new();
    let new_branch: Vec<usize> = targets
        .map(|target| {
            // No row takes a dropped branch, so any other can stand in for it.
            target.map_or(0, |child| {
                *positions.entry(child).or_insert_with(|| {
                    children.push(child);
                    children.len() - 1
                })
            })
        })
        .collect();
    let test = match &split.test {
        Test::Threshold(threshold) => Test::Threshold(*threshold),
        Test::Levels { groups, unseen } => {
            let mut joined = vec![Vec::new(); children.len()];
            for (group, &branch) in groups.iter().zip(&new_branch) {
                joined[branch].extend(group.iter());
            }
            let groups = joined.into_iter().map(LevelSet::from_iter).collect();
            Test::Levels { groups, unseen: new_branch[*unseen] }
        }
    };
    Form::Split(
        Split { feature: split.feature, test, missing: new_branch[split.missing] },
        children,
    )
}

/// The subtrees reduced so far, from the leaves up.
struct Subtrees<'a> {
    reduced: Vec<Option<Reduced<'a>>>,
    seen: HashMap<Signature, usize>,
}

impl<'a> Subtrees<'a> {
    fn get(&self, id: NodeId) -> &Reduced<'a> {
        self.reduced[id.index()].as_ref().expect("children are reduced before their parent")
    }

    fn reduce(&mut self, form: Form<'a>, answer: &impl Fn(&Leaf) -> Vec<u64>) -> Reduced<'a> {
        let mut form = self.join_equal_branches(form);
        while let Some(shorter) = self.join_adjacent_ranges(&form) {
            form = shorter;
        }
        let signature = match &form {
            Form::Leaf(leaf) => Signature::Leaf(answer(leaf)),
            Form::Split(_, children) if children.len() == 1 => {
                return self.get(children[0]).clone();
            }
            Form::Split(Split { feature, test, missing }, children) => {
                let children = children.iter().map(|&child| self.get(child).identity).collect();
                match test {
                    Test::Threshold(cut) => {
                        Signature::Threshold(*feature, *missing, cut.to_bits(), children)
                    }
                    Test::Levels { groups, unseen } => {
                        Signature::Levels(*feature, *missing, groups.clone(), *unseen, children)
                    }
                }
            }
        };
        let fresh = self.seen.len();
        Reduced { form, identity: *self.seen.entry(signature).or_insert(fresh) }
    }

    /// Branches that lead to equal subtrees become one branch.
    fn join_equal_branches(&self, form: Form<'a>) -> Form<'a> {
        let Form::Split(split, children) = &form else { return form };
        let mut first_like = HashMap::new();
        let targets = children
            .iter()
            .map(|&child| Some(*first_like.entry(self.get(child).identity).or_insert(child)));
        regroup(split, targets)
    }

    /// `x <= 1 ? A : (x <= 2 ? A : B)` becomes `x <= 2 ? A : B`, and likewise its mirror image.
    fn join_adjacent_ranges(&self, form: &Form<'a>) -> Option<Form<'a>> {
        let Form::Split(outer @ Split { test: Test::Threshold(outer_cut), .. }, children) = form
        else {
            return None;
        };
        let sides = <[NodeId; 2]>::try_from(children.as_slice()).ok()?;
        [(0, 1), (1, 0)].into_iter().find_map(|(near, far)| {
            let Form::Split(inner, grandchildren) = &self.get(sides[far]).form else { return None };
            let Test::Threshold(inner_cut) = inner.test else { return None };
            // An inner cut on the near side of the outer one parts only missing values.
            let beyond = if far == 1 { inner_cut >= *outer_cut } else { inner_cut <= *outer_cut };
            let same = self.get(sides[near]).identity == self.get(grandchildren[near]).identity;
            (inner.feature == outer.feature && beyond && same).then(|| {
                let missing = if outer.missing == near { near } else { inner.missing };
                let mut children = sides.to_vec();
                children[far] = grandchildren[far];
                Form::Split(Split { missing, ..inner.clone() }, children)
            })
        })
    }
}
