//! Gradient boosting, and when to stop it.

mod booster;
mod loss;
mod monotone;

use rayon::prelude::*;
use treecast_model::{Model, Sum, Tree};

use crate::folds::Folds;
use crate::grow::Growth;
use crate::measure::Restraints;
use crate::random::Random;
use crate::score::Answers;
use crate::{Error, Learner, Limits, Observer, Options, Progress, Trained};
use booster::Booster;
use loss::Loss;

/// With 64 leaves at most, a compiled tree keeps each row's place in a byte.
const DEPTH: usize = 6;
/// Validation would be noise on fewer rows.
const LEAST_VALIDATED_ROWS: usize = 50;
const UNVALIDATED_ROUNDS: usize = 100;
const MAX_ROUNDS: usize = 1000;
/// The rounds within which the held-out loss must fall.
const PATIENCE: usize = 20;

/// Boosts for the rounds that were asked for, or for as many as help held-out rows.
pub(crate) fn boost(
    learner: &Learner,
    options: &Options,
    observer: Observer,
) -> Result<Trained, Error> {
    let recipe = Recipe::new(learner, options)?;
    let (row_count, mut remarks) = (learner.data().row_count(), Vec::new());
    if options.ensemble.trees.is_some() || row_count < LEAST_VALIDATED_ROWS {
        let rounds = options.ensemble.trees.unwrap_or_else(|| {
            remarks.push(format!(
                "{row_count} rows are too few to validate on, so boosting ran \
                 {UNVALIDATED_ROUNDS} rounds; --trees sets another number."
            ));
            UNVALIDATED_ROUNDS
        });
        let model = recipe.model(recipe.fit(rounds, observer))?;
        return Ok(Trained { remarks, ..Trained::new(model) });
    }

    let Trial { mut boosters, rounds, scores } = Trial::run(&recipe, options.seed, observer);
    remarks.push(if rounds + PATIENCE > MAX_ROUNDS {
        format!(
            "Boosting was still improving at its limit of {MAX_ROUNDS} rounds; try more --trees \
             or a higher --learning-rate."
        )
    } else {
        format!("Boosting stopped at round {rounds}, after which the held-out rows gained no more.")
    });
    let width = recipe.loss.base.len();
    let trees = if boosters[0].held_out.len() * 10 > row_count {
        // That is too many rows to leave unused.
        recipe.fit(rounds, observer)
    } else {
        boosters[0].trees.drain(..rounds * width).collect()
    };
    let (model, mut answers) = (recipe.model(trees)?, Answers::default());
    let rows = boosters.iter().flat_map(|booster| &booster.held_out);
    for (&row, totals) in rows.zip(scores.chunks_exact(width)) {
        answers.tell(&model, learner.data(), row, totals);
    }
    let held_out = Some(answers.score(&model.target));
    Ok(Trained { held_out, remarks, ..Trained::new(model) })
}

/// Everything that stays the same from round to round.
struct Recipe<'a> {
    learner: &'a Learner<'a>,
    loss: Loss<'a>,
    growth: Growth<'a>,
    restraints: Restraints,
    learning_rate: f64,
    row_share: f64,
    feature_share: f64,
    random: Random,
}

impl<'a> Recipe<'a> {
    fn new(learner: &'a Learner, options: &Options) -> Result<Self, Error> {
        let (asked, limits, loss) = (&options.ensemble, options.limits, Loss::new(learner));
        let max_depth = limits.max_depth.or(limits.max_leaves.is_none().then_some(DEPTH));
        let mut growth = learner.growth(Limits { max_depth, ..limits });
        // A split that gains nothing would only make the model larger.
        growth.limits.min_gain =
            (growth.limits.min_gain / loss.gain_factor()).max(f64::MIN_POSITIVE);
        // Chance keeps a model of few rows from fitting their noise, and only slows one of many.
        let (row_share, feature_share) = match learner.data().row_count() {
            0..10_000 => (0.8, 0.5),
            10_000..100_000 => (1.0, 0.5),
            _ => (1.0, 1.0),
        };
        Ok(Self {
            learner,
            loss,
            growth,
            restraints: Restraints {
                l2: asked.l2.unwrap_or(1.0),
                least_curvature: 0.1,
                level_smoothing: 10.0,
                directions: monotone::directions(learner.data(), asked)?,
            },
            learning_rate: asked.learning_rate.unwrap_or(0.1),
            row_share: asked.row_share.unwrap_or(row_share),
            feature_share: asked.feature_share.unwrap_or(feature_share),
            random: Random::new(options.seed),
        })
    }

