//! Measures a model against labelled rows.

mod classes;
mod values;

use rayon::prelude::*;
use treecast_data::{Dataset, Labels};
use treecast_model::{Cutoff, DecisionRule, Model, Prediction, ScoreDetail, Scores};

/// Scores `model` on every row of `data`, of which there must be at least one.
///
/// `data` must have the model's features. Its classes start with the model's, and may go on with
/// others, whose rows all count as errors.
pub fn score(model: &Model, data: &Dataset) -> Scores {
    let mut answers = Answers::default();
    answers.add(model, data, &Vec::from_iter(0..data.row_count() as u32));
    answers.score(data)
}

/// What models said of some rows. In cross-validation, each fold's model adds its own rows.
#[derive(Default)]
pub(crate) struct Answers {
    rows: Vec<u32>,
    /// A value, or the index of a class, per row.
    predictions: Vec<f64>,
    /// For each row in turn, a probability per class of the model.
    shares: Vec<f64>,
    cutoff: Option<Cutoff>,
}

impl Answers {
    /// Asks `model` about `rows`.
    pub fn add(&mut self, model: &Model, data: &Dataset, rows: &[u32]) {
        let totals: Vec<_> =
            rows.par_iter().map(|&row| model.totals(&data.flat_row(row as usize))).collect();
        for totals in totals {
            self.predictions.push(match model.prediction_from(&totals) {
                Prediction::Class(class) => class as f64,
                Prediction::Value(value) => value,
            });
            self.shares.extend(model.proba_from(&totals));
        }
        self.rows.extend(rows);
        if let DecisionRule::Cutoff(cutoff) = &model.rule {
            self.cutoff = Some(cutoff.clone());
        }
    }

    /// Compares the answers with the labels in `data`.
    pub fn score(&self, data: &Dataset) -> Scores {
        let weights = data
            .weights
            .as_deref()
            .map_or_else(|| vec![1.0; self.rows.len()], |all| self.pick(all));
        let detail = match &data.labels {
            Labels::Classes(labels) => {
                let names = &data.target.classes;
                ScoreDetail::Classes(classes::score(self, names, &self.pick(labels), &weights))
            }
            Labels::Values(labels) => {
                ScoreDetail::Values(values::score(&self.predictions, &self.pick(labels), &weights))
            }
        };
        Scores { rows: self.rows.len(), weight: weights.iter().sum(), detail }
    }

    fn pick<T: Copy>(&self, column: &[T]) -> Vec<T> {
        self.rows.iter().map(|&row| column[row as usize]).collect()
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
