//! The search of one subset: which splits to try at its root, and in what order.
//!
//! Only passes over the rows run in parallel, and each decision waits for all of them, so the
//! number of threads never changes which of several best trees is found.

use std::collections::HashMap;

use rayon::prelude::*;

use super::grouping::Grouping;
use super::objective::Objective;
use super::solver::{Answer, Budget, Goal, Solver};
use super::stumps::{Side, Stumps, sweep};
use super::subset::{Axis, Entry, Subset, rows_of};
use super::thresholds::{Probe, Thresholds};

pub(super) struct Attempt<'s, 'a, O> {
    pub solver: &'s mut Solver<'a, O>,
    pub subset: &'s Subset,
    pub goal: Goal,
    pub best: Answer,
}

/// An axis at the root, with a budget for each side.
struct Root<'s> {
    axis: &'s Axis,
    budgets: [Budget; 2],
    thresholds: Thresholds<'s>,
}

impl<'s, O: Objective> Attempt<'s, '_, O> {
    pub fn run(mut self) -> Answer {
        let (subset, budget) = (self.subset, self.goal.budget);
        let progress = self.solver.progress.take();
        self.offer(self.solver.leaf_loss(&subset.rows), || Grouping::Leaf(subset.rows.clone()));
        if budget.depth == 1 && (self.goal.strict || subset.axes.len() == 1) {
            subset.axes.iter().for_each(|axis| self.try_stump(axis));
        } else if budget.depth == 1 {
            let best = Stumps::new(self.solver.objective, subset).best_axis();
            best.into_iter().for_each(|axis| self.try_stump(axis));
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

    /// Returns the loose loss within one side's budget. Trying it first lets it win a tie.
    fn try_smaller(&mut self, budget: Budget) -> f64 {
        let goal = Goal { budget, strict: false, floor: 0.0, ceiling: f64::INFINITY };
        let mut answer = self.solver.solve(self.subset, goal);
        let loose = answer.loss;
        if self.goal.strict {
            answer = self
                .solver
                .solve(self.subset, Goal { budget, ceiling: self.best.loss, ..self.goal });
        }
        answer.tree.into_iter().for_each(|tree| self.offer(answer.loss, || tree));
        loose
    }

    fn roots(&mut self, axes: Vec<&'s Axis>) -> Vec<Root<'s>> {
        let mut roots = Vec::new();
        let mut smaller = HashMap::new();
        for budgets in self.goal.budget.shares() {
            let whole =
                budgets.map(|it| *smaller.entry(it).or_insert_with(|| self.try_smaller(it)));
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
            let sides = self.sides_at(axis, edge, [&self.subset.axes; 2]);
            let losses = self.try_fork(axis, &sides, *budgets, thresholds.floors(edge), true);
            thresholds.record(Probe { edge, losses });
        }
    }

    fn probe_many(&mut self, roots: &mut [Root], stumps: &Stumps<O>) {
        let must_stop = self.solver.must_stop;
        let probe = |Root { axis, budgets, thresholds }: &mut Root| {
            let edges = if must_stop() {
                return Vec::new();
            } else {
                thresholds.pick(stumps.thresholds_per_pass())
            };
            let loss =
                |side: Side, budget: Budget| if budget.depth > 0 { side.stump } else { side.leaf };
            let losses =
                |[left, right]: [Side; 2]| [loss(left, budgets[0]), loss(right, budgets[1])];
            let found = edges.iter().zip(stumps.beside(axis, &edges));
            let probes = Vec::from_iter(
                found.map(|(&edge, sides)| (Probe { edge, losses: losses(sides) }, sides)),
            );
            probes.iter().for_each(|&(probe, _)| thresholds.record(probe));
            probes
        };
        let per_job = self.subset.axes_per_job(self.subset.axes.len());
        let shared = roots.par_iter_mut().with_min_len(per_job).with_max_len(per_job);
        let probes: Vec<Vec<(Probe, [Side; 2])>> = shared.map(probe).collect();

        let total = |probe: &Probe| probe.losses[0] + probe.losses[1];
        let probes = roots.iter().zip(probes).flat_map(|(root, all)| {
            all.into_iter().map(move |(probe, sides)| (root, probe, sides))
        });
        let mut hopeful = Vec::from_iter(probes.filter(|(_, probe, _)| total(probe) < self.bar()));
        hopeful.sort_by(|a, b| total(&a.1).total_cmp(&total(&b.1)));
        for (root, probe, sides) in hopeful {
            if total(&probe) < self.bar() && self.goes_on() {
                let (all, strict) = (self.subset.axes.as_slice(), self.goal.strict);
                let axes = sides.map(|side| side.axis.map_or(&[][..], |best| &all[best..=best]));
                let sides =
                    self.sides_at(root.axis, probe.edge, if strict { [all; 2] } else { axes });
                self.try_fork(root.axis, &sides, root.budgets, probe.losses, true);
            }
        }
    }

    /// The rows on each side of an edge, each on the axes that its tree may use.
    fn sides_at(&self, axis: &Axis, edge: usize, axes: [&[Axis]; 2]) -> [Subset; 2] {
        let (left, right) = axis.entries.split_at(axis.edges[edge] as usize);
        [self.subset.only(rows_of(left), axes[0]), self.subset.only(rows_of(right), axes[1])]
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
                let sides = sides_of(levels.iter().copied(), &is_left)
                    .map(|rows| self.subset.only(rows.into_iter(), &self.subset.axes));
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
