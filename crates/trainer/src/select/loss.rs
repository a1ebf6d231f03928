//! What a leaf's answer costs, on its training rows and on others.

use treecast_data::Labels;
use treecast_model::{Decision, DecisionRule, Link, Outcome, Stats};

use crate::summary::weight_of;
use crate::{Criterion, Learner};

/// The price of a miss that stands in for a cut-off of 0, and its inverse for one of 1.
const DEAREST_MISS: f64 = 1e6;

/// Judges answers by what the user will score: errors, priced by the cut-off, or the criterion of a
/// regression.
#[derive(Clone)]
pub(super) struct Loss<'a> {
    labels: &'a Labels,
    weights: Option<&'a [f64]>,
    is_absolute: bool,
    decision: Decision,
    /// What an error on each class costs.
    stakes: Vec<f64>,
    /// The part that the squared error of the probabilities has beside the errors. Errors alone are
    /// flat in most directions, and too coarse to compare trees on few rows. So it is greater
    /// for a small table.
    smoothing: f64,
}

/// What a node would answer as a leaf.
#[derive(Clone)]
pub(super) struct Answer {
    pub values: Vec<f64>,
    pub class: usize,
    sum_of_squares: f64,
}

impl<'a> Loss<'a> {
    pub fn new(learner: &'a Learner) -> Self {
        let classes = &learner.data().target.classes;
        let rule = learner.options().cutoff.clone().map(DecisionRule::Cutoff).unwrap_or_default();
        let decision = rule.resolve(classes, classes.len(), Link::Identity);
        let decision = decision.expect("the learner has checked the cut-off");
        let mut stakes = vec![1.0; classes.len()];
        if let Decision::Prefer { class, share } = decision {
            stakes[class] = ((1.0 - share) / share).clamp(1.0 / DEAREST_MISS, DEAREST_MISS);
        }
        Self {
            labels: &learner.data().labels,
            weights: learner.weights(),
            is_absolute: learner.criterion() == Criterion::Mae,
            decision,
            stakes,
            smoothing: (8.0 / (learner.data().row_count() as f64).sqrt()).clamp(0.05, 0.5),
        }
    }

    /// The same loss, with probabilities that do little more than break ties between errors.
    pub fn sharp(&self) -> Self {
        Self { smoothing: 0.02, ..self.clone() }
    }

    /// The same loss, counting errors alone.
    pub fn plain(&self) -> Self {
        Self { smoothing: 0.0, ..self.clone() }
    }

    pub fn answer(&self, values: Vec<f64>) -> Answer {
        let sum_of_squares = values.iter().map(|value| value * value).sum();
        Answer { class: self.decision.class(&values), values, sum_of_squares }
    }

    pub fn weight(&self, row: u32) -> f64 {
        weight_of(self.weights, row)
    }

    /// The loss on the rows that gave `stats` and `answer`.
    pub fn of_node(&self, stats: &Stats, answer: &Answer) -> f64 {
        match &stats.outcome {
            Some(Outcome::Classes(classes)) => {
                let wrong = (0..classes.len()).filter(|&class| class != answer.class);
                let errors: f64 = wrong.map(|class| classes[class] * self.stakes[class]).sum();
                errors + self.smoothing * stats.weight * (1.0 - answer.sum_of_squares).max(0.0)
            }
            _ => stats.weight * stats.impurity.unwrap_or(0.0),
        }
    }

    /// The loss on one row, times its weight.
    #[inline]
    pub fn of_row(&self, row: u32, answer: &Answer) -> f64 {
        let loss = match self.labels {
            Labels::Classes(labels) => {
                let class = labels[row as usize] as usize;
                let squared = 1.0 - 2.0 * answer.values[class] + answer.sum_of_squares;
                self.stakes[class] * f64::from(class != answer.class) + self.smoothing * squared
            }
            Labels::Values(labels) => {
                let error = (labels[row as usize] - answer.values[0]).abs();
                if self.is_absolute { error } else { error * error }
            }
        };
        loss * self.weight(row)
    }

    pub fn of_rows(&self, rows: &[u32], answer: &Answer) -> f64 {
        rows.iter().map(|&row| self.of_row(row, answer)).sum()
    }

    /// What an error of `answer` costs on average, among rows with these statistics.
    pub fn mean_stake(&self, stats: &Stats, answer: &Answer) -> f64 {
        let Some(Outcome::Classes(classes)) = &stats.outcome else { return 1.0 };
        let wrong = || (0..classes.len()).filter(|&class| class != answer.class);
        // A little of every class, so that a pure leaf has errors to fear.
        let weight = |class: usize| classes[class] + stats.weight * f64::EPSILON;
        let stakes: f64 = wrong().map(|class| weight(class) * self.stakes[class]).sum();
        stakes / wrong().map(weight).sum::<f64>().max(f64::MIN_POSITIVE)
    }
}
