//! The typed interface, joined with what the model says of each feature.

use treecast_model::{Codes, Feature, FeatureKind, Model};

use crate::Interface;
use crate::interface::{FieldKind, Levels};

/// One field of `Features`.
pub(crate) struct Input<'a> {
    pub name: &'a str,
    pub kind: &'a FieldKind,
    /// The constant for its slot.
    pub slot: &'a str,
    pub feature: &'a Feature,
}

/// One category's enum.
pub(crate) struct Category<'a> {
    pub levels: &'a Levels,
    pub feature: &'a Feature,
    pub codes: Codes,
    /// Whether some test reads the slot through the enum, and so needs `from_code`.
    pub is_decoded: bool,
}

impl<'a> Input<'a> {
    pub fn all(model: &'a Model, interface: &'a Interface) -> Vec<Self> {
        let fields = interface.fields.iter().map(|field| Self {
            name: &field.name,
            kind: &field.kind,
            slot: &interface.slots[field.feature.index()],
            feature: model.feature(field.feature),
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
                Some(Self { levels, feature: input.feature, codes, is_decoded })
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
