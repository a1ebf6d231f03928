//! Chooses a tree's size by validation, and scores that choice on rows that had no part in it.
//!
//! The rows are dealt into ten folds, and each *trial* grows its trees without two of them. The
//! final tree is tuned on all that the trials held out. A fold is scored by a trial that held it
//! out, tuned only on the other folds of such trials. So neither the trees nor the tuning behind a
//! fold's score have met its rows, and the score costs no further trees.

use std::sync::Mutex;

use rayon::prelude::*;
use treecast_model::{Model, SizeScore};

use super::curve::{Basis, Curve, Ladder, Point, first_least};
use super::grower::Grower;
use super::schedule::{FOLDS, ROUND, Schedule};
use super::sketch::{Part, Sketch, leaf_count, to_tree};
use super::workshop::Workshop;
use super::{prune, rare, shrink};
use crate::folds::{Folds, pairs};
use crate::score::Answers;
use crate::{Criterion, Error, Progress, Prune, Trained};

/// A mean of fewer rows is mostly noise, and yet an outlier's own leaf would gain much.
const FEWEST_IN_A_MEAN: usize = 5;

/// One validation of one table.
pub(super) struct Validation<'a> {
    grower: &'a Grower<'a>,
    shop: Workshop<'a>,
    prune: Prune,
    rows: &'a [u32],
    folds: Folds<'a>,
    schedule: Schedule,
    ladder: Ladder,
    /// The strengths of shrinkage to choose from.
    strengths: Vec<f64>,
}

/// The trees that were grown without two folds.
struct Trial {
    held_out: [usize; 2],
    contenders: Vec<Sketch>,
    /// For each of the two folds, a curve for each strength of each contender.
    curves: [Vec<Curve>; 2],
}

/// How a tree is made from the contenders.
#[derive(Clone, Copy)]
struct Choice {
    /// Which of a trial's curves.
    variant: usize,
    rung: usize,
}

impl<'a> Validation<'a> {
    pub fn new(grower: &'a Grower<'a>, prune: Prune, rows: &'a [u32]) -> Self {
        /// Nodes with less than this share of a large table take most of the time, and seldom last.
        const SMALLEST_SPLIT: usize = 1 << 14;
        let mut shop = grower.workshop();
        let (learner, is_auto) = (shop.learner, prune == Prune::Auto);
        if is_auto {
            shop.limits.min_split = shop.limits.min_split.max(rows.len() / SMALLEST_SPLIT);
            if learner.criterion() == Criterion::Mse && !learner.options().keeps_min_leaf {
                shop.limits.min_leaf = shop.limits.min_leaf.max(FEWEST_IN_A_MEAN);
            }
        }
        let basis = if is_auto { Basis::Loss } else { Basis::Impurity };
        let ladder = Ladder::new(basis, &Part::new(None, shop.summarize(rows)));
        let folds = Folds::new(learner.data(), rows, FOLDS, learner.options().seed);
        let shrinks = is_auto && learner.criterion() == Criterion::Mse;
        let strengths = if shrinks { vec![0.0, 3.0, 10.0, 30.0] } else { vec![0.0] };
        let schedule = Schedule::new(&shop, grower.search, prune);
        Self { grower, shop, prune, rows, folds, schedule, ladder, strengths }
    }

    pub fn run(&self) -> Result<Trained, Error> {
        let (contenders, trials) = self.grow_all()?;
        let halves = Vec::from_iter(trials.iter().flat_map(|trial| &trial.curves));
        let repeats = (trials.len() as f64 / ROUND as f64).max(1.0);
        let (choice, curve) = self.choose(&halves, repeats);
        let chosen = self.apply(choice, &contenders, self.rows);
        let mut trained = Trained::new(self.model(&chosen)?);
        trained.held_out = Some(self.held_out(&trials)?.score(&trained.model.target));
        let contender = &contenders[choice.variant / self.strengths.len()];
        trained.sizes = self.sizes(contender, &trials, &curve, repeats, leaf_count(&chosen));
        if self.prune != Prune::Auto {
            let alpha = self.ladder.price(choice.rung) / chosen[0].summary.stats.weight;
            trained.remarks.push(format!("Cross-validation chose --ccp-alpha {alpha:e}."));
        }
        Ok(trained)
    }

