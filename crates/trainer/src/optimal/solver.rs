//! Branch and bound: the best tree for a subset within a budget, or a proof that none beats a bar.
//!
//! Only passes over the rows run in parallel, and each decision waits for all of them, so the
//! number of threads never changes which of several best trees is found.
//!
//! With `--min-leaf` or `--min-split`, fewer rows can have a greater loss. So bounds always come
//! from the *loose* problem without them, and the strict one is solved only where those allow.

use std::collections::HashMap;

use rayon::prelude::*;
use treecast_data::Dataset;

use super::grouping::Grouping;
use super::objective::Objective;
use super::stumps::{Side, Stumps, THRESHOLDS, sweep};
use super::subset::{Axis, Entry, Subset, rows_of};
use super::thresholds::{Probe, Thresholds};
use crate::Limits;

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
    pub data: &'a Dataset,
    pub limits: Limits,
    /// Losses closer than this differ only by rounding.
    pub tolerance: f64,
    /// Once this is true, every answer is merely the best so far.
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
    /// Hears what share of the thresholds of the next subset are ruled out.
    pub progress: Option<&'a dyn Fn(f64)>,
    pub solved: HashMap<(Vec<u32>, Budget, bool), Answer>,
    pub solved_bytes: usize,
}

/// The search of one subset.
struct Attempt<'s, 'a, O> {
    solver: &'s mut Solver<'a, O>,
    subset: &'s Subset,
    goal: Goal,
    best: Answer,
}

/// An axis at the root, with a budget for each side.
struct Root<'s> {
    axis: &'s Axis,
    budgets: [Budget; 2],
    thresholds: Thresholds<'s>,
}

impl Budget {
    /// The least budget that allows the same trees on this many rows.
    pub fn tightened(self, rows: usize) -> Self {
        let leaves = self.leaves.min(2usize.saturating_pow(self.depth.min(64) as u32)).min(rows);
        Self { depth: self.depth.min(leaves.max(1) - 1), leaves }
    }

    /// Each way to share the leaves between the sides of a split, the most even first.
    fn shares(self) -> Vec<[Self; 2]> {
        let side = |leaves| Self { depth: self.depth - 1, leaves }.tightened(usize::MAX);
        let most = side(self.leaves - 1).leaves;
        let mut left = Vec::from_iter(self.leaves - most..=most);
        left.sort_by_key(|left| (2 * left).abs_diff(self.leaves));
        left.into_iter().map(|left| [side(left), side(self.leaves - left)]).collect()
    }
}

