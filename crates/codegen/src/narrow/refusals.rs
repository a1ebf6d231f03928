//! The models that a narrow input type cannot serve, each with the way out.

use treecast_model::{Bounds, FeatureId, FeatureKind, Model, Precision, Test, number_text};

use super::Inputs;
use super::scale::{ENDLESS, Evidence};
use crate::{Error, Number};

/// Every integer up to this magnitude is an exact f32.
const EXACT_IN_F32: f64 = (1u32 << f32::MANTISSA_DIGITS) as f64;

/// An integer would drop the fractions on which the model relies.
pub(super) fn refuse_unscaled(
    model: &Model,
    number: Number,
    range: Bounds,
    has_scale: impl Fn(FeatureId) -> bool,
) -> Result<(), Error> {
    let (evidence, mut unscaled) = (Evidence::all(model), model.used_features());
    unscaled.retain(|&id| !has_scale(id) && evidence[id.index()].held_fractions());
    let [first, others @ ..] = unscaled.as_slice() else { return Ok(()) };
    let options: Option<Vec<String>> =
        unscaled.iter().map(|&id| scale_option(model, id, &evidence, range)).collect();
    Err(Error::Unsupported(format!(
        "{:?}{} held fractions, which {} holds only when scaled; try {}",
        model.feature(*first).name,
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) },
        number.rust(),
        options.map_or("a signed input type and --scale".into(), |options| options.join(" ")),
    )))
}

/// Each cut needs values of the type on both its sides, and each level needs a code.
pub(super) fn refuse_misfits(model: &Model, inputs: &Inputs, range: Bounds) -> Result<(), Error> {
    for split in model.splits() {
        let (id, feature) = (split.feature, model.feature(split.feature));
        let scale = inputs.slots[id.index()].scale;
        let fault = match split.test {
            Test::Threshold(cut) => match inputs.floor(cut, scale) {
                slot if cut.abs() >= ENDLESS || (range.low..range.high).contains(&slot) => continue,
                _ if scale == 1.0 => format!("a cut at {cut}"),
                slot => format!("a cut at {cut}, or {slot} when scaled"),
            },
            // Two more codes are kept for unseen and missing values.
            Test::Levels { .. } if f64::from(feature.level_count()) < range.high => continue,
            Test::Levels { .. } => format!("{} levels", feature.level_count()),
        };
        let option = scale_option(model, id, &Evidence::all(model), range);
        return Err(Error::Unsupported(format!(
            "{:?} has {fault}, and {} holds only {} to {}; use another input type{}",
            feature.name,
            inputs.number.rust(),
            range.low,
            range.high,
            option.map(|option| format!(", or {option}")).unwrap_or_default(),
        )));
    }
    Ok(())
}

/// An option that gives a number column a scale that fits, quoted for a shell.
fn scale_option(model: &Model, id: FeatureId, all: &[Evidence], range: Bounds) -> Option<String> {
    let feature = Some(model.feature(id)).filter(|feature| feature.is_number())?;
    let setting = format!("{}={}", feature.name, number_text(all[id.index()].suggestion(range)?));
    let is_plain = setting.chars().all(|c| c.is_alphanumeric() || "_=.-".contains(c));
    let quoted = format!("'{}'", setting.replace('\'', "'\\''").replace(char::is_control, " "));
    Some(format!("--scale {}", if is_plain { setting } else { quoted }))
}

/// The caller's own conversion would change such values, and with them the answer.
pub(super) fn refuse_large_integers(model: &Model) -> Result<(), Error> {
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

/// The caller's own conversion would move such a sentinel out of its band, and make it a number.
pub(super) fn refuse_lost_bands(model: &Model, inputs: &Inputs) -> Result<(), Error> {
    for id in model.used_features() {
        let feature = model.feature(id);
        if let (Some(band), None) = (feature.missing_band, inputs.slots[id.index()].missing) {
            let nearest = Precision::F32.round(band.low);
            return Err(Error::Unsupported(format!(
                "{} means missing in {:?}, and no f32 equals it; use the input type f64, or in the \
                 model file widen that feature's \"missing_band\" to [{:?}, {:?}]",
                number_text(band.low),
                feature.name,
                band.low.min(nearest),
                band.high.max(nearest),
            )));
        }
    }
    Ok(())
}
