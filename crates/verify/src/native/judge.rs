//! Whether a result of generated code is as close to the model's answer as its file promises.

use treecast_codegen::{Accuracy, LINK_ULPS};
use treecast_model::{Link, Precision};

use crate::{Answer, Subject};

impl Subject<'_> {
    /// Whether generated code may give `found` as this answer for a row with the model's `totals`.
    pub fn accepts(&self, answer: Answer, totals: &[f64], found: &[f64]) -> bool {
        let model = &*self.model;
        let expected = answer.of(model, totals);
        let meant = self.meaning(answer, found);
        let slack: Vec<f64> = match self.accuracy {
            None => answer.slack(model, &expected, Precision::F64, LINK_ULPS),
            Some(accuracy) if answer.is_class(model) => {
                return found == expected || self.is_near_tie(accuracy, totals, found[0]);
            }
            Some(Accuracy { margin, .. }) if answer == Answer::Margin => {
                expected.iter().map(|&value| margin.slack(value)).collect()
            }
            Some(accuracy) if model.link == Link::Step => {
                return self.is_near_step(accuracy, totals, &meant);
            }
            Some(Accuracy { linked, .. }) => {
                expected.iter().map(|&value| linked.slack(value)).collect()
            }
        };
        let output = self.options.output_type().number();
        let round = |value| output.precision().round(value);
        expected.into_iter().zip(slack).zip(meant).all(|((expected, slack), meant)| match slack {
            // Fixed point has one zero.
            0.0 if output.is_float() => meant.to_bits() == round(expected).to_bits(),
            _ => {
                meant == expected
                    || (round(expected - slack)..=round(expected + slack)).contains(&meant)
            }
        })
    }

    /// What the results that code gave for `answer` stand for.
    pub(crate) fn meaning(&self, answer: Answer, found: &[f64]) -> Vec<f64> {
        let tolerance = match self.accuracy {
            Some(accuracy) if answer == Answer::Margin => accuracy.margin,
            Some(accuracy) if !answer.is_class(&self.model) => accuracy.linked,
            _ => return found.into(),
        };
        found.iter().map(|&result| tolerance.meaning(result)).collect()
    }

    /// Whether `class` wins once every score has moved in its favour by the stated error.
    fn is_near_tie(&self, accuracy: Accuracy, totals: &[f64], class: f64) -> bool {
        let mut scores = self.scores(totals);
        // Two classes may share one score, which is then the last one's.
        let first_class = self.model.target.classes.len() - scores.len();
        for (owner, score) in (first_class..).zip(&mut scores) {
            *score +=
                if owner as f64 == class { accuracy.score_error } else { -accuracy.score_error };
        }
        self.model.decision().class(&scores) as f64 == class
    }

    /// A step is 0 or 1, so it has no bound of its own: it must suit some score within the error.
    fn is_near_step(&self, accuracy: Accuracy, totals: &[f64], meant: &[f64]) -> bool {
        let scores = self.scores(totals);
        let (complement, steps) = meant.split_at(meant.len() - scores.len());
        let suits = |(score, step): (&f64, &f64)| {
            [-1.0, 1.0]
                .iter()
                .any(|sign| f64::from(score + sign * accuracy.score_error > 0.0) == *step)
        };
        scores.iter().zip(steps).all(suits)
            && complement.iter().all(|first| first + steps[0] == 1.0)
    }

    fn scores(&self, totals: &[f64]) -> Vec<f64> {
        let mut scores = totals.to_vec();
        self.model.sum.finish(&mut scores);
        scores
    }
}
