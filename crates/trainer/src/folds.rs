//! Divides rows at random, with each class spread evenly.

use treecast_data::{Dataset, Labels};

use crate::random::scrambled;

/// Some rows, each in one of several folds of equal size.
pub(crate) struct Folds<'a> {
    rows: &'a [u32],
    fold_of: Vec<u32>,
}

impl<'a> Folds<'a> {
    pub fn new(data: &Dataset, rows: &'a [u32], count: usize, seed: u64) -> Self {
        let class = |at: usize| match &data.labels {
            Labels::Classes(labels) => labels[rows[at] as usize],
            Labels::Values(_) => 0,
        };
        let key = |at: usize| (class(at), scrambled(seed, rows[at].into()) as u32, at as u32);
        let mut order = Vec::from_iter((0..rows.len()).map(key));
        rayon::slice::ParallelSliceMut::par_sort_unstable(order.as_mut_slice());
        let mut fold_of = vec![0; rows.len()];
        for (turn, (.., at)) in order.into_iter().enumerate() {
            fold_of[at as usize] = (turn % count) as u32;
        }
        Self { rows, fold_of }
    }

    pub fn inside(&self, fold: usize) -> Vec<u32> {
        self.select(|own| own == fold)
    }

    pub fn outside(&self, folds: &[usize]) -> Vec<u32> {
        self.select(|own| !folds.contains(&own))
    }

    fn select(&self, takes: impl Fn(usize) -> bool) -> Vec<u32> {
        let rows = self.rows.iter().zip(&self.fold_of);
        rows.filter(|&(_, &fold)| takes(fold as usize)).map(|(&row, _)| row).collect()
    }
}

/// Every pair of an even `count` of folds, in rounds that each use every fold once.
pub(crate) fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    let last = count - 1;
    (0..last).flat_map(move |round| {
        let across = move |step| [(round + step) % last, (round + last - step) % last];
        std::iter::once([round, last]).chain((1..count / 2).map(across))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_round_uses_every_fold_and_no_pair_repeats() {
        let all = Vec::from_iter(pairs(10));
        assert!(all.chunks(5).all(|round| BTreeSet::from_iter(round.as_flattened()).len() == 10));
        assert_eq!(BTreeSet::from_iter(all.into_iter().map(BTreeSet::from)).len(), 45);
    }
}
