//! The tree with provably the fewest errors, or the least squared error, of all within a size.
//!
//! The search starts from a good tree and solves its smallest subtrees first, so that it has
//! something to show whenever it is stopped.

mod attempt;
mod grouping;
mod objective;
mod solver;
mod stumps;
mod subset;
mod thresholds;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use treecast_data::{Column, Labels};
use treecast_model::{NodeId, Tree};

use crate::summary::weight_of;
use crate::{Algorithm, Criterion, Error, Learner, Limits, Options};
use grouping::Grouping;
use objective::{Errors, Objective, Squares};
use solver::{Budget, Goal, Solver};
use subset::Subset;

/// The share of a single leaf's loss below which two losses count as equal.
const TOLERANCE: f64 = 1e-11;

/// Each level keeps sums for each class beside every threshold of a pass.
const MAX_LEVELS_TIMES_CLASSES: usize = 1 << 20;

/// Searches for the best trees, until time is up.
pub(crate) struct Optimal<'a> {
    learner: &'a Learner<'a>,
    options: &'a Options,
    /// What an error on each row costs, if not 1.
    costs: Option<Vec<f64>>,
    deadline: Option<Instant>,
    stopped: AtomicBool,
}

impl<'a> Optimal<'a> {
    /// Checks the options, and starts the clock.
    pub fn new(learner: &'a Learner<'a>, options: &'a Options) -> Result<Self, Error> {
        let (data, limits) = (learner.data(), options.limits);
        let classes = data.target.classes.len();
        let columns = data.features.iter().zip(&data.columns);
        let levels = columns.filter(|(_, column)| matches!(column, Column::Codes(_)));
        let most_levels = levels.map(|(feature, _)| feature.level_count()).max().unwrap_or(0);
        let needs = [
            (limits.max_depth.or(limits.max_leaves).is_none(), "--max-depth or --max-leaves"),
            (options.algorithm != Algorithm::Cart, "--algorithm cart"),
            (options.criterion == Some(Criterion::Mae), "squared error, not --criterion mae"),
            (limits.min_gain > 0.0, "no --min-gain, since it judges whole trees"),
            (
                options.cutoff.is_some() && classes > 2,
                "--class-weight in place of --cutoff, with more than two classes",
            ),
            (most_levels as usize * classes > MAX_LEVELS_TIMES_CLASSES, "fewer levels or classes"),
        ];
        if let Some((_, needed)) = needs.into_iter().find(|(is_lacking, _)| *is_lacking) {
            return Err(Error::options(format!("--search optimal needs {needed}")));
        }
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Ok(Self {
            learner,
            options,
            costs: costs(learner, options),
            deadline,
            stopped: false.into(),
        })
    }

    /// The best tree found for `rows`, which is no worse than `start`.
    pub fn tree(&self, rows: Vec<u32>, start: &Tree, progress: &(dyn Fn(f64) + Sync)) -> Tree {
        let (data, costs) = (self.learner.data(), self.costs.as_deref());
        let start = Grouping::of(self.learner, start, NodeId::ROOT, rows.clone());
        // From inside the pool, each of the many short parallel passes starts without a wake-up.
        let best = rayon::scope(|_| match &data.labels {
            Labels::Classes(_) => {
                self.lower(&Errors::new(data.target.classes.len(), costs), start, progress)
            }
            Labels::Values(labels) => {
                self.lower(&Squares::new(labels, costs, &rows), start, progress)
            }
        });
        self.learner.tree_of(best.sapling(self.learner))
    }

    /// Whether every search so far ran to its end.
    pub fn proven(&self) -> bool {
        !self.stopped.load(Ordering::Relaxed)
    }

    fn must_stop(&self) -> bool {
        if self.options.interrupt.is_raised()
            || self.deadline.is_some_and(|end| Instant::now() >= end)
        {
            self.stopped.store(true, Ordering::Relaxed);
        }
        !self.proven()
    }

