//! The file's shape, key by key. A key that holds its default is left out.
//!
//! Released keys keep their meaning, because stored models must open in every later release.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::float::Float;
use crate::{BaseOrder, Codes, Cutoff, Link, Origin, Precision, Target};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a record whose second group of keys is optional in the file.
macro_rules! record {
    (
        $name:ident $(<$life:lifetime>)?
        required { $($required:ident: $required_type:ty,)* }
        optional { $($optional:ident: $optional_type:ty,)* }
        $(last { $($last:ident: $last_type:ty,)* })?
    ) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name $(<$life>)? {
            $(pub $required: $required_type,)*
            $(
                #[serde(default, skip_serializing_if = "is_default")]
                pub $optional: $optional_type,
            )*
            $($(pub $last: $last_type,)*)?
        }
    };
}

record! {
    ModelRecord<'a>
    required {
        treecast_format: u32,
        target: Target,
    }
    optional {
        origin: Origin,
        sum: SumRecord,
        link: Link,
        decision: Option<DecisionRecord>,
    }
    last {
        features: Vec<FeatureRecord>,
        trees: Vec<TreeRecord<'a>>,
    }
}

record! {
    SumRecord
    required {}
    optional {
        base: Option<Vec<f64>>,
        base_order: BaseOrder,
        precision: Precision,
        divisor: Option<f64>,
        undivided_margin: bool,
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum DecisionRecord {
    Above(Float),
    Cutoff(Cutoff),
}

record! {
    FeatureRecord
    required {
        name: String,
        r#type: String,
    }
    optional {
        range: Option<[Float; 2]>,
        integers: bool,
        r#false: Option<Vec<String>>,
        r#true: Option<Vec<String>>,
        levels: Option<Vec<String>>,
        codes: Codes,
        missing: Vec<String>,
        missing_band: Option<[Float; 2]>,
        left_out: Option<String>,
    }
}

record! {
    TreeRecord<'a>
    required {}
    optional {
        score: Option<usize>,
    }
    last {
        nodes: Vec<NodeRecord<'a>>,
    }
}

record! {
    NodeRecord<'a>
    required {
        id: u32,
    }
    optional {
        feature: Option<Cow<'a, str>>,
        threshold: Option<Float>,
        left: Option<u32>,
        right: Option<u32>,
        branches: Option<Vec<BranchRecord<'a>>>,
        missing: Option<u32>,
        unseen: Option<u32>,
        class: Option<String>,
        value: Option<f64>,
        values: Option<Cow<'a, [f64]>>,
        stats: Option<Box<StatsRecord<'a>>>,
    }
}

record! {
    BranchRecord<'a>
    required {
        levels: Vec<Cow<'a, str>>,
        to: u32,
    }
    optional {}
}

record! {
    StatsRecord<'a>
    required {}
    optional {
        rows: Option<u64>,
        weight: Option<f64>,
        impurity: Option<Float>,
        gain: Option<Float>,
        classes: Option<Cow<'a, [f64]>>,
        mean: Option<Float>,
        deviation: Option<Float>,
    }
}
