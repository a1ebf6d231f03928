//! Chooses the columns that questions read.

use treecast_model::{Codes, Feature, FeatureId, FeatureKind};

use super::binary::{Binary, Question, greatest_key, missing_level};
use crate::kernel::key::{Column, Reading, order};

/// The column that leaves read. Every value is missing there, and its key is 0.
pub(super) const LEAF_COLUMN: Column = Column {
    slot: 0,
    reading: Reading::Number,
    levels: 0,
    window: None,
    top: 0,
    band: NO_BAND,
    missing: 0,
};

/// Holds only a NaN.
const NO_BAND: (u64, u64) = (u64::MAX, 0);

/// What sets a column apart from the others. Windows sort last, and otherwise slots in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    window: Option<u32>,
    feature: FeatureId,
    missing: u64,
}

/// Finds the source for each question about a model's features.
pub(super) struct Sources<'a> {
    features: &'a [Feature],
    /// For each number, a key that answers every question as a missing value does, if there is one.
    stand_ins: Vec<Option<u64>>,
}

impl<'a> Sources<'a> {
    pub fn new(features: &'a [Feature], trees: &[Binary]) -> Self {
        let mut ranges = vec![(0, u64::MAX); features.len()];
        for (feature, question) in trees.iter().flat_map(Binary::questions) {
            let (least, greatest) = &mut ranges[feature.index()];
            match *question {
                Question::Above { cut, missing: true } => *least = (cut + 1).max(*least),
                Question::Above { cut, missing: false } => *greatest = cut.min(*greatest),
                Question::Among(_) => {}
            }
        }
        let stand_in = |(least, greatest)| (least <= greatest).then_some(least);
        Self { features, stand_ins: ranges.into_iter().map(stand_in).collect() }
    }

    /// The source for a threshold that a missing value counts as `above` or not. A number with no
    /// stand-in has two: missing is the least key in one and the greatest in the other.
    pub fn number(&self, feature: FeatureId, above: bool) -> Source {
        let extreme = if above { u64::MAX } else { 0 };
        Source {
            feature,
            missing: self.stand_ins[feature.index()].unwrap_or(extreme),
            window: None,
        }
    }

    /// The source of a category's key, or of its place in the window that starts at a key.
    pub fn category(&self, feature: FeatureId, window: Option<u32>) -> Source {
        Source { feature, missing: missing_level(&self.features[feature.index()]).into(), window }
    }

    pub fn column(&self, Source { feature: id, missing, window }: Source) -> Column {
        let feature = &self.features[id.index()];
        let reading = match feature.kind {
            FeatureKind::Number { .. } => Reading::Number,
            FeatureKind::Category { codes: Codes::Truncated, .. } => Reading::Truncated,
            FeatureKind::Category { codes: Codes::TruncatedF32, .. } => Reading::TruncatedF32,
            _ => Reading::Code,
        };
        let band = feature.missing_band.map_or(NO_BAND, |band| {
            let low = order(if band.low == 0.0 { -0.0 } else { band.low });
            (low, greatest_key(band.high) - low)
        });
        let (levels, top) = (feature.level_count(), order(f64::INFINITY));
        Column { slot: id.0, reading, levels, window, top, band, missing }
    }
}

pub(super) fn has_band(column: &Column) -> bool {
    column.band != NO_BAND
}
