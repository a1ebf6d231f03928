//! Sets of values of one feature, such as those that can reach a node.

use crate::{Feature, LevelSet, Split, Test, Value};

/// A set of values of one feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Whether it holds the missing value.
    pub missing: bool,
    /// The other values that it holds.
    pub present: Present,
}

/// A set of values that are not missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Present {
    /// No value.
    Nothing,
    /// The numbers with `above < x <= at_most`, of which there is at least one.
    Numbers {
        /// `None` sets no lower bound, so negative infinity is inside.
        above: Option<f64>,
        /// Infinity sets no upper bound.
        at_most: f64,
    },
    /// These levels, of which there is at least one.
    Only(LevelSet),
    /// Unseen values, and all levels but these.
    Except(LevelSet),
}

impl Region {
    /// Every value of `feature`.
    pub fn all(feature: &Feature) -> Self {
        let present = if feature.is_number() {
            Present::Numbers { above: None, at_most: f64::INFINITY }
        } else {
            Present::Except(LevelSet::default())
        };
        Self { missing: true, present }
    }

    /// Whether it holds no value at all.
    pub fn is_empty(&self) -> bool {
        !self.missing && self.present == Present::Nothing
    }

    /// Whether it holds `value`.
    pub fn contains(&self, value: Value) -> bool {
        match (&self.present, value) {
            (_, Value::Missing) => self.missing,
            (&Present::Numbers { above, at_most }, Value::Number(x)) => {
                above.is_none_or(|above| above < x) && x <= at_most
            }
            (Present::Only(levels), Value::Level(code)) => levels.contains(code),
            (Present::Except(levels), Value::Level(code)) => !levels.contains(code),
            (Present::Except(_), Value::Unseen) => true,
            _ => false,
        }
    }

    /// The known levels of `feature` that it holds.
    pub fn levels(&self, feature: &Feature) -> LevelSet {
        match &self.present {
            Present::Only(levels) => levels.clone(),
            _ => (0..feature.level_count())
                .filter(|&code| self.contains(Value::Level(code)))
                .collect(),
        }
    }

    /// The part of this region that takes `branch` of `split`, which reads `feature`.
    #[must_use]
    pub fn through(&self, feature: &Feature, split: &Split, branch: usize) -> Self {
        let present = match (&self.present, &split.test) {
            (&Present::Numbers { above, at_most }, &Test::Threshold(cut)) => match branch {
                0 => numbers(feature, above, at_most.min(cut)),
                _ => numbers(feature, Some(above.map_or(cut, |above| above.max(cut))), at_most),
            },
            (present, Test::Levels { groups, unseen }) if branch == *unseen => {
                let others = groups.iter().enumerate().filter(|&(other, _)| other != branch);
                let elsewhere: LevelSet = others.flat_map(|(_, group)| group.iter()).collect();
                match present {
                    Present::Only(levels) => only(levels.difference(&elsewhere)),
                    Present::Except(levels) => Present::Except(levels.union(&elsewhere)),
                    _ => Present::Nothing,
                }
            }
            (Present::Only(levels), Test::Levels { groups, .. }) => {
                only(groups[branch].intersection(levels))
            }
            (Present::Except(levels), Test::Levels { groups, .. }) => {
                only(groups[branch].difference(levels))
            }
            _ => Present::Nothing,
        };
        Self { missing: self.missing && split.missing == branch, present }
    }
}

fn numbers(feature: &Feature, above: Option<f64>, at_most: f64) -> Present {
    let least = above.map_or(f64::NEG_INFINITY, f64::next_up);
    let all_read_as_missing =
        feature.missing_band.is_some_and(|band| band.contains(least) && band.contains(at_most));
    if above.is_some_and(|above| above >= at_most) || all_read_as_missing {
        Present::Nothing
    } else {
        Present::Numbers { above, at_most }
    }
}

fn only(levels: LevelSet) -> Present {
    if levels.is_empty() { Present::Nothing } else { Present::Only(levels) }
}
