//! The last two levels: the best stump on both sides of many thresholds, in one pass per axis.
//!
//! The thresholds cut the rows into slices, and each side of each is a lane: a sum of slices. Along
//! another axis, all lanes are judged together at the edges of blocks. A split inside a block
//! cannot beat what leaving the block's rows out would give, so few blocks are ever looked into.

use std::array::from_fn;

use super::objective::{Lanes, Objective, Tally};
use super::subset::{Axis, Entry, Subset};

/// The losses of the rows on one side of a threshold.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub leaf: f64,
    pub stump: f64,
    /// The axis of that stump, if it beats the leaf.
    pub axis: Option<usize>,
}

/// A subset, with each axis cut into blocks.
pub(super) struct Stumps<'a, O> {
    objective: &'a O,
    subset: &'a Subset,
    blocks: Vec<Vec<&'a [Entry]>>,
}

/// A block that may hide a better split for one lane.
struct Doubt<'a> {
    bound: f64,
    lane: usize,
    axis: usize,
    block: &'a [Entry],
    /// Where the lane's sums before the block are kept.
    before: usize,
}

/// One pass. Lane `i` is the left of threshold `i`, and lane `N / 2 + i` its right.
struct Pass<'a, O, const N: usize> {
    objective: &'a O,
    /// For each row, the number of thresholds to its left.
    slices: Vec<u8>,
    whole: Vec<Lanes<N>>,
    best: Lanes<N>,
    best_axes: [Option<usize>; N],
    doubts: Vec<Doubt<'a>>,
    kept_sums: Tally,
}

impl<'a, O: Objective> Stumps<'a, O> {
    pub fn new(objective: &'a O, subset: &'a Subset) -> Self {
        // Balances the cost of judging the edges against that of looking inside.
        let size = (subset.rows.len() * objective.width() / 4).isqrt().max(8);
        let blocks = subset.axes.iter().map(|axis| blocks(axis, size)).collect();
        Self { objective, subset, blocks }
    }

    /// How many thresholds a pass should take. More lanes pay where reading the rows costs most.
    pub fn thresholds_per_pass(&self) -> usize {
        if self.subset.rows.len() < 2000 { 4 } else { 16 }
    }

    /// The axis of the best stump on all the rows, if any beats a leaf.
    pub fn best_axis(&self) -> Option<&'a Axis> {
        let any = self.subset.axes.first()?;
        let [all, _] = self.beside(any, &[any.edges.len() - 1])[0];
        all.axis.map(|index| &self.subset.axes[index])
    }

    /// The left and right side of each of these edges of `axis`, which are in order.
    pub fn beside(&self, axis: &Axis, edges: &[usize]) -> Vec<[Side; 2]> {
        match edges.len() {
            ..=1 => self.pass::<2>(axis, edges),
            2..=4 => self.pass::<8>(axis, edges),
            _ => self.pass::<32>(axis, edges),
        }
    }

    fn pass<const N: usize>(&self, axis: &Axis, edges: &[usize]) -> Vec<[Side; 2]> {
        let objective = self.objective;
        let mut slices = vec![0; self.subset.rows.last().map_or(0, |&last| last as usize + 1)];
        let mut by_slice = vec![[0.0; N]; objective.width()];
        let mut start = 0;
        // Spare lanes repeat the last threshold, so the last slice lies to the right of them all.
        let ends = edges.iter().map(|&edge| axis.edges[edge] as usize).enumerate();
        for (slice, end) in ends.chain([(N / 2, axis.entries.len())]) {
            let entries = &axis.entries[start..end];
            entries.iter().for_each(|entry| slices[entry.row as usize] = slice as u8);
            objective.add_all(&mut by_slice, entries, |_| slice);
            start = end;
        }
        let whole = Vec::from_iter(by_slice.iter().map(sides));
        let leaves = objective.losses(|sum| whole[sum]);
        let is_spare = |lane: usize| lane % (N / 2) >= edges.len();
        let best = from_fn(|lane| if is_spare(lane) { f64::NEG_INFINITY } else { leaves[lane] });
        let mut pass = Pass {
            objective,
            slices,
            whole,
            best,
            best_axes: [None; N],
            doubts: Vec::new(),
            kept_sums: Vec::new(),
        };
        for (index, (other, blocks)) in self.subset.axes.iter().zip(&self.blocks).enumerate() {
            let earlier = pass.best;
            if other.has_levels {
                pass.try_sets(other)
            } else {
                pass.try_edges(index, blocks)
            }
            let bettered = (0..N).filter(|&lane| pass.best[lane] < earlier[lane]);
            bettered.for_each(|lane| pass.best_axes[lane] = Some(index));
        }
        pass.settle_doubts();
        let side = |lane: usize| Side {
            leaf: leaves[lane],
            stump: pass.best[lane],
            axis: pass.best_axes[lane],
        };
        (0..edges.len()).map(|lane| [side(lane), side(N / 2 + lane)]).collect()
    }
}

impl<'a, O: Objective, const N: usize> Pass<'a, O, N> {
    #[inline]
    fn add(&self, by_slice: &mut [Lanes<N>], entries: &[Entry]) {
        self.objective.add_all(by_slice, entries, |entry| self.slices[entry.row as usize].into());
    }

