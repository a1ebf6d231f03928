//! Folds a pipeline's encoders, imputers and scalers into the splits of its estimator.
//!
//! Each column that the estimator reads is a function of one raw column. A split on a category is
//! folded by trying that function on every level. On a number the function never falls, so the raw
//! double at which the split changes branch is found by bisection. No formula is inverted, and so
//! no rounding is lost.

mod column;
mod source;
mod step;

use std::collections::HashMap;

use serde::Deserialize;
use treecast_model::{Bounds, Feature, FeatureId, Split, Test};

use crate::reading::Reading;
use crate::{Error, tree};
pub use column::Cell;
use column::Column;
use source::{Source, Use};
use step::Table;
pub use step::{Categories, Step};

/// What stands between the raw columns, as doubles and texts, and an estimator.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    /// The raw columns' names.
    pub columns: Vec<String>,
    /// Makes the estimator's columns from them.
    pub step: Step,
}

impl Pipeline {
    /// Makes `reading` read the raw columns.
    pub(crate) fn fold_into(&self, reading: &mut Reading) -> Result<(), Error> {
        let Table { columns, sparse, .. } = self.step.transform(Table::raw(self.columns.len()))?;
        let draft = &mut reading.draft;
        if columns.len() != draft.features.len() {
            let (made, read) = (columns.len(), draft.features.len());
            let cause = format!("it makes {made} columns, and its estimator reads {read}");
            return Err(Error::damaged("pipeline", cause));
        }
        if sparse && draft.origin.library.as_deref() == Some("xgboost") {
            draft.features.iter_mut().try_for_each(mark_zero_missing)?;
        }

        let mut is_split = vec![false; columns.len()];
        let splits = draft.trees.iter().flat_map(|tree| tree.splits());
        splits.for_each(|split| is_split[split.feature.index()] = true);
        let mut uses = vec![Vec::new(); self.columns.len()];
        for ((column, feature), is_split) in columns.iter().zip(&draft.features).zip(is_split) {
            uses[column.source].push(Use { column, feature, is_split });
        }
        let sources = self.columns.iter().zip(&uses).map(|(name, uses)| Source::new(name, uses));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;

        // A forest asks the same few questions of a one-hot column over and over.
        let mut by_level = HashMap::new();
        for tree in &mut draft.trees {
            *tree = tree::rewrite_splits(tree, |split| {
                let slot = split.feature.index();
                let (column, source) = (&columns[slot], &sources[columns[slot].source]);
                let fold = || fold(split, &draft.features[slot], column, source);
                match (&split.test, &source.levels) {
                    (Test::Threshold(threshold), Some(_)) => {
                        let question = (slot, threshold.to_bits(), split.missing);
                        by_level.entry(question).or_insert_with(fold).clone()
                    }
                    _ => fold(),
                }
            });
        }

        reading.unnamed = std::mem::take(&mut reading.unnamed)
            .into_iter()
            .map(|(feature, reason)| (columns[feature.index()].source, reason))
            .filter(|&(source, _)| sources[source].levels.is_none())
            .map(|(source, reason)| (FeatureId(source as u32), reason))
            .collect();
        reading.rounds_input = false;
        draft.features = sources.into_iter().map(|source| source.feature).collect();
        draft.origin.library = Some(crate::scikit_learn::LIBRARY.into());
        Ok(())
    }
}

/// XGBoost takes whatever a sparse matrix does not store for missing.
fn mark_zero_missing(feature: &mut Feature) -> Result<(), Error> {
    if !feature.missing_band.get_or_insert(Bounds { low: 0.0, high: 0.0 }).contains(0.0) {
        let what = "a pipeline that gives XGBoost both a sparse matrix and a `missing` number";
        return Err(Error::unsupported(what, "fit with `sparse_threshold=0`"));
    }
    Ok(())
}

/// The split on `source` that sends each row where `split` does, and whether its branches are
/// swapped. The estimator reads `column` as `feature`.
fn fold(split: &Split, feature: &Feature, column: &Column, source: &Source) -> (Split, bool) {
    let raw = FeatureId(column.source as u32);
    let branch = |cell: &Cell| split.branch(feature.read(column.apply(cell.clone()).slot()));
    let missing = branch(&source.missing);
    match (&source.levels, &split.test) {
        (Some(levels), _) => {
            let unseen = branch(&Cell::Unseen);
            let apart = (0..).zip(levels).filter(|(_, level)| branch(level) != unseen);
            let test = tree::by_levels(apart.map(|(code, _)| code).collect(), 1 - unseen);
            (Split { feature: raw, test, missing }, false)
        }
        (None, Test::Threshold(threshold)) => {
            let goes_left = |slot: f64| slot <= *threshold || slot.is_nan() && split.missing == 0;
            tree::cut_split(raw, source::last_raw(column, goes_left), missing == 0)
        }
        (None, Test::Levels { .. }) => (Split { feature: raw, ..split.clone() }, false),
    }
}
