//! A table in memory, typed and ready to learn from.

use treecast_model::{Feature, Target};

/// Labelled rows, stored by column. Every row has a label.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// What each column is, in slot order.
    pub features: Vec<Feature>,
    /// One column per feature.
    pub columns: Vec<Column>,
    /// What the labels are.
    pub target: Target,
    /// One label per row.
    pub labels: Labels,
    /// One finite, positive weight per row. Without them, every row weighs 1.
    pub weights: Option<Vec<f64>>,
}

/// The values of one feature.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// A number per row, NaN where it is missing.
    Numbers(Vec<f64>),
    /// A level's or boolean's code per row, or [`Column::MISSING`] or [`Column::UNSEEN`].
    Codes(Vec<u32>),
    /// Nothing is stored, because no split may read this feature.
    LeftOut,
}

/// The values of the target.
#[derive(Clone, Debug, PartialEq)]
pub enum Labels {
    /// An index into the target's classes per row.
    Classes(Vec<u32>),
    /// A finite number per row.
    Values(Vec<f64>),
}

impl Column {
    /// The code of a missing value.
    pub const MISSING: u32 = u32::MAX;
    /// The code of a value that is none of the feature's levels. Training data has none.
    pub const UNSEEN: u32 = u32::MAX - 1;

    /// This column's slot in the flat form of `row`.
    pub fn slot(&self, row: usize) -> f64 {
        match self {
            Self::Numbers(numbers) => numbers[row],
            Self::Codes(codes) if codes[row] != Self::MISSING => f64::from(codes[row]),
            Self::Codes(_) | Self::LeftOut => f64::NAN,
        }
    }
}

impl Dataset {
    /// The number of rows.
    pub fn row_count(&self) -> usize {
        match &self.labels {
            Labels::Classes(classes) => classes.len(),
            Labels::Values(values) => values.len(),
        }
    }

    /// One row in the flat form that a model reads.
    pub fn flat_row(&self, row: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column.slot(row)).collect()
    }
}