impl<O: Objective> Solver<'_, O> {
    pub fn leaf_loss(&self, rows: &[u32]) -> f64 {
        let entries = rows.iter().map(|&row| Entry::of(self.data, row));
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
        let key = (goal.budget.depth > 0).then(|| (subset.rows.clone(), goal.budget, goal.strict));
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

impl<'s, O: Objective> Attempt<'s, '_, O> {
    fn run(mut self) -> Answer {
        let (subset, budget) = (self.subset, self.goal.budget);
        let progress = self.solver.progress.take();
        self.offer(self.solver.leaf_loss(&subset.rows), || Grouping::Leaf(subset.rows.clone()));
        if budget.depth == 1 {
            subset.axes.iter().for_each(|axis| self.try_stump(axis));
        } else if budget.depth > 1 && self.goes_on() {
            let (with_levels, ordered): (Vec<_>, _) =
                subset.axes.iter().partition(|a| a.has_levels);
            let roots = self.roots(ordered);
            self.try_thresholds(roots, progress.unwrap_or(&|_| {}));
            for budgets in budget.shares() {
                with_levels.iter().for_each(|axis| self.try_sets(axis, budgets));
            }
        }
        self.best
    }

    /// A better tree's loss is under this.
    fn bar(&self) -> f64 {
        self.best.loss - self.solver.tolerance
    }

    fn goes_on(&self) -> bool {
        self.bar() > self.goal.floor.max(0.0) && !(self.solver.must_stop)()
    }

    fn offer(&mut self, loss: f64, tree: impl FnOnce() -> Grouping) {
        if loss < self.bar() {
            self.best = Answer { loss, tree: Some(tree()) };
        }
    }

    fn try_stump(&mut self, axis: &Axis) {
        let objective = self.solver.objective;
        let least = if self.goal.strict { self.solver.limits.min_leaf } else { 1 };
        let allowed = least..axis.entries.len() + 1 - least;
        let fork =
            |sides: [Vec<u32>; 2]| Grouping::Fork(axis.feature, sides.map(Grouping::Leaf).into());
        if !axis.has_levels {
            let whole = objective.tally(axis.entries.iter().copied());
            let before = &mut objective.tally([]);
            let (loss, count) = sweep(objective, axis.entries.iter(), before, &whole, allowed);
            let sides = <[_; 2]>::from(axis.entries.split_at(count));
            return self.offer(loss, || fork(sides.map(|side| rows_of(side).collect())));
        }
        let levels = Vec::from_iter(axis.runs().map(|run| objective.tally(run.iter().copied())));
        let (loss, is_left) = objective.best_sets(&levels);
        if loss < self.bar() {
            let sides = sides_of(axis.runs(), &is_left);
            if allowed.contains(&sides[0].len()) {
                self.offer(loss, || fork(sides));
            } else {
                self.try_sets(axis, [Budget { depth: 0, leaves: 1 }; 2]);
            }
        }
    }

    /// Also tries the smaller trees that one side's budget allows, so that those win a tie.
    fn roots(&mut self, axes: Vec<&'s Axis>) -> Vec<Root<'s>> {
        let mut roots = Vec::new();
        for budgets in self.goal.budget.shares() {
            let whole = budgets.map(|budget| {
                let goal = Goal { budget, strict: false, floor: 0.0, ceiling: f64::INFINITY };
                let loose = self.solver.solve(self.subset, goal).loss;
                if loose < self.bar() {
                    let goal = Goal { budget, ceiling: self.best.loss, ..self.goal };
                    let Answer { loss, tree } = self.solver.solve(self.subset, goal);
                    tree.into_iter().for_each(|tree| self.offer(loss, || tree));
                }
                loose
            });
            let root = |&axis: &&'s Axis| Root {
                axis,
                budgets,
                thresholds: Thresholds::new(&axis.edges, whole),
            };
            roots.extend(axes.iter().map(root));
        }
        roots
    }

    fn try_thresholds(&mut self, mut roots: Vec<Root<'s>>, progress: &dyn Fn(f64)) {
        let objective = self.solver.objective;
        let stumps = (self.goal.budget.depth == 2).then(|| Stumps::new(objective, self.subset));
        let open =
            |roots: &[Root]| roots.iter().map(|root| root.thresholds.open_count()).sum::<usize>();
        let at_first = open(&roots);
        while self.goes_on() {
            roots.iter_mut().for_each(|root| root.thresholds.narrow(self.bar(), objective.step()));
            roots.retain(|root| root.thresholds.open_count() > 0);
            // A good tree that is found early rules out more of the others.
            roots.sort_by(|a, b| a.thresholds.promise.total_cmp(&b.thresholds.promise));
            match &stumps {
                _ if roots.is_empty() => break,
                Some(stumps) => self.probe_many(&mut roots, stumps),
                None => roots.iter_mut().for_each(|root| self.probe_one(root)),
            }
            progress(1.0 - open(&roots) as f64 / at_first as f64);
        }
    }

    fn probe_one(&mut self, Root { axis, budgets, thresholds }: &mut Root) {
        thresholds.narrow(self.bar(), self.solver.objective.step());
        if let Some(&edge) = thresholds.pick(1).first()
            && self.goes_on()
        {
            let losses = self.try_edge(axis, edge, *budgets, thresholds.floors(edge));
            thresholds.record(Probe { edge, losses });
        }
    }

    fn probe_many(&mut self, roots: &mut [Root], stumps: &Stumps<O>) {
        let must_stop = self.solver.must_stop;
        let probe = |Root { axis, budgets, thresholds }: &mut Root| {
            let edges = if must_stop() { return Vec::new() } else { thresholds.pick(THRESHOLDS) };
            let loss =
                |side: Side, budget: Budget| if budget.depth > 0 { side.stump } else { side.leaf };
            let losses =
                |[left, right]: [Side; 2]| [loss(left, budgets[0]), loss(right, budgets[1])];
            let found = edges.iter().zip(stumps.beside(axis, &edges));
            let probes =
                Vec::from_iter(found.map(|(&edge, sides)| Probe { edge, losses: losses(sides) }));
            probes.iter().for_each(|&probe| thresholds.record(probe));
            probes
        };
        let per_job = self.subset.axes_per_job(self.subset.axes.len());
        let shared = roots.par_iter_mut().with_min_len(per_job).with_max_len(per_job);
        let probes: Vec<Vec<Probe>> = shared.map(probe).collect();

        let total = |probe: &Probe| probe.losses[0] + probe.losses[1];
        let probes = roots
            .iter()
            .zip(probes)
            .flat_map(|(root, all)| all.into_iter().map(move |one| (root, one)));
        let mut hopeful = Vec::from_iter(probes.filter(|(_, probe)| total(probe) < self.bar()));
        hopeful.sort_by(|a, b| total(&a.1).total_cmp(&total(&b.1)));
        for (root, probe) in hopeful {
            if total(&probe) < self.bar() && self.goes_on() {
                self.try_edge(root.axis, probe.edge, root.budgets, probe.losses);
            }
        }
    }

    fn try_edge(
        &mut self,
        axis: &Axis,
        edge: usize,
        budgets: [Budget; 2],
        floors: [f64; 2],
    ) -> [f64; 2] {
        let sides = <[_; 2]>::from(axis.entries.split_at(axis.edges[edge] as usize));
        let sides = sides.map(|side| self.subset.only(rows_of(side)));
        self.try_fork(axis, &sides, budgets, floors, true)
    }

    /// Gives the levels their sides one by one, largest first. The rows of the rest are left out
    /// meanwhile, which bounds every way to go on.
    fn try_sets(&mut self, axis: &Axis, budgets: [Budget; 2]) {
        let mut levels = Vec::from_iter(axis.runs());
        levels.sort_by_key(|level| std::cmp::Reverse(level.len()));
        let mut pending = vec![(vec![true], [0.0; 2])];
        while let Some((is_left, mut floors)) = pending.pop()
            && self.goes_on()
        {
            let is_whole = is_left.len() == levels.len();
            // One level from the end, a bound would cost half as much as it could save.
            if is_left.contains(&false) && is_left.len() + 1 != levels.len() {
                let sides =
                    sides_of(levels.iter().copied(), &is_left).map(|rows| self.subset.only(rows));
                floors = self.try_fork(axis, &sides, budgets, floors, is_whole);
            }
            if !is_whole && floors[0] + floors[1] < self.bar() {
                pending
                    .extend([true, false].map(|side| ([&is_left[..], &[side]].concat(), floors)));
            }
        }
    }

    /// Returns a lower bound for each side. If they hold all the rows, also offers their tree.
    fn try_fork(
        &mut self,
        axis: &Axis,
        sides: &[Subset; 2],
        budgets: [Budget; 2],
        floors: [f64; 2],
        is_whole: bool,
    ) -> [f64; 2] {
        // Each side is solved as if the other reached its floor, which is further than this split
        // needs, because a higher bound rules out more neighbours.
        let solve = |attempt: &mut Self, side: usize, strict: bool, floors: [f64; 2]| {
            let ceiling = attempt.best.loss - floors[1 - side];
            let goal = Goal { budget: budgets[side], strict, floor: floors[side], ceiling };
            attempt.solver.solve(&sides[side], goal)
        };
        let mut answers = [0, 1].map(|side| solve(self, side, false, floors));
        let losses = [answers[0].loss, answers[1].loss];
        if !is_whole || losses[0] + losses[1] >= self.bar() {
            return losses;
        }
        if self.goal.strict {
            if sides.iter().any(|side| side.rows.len() < self.solver.limits.min_leaf) {
                return losses;
            }
            answers = [0, 1].map(|side| solve(self, side, true, losses));
        }
        let loss = answers[0].loss + answers[1].loss;
        if let [Some(left), Some(right)] = answers.map(|answer| answer.tree) {
            self.offer(loss, || Grouping::Fork(axis.feature, Box::new([left, right])));
        }
        losses
    }
}

/// The rows of the levels that go left, and of those that go right.
fn sides_of<'e>(levels: impl Iterator<Item = &'e [Entry]>, is_left: &[bool]) -> [Vec<u32>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for (level, &is_left) in levels.zip(is_left) {
        sides[usize::from(!is_left)].extend(rows_of(level));
    }
    sides
}