    /// Boosts on all rows.
    fn fit(&self, rounds: usize, observer: Observer) -> Vec<Tree> {
        let rows = (0..self.learner.data().row_count() as u32).collect();
        let mut booster = Booster::new(self, rows, Vec::new());
        for round in 0..rounds {
            observer(Progress { stage: "boosting", done: round as f64 / rounds as f64 });
            booster.advance(rayon::current_num_threads());
        }
        booster.trees
    }

    fn model(&self, trees: Vec<Tree>) -> Result<Model, Error> {
        let mut draft = self.learner.draft("boost", trees);
        draft.origin.criterion = Some(self.loss.name().into());
        draft.sum = Sum { base: self.loss.base.clone(), ..Sum::plain(0) };
        draft.link = self.loss.link();
        Ok(Model::new(draft)?)
    }
}

/// Boosting with rows held out, to find how many rounds help.
struct Trial<'a> {
    /// One per fold that was held out.
    boosters: Vec<Booster<'a>>,
    rounds: usize,
    /// The scores of their held-out rows after that many rounds.
    scores: Vec<f64>,
}

impl<'a> Trial<'a> {
    fn run(recipe: &'a Recipe, seed: u64, observer: Observer) -> Self {
        /// A small table takes turns at holding out folds until this many rows were.
        const LEAST_HELD_OUT: usize = 3_000;
        const MOST_HELD_OUT: usize = 30_000;
        const LEAST_FOLDS: usize = 5;
        /// The loss must fall by this much, and by the next.
        const SHARE_OF_LOSS: f64 = 1e-3;
        /// Where classes can be told apart exactly, the loss falls by a steady share for ever.
        const SHARE_OF_FIRST_LOSS: f64 = 3e-5;

        let data = recipe.learner.data();
        let rows = Vec::from_iter(0..data.row_count() as u32);
        let fold_count = rows.len().div_ceil(MOST_HELD_OUT).max(LEAST_FOLDS);
        let folds = Folds::new(data, &rows, fold_count, seed);
        let used = LEAST_HELD_OUT.div_ceil(rows.len() / fold_count).min(fold_count);
        let booster = |fold| Booster::new(recipe, folds.outside(&[fold]), folds.inside(fold));
        let mut trial =
            Self { boosters: (0..used).map(booster).collect(), rounds: 0, scores: vec![] };

        let threads = rayon::current_num_threads().div_ceil(used);
        let first_loss: f64 = trial.boosters.iter().map(Booster::held_out_loss).sum();
        let mut bar = f64::INFINITY;
        for round in 1..=MAX_ROUNDS {
            observer(Progress { stage: "validating", done: round as f64 / MAX_ROUNDS as f64 });
            let advance = |booster: &mut Booster| {
                booster.advance(threads);
                booster.held_out_loss()
            };
            let losses: Vec<f64> = trial.boosters.par_iter_mut().map(advance).collect();
            let loss: f64 = losses.into_iter().sum();
            if loss < bar {
                bar = loss * (1.0 - SHARE_OF_LOSS) - first_loss * SHARE_OF_FIRST_LOSS;
                trial.rounds = round;
                trial.scores = trial.boosters.iter().flat_map(Booster::held_out_scores).collect();
            } else if round >= trial.rounds + PATIENCE {
                break;
            }
        }
        trial
    }
}
