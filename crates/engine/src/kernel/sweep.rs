//! The sweep: a vector of rows passes every split of a tree, a byte per row.
//!
//! Each value is first replaced by its rank among the thresholds on its feature. A row then carries
//! the number of the first exit of the subtree that it is in. At each split, in pre-order, the rows
//! that carry the split's number and rank above it take the number of its right side.
//!
//! A tree of up to 256 leaves is swept whole. Of a larger one the top is swept and the rest walked.

use super::key::{Column, Reading};
use super::walk::{Float, Forest, MAX_BLOCK, Pace};

/// Rows are ranked this many at a time. It is a multiple of every vector's width.
pub const BUNCH: usize = 64;
/// The number of levels that one step can test.
pub const SET_WINDOW: u32 = 128;
/// A step with this cut tests the next set instead.
pub const SET_STEP: u8 = 127;
/// Ranks and cuts are stored with their top bit flipped, since bytes are compared as signed.
pub const SIGN: u8 = 0x80;

/// The source of one line of ranks, or for a window of levels, of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// Where the keys come from.
    pub column: Column,
    /// The start of a search tree in [`Sweep::cuts`]. Its root is 1, and `i` has `2i` and `2i + 1`.
    pub cuts: u32,
    /// The search tree's number of levels.
    pub depth: u32,
}

/// The swept part of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Top {
    /// Its range of [`Sweep::steps`].
    pub steps: (u32, u32),
    /// Its first in [`Sweep::sets`].
    pub sets: u32,
    /// Its range of [`Sweep::exits`] if there is a walk below, else of [`Sweep::values`].
    pub exits: (u32, u32),
    /// The pace of that walk.
    pub below: Option<Pace>,
}

/// The tops of a [`Forest`]'s trees, laid out for sweeping.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    /// The sources of the lines of ranks, in order.
    pub rankings: &'a [Ranking],
    /// The search trees of keys, padded by 16.
    pub cuts: &'a [[u8; 8]],
    /// One per tree.
    pub tops: &'a [Top],
    /// Two bytes for a line of ranks, then the cut, the number before and the number after.
    pub steps: &'a [[u8; 5]],
    /// A bit per level of a window.
    pub sets: &'a [[u8; 16]],
    /// The nodes at which walks start.
    pub exits: &'a [[u8; 4]],
    /// The values of the leaves of trees that are swept whole, padded by 256 values.
    pub values: &'a [u8],
}

/// An instruction set. A value of such a type is proof that the processor has it.
pub trait Vectors: Copy {
    /// A byte per row.
    type Bytes: Copy;
    /// A yes or no per row.
    type Mask: Copy;
    /// The number of rows.
    const WIDTH: usize = size_of::<Self::Bytes>();

    /// The proof, if it holds.
    fn detect() -> Option<Self>;
    /// Runs `work`, which must be inlined to be compiled for these vectors.
    fn run(self, work: impl FnOnce());

    /// `byte` for every row.
    fn splat(self, byte: u8) -> Self::Bytes;
    /// The first bytes of `from`.
    fn load(self, from: &[u8]) -> Self::Bytes;
    /// Writes the first bytes of `to`.
    fn store(self, bytes: Self::Bytes, to: &mut [u8]);
    /// Whether `a > b`, as signed bytes.
    fn greater(self, a: Self::Bytes, b: Self::Bytes) -> Self::Mask;
    /// Whether `set[index]` has `bit`. No set has a bit of 0.
    fn member(self, set: &[u8; 16], index: Self::Bytes, bit: Self::Bytes) -> Self::Mask;
    /// `to` where `mask` holds and `at` equals `from`, else `at`.
    fn advance(self, mask: Self::Mask, at: Self::Bytes, from_to: [Self::Bytes; 2]) -> Self::Bytes;

    /// Counts the cuts below each key, in a search tree of `depth` levels.
    #[inline(always)]
    fn search(self, cuts: &[[u8; 8]], depth: u32, keys: &[u64; BUNCH], ranks: &mut [u8; BUNCH]) {
        let cuts = &cuts[..1 << depth];
        for (keys, ranks) in keys.as_chunks::<8>().0.iter().zip(ranks.as_chunks_mut().0) {
            let mut at = [1; 8];
            for _ in 0..depth {
                for (at, &key) in at.iter_mut().zip(keys) {
                    *at = 2 * *at + usize::from(key > u64::from_le_bytes(cuts[*at]));
                }
            }
            *ranks = at.map(|at| (at - cuts.len()) as u8 ^ SIGN);
        }
    }

    /// Adds to each sum the value at its exit, which is one of the first `_count`.
    #[inline(always)]
    fn add_values<P: Float>(self, values: &[u8], _count: usize, exits: &[u8], sums: &mut [P]) {
        let values = &values[..256 * size_of::<P>()];
        for (sum, &exit) in sums.iter_mut().zip(exits) {
            let value = P::each(&values[usize::from(exit) * size_of::<P>()..]).next();
            *sum = value.map_or(*sum, |value| *sum + value);
        }
    }
}

/// A block of rows, and the room to work on it.
pub struct Block<'a, T, P> {
    /// The rows, one after another.
    pub rows: &'a [T],
    /// Receives the totals of each row.
    pub totals: &'a mut [P],
    /// Room for the rows' keys, or none to walk lazily.
    pub keys: &'a mut [u64],
    /// Room for each line of ranks, for a whole number of bunches.
    pub ranks: &'a mut [u8],
}

