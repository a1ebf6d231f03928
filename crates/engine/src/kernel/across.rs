//! The sweep across trees, for one row: a byte per tree, and a step per split of the largest.
//!
//! Number a tree's leaves from the left, and give each split the number of the first leaf on its
//! right. A split that sends the row right rules out the leaves on its left, and the row's leaf is
//! the first that is not ruled out. The steps go from the last split to the first, and keep the
//! least leaf that is ruled out so far: the leaf just before a split stands if that is above it.

use super::key::Column;
use super::rank::{SIGN, count_below};
use super::sweep::Sweep;
use super::vectors::{Loops, Vectors};
use super::walk::{Float, Forest};

/// The number of trees in a group.
pub const TREES: usize = 64;
/// The number of steps in a chunk, which is the number of bits in a byte.
pub const CHUNK: usize = 8;
/// The most lines of ranks, and the most categories.
pub const LINES: usize = 128;
/// The greatest signed byte: a cut that no rank is above, or a leaf that rules nothing out.
pub const NEVER: u8 = 0x7f;

/// A split of each tree in a group: their lines, their cuts, and the first leaves on their left.
pub type Step = [[u8; TREES]; 3];

/// Trees that a [`Sweep`] holds whole, laid out side by side.
#[derive(Clone, Copy, Debug)]
pub struct Across<'a> {
    /// How many of the sweep's rankings read numbers. They come first.
    pub lines: usize,
    /// Each category, and the number of keys that those before it have.
    pub categories: &'a [(Column, u32)],
    /// The first chunk of each group, and the end of the last.
    pub groups: &'a [u32],
    /// The steps of every group.
    pub chunks: &'a [[Step; CHUNK]],
    /// For each key and chunk, a bit per step and tree: whether a split by set sends the key right.
    /// The first step has the top bit.
    pub verdicts: &'a [[u8; TREES]],
    /// Where each tree starts among the sweep's values.
    pub firsts: &'a [[u8; 4]],
}

/// A row as the steps read it.
pub struct Row {
    ranks: [u8; LINES],
    /// Where the verdicts of each category's key start.
    verdicts: [u32; LINES],
}

impl Across<'_> {
    /// The totals of one row.
    #[inline(always)]
    pub fn totals_row<T: Float, P: Float>(
        &self,
        loops: &dyn Loops<P>,
        (forest, sweep): (&Forest<'_>, &Sweep<'_>),
        slots: &[T],
        totals: &mut [P],
    ) {
        let mut row = Row { ranks: [0; LINES], verdicts: [0; LINES] };
        let read = |column: &Column| slots[column.slot as usize].into();
        for (rank, ranking) in row.ranks.iter_mut().zip(&sweep.rankings[..self.lines]) {
            let key = ranking.column.number_key(read(&ranking.column), forest.bands);
            *rank = count_below(ranking.tree(sweep.cuts), ranking.depth, &[key])[0] as u8 ^ SIGN;
        }
        for (start, (column, first)) in row.verdicts.iter_mut().zip(self.categories) {
            let key = column.level_key(read(column), forest.bands) as u32;
            *start = (first + key) * self.chunks.len() as u32;
        }

        let (mut exits, mut tree) = ([0; TREES], 0);
        for ((total, &start), &end) in totals.iter_mut().zip(forest.start).zip(forest.ends) {
            let mut sum = P::from_word(start);
            while tree < end as usize {
                if tree % TREES == 0 {
                    loops.cross(self, &row, tree / TREES, &mut exits);
                }
                let stop = (end as usize).min((tree + 1).next_multiple_of(TREES));
                for (&first, &exit) in self.firsts[tree..stop].iter().zip(&exits[tree % TREES..]) {
                    let leaf = u32::from_le_bytes(first) as usize + usize::from(exit);
                    sum = sum + P::from_word(P::word(sweep.values, leaf));
                }
                tree = stop;
            }
            *total = sum;
        }
    }

    /// Finds the row's leaf in each tree of a group.
    #[inline(always)]
    pub fn find_exits<V: Vectors>(&self, v: V, row: &Row, group: usize, exits: &mut [u8; TREES]) {
        let chunks = self.groups[group] as usize..self.groups[group + 1] as usize;
        let (zero, never, minus_one) = (v.splat(0), v.splat(NEVER), v.splat(u8::MAX));
        for part in (0..TREES / V::WIDTH).map(|part| part * V::WIDTH) {
            let mut leaf = v.splat((CHUNK * chunks.len()) as u8 ^ SIGN);
            let mut exit = v.splat((CHUNK * chunks.len()).min(255) as u8 ^ SIGN);
            let mut ruled_out = never;
            for (chunk, steps) in chunks.clone().zip(&self.chunks[chunks.clone()]) {
                let mut ranks = [zero; CHUNK];
                for (rank, [lines, ..]) in ranks.iter_mut().zip(steps) {
                    *rank = v.load(&lines[part..]);
                }
                v.pick(&row.ranks, self.lines, &mut ranks);
                // A split reads one category, so no two verdicts share a bit.
                let mut verdicts = zero;
                for &start in &row.verdicts[..self.categories.len()] {
                    verdicts =
                        v.add(verdicts, v.load(&self.verdicts[start as usize + chunk][part..]));
                }
                for (&rank, [_, cuts, firsts]) in ranks.iter().zip(steps) {
                    let first = v.load(&firsts[part..]);
                    let mut out = v.select(v.greater(rank, v.load(&cuts[part..])), first, never);
                    if !self.categories.is_empty() {
                        out = v.select(v.greater(zero, verdicts), first, out);
                        verdicts = v.add(verdicts, verdicts);
                    }
                    (ruled_out, leaf) = (v.least(ruled_out, out), v.add(leaf, minus_one));
                    exit = v.select(v.greater(ruled_out, leaf), leaf, exit);
                }
            }
            v.store(v.add(exit, v.splat(SIGN)), &mut exits[part..]);
        }
    }
}
