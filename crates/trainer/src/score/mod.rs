//! Measures a model against labelled rows.

mod classes;
mod folds;
mod values;

use rayon::prelude::*;
use treecast_data::{Dataset, Labels};
use treecast_engine::Predictor;
use treecast_model::{
    Cutoff, DecisionRule, Model, Outcome, Prediction, ScoreDetail, Scores, Target,
};

use crate::random::Random;
use crate::summary::weight_of;
pub use folds::cross_validate;
pub(crate) use folds::subset;

/// Rows that one thread lays out flat and answers at a time.
const BLOCK_ROWS: usize = 2048;

/// Scores `model` on every row of `data`, of which there must be at least one.
///
/// `data` must have the model's features. Its classes start with the model's, and may go on with
/// others, whose rows all count as errors.
pub fn score(model: &Model, data: &Dataset) -> Scores {
    let mut answers = Answers::default();
    answers.ask(model, data, &Vec::from_iter(0..data.row_count() as u32));
    answers.score(&data.target)
}

/// Like [`score`] on at most 100,000 rows, spread over the table. Scoring them all would take a
/// good part of the time that learning from them does.
pub(crate) fn score_sample(model: &Model, data: &Dataset) -> Scores {
    const MOST_ROWS: usize = 100_000;
    let (all, mut random) = (data.row_count(), Random::new(0));
    let count = all.min(MOST_ROWS);
    let start = |stretch: usize| (stretch as u64 * all as u64 / count as u64) as usize;
    let row = |stretch| (start(stretch) + random.below(start(stretch + 1) - start(stretch))) as u32;
    let mut answers = Answers::default();
    answers.ask(model, data, &Vec::from_iter((0..count).map(row)));
    answers.score(&data.target)
}

/// Like [`score`] for a classification tree whose leaves have counted the rows already, which
/// spares a pass over them.
pub(crate) fn score_from_leaves(model: &Model) -> Option<Scores> {
    let mut answers = Answers::default();
    for node in model.single_tree()?.nodes() {
        let Some(leaf) = node.leaf() else { continue };
        let stats = node.stats.as_ref()?;
        let Some(Outcome::Classes(classes)) = &stats.outcome else { return None };
        let totals = model.totals_of([leaf]);
        for (class, &weight) in classes.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
            answers.labels.push(class as f64);
            answers.weights.push(weight);
            answers.predictions.push(as_number(model.prediction_from(&totals)));
            answers.shares.extend(model.proba_from(&totals));
        }
        answers.rows += stats.rows? as usize;
    }
    answers.note_cutoff(model);
    Some(answers.score(&model.target))
}

/// What models said of some rows. In cross-validation, each fold's model adds its own rows.
///
/// An entry is a row, or several that share a label and an answer.
#[derive(Default)]
pub(crate) struct Answers {
    rows: usize,
    /// A value, or the index of a class, per entry.
    labels: Vec<f64>,
    pub predictions: Vec<f64>,
    weights: Vec<f64>,
    /// For each entry in turn, a probability per class of the model.
    pub shares: Vec<f64>,
    cutoff: Option<Cutoff>,
}

impl Answers {
    /// Asks `model` about `rows`.
    pub fn ask(&mut self, model: &Model, data: &Dataset, rows: &[u32]) {
        let (predictor, used) = (Predictor::new(model), model.used_features());
        let slots = model.features.len();
        let answer = |rows: &[u32]| {
            let mut flat = vec![0.0; rows.len() * slots];
            for slot in used.iter().map(|feature| feature.index()) {
                for (at, &row) in rows.iter().enumerate() {
                    flat[at * slots + slot] = data.columns[slot].slot(row as usize);
                }
            }
            let answers = predictor.answer(&flat, rows.len());
            (answers.predictions(), answers.probabilities())
        };
        let blocks: Vec<_> = rows.par_chunks(BLOCK_ROWS).map(answer).collect();
        for (predictions, shares) in blocks {
            self.predictions.extend(predictions.into_iter().map(as_number));
            self.shares.extend(shares);
        }
        self.add_rows(data, rows);
        self.note_cutoff(model);
    }

    /// Records the answer that `model` gives from these sums of leaves.
    pub fn tell(&mut self, model: &Model, data: &Dataset, row: u32, totals: &[f64]) {
        self.predictions.push(as_number(model.prediction_from(totals)));
        self.shares.extend(model.proba_from(totals));
        self.add_rows(data, &[row]);
        self.note_cutoff(model);
    }

    /// Compares the answers with the labels.
    pub fn score(&self, target: &Target) -> Scores {
        let detail = if target.is_classification() {
            ScoreDetail::Classes(classes::score(self, &target.classes))
        } else {
            ScoreDetail::Values(values::score(&self.predictions, &self.labels, &self.weights))
        };
        Scores { rows: self.rows, weight: self.weights.iter().sum(), detail }
    }

    fn add_rows(&mut self, data: &Dataset, rows: &[u32]) {
        self.labels.extend(rows.iter().map(|&row| match &data.labels {
            Labels::Classes(labels) => f64::from(labels[row as usize]),
            Labels::Values(labels) => labels[row as usize],
        }));
        self.weights.extend(rows.iter().map(|&row| weight_of(data.weights.as_deref(), row)));
        self.rows += rows.len();
    }

    fn note_cutoff(&mut self, model: &Model) {
        if let DecisionRule::Cutoff(cutoff) = &model.rule {
            self.cutoff = Some(cutoff.clone());
        }
    }
}

fn as_number(prediction: Prediction) -> f64 {
    match prediction {
        Prediction::Class(class) => class as f64,
        Prediction::Value(value) => value,
    }
}

fn weighted_mean(values: impl Iterator<Item = f64>, weights: &[f64]) -> f64 {
    let sum: f64 = values.zip(weights).map(|(value, weight)| value * weight).sum();
    sum / weights.iter().sum::<f64>()
}

/// `part / whole`, unless there is no whole.
fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
