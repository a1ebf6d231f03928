//! Makes sketches from rows, and counts the work that this takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use treecast_data::Column;
use treecast_model::{LevelSet, Node, Outcome, Split, Stats, Test, Tree, Value};

use super::effort::Tariff;
use super::loss::Loss;
use super::sketch::{Part, Sketch, Summary, children, linked, route};
use crate::search::heaviest;
use crate::{Columns, Criterion, Learner, Limits, threshold};

/// What the making of one tree needs.
pub(super) struct Workshop<'a> {
    pub learner: &'a Learner<'a>,
    pub columns: &'a Columns<'a>,
    pub loss: Loss<'a>,
    pub limits: Limits,
    pub tariff: Tariff,
    /// A sum of whole numbers, which threads cannot change by their order.
    work: AtomicU64,
}

impl<'a> Workshop<'a> {
    pub fn new(learner: &'a Learner<'a>, limits: Limits) -> Self {
        let (columns, loss) = (learner.columns(), Loss::new(learner));
        Self { learner, columns, loss, limits, tariff: Tariff::new(learner), work: 0.into() }
    }

    pub fn work(&self) -> f64 {
        self.work.load(Ordering::Relaxed) as f64
    }

    pub fn charge(&self, work: f64) {
        self.work.fetch_add(work as u64, Ordering::Relaxed);
    }

    /// The limits for a subtree at `depth` that may have `room` leaves.
    pub fn limits_below(&self, depth: usize, room: Option<usize>) -> Limits {
        let max_depth = self.limits.max_depth.map(|max| max - depth);
        Limits { max_depth, max_leaves: room, ..self.limits }
    }

    /// The greedy tree. It stops where a split would lower the weighted impurity by less than
    /// `least_gain`.
    pub fn grow(&self, rows: &[u32], limits: Limits, least_gain: f64) -> Sketch {
        /// Smaller trees leave the other threads to other trees.
        const SHARED_ROWS: usize = 1 << 16;
        let learner = self.learner;
        let mut growth = learner.growth(limits);
        growth.limits.min_gain = growth.limits.min_gain.max(least_gain);
        if rows.len() < SHARED_ROWS {
            growth.threads = 1;
        }
        let tree =
            learner.grow_with(&growth, rows.to_vec(), learner.weights(), learner.manner(limits));
        self.charged(&tree, rows)
    }

    /// The greedy tree within the workshop's limits, grown on all threads.
    pub fn greedy(&self, rows: &[u32], progress: &(dyn Fn(f64) + Sync)) -> Sketch {
        self.charged(&self.learner.grow_reporting(rows.to_vec(), self.limits, progress), rows)
    }

    fn charged(&self, tree: &Tree, rows: &[u32]) -> Sketch {
        let sketch = self.sketch(tree, rows);
        self.charge(sketch.iter().map(|part| self.tariff.node(part)).sum());
        sketch
    }

    /// The sketch of a tree that was learned from `rows`.
    pub fn sketch(&self, tree: &Tree, rows: &[u32]) -> Sketch {
        let part = |(id, _)| {
            let node: &Node = &tree[id];
            let stats = node.stats.as_deref().cloned().expect("a learned tree has statistics");
            let values = match &stats.outcome {
                Some(Outcome::Classes(classes)) => {
                    classes.iter().map(|class| class / stats.weight).collect()
                }
                Some(Outcome::Spread { mean, .. }) => vec![*mean],
                None => unreachable!("a learned tree has outcomes"),
            };
            Part::new(node.split().cloned(), self.summary(values, stats))
        };
        let sketch = linked(tree.preorder().map(part).collect());
        // Statistics do not hold the median.
        if self.learner.criterion() == Criterion::Mae { self.refit(&sketch, rows) } else { sketch }
    }

    pub fn summarize(&self, rows: &[u32]) -> Arc<Summary> {
        let (values, stats) = self.learner.summarize(rows);
        self.summary(values, stats)
    }

    fn summary(&self, values: Vec<f64>, stats: Stats) -> Arc<Summary> {
        let answer = self.loss.answer(values);
        Arc::new(Summary { loss: self.loss.of_node(&stats, &answer), stats, answer })
    }

    /// The same splits with the summaries of `rows`. A split that leaves too few rows in a branch
    /// gives way to its largest one.
    pub fn refit(&self, sketch: &[Part], rows: &[u32]) -> Sketch {
        let (mut parts, mut pending) = (Vec::new(), vec![(0, rows.to_vec())]);
        while let Some((at, rows)) = pending.pop() {
            let split = sketch[at].split.as_ref().filter(|_| rows.len() >= self.limits.min_split);
            let branches =
                split.map(|split| self.learner.partition(split, &rows)).unwrap_or_default();
            let starts = children(sketch, at).map(|child| child.start);
            let branches = Vec::from_iter(starts.zip(branches));
            self.charge(self.tariff.visit(rows.len()));
            if branches.iter().all(|(_, rows)| rows.len() >= self.limits.min_leaf) {
                parts.push(Part::new(split.cloned(), self.summarize(&rows)));
                pending.extend(branches.into_iter().rev());
            } else if let Some((largest, _)) = branches.iter().max_by_key(|(_, rows)| rows.len()) {
                pending.push((*largest, rows));
            }
        }
        linked(parts)
    }

    /// Restates each split as growth would have for the rows that now reach it: a threshold in the
    /// middle of its gap, and the heaviest branch for what the rows lack. No row changes its leaf.
    pub fn settle(&self, mut sketch: Sketch, rows: &[u32]) -> Sketch {
        let mut settled = Vec::new();
        route(self.columns, &sketch, rows, |at, _, rows| {
            let Some(split) = &sketch[at].split else { return };
            let weights =
                children(&sketch, at).map(|child| sketch[child.start].summary.stats.weight);
            let column = &self.learner.data().columns[split.feature.index()];
            settled.push((at, restated(split, column, rows, heaviest(weights))));
        });
        settled.into_iter().for_each(|(at, split)| sketch[at].split = Some(split));
        sketch
    }
}

fn restated(split: &Split, column: &Column, rows: &[u32], heaviest: usize) -> Split {
    let test = match (&split.test, column) {
        (&Test::Threshold(cut), Column::Numbers(numbers)) => {
            let numbers = || rows.iter().map(|&row| numbers[row as usize]);
            let low = numbers().filter(|&x| x <= cut).reduce(f64::max);
            let high = numbers().filter(|&x| x > cut).reduce(f64::min);
            Test::Threshold(match (low, high) {
                (Some(low), Some(high)) => threshold::between(low, high),
                (Some(_), None) => f64::INFINITY,
                (None, _) => cut,
            })
        }
        (Test::Levels { groups, .. }, Column::Codes(codes)) => {
            let met = LevelSet::from_iter(rows.iter().map(|&row| codes[row as usize]));
            let mut kept = vec![Vec::new(); groups.len()];
            for code in met.iter().filter(|&code| code != Column::MISSING) {
                kept[split.branch(Value::Level(code))].push(code);
            }
            Test::Levels {
                groups: kept.into_iter().map(FromIterator::from_iter).collect(),
                unseen: heaviest,
            }
        }
        _ => unreachable!("a split suits its feature"),
    };
    let has_missing = rows.iter().any(|&row| column.slot(row as usize).is_nan());
    Split {
        feature: split.feature,
        test,
        missing: if has_missing { split.missing } else { heaviest },
    }
}
