//! Numbers that a model lists among its texts for missing, such as `-999`.

use treecast_model::{Feature, Model};

use crate::Error;

/// The numbers that a feature spells as missing, and that its band does not hold.
pub(crate) fn outside_band(feature: &Feature) -> impl Iterator<Item = f64> {
    let spelled = feature.missing.iter().filter_map(|text| text.parse::<f64>().ok());
    spelled.filter(|&x| !x.is_nan() && !feature.missing_band.is_some_and(|band| band.contains(x)))
}

/// Rust and C are given numbers and not their texts, and test only a feature's band.
pub(crate) fn refuse_outside_band(model: &Model) -> Result<(), Error> {
    let used = model.used_features().into_iter().map(|id| model.feature(id));
    for feature in used.filter(|feature| feature.is_number()) {
        if let Some(sentinel) = outside_band(feature).next() {
            return Err(Error::Unsupported(format!(
                "{sentinel} means missing in {:?}, but Rust and C would read it as a number, since \
                 they know only one range of missing numbers for a column; in the model file, give \
                 that feature a \"missing_band\": [low, high] that holds all such numbers and no \
                 real value, or take them out of its \"missing\" and pass them as missing values",
                feature.name
            )));
        }
    }
    Ok(())
}
