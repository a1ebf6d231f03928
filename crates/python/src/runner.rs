//! Answers flat rows with the engine's kernels.

use pyo3::prelude::*;
use treecast_engine::{Plan, Predictor};
use treecast_model::{Model, Prediction};

/// A walk meets most cache lines of a row that has no more slots than this.
const NARROW_ROW: usize = 64;

/// What is asked about each row.
#[pyclass(frozen, from_py_object, module = "treecast._native")]
#[derive(Clone, Copy)]
pub enum Answer {
    Prediction,
    Probabilities,
    Margin,
}

/// A model made ready to answer many rows.
pub enum Runner<'a> {
    /// A single tree has few answers, so they are worked out ahead: for each [`Answer`], those of
    /// one leaf after another.
    Tree(Plan, [Vec<f64>; 3]),
    Ensemble(Predictor<'a>),
}

impl<'a> Runner<'a> {
    pub fn new(model: &'a Model) -> Self {
        let Some(tree) = model.single_tree() else { return Self::Ensemble(Predictor::new(model)) };
        let [mut predictions, mut probabilities, mut margins] = <[Vec<f64>; 3]>::default();
        for totals in tree.leaves().map(|leaf| model.totals_of([leaf])) {
            predictions.push(as_number(model.prediction_from(&totals)));
            probabilities.extend(model.proba_from(&totals));
            margins.extend(model.margin_from(&totals));
        }
        Self::Tree(Plan::leaves(&model.features, tree), [predictions, probabilities, margins])
    }

    /// Writes `width` numbers to `out` for each row in `slots`.
    pub fn fill(&self, answer: Answer, slots: &[f64], width: usize, out: &mut [f64]) {
        let row_count = out.len() / width;
        match (self, answer) {
            (Self::Tree(plan, answers), _) => {
                let (mut room, mut leaves) = (vec![0; plan.sizes().block_keys], vec![0; row_count]);
                if slots.len() <= row_count * NARROW_ROW {
                    fetch(slots);
                }
                plan.forest().leaf_block(slots, &mut room, &mut leaves);
                let of_leaf = |leaf: u32| &answers[answer as usize][leaf as usize * width..];
                for (out, leaf) in out.chunks_exact_mut(width).zip(leaves) {
                    match out {
                        // Copying a slice of one costs as much as several steps down the tree.
                        [only] => *only = of_leaf(leaf)[0],
                        _ => out.copy_from_slice(&of_leaf(leaf)[..width]),
                    }
                }
            }
            (Self::Ensemble(predictor), Answer::Prediction) => {
                let predictions = predictor.answer(slots, row_count).predictions();
                out.iter_mut().zip(predictions).for_each(|(out, found)| *out = as_number(found));
            }
            (Self::Ensemble(predictor), Answer::Probabilities) => {
                out.copy_from_slice(&predictor.answer(slots, row_count).probabilities());
            }
            (Self::Ensemble(predictor), Answer::Margin) => {
                out.copy_from_slice(&predictor.answer(slots, row_count).margins());
            }
        }
    }
}

/// A class is its index.
fn as_number(prediction: Prediction) -> f64 {
    match prediction {
        Prediction::Class(class) => class as f64,
        Prediction::Value(value) => value,
    }
}

/// Brings rows into the cache in order, which is faster than in the order that a walk needs them.
fn fetch(slots: &[f64]) {
    const SLOTS_PER_LINE: usize = 8;
    let firsts = slots.iter().step_by(SLOTS_PER_LINE);
    std::hint::black_box(firsts.fold(0, |bits, slot| bits ^ slot.to_bits()));
}
