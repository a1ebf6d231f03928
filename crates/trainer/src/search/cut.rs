//! A split while it is still a contender, and the rule that ranks contenders.

use std::cmp::Ordering;

use treecast_model::{FeatureId, Split, Test};

use crate::columns::MISSING_BIN;

/// A split of one node.
pub(super) struct Cut<T> {
    /// The loss of all branches.
    pub loss: f64,
    /// Added to the loss when features are compared.
    pub handicap: f64,
    pub entrant: Entrant,
    pub shape: Shape<T>,
}

/// A column in a node's search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entrant {
    /// Its turn, by which ties are broken.
    pub turn: usize,
    /// Its index among the prepared columns.
    pub column: usize,
}

pub(super) enum Shape<T> {
    Threshold(Place, T),
    /// The bins of each branch, and its tally.
    Levels(Vec<Vec<u32>>, Vec<T>),
}

/// Where a threshold lies. Of two that tie, the lesser wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Place {
    /// The node has missing values, and they go left.
    pub missing_left: bool,
    /// The node's values up to this one go left.
    pub limit: f64,
    /// The bin of the greatest value that goes left.
    pub last_bin: usize,
    /// The bin of the least that goes right, if any does.
    pub next_bin: Option<usize>,
    /// The node has missing values.
    pub has_missing: bool,
}

impl<T> Cut<T> {
    pub fn score(&self) -> f64 {
        self.loss + self.handicap
    }

    /// The better cut is the lesser.
    pub fn rank(&self, other: &Self) -> Ordering {
        let place = |cut: &Self| match cut.shape {
            Shape::Threshold(place, _) => Some(place),
            Shape::Levels(..) => None,
        };
        let key = |cut: &Self| (cut.score(), cut.entrant.turn, place(cut));
        key(self).partial_cmp(&key(other)).expect("losses and limits are numbers")
    }
}

/// The best cut so far.
pub(super) struct Leader<T>(pub Option<Cut<T>>);

impl<T> Leader<T> {
    /// A cut whose score is above this cannot win.
    pub fn bar(&self) -> f64 {
        self.0.as_ref().map_or(f64::INFINITY, Cut::score)
    }

    pub fn offer(&mut self, cut: Cut<T>) {
        if self.0.as_ref().is_none_or(|best| cut.rank(best).is_lt()) {
            self.0 = Some(cut);
        }
    }
}

/// The first of the branches with the greatest weight, which takes what training never met.
pub(crate) fn heaviest(weights: impl IntoIterator<Item = f64>) -> usize {
    let heavier =
        |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    weights.into_iter().enumerate().reduce(heavier).map_or(0, |(branch, _)| branch)
}

/// The split that sends each group of bins down one branch.
pub(crate) fn level_split(feature: FeatureId, groups: &[Vec<u32>], heaviest: usize) -> Split {
    let missing = groups.iter().position(|bins| bins.contains(&(MISSING_BIN as u32)));
    let codes = |bins: &Vec<u32>| bins.iter().filter_map(|bin| bin.checked_sub(1)).collect();
    let test = Test::Levels { groups: groups.iter().map(codes).collect(), unseen: heaviest };
    Split { feature, test, missing: missing.unwrap_or(heaviest) }
}

/// Orders branches by their first level, with a branch for missing values alone coming last.
pub(super) fn first_level(bins: &[u32]) -> Option<u32> {
    bins.iter().map(|bin| bin.wrapping_sub(1)).min()
}

/// Whether a category has so many levels that it could fit noise better than other features fit
/// the signal, as a column of IDs does.
pub(crate) fn has_many_levels(levels: usize, table_rows: usize) -> bool {
    levels > 32 || (levels > 8 && levels * 2 > table_rows)
}

/// The part of a gain that `levels` levels would be expected to reach by chance. `noise` is what
/// one level gains by chance, and `apart` what giving every level its own leaf gains in fact.
pub(super) fn chance_share(levels: usize, noise: f64, apart: f64) -> f64 {
    let chance = (levels - 1) as f64 * noise;
    if chance < apart { chance / apart } else { 1.0 }
}
