//! The model's answers, and how close another's must be.

use treecast_model::{Link, Model, Precision, Prediction};

/// One of the three things that a model says about a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The class or value.
    Prediction,
    /// A share per class.
    Probabilities,
    /// The raw scores.
    Margin,
}

impl Answer {
    /// How many numbers it is.
    pub fn width(self, model: &Model) -> usize {
        match self {
            Self::Prediction => 1,
            Self::Probabilities => model.target.classes.len(),
            Self::Margin => model.score_count(),
        }
    }

    /// The model's answer for a row with these totals. A class is its index.
    pub(crate) fn of(self, model: &Model, totals: &[f64]) -> Vec<f64> {
        match self {
            Self::Prediction => match model.prediction_from(totals) {
                Prediction::Class(class) => vec![class as f64],
                Prediction::Value(value) => vec![value],
            },
            Self::Probabilities => model.proba_from(totals),
            Self::Margin => model.margin_from(totals),
        }
    }

    pub(crate) fn is_class(self, model: &Model) -> bool {
        self == Self::Prediction && model.target.is_classification()
    }

    /// How far from each of `expected` an answer may be, if it was worked out in `precision` to
    /// within `ulps` units in the last place. An answer that does not pass through `exp` has no slack.
    pub(crate) fn slack(
        self,
        model: &Model,
        expected: &[f64],
        precision: Precision,
        ulps: u32,
    ) -> Vec<f64> {
        let uses_exp = matches!(model.link, Link::Sigmoid(_) | Link::Softmax | Link::Exp);
        if !uses_exp || self == Self::Margin || self.is_class(model) {
            return vec![0.0; expected.len()];
        }
        let (epsilon, least_normal) = match precision {
            Precision::F64 => (f64::EPSILON, f64::MIN_POSITIVE),
            Precision::F32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
        };
        let mut sizes: Vec<f64> = expected.iter().map(|value| value.abs().min(f64::MAX)).collect();
        if expected.len() > model.score_count() {
            // The first of two classes is one minus the second, so it inherits the second's error.
            sizes[0] = sizes[0].max(sizes[1]);
        }
        sizes.iter().map(|size| f64::from(ulps) * epsilon * size + least_normal).collect()
    }

    /// Spells `numbers`, which hold this answer.
    pub(crate) fn describe(self, model: &Model, numbers: &[f64]) -> String {
        let class = |index: f64| {
            let is_index = self.is_class(model) && index >= 0.0 && index.fract() == 0.0;
            model.target.classes.get(index as usize).filter(|_| is_index)
        };
        match numbers {
            &[number] => class(number).map_or(format!("{number:?}"), |name| format!("{name:?}")),
            _ => format!("{numbers:?}"),
        }
    }
}
