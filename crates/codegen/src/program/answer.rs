//! The three results of the flat interface.

use treecast_model::{Leaf, Model, Prediction};

use super::Branches;
use crate::packed::Table;

/// One of the results of the flat interface, which has a `_row` and a `_batch` function.
pub(crate) struct Answer {
    pub kind: AnswerKind,
    pub row: Source,
    /// A single tree's answer at each leaf, if some function looks it up.
    pub table: Option<Vec<Vec<String>>>,
}

/// How one row's answer is found.
pub(crate) enum Source {
    /// By a tree of its own, simplified for this answer.
    Branches(Branches),
    /// By such a tree in a table.
    Packed(Box<Table>),
    /// From the leaf's index or the totals.
    Derived,
    /// It is the answer listed just before: raw scores are often the probabilities or the value.
    Previous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnswerKind {
    Prediction,
    Proba,
    Margin,
}

impl AnswerKind {
    /// Those that `model` gives, the prediction first. A regression has no probabilities.
    pub fn all(model: &Model) -> impl Iterator<Item = Self> + use<> {
        let proba = model.target.is_classification().then_some(Self::Proba);
        [Self::Prediction].into_iter().chain(proba).chain([Self::Margin])
    }

    /// What the names of its public functions start with.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Prediction => "predict",
            Self::Proba => "proba",
            Self::Margin => "margin",
        }
    }

    /// The private function that derives it from a leaf's index or from totals.
    pub fn deriver(self) -> &'static str {
        match self {
            Self::Prediction => "prediction_from",
            Self::Proba => "proba_from",
            Self::Margin => "margin_from",
        }
    }

    /// The constant that counts its values, unless it is a single one.
    pub fn count(self) -> Option<&'static str> {
        match self {
            Self::Prediction => None,
            Self::Proba => Some("CLASS_COUNT"),
            Self::Margin => Some("SCORE_COUNT"),
        }
    }

    /// What it is, for a comment.
    pub fn noun(self, model: &Model) -> &'static str {
        match self {
            Self::Prediction if model.target.is_classification() => "code of the predicted class",
            Self::Prediction => "predicted value",
            Self::Proba => "probability of each class",
            Self::Margin => "raw scores",
        }
    }

    /// Its values at one leaf of a single tree. A class is its code.
    pub fn at(self, model: &Model, leaf: &Leaf) -> Vec<f64> {
        let totals = model.totals_of([leaf]);
        match self {
            Self::Prediction => match model.prediction_from(&totals) {
                Prediction::Class(class) => vec![class as f64],
                Prediction::Value(value) => vec![value],
            },
            Self::Proba => model.proba_from(&totals),
            Self::Margin => model.margin_from(&totals),
        }
    }
}
