//! How far the results of narrow arithmetic can be from the model's.

use treecast_model::{Link, Model};

use super::Arithmetic;
use crate::{Error, Options};

/// The bounds that a file states for its results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// For a regression's value, or for the probabilities.
    pub linked: Tolerance,
    /// For the raw scores.
    pub margin: Tolerance,
    /// The class is one that the model would give if each score moved by at most this.
    pub score_error: f64,
}

/// What one kind of result stands for, and how far that can be from the model's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// A result `n` stands for `n / 2^fraction_bits`. It is 0 for a floating-point result.
    pub fraction_bits: i32,
    /// The part of the bound that is the same for every answer.
    pub absolute: f64,
    /// The part that is this share of the answer's magnitude.
    pub relative: f64,
}

impl Accuracy {
    /// The bounds for `model` compiled to Rust or C with `options`. There are none if each result
    /// is the model's own, at most rounded once.
    pub fn of(model: &Model, options: &Options) -> Result<Option<Self>, Error> {
        Ok(Arithmetic::new(model, options)?.accuracy)
    }

    /// For an ensemble whose scores, of magnitude up to `reach`, are off by up to `score_error`.
    /// `link` is how far the link's own arithmetic moves an answer.
    pub(super) fn of_ensemble(
        model: &Model,
        reach: f64,
        score_error: f64,
        score_bits: i32,
        link: Tolerance,
    ) -> Self {
        // Each is the steepest slope of the link.
        let (absolute, relative) = match model.link {
            Link::Identity => (score_error, 0.0),
            Link::Sigmoid(steepness) => (score_error * steepness / 4.0, 0.0),
            Link::Softmax => (score_error / 2.0, 0.0),
            Link::Exp => (0.0, score_error.exp_m1() * (1.0 + link.relative)),
            Link::SignedSquare => (score_error * (2.0 * reach + score_error), 0.0),
            Link::Step => (0.0, 0.0),
        };
        let margin_factor = if model.sum.undivided_margin { model.sum.divisor } else { 1.0 };
        Self {
            linked: Tolerance {
                absolute: rounded_up(link.absolute + absolute),
                relative: rounded_up(link.relative + relative),
                ..link
            },
            margin: Tolerance::absolute(score_bits, score_error * margin_factor),
            score_error: rounded_up(score_error),
        }
    }

    /// The bounds in words, a sentence each.
    pub(crate) fn sentences(&self, model: &Model) -> Vec<String> {
        let classifies = model.target.is_classification();
        let noun = if classifies { "A probability" } else { "A value" };
        let mut sentences = vec![self.linked.sentence(noun), self.margin.sentence("A raw score")];
        let Self { score_error, .. } = self;
        if model.link == Link::Step && *score_error > 0.0 {
            sentences[0] =
                format!("{noun} can flip only where the score is within {score_error:e} of 0");
        }
        if classifies {
            sentences.push(match score_error {
                0.0 => "The class is exact".into(),
                _ => {
                    format!("The class is exact unless moving scores by {score_error:e} changes it")
                }
            });
        }
        sentences
    }
}

impl Tolerance {
    pub(super) fn absolute(fraction_bits: i32, bound: f64) -> Self {
        Self { fraction_bits, absolute: rounded_up(bound), relative: 0.0 }
    }

    /// What a result stands for.
    pub fn meaning(self, result: f64) -> f64 {
        result * 2f64.powi(-self.fraction_bits)
    }

    /// How far from the model's `answer` a result may be.
    pub fn slack(self, answer: f64) -> f64 {
        self.absolute + self.relative * answer.abs().min(f64::MAX)
    }

    fn sentence(self, noun: &str) -> String {
        let Self { fraction_bits, absolute, relative } = self;
        let subject = match fraction_bits {
            0 => noun.into(),
            _ => format!("{noun} n stands for n / 2^{fraction_bits}, and"),
        };
        match (absolute, relative) {
            (0.0, 0.0) => format!("{subject} is exact"),
            (_, 0.0) => format!("{subject} is within {absolute:e} of the model's"),
            _ => format!("{subject} is within {absolute:e} + {relative:e} * |x| of the model's x"),
        }
    }
}

/// A number of two digits that is at least `bound`, so that what is checked is what is stated.
fn rounded_up(bound: f64) -> f64 {
    let shortened = |bound: f64| format!("{bound:.1e}").parse().unwrap_or(bound);
    if shortened(bound) >= bound { shortened(bound) } else { shortened(bound * 1.05) }
}
