//! Branch and bound: the best tree for a subset within a budget, or a proof that none beats a bar.
//!
//! With `--min-leaf` or `--min-split`, fewer rows can have a greater loss. So bounds always come
//! from the *loose* problem without them, and the strict one is solved only where those allow.

use std::collections::HashMap;

use super::attempt::Attempt;
use super::grouping::Grouping;
use super::objective::Objective;
use super::subset::{Entry, Subset};
use crate::{Columns, Limits};

/// Solved subsets are forgotten when they hold about this many bytes.
const MEMORY: usize = 1 << 28;

/// The most depth and leaves that a tree may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Budget {
    pub depth: usize,
    pub leaves: usize,
}

/// What is asked for a subset.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub budget: Budget,
    /// Whether the limits on the rows of a node apply.
    pub strict: bool,
    /// No tree has a lower loss, so one that reaches it ends the search.
    pub floor: f64,
    /// Only a lower loss is of interest.
    pub ceiling: f64,
}

/// The best tree and its loss, or without a tree, a loss that none is under.
#[derive(Clone)]
pub(super) struct Answer {
    pub loss: f64,
    pub tree: Option<Grouping>,
}

pub(super) struct Solver<'a, O> {
    pub objective: &'a O,
    pub columns: &'a Columns<'a>,
    pub limits: Limits,
    /// Losses closer than this differ only by rounding.
    pub tolerance: f64,
    /// Once this is true, every answer is merely the best so far.
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
    /// Hears what share of the thresholds of the next subset are ruled out.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
    pub solved: HashMap<(Vec<u32>, Budget, bool), Answer>,
    pub solved_bytes: usize,
}

impl Budget {
    /// The least budget that allows the same trees on this many rows.
    pub fn tightened(self, rows: usize) -> Self {
        let leaves = self.leaves.min(2usize.saturating_pow(self.depth.min(64) as u32)).min(rows);
        Self { depth: self.depth.min(leaves.max(1) - 1), leaves }
    }

    /// Each way to share the leaves between the sides of a split, the most even first.
    pub fn shares(self) -> Vec<[Self; 2]> {
        let side = |leaves| Self { depth: self.depth - 1, leaves }.tightened(usize::MAX);
        let most = side(self.leaves - 1).leaves;
        let mut left = Vec::from_iter(self.leaves - most..=most);
        left.sort_by_key(|left| (2 * left).abs_diff(self.leaves));
        left.into_iter().map(|left| [side(left), side(self.leaves - left)]).collect()
    }
}

impl<O: Objective> Solver<'_, O> {
    pub fn leaf_loss(&self, rows: &[u32]) -> f64 {
        let entries = rows.iter().map(|&row| Entry::of(self.columns.data(), row));
        self.objective.loss(&self.objective.tally(entries))
    }

    pub fn solve(&mut self, subset: &Subset, goal: Goal) -> Answer {
        let mut goal = Goal { budget: goal.budget.tightened(subset.rows.len()), ..goal };
        let Limits { min_leaf, min_split, .. } = self.limits;
        if goal.strict && subset.rows.len() < min_split.max(2 * min_leaf) {
            goal.budget = Budget { depth: 0, leaves: 1 };
        } else if goal.strict {
            let loose = self.solve(subset, Goal { strict: false, ..goal });
            if loose.tree.as_ref().is_none_or(|it| it.size_within(min_leaf, min_split).is_some()) {
                return loose;
            }
            goal.floor = loose.loss;
        }
        let key = (goal.budget.depth > 1).then(|| (subset.rows.clone(), goal.budget, goal.strict));
        match key.as_ref().and_then(|key| self.solved.get(key)) {
            Some(known) if known.tree.is_some() => return known.clone(),
            Some(known) => goal.floor = goal.floor.max(known.loss),
            None => {}
        }
        let best = Answer { loss: goal.ceiling.max(goal.floor), tree: None };
        if goal.floor >= goal.ceiling {
            return best;
        }
        let answer = Attempt { solver: self, subset, goal, best }.run();
        key.into_iter().for_each(|key| self.remember(key, answer.clone()));
        answer
    }

    fn remember(&mut self, key: (Vec<u32>, Budget, bool), answer: Answer) {
        self.solved_bytes += 8 * key.0.len() + 128 * key.1.leaves;
        if self.solved_bytes > MEMORY {
            (self.solved, self.solved_bytes) = Default::default();
        }
        self.solved.insert(key, answer);
    }
}
