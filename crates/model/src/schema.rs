//! The columns that a model reads, and how a slot of a flat row becomes a [`Value`].

use serde::{Deserialize, Serialize};

/// A feature's position in the schema, which is also its slot in a flat row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FeatureId(pub u32);

impl FeatureId {
    /// The position, for indexing.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One input column.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// The column's name, as in the data.
    pub name: String,
    /// What it holds.
    pub kind: FeatureKind,
    /// Texts that mean missing, such as `?`. The empty text always does.
    pub missing: Vec<String>,
    /// Slot values that mean missing, as NaN always does: an imported library's zero band, or
    /// every double that it would take for its sentinel.
    pub missing_band: Option<Bounds>,
    /// Why training left the column out by itself. It keeps its slot, and no split reads it.
    pub left_out: Option<String>,
}

/// The three types of feature.
#[derive(Clone, Debug, PartialEq)]
pub enum FeatureKind {
    /// A double. Split by threshold.
    Number {
        /// The least and greatest value in training.
        range: Option<Bounds>,
        /// Whether training met only integers.
        integers: bool,
    },
    /// Split like a category whose levels are false (code 0) and true (code 1).
    Boolean {
        /// Texts that mean false.
        false_spellings: Vec<String>,
        /// Texts that mean true.
        true_spellings: Vec<String>,
    },
    /// Named levels. A level's code is its index.
    Category {
        /// The names, in code order.
        levels: Vec<String>,
        /// How a slot becomes a code.
        codes: Codes,
    },
}

/// A closed interval of doubles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least value inside.
    pub low: f64,
    /// The greatest value inside.
    pub high: f64,
}

impl Bounds {
    /// Whether `value` lies inside. NaN does not.
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }
}

/// How a category's slot becomes a level code. What gives no valid code is unseen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Codes {
    /// Only whole numbers are codes.
    #[default]
    Exact,
    /// The fraction is dropped, so 2.7 is 2 and -0.5 is 0, as in LightGBM.
    Truncated,
    /// Rounded to f32; then a negative value is unseen and a fraction is dropped, as in XGBoost.
    TruncatedF32,
}

/// What a split sees of one slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// No value.
    Missing,
    /// A number, possibly infinite and never NaN.
    Number(f64),
    /// The code of a known level, or of a boolean.
    Level(u32),
    /// A value that is none of the feature's levels.
    Unseen,
}

impl Feature {
    /// A feature with no spellings of missing and no reading rule.
    pub fn new(name: impl Into<String>, kind: FeatureKind) -> Self {
        Self { name: name.into(), kind, missing: Vec::new(), missing_band: None, left_out: None }
    }

    /// A number about which nothing more is known.
    pub fn number(name: impl Into<String>) -> Self {
        Self::new(name, FeatureKind::Number { range: None, integers: false })
    }

    /// A boolean spelled `false` and `true`.
    pub fn boolean(name: impl Into<String>) -> Self {
        let (false_spellings, true_spellings) = (vec!["false".into()], vec!["true".into()]);
        Self::new(name, FeatureKind::Boolean { false_spellings, true_spellings })
    }

    /// A category with these levels, in code order.
    pub fn category<L: Into<String>>(
        name: impl Into<String>,
        levels: impl IntoIterator<Item = L>,
    ) -> Self {
        let levels = levels.into_iter().map(Into::into).collect();
        Self::new(name, FeatureKind::Category { levels, codes: Codes::Exact })
    }

    /// `number`, `boolean` or `category`.
    pub fn type_name(&self) -> &'static str {
        match self.kind {
            FeatureKind::Number { .. } => "number",
            FeatureKind::Boolean { .. } => "boolean",
            FeatureKind::Category { .. } => "category",
        }
    }

    /// Whether the feature is split by threshold rather than by level.
    pub fn is_number(&self) -> bool {
        matches!(self.kind, FeatureKind::Number { .. })
    }

    /// The number of valid codes: none for a number, two for a boolean.
    pub fn level_count(&self) -> u32 {
        match &self.kind {
            FeatureKind::Number { .. } => 0,
            FeatureKind::Boolean { .. } => 2,
            FeatureKind::Category { levels, .. } => levels.len() as u32,
        }
    }

    /// The name of a code below [`Self::level_count`]. A boolean's are `false` and `true`.
    pub fn level_name(&self, code: u32) -> &str {
        match &self.kind {
            FeatureKind::Category { levels, .. } => &levels[code as usize],
            _ => ["false", "true"][code as usize],
        }
    }

    /// Every level's name, in code order.
    pub fn level_names(&self) -> impl Iterator<Item = &str> {
        (0..self.level_count()).map(|code| self.level_name(code))
    }

    /// Every text that names a level, with that level's code.
    pub fn spellings(&self) -> Vec<(&str, u32)> {
        match &self.kind {
            FeatureKind::Boolean { false_spellings, true_spellings } => {
                let falses = false_spellings.iter().map(|text| (text.as_str(), 0));
                falses.chain(true_spellings.iter().map(|text| (text.as_str(), 1))).collect()
            }
            _ => self.level_names().zip(0..).collect(),
        }
    }

    /// Reads this feature's slot of a flat row.
    pub fn read(&self, slot: f64) -> Value {
        if slot.is_nan() || self.missing_band.is_some_and(|band| band.contains(slot)) {
            return Value::Missing;
        }
        let code = match self.kind {
            FeatureKind::Number { .. } => return Value::Number(slot),
            FeatureKind::Category { codes: Codes::Truncated, .. } => slot.trunc(),
            FeatureKind::Category { codes: Codes::TruncatedF32, .. } => {
                f64::from(slot as f32).floor()
            }
            _ => slot,
        };
        if code >= 0.0 && code < f64::from(self.level_count()) && code.fract() == 0.0 {
            Value::Level(code as u32)
        } else {
            Value::Unseen
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colours(codes: Codes) -> Feature {
        let levels = ["red", "green", "blue", "grey"].map(String::from).into();
        Feature::new("colour", FeatureKind::Category { levels, codes })
    }

    #[test]
    fn each_code_rule_reads_odd_slots_its_own_way() {
        use Value::{Level, Missing, Unseen};
        let slots = [-0.0, -0.5, 2.7, 2.999_999_999, 4.0, f64::INFINITY, f64::NAN];
        let read = |codes| slots.map(|slot| colours(codes).read(slot));
        assert_eq!(read(Codes::Exact), [Level(0), Unseen, Unseen, Unseen, Unseen, Unseen, Missing]);
        assert_eq!(
            read(Codes::Truncated),
            [Level(0), Level(0), Level(2), Level(2), Unseen, Unseen, Missing]
        );
        assert_eq!(
            read(Codes::TruncatedF32),
            [Level(0), Unseen, Level(2), Level(3), Unseen, Unseen, Missing]
        );
    }

    #[test]
    fn the_missing_band_includes_its_ends() {
        let band = Bounds { low: -1.0, high: 1.0 };
        let feature = Feature { missing_band: Some(band), ..Feature::number("x") };
        assert_eq!(feature.read(1.0), Value::Missing);
        assert_eq!(feature.read(1f64.next_up()), Value::Number(1f64.next_up()));
    }
}
