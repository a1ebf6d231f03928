//! Trees as constant arrays that a loop walks, for Spark.
//!
//! Spark plans a CASE node by node, and then runs it as Java that is too long to compile. A text
//! that it splits into an array is one node, whatever the size of the model.

use std::collections::BTreeMap;

use askama::Template;
use treecast_model::{FeatureId, NodeId, NodeKind, Split, Test, Tree, Value};

use super::grammar::{Grammar, fill};
use super::input::Input;
use super::stages::Stages;
use super::writer::with_values;
use crate::Error;

type Inputs<'a> = BTreeMap<FeatureId, Input<'a>>;

/// The slot that is always NULL, so that a leaf's test fails and it leads to itself.
const LEAF_SLOT: usize = 0;

/// A row as an array of doubles.
///
/// A feature takes two slots. A missing number is NULL in the first, which goes left, and NaN in the
/// second, which Spark holds to be above every threshold. Categories come after all numbers, each
/// as the position of its text among those known, or 0.
pub(super) struct Walker {
    row: String,
    slots: BTreeMap<FeatureId, usize>,
    first_category: usize,
}

/// Node `n` leads to `next[n] + 1` if its test passes, and else to `next[n]`.
#[derive(Default, Template)]
#[template(path = "sql/walk.sql")]
struct Walk {
    row: String,
    first_category: usize,
    start: String,
    /// What a tree adds to `total`, given the `node` at which its walk ended.
    term: String,
    roots: Vec<usize>,
    depth: usize,
    slots: Vec<usize>,
    /// A threshold, the index of a set, or a leaf's value.
    values: Vec<f64>,
    next: Vec<usize>,
    /// The positions that pass a category's test.
    sets: Vec<String>,
}

impl Walker {
    pub fn new(grammar: &Grammar, inputs: &Inputs<'_>, stages: &mut Stages) -> Self {
        let (mut cells, mut slots) = (vec![fill(grammar.to_double, "NULL")], BTreeMap::new());
        for (&id, input) in inputs {
            if let Input::Number(number) = input {
                slots.insert(id, 2 * cells.len());
                cells.push(number.value.replace('\n', "\n  "));
            }
        }
        let first_category = 2 * cells.len();
        for (&id, input) in inputs {
            if let Input::Levels(levels) = input {
                slots.insert(id, 2 * cells.len());
                let known = Vec::from_iter(levels.meanings.iter().map(|it| grammar.text(&it.0)));
                let (known, text) = (known.join(", "), &levels.text);
                cells.push(format!("ARRAY_POSITION(ARRAY({known}), COALESCE({text}, ''))"));
            }
        }
        // The lambda also keeps Spark from making one long Java method of all the readings.
        let (cells, nan) = (cells.join(",\n  "), fill(grammar.to_double, "'NaN'"));
        let both = format!("tc_cell -> ARRAY(tc_cell, COALESCE(tc_cell, {nan}))");
        let row = stages.add("row", format!("FLATTEN(TRANSFORM(ARRAY(\n  {cells}\n), {both}))"));
        stages.close();
        Self { row, slots, first_category }
    }

    /// The entry of `answers` for the leaf number `leaf`.
    pub fn lookup(answers: &[String], leaf: &str) -> String {
        format!("ARRAY(\n  {}\n)[{leaf}]", answers.join(",\n  "))
    }

    pub fn leaf_number(&self, tree: &Tree, inputs: &Inputs<'_>) -> Result<String, Error> {
        let numbered = with_values(tree, |leaf| leaf.number.into());
        self.sum("0", &[numbered], inputs, &|value| format!("CAST({value} AS INT)"))
    }

    /// Adds the trees to `start` in order, each after `convert`.
    pub fn sum(
        &self,
        start: &str,
        trees: &[Tree],
        inputs: &Inputs<'_>,
        convert: &dyn Fn(String) -> String,
    ) -> Result<String, Error> {
        let (row, first_category) = (self.row.clone(), self.first_category);
        let mut walk = Walk { row, first_category, start: start.into(), ..Walk::default() };
        for tree in trees {
            self.add_tree(&mut walk, tree, inputs);
        }
        walk.term = convert("tc_value".into());
        Ok(walk.render()?)
    }

    fn add_tree(&self, walk: &mut Walk, tree: &Tree, inputs: &Inputs<'_>) {
        let root = walk.reserve(1);
        walk.roots.push(root);
        let mut pending = vec![(NodeId::ROOT, root, 0)];
        while let Some((id, mut at, mut depth)) = pending.pop() {
            let (split, children) = match &tree[id].kind {
                NodeKind::Split(split, children) => (split, children),
                NodeKind::Leaf(leaf) => {
                    walk.set(at, LEAF_SLOT, leaf.values[0], at);
                    walk.depth = walk.depth.max(depth);
                    continue;
                }
            };
            let otherwise = match split.test {
                Test::Threshold(_) => 0,
                Test::Levels { unseen, .. } => unseen,
            };
            for branch in (0..split.branch_count()).filter(|&branch| branch != otherwise) {
                let (slot, value) = self.test(walk, split, branch, &inputs[&split.feature]);
                let next = walk.reserve(2);
                walk.set(at, slot, value, next);
                (at, depth) = (next, depth + 1);
                pending.push((children.get(branch), next + 1, depth));
            }
            pending.push((children.get(otherwise), at, depth));
        }
    }

    /// The slot and value of a node whose test passes for `branch`.
    fn test(&self, walk: &mut Walk, split: &Split, branch: usize, input: &Input) -> (usize, f64) {
        let slot = self.slots[&split.feature];
        let levels = match (&split.test, input) {
            (&Test::Threshold(cut), _) => return (slot + split.missing, cut),
            (_, Input::Levels(levels)) => levels,
            _ => unreachable!("only a category is split by levels"),
        };
        let passes = |meaning: Value| split.branch(meaning) == branch;
        let positions = levels.meanings.iter().zip(1..).filter(|((_, it), _)| passes(*it));
        walk.sets.push(Vec::from_iter(positions.map(|(_, at)| format!("{at}"))).join(","));
        (slot, (walk.sets.len() - 1) as f64)
    }
}

impl Walk {
    /// Adds adjacent nodes, and returns the first.
    fn reserve(&mut self, count: usize) -> usize {
        let first = self.next.len();
        self.slots.resize(first + count, 0);
        self.values.resize(first + count, 0.0);
        self.next.resize(first + count, 0);
        first
    }

    fn set(&mut self, at: usize, slot: usize, value: f64, next: usize) {
        (self.slots[at], self.values[at], self.next[at]) = (slot, value, next);
    }
}

/// A constant array of `kind`, as a text that Spark splits once while it plans.
fn array(items: &[impl std::fmt::Debug], kind: &str) -> String {
    let items = Vec::from_iter(items.iter().map(|item| format!("{item:?}")));
    format!("CAST(SPLIT('{}', ',') AS ARRAY<{kind}>)", items.join(","))
}
