//! A tree that has its shape, and no values yet.

use std::ops::Range;

use treecast_model::{Sprout, Stats, Tree};

use crate::columns::Columns;
use crate::search::Candidate;

/// What growth makes.
pub(crate) struct Sapling {
    /// Arranged so that each node's rows are adjacent. Growth keeps each leaf's in their order.
    pub rows: Vec<u32>,
    /// Parents come before their children.
    pub nodes: Vec<Bud>,
}

/// A node of a [`Sapling`].
#[derive(Clone)]
pub(crate) struct Bud {
    pub rows: Range<usize>,
    /// What it would add to its rows' scores as a leaf, in boosting.
    pub step: f64,
    /// The split, and the first of its adjacent children.
    pub fork: Option<(Candidate, usize)>,
}

impl Bud {
    pub fn children(&self) -> Range<usize> {
        self.fork.as_ref().map_or(0..0, |(best, first)| *first..first + best.split.branch_count())
    }
}

impl Sapling {
    /// Each leaf's index among the nodes, and the rows that it was grown from.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let leaves = self.nodes.iter().enumerate().filter(|(_, bud)| bud.fork.is_none());
        leaves.map(|(id, bud)| (id, &self.rows[bud.rows.clone()]))
    }

    /// The tree that would have grown if no node of fewer rows than `min_split` were split.
    pub fn cut_back(&self, min_split: usize) -> Self {
        let (mut nodes, mut next) = (vec![self.nodes[0].clone()], 0);
        while let Some(bud) = nodes.get(next) {
            let (children, first) = (&self.nodes[bud.children()], nodes.len());
            if bud.rows.len() < min_split {
                nodes[next].fork = None;
            } else if let Some(fork) = &mut nodes[next].fork {
                fork.1 = first;
                nodes.extend_from_slice(children);
            }
            next += 1;
        }
        Self { rows: self.rows.clone(), nodes }
    }

    /// Sends other rows down the tree, and returns [`Self::leaves`] for those that any reach.
    pub fn route<'r>(
        &self,
        columns: &Columns,
        rows: &'r mut [u32],
        threads: usize,
    ) -> Vec<(usize, &'r [u32])> {
        let mut spare = vec![0; rows.len()];
        let (mut pending, mut leaves) = (vec![(0, rows)], Vec::new());
        while let Some((id, mut rows)) = pending.pop() {
            match &self.nodes[id].fork {
                _ if rows.is_empty() => {}
                None => leaves.push((id, &*rows)),
                Some((best, first)) => {
                    let spare = &mut spare[..rows.len()];
                    let sizes = columns.partition(&best.split, rows, spare, threads);
                    let part = |size| rows.split_off_mut(..size).expect("the sizes add up");
                    pending.extend((*first..).zip(sizes.into_iter().map(part)));
                }
            }
        }
        leaves
    }

    /// Builds the tree, given the statistics of each node and a way to value each leaf from its
    /// index, rows and statistics.
    pub fn into_tree(
        mut self,
        mut stats: Vec<Stats>,
        mut values: impl FnMut(usize, &[u32], &Stats) -> Vec<f64>,
    ) -> Tree {
        Tree::unfold(0, |id: usize| {
            let (bud, stats) = (&mut self.nodes[id], std::mem::take(&mut stats[id]));
            let children = bud.children();
            match bud.fork.take() {
                Some((Candidate { split, gain }, _)) => {
                    let gain = stats.gain.or(Some(gain));
                    (Sprout::Split(split, children.collect()), Some(Stats { gain, ..stats }))
                }
                None => {
                    let values = values(id, &self.rows[bud.rows.clone()], &stats);
                    (Sprout::Leaf(values), Some(stats))
                }
            }
        })
    }
}
