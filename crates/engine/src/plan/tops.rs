//! Lays the tops of trees out for the sweep.

use std::collections::BTreeMap;

use treecast_model::{FeatureId, Precision};

use super::binary::{Binary, Kind, Question, windows};
use super::columns::{Source, Sources};
use super::cost::{self, Lengths};
use super::leaves;
use crate::kernel::sweep::{Ranking, SET_STEP, SET_WINDOW, SIGN, Sweep, Top};

/// An exit's number is a byte.
const MAX_EXITS: usize = 256;
/// So is a rank, which runs from 0 to the number of cuts.
const MAX_CUTS: usize = 255;
/// In a tree too large to sweep whole, a fork is swept if this share of rows meets it.
const LEAST_SHARE: f64 = 1.0 / 100.0;

/// The tables of a [`Sweep`], and what they cost.
#[derive(Default)]
pub(super) struct Tops {
    rankings: Vec<Ranking>,
    cuts: Vec<[u8; 8]>,
    tops: Vec<Top>,
    steps: Vec<[u8; 5]>,
    sets: Vec<[u8; 16]>,
    exits: Vec<[u8; 4]>,
    values: Vec<u8>,
    /// The number of lines of ranks.
    pub lines: usize,
    /// The steps per row that are left to walk.
    pub steps_below: f64,
}

/// For each source, its first line of ranks and its cuts in order.
type Lines = BTreeMap<Source, (usize, Vec<u64>)>;

impl Tops {
    /// `places` locates the trees' nodes for the walk. `values` is the type of leaves that hold one
    /// value. There is no sweep of trees with no fork, or if it needs more than `max_lines`.
    pub fn new(
        trees: &[Binary],
        places: &[Vec<u32>],
        sources: &Sources<'_>,
        values: Option<Precision>,
        max_lines: usize,
    ) -> Option<Self> {
        let swept: Vec<Vec<bool>> = trees.iter().map(swept_forks).collect();
        let mut tops = Self::default();
        let lines = tops.add_rankings(trees, &swept, sources);
        if !(1..=max_lines).contains(&tops.lines) {
            return None;
        }
        for ((tree, swept), places) in trees.iter().zip(&swept).zip(places) {
            let (first_step, sets) = (tops.steps.len() as u32, tops.sets.len() as u32);
            let exits = tops.add_steps(tree, swept, sources, &lines);
            let steps = (first_step, tops.steps.len() as u32);
            let top = match values.filter(|_| exits.len() == tree.leaves().count()) {
                Some(precision) => Top {
                    steps,
                    sets,
                    exits: tops.add_values(tree, &exits, precision),
                    below: None,
                },
                None => {
                    let (pace, cost) = lengths_below(tree, swept).pace();
                    tops.steps_below += cost;
                    Top { steps, sets, exits: tops.add_exits(&exits, places), below: Some(pace) }
                }
            };
            tops.tops.push(top);
        }
        // Vector code reads whole pages, and scalar code needs no check on a byte's index.
        tops.cuts.extend([[0; 8]; 16]);
        if let Some(precision) = values.filter(|_| !tops.values.is_empty()) {
            tops.values.resize(tops.values.len() + MAX_EXITS * leaves::size(precision), 0);
        }
        Some(tops)
    }

