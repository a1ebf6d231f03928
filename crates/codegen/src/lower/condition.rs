//! The least test that picks one branch of a split from those that remain.

use treecast_model::{Bounds, Feature, FeatureId, LevelSet, Present, Region, Value};

/// A test on one feature. It is right for the rows that can reach it, and says nothing of others.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The feature tested.
    pub feature: FeatureId,
    /// Which values that are present pass.
    pub present: Check,
    /// Whether a missing value passes. `None` if none can get here, so that either answer will do.
    pub missing: Option<bool>,
    /// The feature's missing band, unless its values cannot get here or `present` already gives
    /// them the answer for missing.
    pub band: Option<Bounds>,
}

/// A test on a value that is not missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    /// All pass, so the condition is "is present".
    Always,
    /// None pass, so the condition is "is missing".
    Never,
    /// `x <= t`. The threshold may be negative infinity, and never positive infinity.
    AtMost(f64),
    /// `x > t`, with the same range of thresholds.
    Above(f64),
    /// These levels pass, and there is at least one. An unseen value fails.
    In(LevelSet),
    /// These levels fail, and there is at least one. An unseen value passes.
    NotIn(LevelSet),
}

impl Condition {
    /// Tells the values in `taken` from those in `others`.
    pub(super) fn new(
        id: FeatureId,
        feature: &Feature,
        taken: &Region,
        others: &[&Region],
    ) -> Self {
        let missing_gets_here = taken.missing || others.iter().any(|other| other.missing);
        let missing = missing_gets_here.then_some(taken.missing);
        let present = Check::new(&taken.present, others);
        let misjudges = |band: &Bounds| {
            let ends = [band.low, band.high].map(|end| present.passes(Value::Number(end)));
            !feature.is_number() || ends != [taken.missing; 2]
        };
        let band = feature.missing_band.filter(|band| missing_gets_here && misjudges(band));
        Self { feature: id, present, missing, band }
    }

    /// Whether `value` passes.
    pub fn passes(&self, value: Value) -> bool {
        match value {
            Value::Missing => self.missing == Some(true),
            present => self.present.passes(present),
        }
    }
}

impl Check {
    fn new(taken: &Present, others: &[&Region]) -> Self {
        let others = others.iter().map(|other| &other.present);
        let mut others = others.filter(|&other| *other != Present::Nothing).peekable();
        match (taken, others.peek()) {
            (Present::Nothing, _) => Self::Never,
            (_, None) => Self::Always,
            (&Present::Numbers { above, at_most }, Some(other)) => match (above, other) {
                (Some(cut), Present::Numbers { at_most: below, .. }) if *below <= cut => {
                    Self::Above(cut)
                }
                _ => Self::AtMost(at_most),
            },
            (Present::Only(levels), _) => match few_levels(others, levels.len() - 1) {
                Some(fewer) => Self::NotIn(fewer),
                None => Self::In(levels.clone()),
            },
            (Present::Except(_), _) => {
                Self::NotIn(few_levels(others, usize::MAX).expect("one branch takes unseen values"))
            }
        }
    }

    pub(crate) fn passes(&self, value: Value) -> bool {
        match (self, value) {
            (Self::Always, _) | (Self::NotIn(_), Value::Unseen) => true,
            (Self::AtMost(cut), Value::Number(x)) => x <= *cut,
            (Self::Above(cut), Value::Number(x)) => x > *cut,
            (Self::In(levels), Value::Level(code)) => levels.contains(code),
            (Self::NotIn(levels), Value::Level(code)) => !levels.contains(code),
            _ => false,
        }
    }
}

/// All the levels in `sets`, unless they are more than `most` or unseen values are among them.
fn few_levels<'a>(sets: impl Iterator<Item = &'a Present>, most: usize) -> Option<LevelSet> {
    let mut codes = Vec::new();
    for set in sets {
        match set {
            Present::Only(levels) if codes.len() + levels.len() <= most => {
                codes.extend(levels.iter());
            }
            _ => return None,
        }
    }
    Some(LevelSet::from_iter(codes))
}