    /// The contenders for all rows, and the trials. None waits for another.
    fn grow_all(&self) -> Result<(Vec<Sketch>, Vec<Trial>), Error> {
        let count = self.schedule.trials;
        let shares = Mutex::new(vec![0.0; count + 1]);
        let report = |job: usize, done: f64| {
            let mut shares = shares.lock().expect("no thread panics with the lock");
            shares[job] = done;
            let done = shares.iter().sum::<f64>() / shares.len() as f64;
            (self.grower.observer)(Progress { stage: "growing and validating", done });
        };
        let grow = |job: usize, rows: &[u32], allowance| {
            let contenders = self
                .grower
                .contenders(self.shop.limits, rows, allowance, &|done| report(job, done));
            report(job, 1.0);
            contenders
        };
        let trial = |(job, held_out): (usize, [usize; 2])| {
            let contenders = grow(job, &self.folds.outside(&held_out), self.schedule.allowance)?;
            let curves = held_out.map(|fold| self.curves(&contenders, &self.folds.inside(fold)));
            Ok(Trial { held_out, contenders, curves })
        };
        let jobs = Vec::from_iter(pairs(FOLDS).take(count).enumerate());
        let trials = || jobs.into_par_iter().with_max_len(1).map(trial).collect();
        let (contenders, trials): (_, Result<_, Error>) =
            rayon::join(|| grow(count, self.rows, self.schedule.final_allowance()), trials);
        Ok((contenders?, trials?))
    }

    fn curves(&self, contenders: &[Sketch], rows: &[u32]) -> Vec<Curve> {
        let Workshop { columns, loss, .. } = &self.shop;
        let variants = contenders.iter().flat_map(|sketch| {
            self.strengths.iter().map(move |&strength| shrink::shrunk(loss, sketch, strength))
        });
        variants.map(|sketch| self.ladder.curve(columns, loss, &sketch, rows)).collect()
    }

    /// The best choice by the curves of some held-out folds, and the summed curve of its variant.
    fn choose(&self, halves: &[&Vec<Curve>], repeats: f64) -> (Choice, Curve) {
        let summed = |variant: usize| Curve::sum(halves.iter().map(|curves| &curves[variant]));
        let mut curves = Vec::from_iter((0..halves[0].len()).map(summed));
        let greedy = curves[0].0[first_least(&curves[0].losses())];
        let chance = greedy.standard_error(repeats) / greedy.mean().max(f64::MIN_POSITIVE);
        let thrift = self.thrift(chance);
        let merits = |curve: &Curve| match self.prune {
            Prune::Auto => curve.merits(thrift, chance),
            _ => curve.0.iter().map(|point| point.mean()).collect(),
        };
        let mut merits: Vec<Vec<f64>> = curves.iter().map(merits).collect();
        if self.schedule.allowance.guide.is_some() {
            // A guided tree is usually the best, so another must beat it by more than chance.
            let guided = merits.len() - self.strengths.len();
            merits[guided..].iter_mut().flatten().for_each(|merit| *merit -= chance);
        }
        let least: Vec<f64> = merits.iter().map(|merits| merits[first_least(merits)]).collect();
        let variant = first_least(&least);
        let (curve, mut rung) = (curves.swap_remove(variant), first_least(&merits[variant]));
        if self.prune == Prune::Cv1se {
            let bar = curve.0[rung].mean() + curve.0[rung].standard_error(repeats);
            rung = curve.0.iter().position(|point| point.mean() <= bar).unwrap_or(rung);
        }
        (Choice { variant, rung }, curve)
    }

    /// A tree's loss is multiplied by this power of its leaves before it is compared. It is greater
    /// where `chance`, the relative standard error of the loss, makes a gain less certain.
    fn thrift(&self, chance: f64) -> f64 {
        // Users see the root of a squared error.
        let power = if self.shop.learner.criterion() == Criterion::Mse { 2.0 } else { 1.0 };
        let thrift = (0.03 * power + 0.6 * chance).min(0.2);
        if self.shop.limits.max_leaves.is_some() { 0.0 } else { thrift }
    }