    pub fn tables(&self) -> Sweep<'_> {
        let Self { rankings, cuts, tops, steps, sets, exits, values, .. } = self;
        Sweep { rankings, cuts, tops, steps, sets, exits, values }
    }

    /// The cost per row, apart from the steps below.
    pub fn cost(&self) -> f64 {
        let rank = |ranking: &Ranking| cost::KEY + cost::RANK_LEVEL * f64::from(ranking.depth);
        let end = |top: &Top| top.below.map_or(cost::SWEEP_LEAF, |_| cost::WALK_ENDS);
        self.rankings.iter().map(rank).chain(self.tops.iter().map(end)).sum::<f64>()
            + cost::SWEEP_STEP * self.steps.len() as f64
    }

    fn add_rankings(
        &mut self,
        trees: &[Binary],
        swept: &[Vec<bool>],
        sources: &Sources<'_>,
    ) -> Lines {
        let mut lines = Lines::new();
        let nodes = trees.iter().flat_map(|tree| &tree.nodes).zip(swept.iter().flatten());
        for (node, _) in nodes.filter(|(_, swept)| **swept) {
            let Kind::Fork { feature, ref question, .. } = node.kind else { continue };
            match *question {
                Question::Above { cut, missing } => {
                    lines.entry(sources.number(feature, missing)).or_default().1.push(cut);
                }
                Question::Among(ref keys) => {
                    for (first, _) in windows(keys, SET_WINDOW) {
                        lines.entry(sources.category(feature, Some(first))).or_default();
                    }
                }
            }
        }
        for (&source, (first_line, cuts)) in &mut lines {
            let column = sources.column(source);
            *first_line = self.lines;
            if column.window.is_some() {
                self.rankings.push(Ranking { column, cuts: 0, depth: 0 });
                self.lines += 2;
            }
            cuts.sort_unstable();
            cuts.dedup();
            for cuts in cuts.chunks(MAX_CUTS) {
                let depth = cuts.len().ilog2() + 1;
                self.rankings.push(Ranking { column, cuts: self.cuts.len() as u32, depth });
                self.cuts.extend(search_tree(cuts, depth).map(u64::to_le_bytes));
                self.lines += 1;
            }
        }
        lines
    }

    /// Adds a tree's steps in pre-order, and returns the nodes at its exits.
    fn add_steps(
        &mut self,
        tree: &Binary,
        swept: &[bool],
        sources: &Sources<'_>,
        lines: &Lines,
    ) -> Vec<usize> {
        let mut exit_counts = vec![1; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            if let (Kind::Fork { no, .. }, true) = (&node.kind, swept[index]) {
                exit_counts[index] = exit_counts[*no] + exit_counts[no + 1];
            }
        }
        let (mut exits, mut pending) = (Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            match tree.nodes[index].kind {
                Kind::Fork { feature, ref question, no } if swept[index] => {
                    let from_to = [exits.len(), exits.len() + exit_counts[no]].map(|n| n as u8);
                    self.add_fork(feature, question, from_to, sources, lines);
                    pending.extend([no + 1, no]);
                }
                _ => exits.push(index),
            }
        }
        exits
    }

    /// A set takes a step per window. Any of them can move a row, and no other then finds it.
    fn add_fork(
        &mut self,
        feature: FeatureId,
        question: &Question,
        [from, to]: [u8; 2],
        sources: &Sources<'_>,
        lines: &Lines,
    ) {
        let mut add = |line: usize, cut: u8| {
            let [low, high] = (line as u16).to_le_bytes();
            self.steps.push([low, high, cut, from, to]);
        };
        match *question {
            Question::Above { cut, missing } => {
                let (first_line, cuts) = &lines[&sources.number(feature, missing)];
                let rank = cuts.partition_point(|&other| other < cut);
                add(first_line + rank / MAX_CUTS, (rank % MAX_CUTS) as u8 ^ SIGN);
            }
            Question::Among(ref keys) => {
                for (first, members) in windows(keys, SET_WINDOW) {
                    add(lines[&sources.category(feature, Some(first))].0, SET_STEP);
                    self.sets.push(members.to_le_bytes());
                }
            }
        }
    }

    fn add_values(&mut self, tree: &Binary, exits: &[usize], precision: Precision) -> (u32, u32) {
        let first = (self.values.len() / leaves::size(precision)) as u32;
        for &exit in exits {
            if let Kind::Leaf(bits) = tree.nodes[exit].kind {
                self.values.extend(leaves::bytes(precision, bits));
            }
        }
        (first, first + exits.len() as u32)
    }

    fn add_exits(&mut self, exits: &[usize], places: &[u32]) -> (u32, u32) {
        let first = self.exits.len() as u32;
        self.exits.extend(exits.iter().map(|&exit| places[exit].to_le_bytes()));
        (first, self.exits.len() as u32)
    }
}

/// Marks the forks to sweep: all of a small tree, else the likeliest.
fn swept_forks(tree: &Binary) -> Vec<bool> {
    let least_share = if tree.leaves().count() <= MAX_EXITS { 0.0 } else { LEAST_SHARE };
    let mut swept = vec![false; tree.nodes.len()];
    let mut frontier = std::collections::BinaryHeap::from([(1f64.to_bits(), 0)]);
    let mut exits = 1;
    while let Some((_, index)) = frontier.pop().filter(|_| exits < MAX_EXITS) {
        let node = &tree.nodes[index];
        if let (Kind::Fork { no, .. }, true) = (&node.kind, node.share >= least_share) {
            swept[index] = true;
            exits += 1;
            // Shares are not negative, so their bits sort as they do.
            frontier.extend([*no, no + 1].map(|child| (tree.nodes[child].share.to_bits(), child)));
        }
    }
    swept
}

/// The lengths of the paths from the exits to the leaves.
fn lengths_below(tree: &Binary, swept: &[bool]) -> Lengths {
    let mut exit_depths = vec![0; tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate() {
        if let Kind::Fork { no, .. } = node.kind {
            let depth = if swept[index] { tree.nodes[no].depth } else { exit_depths[index] };
            exit_depths[no..no + 2].fill(depth);
        }
    }
    let nodes = tree.nodes.iter().zip(exit_depths);
    let leaves = nodes.filter(|(node, _)| matches!(node.kind, Kind::Leaf(_)));
    leaves.map(|(leaf, exit_depth)| (leaf.depth - exit_depth, leaf.share)).collect()
}

/// Sorted cuts as a full search tree of `depth` levels, filled up with cuts that no key is above.
fn search_tree(cuts: &[u64], depth: u32) -> impl Iterator<Item = u64> {
    let cut = move |index: usize| {
        let level = index.ilog2();
        let position = ((2 * (index - (1 << level)) + 1) << (depth - 1 - level)) - 1;
        cuts.get(position).copied().unwrap_or(u64::MAX)
    };
    std::iter::once(0).chain((1..1 << depth).map(cut))
}
