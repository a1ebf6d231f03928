//! Restates a model's cuts in a narrow input type, keeping its answer for every value of that type.

use std::borrow::Cow;

use treecast_model::{Bounds, FeatureKind, Model, NodeId, NodeKind, Precision, Sprout, Test, Tree};

use crate::{Error, InputType};

/// Every integer up to this magnitude is an exact f32.
const EXACT_IN_F32: f64 = (1u32 << f32::MANTISSA_DIGITS) as f64;

/// The greatest value of the type that is at most `value`. For an `x` of that type, `x <= value`
/// holds exactly when `x <= floor(value)` does.
pub(super) fn floor(value: f64, precision: Precision) -> f64 {
    let nearest = precision.round(value);
    if nearest > value { f64::from((nearest as f32).next_down()) } else { nearest }
}

/// The least value of the type that is at least `value`.
pub(super) fn ceil(value: f64, precision: Precision) -> f64 {
    -floor(-value, precision)
}

/// `model` with every threshold and band exact in `input`. Cuts that become equal are left for
/// simplifying to merge.
pub(super) fn model(model: &Model, input: InputType) -> Result<Cow<'_, Model>, Error> {
    if input == InputType::F64 {
        return Ok(Cow::Borrowed(model));
    }
    refuse_large_integers(model)?;
    let precision = input.precision();
    let mut draft = model.clone().into_draft();
    for feature in &mut draft.features {
        let band = feature.missing_band.map(|Bounds { low, high }| Bounds {
            low: ceil(low, precision),
            high: floor(high, precision),
        });
        feature.missing_band = band.filter(|band| band.low <= band.high);
    }
    draft.trees = model.trees.iter().map(|wide| tree(wide, precision)).collect();
    Ok(Cow::Owned(Model::new(draft)?))
}

fn tree(wide: &Tree, precision: Precision) -> Tree {
    let narrow = Tree::unfold(NodeId::ROOT, |id| {
        let sprout = match wide[id].kind.clone() {
            NodeKind::Leaf(leaf) => Sprout::Leaf(leaf.values),
            NodeKind::Split(mut split, children) => {
                if let Test::Threshold(cut) = &mut split.test {
                    *cut = floor(*cut, precision);
                }
                Sprout::Split(split, children.iter().collect())
            }
        };
        (sprout, wide[id].stats.as_deref().cloned())
    });
    narrow.adding_to(wide.first_score())
}

/// The caller's own conversion would change such values, and with them the answer.
fn refuse_large_integers(model: &Model) -> Result<(), Error> {
    for feature in model.used_features().into_iter().map(|id| model.feature(id)) {
        if let FeatureKind::Number { range: Some(range), integers: true } = feature.kind
            && let Some(end) =
                [range.high, range.low].into_iter().find(|end| end.abs() > EXACT_IN_F32)
        {
            return Err(Error::Unsupported(format!(
                "{:?} holds integers such as {end}, and f32 keeps integers exact only up to \
                 {EXACT_IN_F32}; use the input type f64, or shift the column and retrain",
                feature.name
            )));
        }
    }
    Ok(())
}
