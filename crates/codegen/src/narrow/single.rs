//! Adds and links an ensemble's leaves in f32, for processors that have no fast double.

use treecast_model::{Draft, Link, Model, Precision, Sum};

use super::{Accuracy, Arithmetic, Tolerance, greatest, reach, rounding_of_sum, with_leaves};
use crate::program::AnswerKind;
use crate::{Error, Number};

/// A bound on what `exp` and the steps around it lose, in half units in the last place.
const LINK_ROUNDINGS: f64 = 16.0;

pub(super) fn of_ensemble(model: &Model) -> Result<Arithmetic, Error> {
    let (summed, score_error) = match model.sum.precision {
        Precision::F32 => (None, 0.0),
        Precision::F64 => {
            let underflow = f64::from(f32::MIN_POSITIVE);
            (Some(rounded(model)?), rounding_of_sum(model, Number::F32) + underflow)
        }
    };
    let (reach, rounding) = (reach(model), f64::from(f32::EPSILON) / 2.0);
    let class_count = model.target.classes.len();
    let (absolute, relative) = match model.link {
        Link::Identity if class_count > model.score_count() => (rounding * (2.0 + reach), 0.0),
        Link::Identity | Link::Step => (0.0, 0.0),
        Link::Sigmoid(_) | Link::Softmax => (rounding * (LINK_ROUNDINGS + class_count as f64), 0.0),
        Link::Exp | Link::SignedSquare => (f32::MIN_POSITIVE.into(), rounding * LINK_ROUNDINGS),
    };
    let link = Tolerance { fraction_bits: 0, absolute, relative };
    let accuracy = Some(Accuracy::of_ensemble(model, reach, score_error, 0, link));
    Ok(Arithmetic { summed, total: Number::F32, linked: Number::F32, fixed: None, accuracy })
}

/// A result that is worked out in doubles must not become infinite when it is rounded at the end.
pub(super) fn refuse_overflow(model: &Model) -> Result<(), Error> {
    let magnitude = match model.single_tree() {
        Some(tree) => {
            let classifies = model.target.is_classification();
            let linked = if classifies { AnswerKind::Proba } else { AnswerKind::Prediction };
            let at =
                |leaf| linked.at(model, leaf).into_iter().chain(AnswerKind::Margin.at(model, leaf));
            greatest(tree.leaves().flat_map(at).filter(|value| value.is_finite()))
        }
        None if model.link == Link::SignedSquare => reach(model).powi(2),
        None if model.sum.undivided_margin => reach(model) * model.sum.divisor.max(1.0),
        None => reach(model),
    };
    if Precision::F32.round(magnitude).is_finite() {
        return Ok(());
    }
    Err(Error::Unsupported(format!(
        "this model's results can reach {magnitude:.1e}, which overflows f32; use the output type f64"
    )))
}

fn rounded(model: &Model) -> Result<Model, Error> {
    let round = |values: &[f64]| values.iter().map(|&value| Precision::F32.round(value)).collect();
    let trees = model.trees.iter().map(|tree| with_leaves(tree, |leaf| round(&leaf.values)));
    let sum = Sum {
        base: round(&model.sum.base),
        divisor: Precision::F32.round(model.sum.divisor),
        precision: Precision::F32,
        ..model.sum.clone()
    };
    Model::new(Draft { trees: trees.collect(), sum, ..model.clone().into_draft() }).map_err(|_| {
        Error::Unsupported("this model's sums can overflow f32; use the output type f64".into())
    })
}
