//! The model's explanations, as the numbers that the driver writes for those of generated code.
//!
//! A single tree's is its leaf. An ensemble's is the baseline, each contribution, and the slot of
//! each reason or -1. Both end in a hash of the reason's text.

use treecast_model::{Attribution, MAX_REASONS, Model, Precision, Prediction};

pub(super) enum Reasons<'a> {
    Rules(&'a Model, Vec<String>),
    Contributions(&'a Model, Attribution<'a>, Precision),
}

impl<'a> Reasons<'a> {
    /// For code whose results have the type `output`.
    pub fn new(model: &'a Model, output: Precision) -> Self {
        match model.leaf_rules() {
            Some(rules) => Self::Rules(model, rules),
            None => Self::Contributions(model, Attribution::new(model), output),
        }
    }

    /// How many numbers each explanation is.
    pub fn width(&self) -> usize {
        match self {
            Self::Rules(..) => 2,
            Self::Contributions(model, ..) => model.features.len() + MAX_REASONS + 2,
        }
    }

    /// The numbers and the text that explain why `row` got `predicted`, the code's own class.
    pub fn of(&self, row: &[f64], predicted: f64) -> (Vec<f64>, String) {
        let (mut numbers, text) = match self {
            Self::Rules(model, rules) => {
                let leaf = model.trees[0].leaf_for(&model.features, row).number;
                (vec![f64::from(leaf)], rules[leaf as usize].clone())
            }
            Self::Contributions(model, attribution, output) => {
                let prediction = match model.target.is_classification() {
                    true => Prediction::Class(predicted as usize),
                    false => Prediction::Value(predicted),
                };
                let explained = attribution.explain(row, prediction);
                let scores = [explained.baseline].into_iter().chain(explained.contributions);
                let slot =
                    |place: usize| explained.reasons.get(place).map_or(-1.0, |id| id.0.into());
                let numbers =
                    scores.map(|score| output.round(score)).chain((0..MAX_REASONS).map(slot));
                (numbers.collect(), attribution.reason_text(&explained.reasons))
            }
        };
        numbers.push(hash(&text).into());
        (numbers, text)
    }
}

/// 32-bit FNV-1a, as in the drivers.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
