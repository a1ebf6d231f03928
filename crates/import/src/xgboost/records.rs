//! The keys of XGBoost's file that are read, under its own names. All others are skipped.

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

/// The release that wrote the file: major, minor, patch.
pub(super) type Version = [u32; 3];

#[derive(Deserialize)]
pub(super) struct File {
    pub learner: Learner,
    pub version: Version,
}

#[derive(Deserialize)]
pub(super) struct Learner {
    pub attributes: Attributes,
    #[serde(default)]
    pub feature_names: Vec<String>,
    #[serde(default)]
    pub feature_types: Vec<String>,
    pub gradient_booster: Booster,
    pub learner_model_param: Shape,
    pub objective: Named,
}

#[derive(Deserialize)]
pub(super) struct Attributes {
    pub best_iteration: Option<Count>,
    /// A [`Wrapper`], as JSON inside a string.
    pub scikit_learn: Option<String>,
}

/// What the scikit-learn classes record of themselves.
#[derive(Default, Deserialize)]
pub(super) struct Wrapper {
    #[serde(rename = "_estimator_type")]
    pub estimator_type: Option<String>,
    /// Saved only before XGBoost 2.
    pub missing: Option<Single>,
}

#[derive(Deserialize)]
pub(super) struct Shape {
    pub base_score: String,
    pub num_class: Count,
    pub num_feature: Count,
    pub num_target: Option<Count>,
}

#[derive(Deserialize)]
pub(super) struct Named {
    pub name: String,
}

#[derive(Deserialize)]
pub(super) struct Booster {
    pub name: String,
    pub model: Option<Forest>,
    /// DART wraps a plain booster.
    pub gbtree: Option<Box<Booster>>,
    #[serde(default)]
    pub weight_drop: Vec<Single>,
}

/// Every key is optional, so that a linear booster gets as far as being refused by name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Forest {
    pub gbtree_model_param: ForestShape,
    pub trees: Vec<TreeRecord>,
    /// The score to which each tree adds.
    pub tree_info: Vec<usize>,
    /// Where each round starts among the trees, from XGBoost 2.
    pub iteration_indptr: Vec<usize>,
    pub weight_drop: Vec<Single>,
    pub cats: StoredCategories,
}

#[derive(Default, Deserialize)]
pub(super) struct ForestShape {
    pub num_trees: Count,
    pub num_parallel_tree: Option<Count>,
}

#[derive(Default, Deserialize)]
pub(super) struct StoredCategories {
    /// One per feature, or none.
    pub enc: Vec<StoredLevels>,
}

/// Texts, as bytes and the offsets between them; or, without offsets, integers.
#[derive(Deserialize)]
pub(super) struct StoredLevels {
    pub offsets: Option<Vec<usize>>,
    pub r#type: Option<u8>,
    pub values: Vec<i64>,
}

#[derive(Deserialize)]
pub(super) struct TreeRecord {
    pub tree_param: TreeShape,
    pub left_children: Vec<i32>,
    pub right_children: Vec<i32>,
    pub split_indices: Vec<u32>,
    /// A threshold, or a leaf's value.
    pub split_conditions: Vec<Single>,
    pub default_left: Vec<u8>,
    #[serde(default)]
    pub split_type: Vec<u8>,
    #[serde(default)]
    pub sum_hessian: Vec<Single>,
    #[serde(default)]
    pub loss_changes: Vec<Single>,
    pub base_weights: Vec<Single>,
    pub leaf_weights: Option<Vec<Single>>,
    /// The codes of all category splits, cut up by the three lists that follow.
    #[serde(default)]
    pub categories: Vec<u32>,
    #[serde(default)]
    pub categories_nodes: Vec<usize>,
    #[serde(default)]
    pub categories_segments: Vec<usize>,
    #[serde(default)]
    pub categories_sizes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct TreeShape {
    pub num_nodes: Count,
    pub size_leaf_vector: Count,
}

/// A whole number inside a string, as XGBoost saves its parameters.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Count(pub usize);

impl TryFrom<String> for Count {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("{text:?} is not a count"))
    }
}

/// An f32, which may be NaN or infinite.
#[derive(Clone, Copy)]
pub(super) struct Single(pub f32);

impl<'de> Deserialize<'de> for Single {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SingleVisitor).map(Self)
    }
}

struct SingleVisitor;

impl Visitor<'_> for SingleVisitor {
    type Value = f32;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f32, E> {
        const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
        // Halfway between two singles, only the decimal digits can say which was meant.
        if value.to_bits().trailing_zeros() == DROPPED_BITS - 1 {
            return self.visit_str(&value.to_string());
        }
        Ok(value as f32)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f32, E> {
        text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_is_rounded_once() {
        let Single(read) = serde_json::from_str("7.038531E-26").unwrap();
        assert_eq!(read, 7.038531e-26_f32);
        assert_ne!(read, 7.038531e-26_f64 as f32);
    }
}