    fn try_edges(&mut self, axis: usize, blocks: &[&'a [Entry]]) {
        let mut by_slice = vec![[0.0; N]; self.whole.len()];
        let (mut before, mut through) = (by_slice.clone(), by_slice.clone());
        let mut loss_before = [0.0; N];
        for &block in blocks {
            self.add(&mut by_slice, block);
            through.iter_mut().zip(&by_slice).for_each(|(lanes, slices)| *lanes = sides(slices));
            let loss_through = self.objective.losses(|sum| through[sum]);
            let rest = |sum: usize| from_fn(|lane| self.whole[sum][lane] - through[sum][lane]);
            let loss_after: Lanes<N> = self.objective.losses(rest);
            let mut any_doubt = false;
            for lane in 0..N {
                let loss = loss_through[lane] + loss_after[lane];
                self.best[lane] = if loss < self.best[lane] { loss } else { self.best[lane] };
                any_doubt |= loss_before[lane] + loss_after[lane] < self.best[lane];
            }
            if any_doubt && block[0].rank != block[block.len() - 1].rank {
                for lane in 0..N {
                    let bound = loss_before[lane] + loss_after[lane];
                    if bound < self.best[lane] {
                        let kept = self.kept_sums.len();
                        self.doubts.push(Doubt { bound, lane, axis, block, before: kept });
                        self.kept_sums.extend(before.iter().map(|sums| [sums[lane]]));
                    }
                }
            }
            std::mem::swap(&mut before, &mut through);
            loss_before = loss_through;
        }
    }

    fn try_sets(&mut self, axis: &Axis) {
        let mut apart = [0.0; N];
        let mut level = |run: &[Entry]| {
            let mut by_slice = vec![[0.0; N]; self.whole.len()];
            self.add(&mut by_slice, run);
            by_slice.iter_mut().for_each(|sums| *sums = sides(sums));
            let losses = self.objective.losses(|sum| by_slice[sum]);
            apart = from_fn(|lane| apart[lane] + losses[lane]);
            by_slice
        };
        let levels = Vec::from_iter(axis.runs().map(&mut level));
        // Two leaves cannot beat a leaf for every level.
        for (lane, best) in self.best.iter_mut().enumerate().filter(|(i, best)| apart[*i] < **best)
        {
            let tallies = Vec::from_iter(levels.iter().map(|sums| one_lane(sums, lane)));
            *best = best.min(self.objective.best_sets(&tallies).0);
        }
    }

    fn settle_doubts(&mut self) {
        self.doubts.retain(|doubt| doubt.bound < self.best[doubt.lane]);
        self.doubts.sort_unstable_by(|a, b| a.bound.total_cmp(&b.bound));
        let wholes = Vec::from_iter((0..N).map(|lane| one_lane(&self.whole, lane)));
        for &Doubt { bound, lane, axis, block, before } in &self.doubts {
            if bound < self.best[lane] {
                let is_right =
                    |entry: &Entry| self.slices[entry.row as usize] > (lane % (N / 2)) as u8;
                let in_lane = block.iter().filter(|entry| is_right(entry) == (lane >= N / 2));
                let sums = &mut self.kept_sums[before..][..self.whole.len()];
                let (loss, _) = sweep(self.objective, in_lane, sums, &wholes[lane], 0..usize::MAX);
                if loss < self.best[lane] {
                    (self.best[lane], self.best_axes[lane]) = (loss, Some(axis));
                }
            }
        }
    }
}

/// The least loss of a threshold among `entries`, and how many of them go left, which must be in
/// `allowed`. `before` starts as the sums of the rows that go left in any case.
pub(super) fn sweep<'e>(
    objective: &impl Objective,
    entries: impl Iterator<Item = &'e Entry>,
    before: &mut [Lanes<1>],
    whole: &[Lanes<1>],
    allowed: std::ops::Range<usize>,
) -> (f64, usize) {
    let (mut best, mut last_rank) = ((f64::INFINITY, 0), None);
    for (count, &entry) in entries.enumerate() {
        if last_rank.replace(entry.rank) != Some(entry.rank) && allowed.contains(&count) {
            let loss = objective.split_loss(before, whole);
            if loss < best.0 {
                best = (loss, count);
            }
        }
        objective.add(before, 0, entry);
    }
    best
}

/// From the sum of each slice to the sum of each lane.
#[inline]
fn sides<const N: usize>(slices: &Lanes<N>) -> Lanes<N> {
    let (mut lanes, mut left) = ([0.0; N], 0.0);
    for slice in 0..N / 2 {
        left += slices[slice];
        lanes[slice] = left;
    }
    let all = left + slices[N / 2];
    for slice in 0..N / 2 {
        lanes[N / 2 + slice] = all - lanes[slice];
    }
    lanes
}

fn one_lane<const N: usize>(sums: &[Lanes<N>], lane: usize) -> Tally {
    sums.iter().map(|sums| [sums[lane]]).collect()
}

/// Whole runs of equal rank, with at most `size` rows unless one run has more.
fn blocks(axis: &Axis, size: usize) -> Vec<&[Entry]> {
    let (mut edges, mut blocks) = (axis.edges.as_slice(), Vec::new());
    while let [start, later @ ..] = edges
        && !later.is_empty()
    {
        let runs = later.partition_point(|&edge| (edge - start) as usize <= size).max(1);
        blocks.push(&axis.entries[*start as usize..edges[runs] as usize]);
        edges = &edges[runs..];
    }
    blocks
}