    fn apply(
        &self,
        Choice { variant, rung }: Choice,
        contenders: &[Sketch],
        rows: &[u32],
    ) -> Sketch {
        let count = self.strengths.len();
        let pruned = self.ladder.prune(&contenders[variant / count], rung);
        if self.prune != Prune::Auto {
            return pruned;
        }
        let rescued = rare::rescued(&self.grower.workshop(), pruned, rows);
        shrink::shrunk(&self.shop.loss, &rescued, self.strengths[variant % count])
    }

    fn model(&self, sketch: &[Part]) -> Result<Model, Error> {
        self.shop.learner.model(to_tree(sketch))
    }

    /// The answers for the folds of the first round.
    fn held_out(&self, trials: &[Trial]) -> Result<Answers, Error> {
        let model_for = |(trial, fold): (&Trial, usize)| {
            let partners = trials.iter().filter_map(|other| {
                let side = other.held_out.iter().position(|&own| own == fold)?;
                Some(&other.curves[1 - side])
            });
            let (choice, _) = self.choose(&Vec::from_iter(partners), 1.0);
            let sketch =
                self.apply(choice, &trial.contenders, &self.folds.outside(&trial.held_out));
            Ok((self.model(&sketch)?, fold))
        };
        let scored =
            trials.iter().take(ROUND).flat_map(|trial| trial.held_out.map(|fold| (trial, fold)));
        let models: Result<Vec<_>, Error> =
            Vec::from_iter(scored).into_par_iter().map(model_for).collect();
        let mut answers = Answers::default();
        for (model, fold) in models? {
            answers.ask(&model, self.shop.learner.data(), &self.folds.inside(fold));
        }
        Ok(answers)
    }

    /// How the trials' trees do with this many leaves. `curve` is that of the chosen variant.
    fn at_size(&self, leaves: usize, trials: &[Trial], curve: &Curve) -> Point {
        /// Pruning paths skip small sizes, and one leaf matters there, so those are cut exactly.
        const MOST_EXACT: usize = 16;
        let least = |points: Vec<Point>, key: &dyn Fn(&Point) -> f64| {
            points[first_least(&Vec::from_iter(points.iter().map(key)))]
        };
        if leaves > MOST_EXACT {
            let gap = |point: &Point| (point.leaves / point.weight - leaves as f64).abs();
            return least(curve.0.clone(), &gap);
        }
        let Workshop { columns, loss, .. } = &self.shop;
        let of_contender = |index: usize| {
            let of_trial = |trial: &Trial| {
                let sketch = prune::within(&trial.contenders[index], 0.0, leaves);
                let rows = trial.held_out.map(|fold| self.folds.inside(fold)).concat();
                self.ladder.curve(columns, loss, &sketch, &rows)
            };
            let curves: Vec<Curve> = trials.par_iter().map(of_trial).collect();
            *Curve::sum(&curves).0.last().expect("a ladder has rungs")
        };
        least((0..trials[0].contenders.len()).map(of_contender).collect(), &|point| point.mean())
    }

    /// A line for the chosen size, and for others that are each a good step larger than the last.
    fn sizes(
        &self,
        contender: &[Part],
        trials: &[Trial],
        curve: &Curve,
        repeats: f64,
        chosen: usize,
    ) -> Vec<SizeScore> {
        const STEP: f64 = 1.4;
        let line = |leaves: usize| {
            let point = self.at_size(leaves, trials, curve);
            let (mean, error) = (point.mean(), point.standard_error(repeats));
            let (loss, standard_error) = match self.shop.learner.criterion() {
                Criterion::Mse if mean > 0.0 => (mean.sqrt(), error / (2.0 * mean.sqrt())),
                _ => (mean, error),
            };
            SizeScore { leaves, loss, standard_error, chosen: leaves == chosen }
        };
        let mut lines: Vec<SizeScore> = Vec::new();
        for leaves in self.ladder.sizes(contender) {
            if lines.last().is_none_or(|last| leaves as f64 >= last.leaves as f64 * STEP) {
                lines.push(line(leaves));
            }
        }
        lines.retain(|line| !line.chosen);
        lines.push(line(chosen));
        lines.sort_by_key(|line| line.leaves);
        lines
    }
}
