//! Where some labelled rows fall in a tree. The trainer measures this, and reports draw it.

use crate::{Bounds, FeatureId, Stats};

/// Labelled rows, summarised for drawing. A list that was not measured is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    /// For each node of the tree, the rows that reach it.
    pub stats: Vec<Stats>,
    /// For each node that is a split, how its feature is spread over those rows.
    pub histograms: Vec<Option<Histogram>>,
    /// For a regression, the target and the model's prediction on an even sample of the rows.
    pub fits: Vec<(f64, f64)>,
    /// For each node, how far each feature's best split would lower its impurity, greatest first.
    pub gains: Vec<Vec<(FeatureId, f64)>>,
}

/// Rows binned by the value of one feature. Rows that fit no bin are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    /// What the bins stand for.
    pub axis: Axis,
    /// The rows of each bin.
    pub bins: Vec<Stats>,
}

/// What the bins of a [`Histogram`] stand for.
#[derive(Clone, Debug, PartialEq)]
pub enum Axis {
    /// Equal parts of this range.
    Range(Bounds),
    /// Each whole number in this range.
    Integers(Bounds),
    /// These level codes, in the order of the split's branches.
    Levels(Vec<u32>),
}