impl Sweep<'_> {
    /// Finds the totals of a block of rows if the processor has `V`, and says whether it did.
    #[inline(always)]
    pub fn totals_block<V: Vectors, T: Float, P: Float>(
        &self,
        forest: &Forest<'_>,
        block: &mut Block<'_, T, P>,
    ) -> bool {
        let Some(vectors) = V::detect() else { return false };
        vectors.run(
            #[inline(always)]
            || self.sweep_block(vectors, forest, block),
        );
        true
    }

    #[inline(always)]
    fn sweep_block<V: Vectors, T: Float, P: Float>(
        &self,
        vectors: V,
        forest: &Forest<'_>,
        Block { rows, totals, keys, ranks }: &mut Block<'_, T, P>,
    ) {
        let count = totals.len() / forest.start.len();
        let padded = count.next_multiple_of(BUNCH);
        for first in (0..count).step_by(BUNCH) {
            let rows = &rows[first * forest.slots..count.min(first + BUNCH) * forest.slots];
            let lines = ranks.chunks_exact_mut(padded).map(|line| &mut line[first..]);
            self.rank(vectors, forest, rows, lines);
        }
        let keys = forest.keys(rows, count, keys);
        let exits = &mut [0; MAX_BLOCK][..padded];
        forest.sum_groups(
            totals,
            #[inline(always)]
            |trees, sums| {
                for top in &self.tops[trees.start as usize..trees.end as usize] {
                    self.sweep(vectors, top, ranks, exits);
                    let (first, end) = (top.exits.0 as usize, top.exits.1 as usize);
                    if let Some(pace) = top.below {
                        let nodes = &self.exits[first..end];
                        let from = |row| u32::from_le_bytes(nodes[usize::from(exits[row])]);
                        forest.add_tree(keys, from, pace, count, sums);
                    } else {
                        let values = &self.values[first * size_of::<P>()..];
                        vectors.add_values(values, end - first, exits, sums);
                    }
                }
            },
        );
    }

    /// Ranks up to a bunch of rows, into the start of each line.
    #[inline(always)]
    fn rank<'a, V: Vectors, T: Float>(
        &self,
        vectors: V,
        forest: &Forest<'_>,
        rows: &[T],
        mut lines: impl Iterator<Item = &'a mut [u8]>,
    ) {
        let mut line = || lines.next().and_then(<[u8]>::first_chunk_mut).expect("room for ranks");
        let mut keys = [0; BUNCH];
        for Ranking { column, cuts, depth } in self.rankings {
            let slots = rows.chunks_exact(forest.slots).map(|row| row[column.slot as usize].into());
            if !forest.sets || column.reading == Reading::Number {
                for (key, x) in keys.iter_mut().zip(slots) {
                    *key = column.number_key(x, forest.bands);
                }
                vectors.search(&self.cuts[*cuts as usize..], *depth, &keys, line());
                continue;
            }
            let first = u64::from(column.window.unwrap_or(0));
            for ((index, bit), x) in line().iter_mut().zip(line()).zip(slots) {
                let level = column.level_key(x, forest.bands).wrapping_sub(first);
                *index = (level / 8 % 16) as u8;
                *bit = u8::from(level < u64::from(SET_WINDOW)) << (level % 8);
            }
        }
    }

    /// Finds each row's exit, with as many vectors in step as the rows fill.
    #[inline(always)]
    fn sweep<V: Vectors>(&self, vectors: V, top: &Top, ranks: &[u8], exits: &mut [u8]) {
        let (line, mut done) = (exits.len(), 0);
        while done < line {
            let (ranks, exits) = (&ranks[done..], &mut exits[done..]);
            done += match exits.len() / V::WIDTH {
                8.. => self.pass::<V, 8>(vectors, top, ranks, line, exits),
                4.. => self.pass::<V, 4>(vectors, top, ranks, line, exits),
                2.. => self.pass::<V, 2>(vectors, top, ranks, line, exits),
                _ => self.pass::<V, 1>(vectors, top, ranks, line, exits),
            };
        }
    }

    /// Takes `N` vectors of rows past every step of `top`, and returns the number of rows.
    #[inline(always)]
    fn pass<V: Vectors, const N: usize>(
        &self,
        vectors: V,
        top: &Top,
        ranks: &[u8],
        line: usize,
        exits: &mut [u8],
    ) -> usize {
        let mut at = [vectors.splat(0); N];
        let mut set = top.sets as usize;
        for step in &self.steps[top.steps.0 as usize..top.steps.1 as usize] {
            let start = usize::from(u16::from_le_bytes([step[0], step[1]])) * line;
            let first = ranks[start..start + N * V::WIDTH].chunks_exact(V::WIDTH);
            let from_to = [vectors.splat(step[3]), vectors.splat(step[4])];
            if !self.sets.is_empty() && step[2] == SET_STEP {
                let second = ranks[start + line..][..N * V::WIDTH].chunks_exact(V::WIDTH);
                for ((at, index), bit) in at.iter_mut().zip(first).zip(second) {
                    let (index, bit) = (vectors.load(index), vectors.load(bit));
                    *at =
                        vectors.advance(vectors.member(&self.sets[set], index, bit), *at, from_to);
                }
                set += 1;
            } else {
                let cut = vectors.splat(step[2]);
                for (at, rank) in at.iter_mut().zip(first) {
                    *at = vectors.advance(vectors.greater(vectors.load(rank), cut), *at, from_to);
                }
            }
        }
        for (&at, exits) in at.iter().zip(exits[..N * V::WIDTH].chunks_exact_mut(V::WIDTH)) {
            vectors.store(at, exits);
        }
        N * V::WIDTH
    }
}
