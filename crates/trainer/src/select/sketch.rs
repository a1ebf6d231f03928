//! A tree in a form that is easy to cut and splice.
//!
//! The nodes lie in pre-order, so every subtree is a slice and is itself a sketch.

use std::ops::Range;
use std::sync::Arc;

use treecast_model::{Split, Sprout, Stats, Tree};

use super::loss::Answer;
use crate::Columns;

pub(super) type Sketch = Vec<Part>;

/// A node of a sketch.
#[derive(Clone)]
pub(super) struct Part {
    pub split: Option<Split>,
    /// The number of nodes in its subtree, itself included.
    pub span: usize,
    pub summary: Arc<Summary>,
}

/// A node's training rows, and how it would do on them as a leaf.
#[derive(Clone)]
pub(super) struct Summary {
    pub stats: Stats,
    pub answer: Answer,
    pub loss: f64,
}

impl Part {
    /// Its span is right only if it is a leaf; [`linked`] sets the others.
    pub fn new(split: Option<Split>, summary: Arc<Summary>) -> Self {
        Self { split, span: 1, summary }
    }

    pub fn as_leaf(&self) -> Self {
        Self::new(None, self.summary.clone())
    }

    pub fn branch_count(&self) -> usize {
        self.split.as_ref().map_or(0, Split::branch_count)
    }

    pub fn rows(&self) -> usize {
        self.summary.stats.rows.unwrap_or(0) as usize
    }

    /// Its weight times its impurity.
    pub fn impurity(&self) -> f64 {
        self.summary.stats.weight * self.summary.stats.impurity.unwrap_or(0.0)
    }
}

/// Sets the spans of nodes that are in pre-order.
pub(super) fn linked(mut parts: Vec<Part>) -> Sketch {
    for at in (0..parts.len()).rev() {
        parts[at].span = children(&parts, at).last().map_or(at + 1, |child| child.end) - at;
    }
    parts
}

/// Where each subtree of the node `at` lies.
pub(super) fn children(sketch: &[Part], at: usize) -> impl Iterator<Item = Range<usize>> {
    let mut end = at + 1;
    (0..sketch[at].branch_count()).map(move |_| {
        let start = end;
        end += sketch[start].span;
        start..end
    })
}

pub(super) fn leaves(sketch: &[Part]) -> impl Iterator<Item = &Part> {
    sketch.iter().filter(|part| part.split.is_none())
}

pub(super) fn leaf_count(sketch: &[Part]) -> usize {
    leaves(sketch).count()
}

/// The training loss, with `price` added for each leaf.
pub(super) fn cost(sketch: &[Part], price: f64) -> f64 {
    leaves(sketch).map(|leaf| leaf.summary.loss + price).sum()
}

/// How much the split at `at` lowers `measure`.
pub(super) fn fall(sketch: &[Part], at: usize, measure: impl Fn(usize) -> f64) -> f64 {
    measure(at) - children(sketch, at).map(|child| measure(child.start)).sum::<f64>()
}

/// Makes a leaf of each split that `keeps` rejects. It is asked only about nodes that remain.
pub(super) fn cut(sketch: &[Part], mut keeps: impl FnMut(usize) -> bool) -> Sketch {
    let (mut parts, mut at) = (Vec::new(), 0);
    while let Some(part) = sketch.get(at) {
        let is_kept = keeps(at);
        parts.push(if is_kept { part.clone() } else { part.as_leaf() });
        at += if is_kept { 1 } else { part.span };
    }
    linked(parts)
}

/// Shows `visit` each node that some of `rows` reach, with its depth and those rows, in pre-order.
pub(super) fn route(
    columns: &Columns,
    sketch: &[Part],
    rows: &[u32],
    mut visit: impl FnMut(usize, usize, &[u32]),
) {
    let (mut rows, mut spare) = (rows.to_vec(), vec![0; rows.len()]);
    let mut pending = vec![(0, 0, 0..rows.len())];
    while let Some((at, depth, range)) = pending.pop() {
        if range.is_empty() {
            continue;
        }
        let (mut start, here) = (range.start, &mut rows[range]);
        visit(at, depth, here);
        if let Some(split) = &sketch[at].split {
            let sizes = columns.partition(split, here, &mut spare[..here.len()], 1);
            let first = pending.len();
            for (child, size) in children(sketch, at).zip(sizes) {
                pending.push((child.start, depth + 1, start..start + size));
                start += size;
            }
            pending[first..].reverse();
        }
    }
}

/// Replaces each leaf that `rows` reach with what `grow` makes of it, its depth and its rows.
pub(super) fn grafted(
    columns: &Columns,
    sketch: &[Part],
    rows: &[u32],
    mut grow: impl FnMut(&Part, usize, &[u32]) -> Option<Sketch>,
) -> Sketch {
    let mut grafts = vec![None; sketch.len()];
    route(columns, sketch, rows, |at, depth, rows| {
        if sketch[at].split.is_none() {
            grafts[at] = grow(&sketch[at], depth, rows);
        }
    });
    let parts = grafts.into_iter().zip(sketch);
    linked(parts.flat_map(|(graft, part)| graft.unwrap_or_else(|| vec![part.clone()])).collect())
}

pub(super) fn to_tree(sketch: &[Part]) -> Tree {
    Tree::unfold(0, |at: usize| {
        let Summary { stats, answer, .. } = &*sketch[at].summary;
        match &sketch[at].split {
            None => {
                (Sprout::Leaf(answer.values.clone()), Some(Stats { gain: None, ..stats.clone() }))
            }
            Some(split) => {
                let gain = Some(fall(sketch, at, |at| sketch[at].impurity()).max(0.0));
                let starts = children(sketch, at).map(|child| child.start).collect();
                (Sprout::Split(split.clone(), starts), Some(Stats { gain, ..stats.clone() }))
            }
        }
    })
}
