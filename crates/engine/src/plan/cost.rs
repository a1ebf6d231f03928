//! Estimates of time, in cycles per row, by which the planner chooses.
//!
//! The figures were fitted on an AMD Zen 5. Only their ratios matter, and they change no answer.

use super::binary::{Binary, Kind};
use crate::kernel::paths::Pace;

/// Working out one key ahead of a walk.
pub(super) const KEY: f64 = 2.0;
/// One step of a walk on ready keys.
pub(super) const READY_STEP: f64 = 2.0;
/// One step of a walk that works its key out.
pub(super) const LAZY_STEP: f64 = 3.2;
/// The same where there are categories, since the kind of column is a branch.
pub(super) const LAZY_SET_STEP: f64 = 9.0;
/// Starting a walk and adding its leaf.
pub(super) const WALK_ENDS: f64 = 2.0;
/// One step of a sweep, between what AVX2 and AVX-512 take.
pub(super) const SWEEP_STEP: f64 = 0.03;
/// One step for a whole block that has too few vectors to hide each one's latency.
pub(super) const SWEEP_LATENCY: f64 = 7.0;
/// Adding the leaf of a tree that was swept whole.
pub(super) const SWEEP_LEAF: f64 = 0.7;
/// How much slower a sweep is when its ranks do not fit the fastest cache.
pub(super) const SPILL: f64 = 1.1;
/// Starting on a tree costs as much as ending it for this many rows.
pub(super) const CALL_ROWS: f64 = 32.0;
/// One step in a twig.
pub(super) const TWIG_STEP: f64 = 2.4;
/// One level of the search for a rank: for a sweep, for twigs, and for one row.
pub(super) const RANK_LEVEL: f64 = 0.4;
pub(super) const TWIG_RANK_LEVEL: f64 = 1.2;
pub(super) const LONE_RANK_LEVEL: f64 = 1.6;
/// One step across a group of trees, and what each line adds to it with AVX2.
pub(super) const ACROSS_STEP: f64 = 3.0;
pub(super) const ACROSS_LINE: f64 = 0.05;
/// How much slower a walk is for one row, whose trees share no cache lines.
pub(super) const LONE_WALK: f64 = 1.7;

/// Tables up to this size stay in a core's own cache, and a line from further off costs this.
const CACHE_BYTES: usize = 512 << 10;
const MISS: f64 = 10.0;
/// A straggler's step, in common steps.
const STRAGGLER: f64 = 1.6;
/// Finding the stragglers, in common steps.
const ROLL_CALL: f64 = 0.8;
/// One test in if/else, and what it adds when the processor guesses it wrongly.
const BRANCH: f64 = 1.5;
const WRONG_GUESS: f64 = 22.0;

/// What fetching tables of `bytes` adds to a row's `steps`. A block fetches no line twice.
pub(super) fn misses(bytes: usize, steps: f64, block: usize) -> f64 {
    let lines = bytes.saturating_sub(CACHE_BYTES) as f64 / 64.0 / block as f64;
    // Lines are the limit when there are few, and steps when there are many.
    MISS * lines * steps / (lines + steps).max(1.0)
}

/// The lengths of a set of paths.
#[derive(Default)]
pub(super) struct Lengths {
    /// The share of a row's paths that have each length.
    shares: Vec<f64>,
}

impl Lengths {
    pub fn from_roots(trees: &[Binary]) -> Self {
        trees.iter().flat_map(Binary::leaves).map(|leaf| (leaf.depth, leaf.share)).collect()
    }

    /// The best pace for these paths, and what it costs in common steps.
    pub fn pace(&self) -> (Pace, f64) {
        let (paths, longest) = (self.shares.iter().sum::<f64>(), self.shares.len().max(1) - 1);
        let mut best = (Pace { steps: longest as u32, stragglers: false }, paths * longest as f64);
        let (mut longer, mut steps_left) = (0.0, 0.0);
        for steps in (0..longest).rev() {
            longer += self.shares[steps + 1];
            steps_left += longer;
            let cost = paths * (steps as f64 + ROLL_CALL) + STRAGGLER * steps_left;
            if cost < best.1 {
                best = (Pace { steps: steps as u32, stragglers: true }, cost);
            }
        }
        best
    }
}

impl FromIterator<(u32, f64)> for Lengths {
    fn from_iter<I: IntoIterator<Item = (u32, f64)>>(paths: I) -> Self {
        let mut shares = Vec::new();
        for (length, share) in paths {
            shares.resize(shares.len().max(length as usize + 1), 0.0);
            shares[length as usize] += share;
        }
        Self { shares }
    }
}

/// The cost of `tree` as if/else, where the processor guesses the likelier side of each fork.
pub(super) fn branches(tree: &Binary) -> f64 {
    let fork = |share: f64, no: usize| {
        BRANCH * share + WRONG_GUESS * tree.nodes[no].share.min(tree.nodes[no + 1].share)
    };
    let cost = tree.nodes.iter().map(|node| match node.kind {
        Kind::Leaf(_) => 0.0,
        Kind::Fork { no, .. } => fork(node.share, no),
    });
    cost.sum()
}