    fn lower(
        &self,
        objective: &impl Objective,
        mut best: Grouping,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Grouping {
        let (rows, must_stop) = (best.rows(), || self.must_stop());
        let mut solver = Solver {
            objective,
            columns: self.learner.columns(),
            limits: self.options.limits,
            tolerance: 0.0,
            must_stop: &must_stop,
            progress: None,
            solved: Default::default(),
            solved_bytes: 0,
        };
        solver.tolerance = (TOLERANCE * solver.leaf_loss(&rows)).max(f64::MIN_POSITIVE);
        let Limits { max_depth, max_leaves, .. } = self.options.limits;
        let [depth, leaves] = [max_depth, max_leaves].map(|limit| limit.unwrap_or(usize::MAX));
        let budget = Budget { depth, leaves }.tightened(rows.len());

        for reach in (0..budget.depth).take_while(|_| !must_stop()) {
            solver.improve_below(&mut best, budget, reach);
        }
        let all = Subset::new(solver.columns, rows);
        solver.progress = Some(progress);
        solver.improve(&mut best, &all, budget);
        solver.drop_idle_splits(&mut best);
        solver.shrink_if_perfect(&mut best, &all, budget);
        best
    }
}

/// A cut-off of P is best when missing its class costs 1 - P, and a false alarm P.
fn costs(learner: &Learner, options: &Options) -> Option<Vec<f64>> {
    let data = learner.data();
    let (Some(cutoff), Labels::Classes(labels)) = (&options.cutoff, &data.labels) else {
        return learner.weights().map(<[f64]>::to_vec);
    };
    let cost = |(row, &label): (u32, &u32)| {
        let is_named = data.target.classes[label as usize] == cutoff.class;
        weight_of(learner.weights(), row)
            * if is_named { 1.0 - cutoff.probability } else { cutoff.probability }
    };
    Some((0..).zip(labels).map(cost).collect())
}

impl<O: Objective> Solver<'_, O> {
    fn loss_of(&self, tree: &Grouping) -> f64 {
        tree.leaves().into_iter().map(|rows| self.leaf_loss(rows)).sum()
    }

    /// Replaces `tree` if one within `budget` has a loss under `ceiling`.
    fn replace(
        &mut self,
        tree: &mut Grouping,
        rows: &Subset,
        budget: Budget,
        ceiling: f64,
    ) -> bool {
        let strict = self.limits.min_leaf > 1 || self.limits.min_split > 2;
        let answer = self.solve(rows, Goal { budget, strict, floor: 0.0, ceiling });
        let better = answer.tree.filter(|_| answer.loss < ceiling - self.tolerance);
        better.map(|better| *tree = better).is_some()
    }

    fn improve(&mut self, tree: &mut Grouping, rows: &Subset, budget: Budget) {
        self.replace(tree, rows, budget, self.loss_of(tree));
    }

    /// Solves each subtree whose budget allows a depth of `reach`.
    fn improve_below(&mut self, tree: &mut Grouping, budget: Budget, reach: usize) {
        let Grouping::Fork(_, sides) = tree else { return };
        for side in 0..2 {
            let (leaves, rows) =
                (budget.leaves - sides[1 - side].leaves().len(), sides[side].rows());
            let budget = Budget { depth: budget.depth - 1, leaves }.tightened(rows.len());
            if budget.depth > reach {
                self.improve_below(&mut sides[side], budget, reach);
            } else if budget.depth == reach && reach > 0 && !(self.must_stop)() {
                self.improve(&mut sides[side], &Subset::new(self.columns, rows), budget);
            }
        }
    }

    /// Only what is left of the starting tree can have any.
    fn drop_idle_splits(&self, tree: &mut Grouping) {
        if let Grouping::Fork(_, sides) = tree {
            sides.iter_mut().for_each(|side| self.drop_idle_splits(side));
            let rows = tree.rows();
            if self.leaf_loss(&rows) <= self.loss_of(tree) + self.tolerance {
                *tree = Grouping::Leaf(rows);
            }
        }
    }

    fn shrink_if_perfect(&mut self, tree: &mut Grouping, rows: &Subset, budget: Budget) {
        let mut is_perfect = self.loss_of(tree) < self.tolerance;
        while is_perfect && let leaves @ 1.. = tree.leaves().len() - 1 {
            is_perfect =
                self.replace(tree, rows, Budget { leaves, ..budget }, 2.0 * self.tolerance);
        }
    }
}
