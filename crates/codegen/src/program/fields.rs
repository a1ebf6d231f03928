//! The typed interface, joined with what the model says of each feature.

use treecast_model::{Codes, Feature, FeatureId, FeatureKind, Model};

use crate::interface::{FieldKind, Levels};
use crate::{Interface, Number};

/// One field of `Features`.
pub(crate) struct Input<'a> {
    pub id: FeatureId,
    pub name: &'a str,
    pub kind: &'a FieldKind,
    /// The constant for its slot.
    pub slot: &'a str,
    pub feature: &'a Feature,
    /// Whether any value of its slot means missing.
    pub can_be_missing: bool,
}

/// One category's enum.
pub(crate) struct Category<'a> {
    pub levels: &'a Levels,
    pub feature: &'a Feature,
    pub codes: Codes,
    pub can_be_missing: bool,
    /// Whether some test reads the slot through the enum, and so needs `from_code`.
    pub is_decoded: bool,
}

impl<'a> Input<'a> {
    pub fn all(model: &'a Model, interface: &'a Interface) -> Vec<Self> {
        let fields = interface.fields.iter().map(|field| Self {
            id: field.feature,
            name: &field.name,
            kind: &field.kind,
            slot: &interface.slots[field.feature.index()],
            feature: model.feature(field.feature),
            can_be_missing: field.can_be_missing,
        });
        fields.collect()
    }
}

impl<'a> Category<'a> {
    /// The categories among `inputs`. `is_decoded` is asked with the name of each one's enum.
    pub fn among(inputs: &[Input<'a>], is_decoded: impl Fn(&str) -> bool) -> Vec<Self> {
        let category = |input: &Input<'a>| match (input.kind, &input.feature.kind) {
            (FieldKind::Category(levels), &FeatureKind::Category { codes, .. }) => {
                let is_decoded = is_decoded(&levels.known.name);
                let Input { feature, can_be_missing, .. } = *input;
                Some(Self { levels, feature, codes, can_be_missing, is_decoded })
            }
            _ => None,
        };
        inputs.iter().filter_map(category).collect()
    }

    /// Each level's variant and name, in code order.
    pub fn named_variants(&self) -> impl Iterator<Item = (&String, &str)> {
        self.levels.known.variants.iter().zip(self.feature.level_names())
    }
}

/// In an integer slot of `feature`, the code for a missing value, if there is one.
pub(crate) fn missing_code(feature: &Feature, input: Number) -> Option<f64> {
    feature.missing_band.filter(|_| !input.is_float()).map(|band| band.low)
}

/// A code that is neither a level of `feature` nor missing.
pub(crate) fn unseen_code(feature: &Feature) -> f64 {
    let past_levels = f64::from(feature.level_count());
    let taken = feature.missing_band.filter(|band| band.contains(past_levels));
    taken.map_or(past_levels, |band| band.high + 1.0)
}
