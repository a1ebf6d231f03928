//! A tree as a CASE expression.

use askama::Template;
use treecast_model::{Feature, Leaf, Tree};

use super::grammar::Grammar;
use super::input::{Refusal, all_of};
use crate::Error;
use crate::lower::{Condition, Order, StepKind, lower};

#[derive(Template)]
#[template(path = "sql/case.sql")]
struct Case<'a> {
    refusals: &'a [&'a Refusal],
    lines: Vec<Line>,
}

struct Line {
    indent: String,
    kind: LineKind,
}

enum LineKind {
    When {
        test: String,
        answer: String,
    },
    /// An arm whose answer is another CASE.
    WhenCase {
        test: String,
    },
    Else {
        answer: String,
    },
    End,
}

/// What a CASE is made of.
pub(super) struct Parts<'a> {
    pub grammar: &'static Grammar,
    pub features: &'a [Feature],
    pub test: &'a dyn Fn(&Condition) -> String,
    pub answer: &'a dyn Fn(&Leaf) -> String,
    /// Arms that go before the tree's own.
    pub refusals: &'a [&'a Refusal],
}

/// Spells `tree`, which should be simplified first.
///
/// Where the engine allows no more nesting, each arm of a deeper CASE moves up, and repeats the
/// tests that led to it.
pub(super) fn case(tree: &Tree, parts: &Parts<'_>) -> Result<String, Error> {
    let Grammar { title, most_nesting, limits, .. } = *parts.grammar;
    let leaves = tree.leaf_count();
    if leaves > limits.leaves_per_case {
        return Err(Error::Unsupported(format!(
            "{title} takes at most {} leaves in one expression, and a tree has {leaves}; train \
             with --max-leaves",
            limits.leaves_per_case
        )));
    }
    if let Some(leaf) = tree.nodes()[0].leaf() {
        return Ok((parts.answer)(leaf));
    }

    let mut lines = Vec::new();
    let mut add = |indent: usize, kind| lines.push(Line { indent: "  ".repeat(indent), kind });
    let deepest = most_nesting - 1;
    // For each open chain, the test of its current arm, unless that is the last.
    let mut arms: Vec<Option<String>> = Vec::new();
    for step in lower(tree, parts.features, Order::MissingLast { most_nesting }) {
        let depth = step.depth;
        arms.truncate(depth);
        match step.kind {
            StepKind::If(ref condition) | StepKind::ElseIf(ref condition) => {
                if matches!(step.kind, StepKind::If(_)) && (1..=deepest).contains(&depth) {
                    let test = arms[depth - 1].clone().expect("a last arm holds no chain");
                    add(depth, LineKind::WhenCase { test });
                }
                arms.push(Some((parts.test)(condition)));
            }
            StepKind::Else => arms.push(None),
            StepKind::End if depth <= deepest => add(depth, LineKind::End),
            StepKind::End => {}
            StepKind::Leaf(id) => {
                let answer = (parts.answer)(tree[id].leaf().expect("a leaf"));
                let chain = deepest.min(depth - 1);
                let tests = Vec::from_iter(arms[chain..].iter().flatten().cloned());
                let kind = match tests.as_slice() {
                    [] => LineKind::Else { answer },
                    _ => LineKind::When { test: all_of(&tests), answer },
                };
                add(chain + 1, kind);
            }
        }
    }
    Ok(Case { refusals: parts.refusals, lines }.render()?)
}
