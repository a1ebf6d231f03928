//! The sweep: a vector of rows passes every split of a tree, a byte per row.
//!
//! Each value is first replaced by its rank among the thresholds on its feature. A row then carries
//! the number of the first exit of the subtree that it is in. At each split, in pre-order, the rows
//! that carry the split's number and rank above it take the number of its right side.
//!
//! A tree of up to 256 leaves is swept whole. Of a larger one the top is swept and the rest walked.

use core::marker::PhantomData;

use super::key::Reading;
use super::paths::Pace;
use super::rank::{BUNCH, Bunch, Ranking, SIGN};
use super::twig::Twigs;
use super::vectors::{Loops, Vectors};
use super::walk::{Float, Forest, MAX_BLOCK};

/// The number of levels that one step can test.
pub const SET_WINDOW: u32 = 128;
/// A step with this cut tests the next set instead.
pub const SET_STEP: u8 = 127;

/// The swept part of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Top {
    /// Its range of [`Sweep::steps`].
    pub steps: (u32, u32),
    /// Its first in [`Sweep::sets`].
    pub sets: u32,
    /// Its first in [`Sweep::exits`].
    pub exits: u32,
    /// Its range of [`Sweep::values`].
    pub values: (u32, u32),
    /// What its exits lead to.
    pub below: Below,
}

/// What lies below the swept part of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Below {
    /// Only values.
    Nothing,
    /// [`Twigs`], which are walked at this pace.
    Twigs(Pace),
    /// The [`Forest`]'s own nodes, for what twigs cannot hold.
    Nodes(Pace),
}

/// The tops of a [`Forest`]'s trees, laid out for sweeping.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    /// The sources of the lines of ranks, in order.
    pub rankings: &'a [Ranking],
    /// The sources of the twigs' ranks, from line 1 on.
    pub twig_rankings: &'a [Ranking],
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
    /// The nodes of all [`Twigs`].
    pub twigs: &'a [[u8; 4]],
    /// The answers at exits and at the leaves of twigs, padded by 256.
    pub values: &'a [u8],
}

/// The room to work on a block of rows.
pub struct Room<'a> {
    /// For each line of ranks, for a whole number of bunches.
    pub ranks: &'a mut [u8],
    /// For the rows' ranks in twigs. It starts as zeros.
    pub twig_ranks: &'a mut [u16],
    /// For the rows' keys, or empty to walk lazily.
    pub keys: &'a mut [u64],
}

impl Sweep<'_> {
    /// The totals of a block of rows.
    #[inline(always)]
    pub fn totals_block<T: Float, P: Float>(
        &self,
        loops: &dyn Loops<P>,
        forest: &Forest<'_>,
        rows: &[T],
        Room { ranks, twig_ranks, keys }: Room<'_>,
        totals: &mut [P],
    ) {
        let count = totals.len() / forest.start.len();
        let (rows, padded) = (&rows[..count * forest.slots], count.next_multiple_of(BUNCH));
        for (bunch, rows) in rows.chunks(BUNCH * forest.slots).enumerate() {
            self.rank(loops, forest, rows, &mut ranks[bunch * BUNCH..], padded);
        }
        self.rank_for_twigs(loops, forest, rows, twig_ranks);
        let walker = forest.walker(rows, count, keys);
        let exits = &mut [0; MAX_BLOCK][..padded];
        forest.sum_groups(
            totals,
            #[inline(always)]
            |trees, sums| {
                for top in &self.tops[trees.start as usize..trees.end as usize] {
                    let values = &self.values[top.values.0 as usize * size_of::<P>()..];
                    let starts = &self.exits[top.exits as usize..];
                    let leaves = (top.values.1 - top.values.0) as usize;
                    if let Below::Twigs(_) = top.below {
                        // They arrive during the sweep. There are about two nodes for each leaf.
                        let twigs = &self.twigs[u32::from_le_bytes(starts[0]) as usize..];
                        loops.prefetch(twigs.as_ptr().cast(), 8 * leaves);
                        loops.prefetch(values.as_ptr(), size_of::<P>() * leaves);
                    }
                    loops.sweep(self, top, ranks, exits);
                    let from = |row| u32::from_le_bytes(starts[usize::from(exits[row])]);
                    // The guards cost nothing, and let a generated file drop what it never needs.
                    match top.below {
                        Below::Twigs(pace) if !self.twigs.is_empty() => {
                            let (nodes, lines) = (self.twigs, 1 + self.twig_rankings.len());
                            let (ranks, sum) = (&*twig_ranks, PhantomData::<P>);
                            let twigs = Twigs { nodes, values, ranks, lines, sum };
                            forest.add_tree(twigs, from, pace, count, sums);
                        }
                        Below::Nodes(pace) if !self.exits.is_empty() => {
                            forest.add_tree(walker, from, pace, count, sums);
                        }
                        _ => loops.add_values(values, leaves, exits, sums),
                    }
                }
            },
        );
    }

    /// Ranks up to a bunch of rows, into the start of each line of `ranks`.
    #[inline(always)]
    fn rank<T: Float, P>(
        &self,
        loops: &dyn Loops<P>,
        forest: &Forest<'_>,
        rows: &[T],
        ranks: &mut [u8],
        line: usize,
    ) {
        let mut lines = ranks.chunks_mut(line);
        let mut line = || lines.next().and_then(<[u8]>::first_chunk_mut).expect("room for ranks");
        let mut bunch = Bunch::ZEROS;
        // The processor does not foresee reading by column, so the next bunch is fetched meanwhile.
        let next = rows.as_ptr_range().end.cast::<u8>();
        let share = (size_of_val(rows) / self.rankings.len()).min(64 * BUNCH);
        for (index, ranking) in self.rankings.iter().enumerate() {
            loops.prefetch(next.wrapping_add(index * share), share);
            let (column, ranks): (_, &mut [u8; BUNCH]) = (&ranking.column, line());
            if !forest.sets || column.reading == Reading::Number {
                bunch.read(&ranking.column, rows, forest.slots);
                loops.search(&mut bunch, ranking, self.cuts);
                ranks
                    .iter_mut()
                    .zip(&bunch.ranks)
                    .for_each(|(rank, &count)| *rank = count as u8 ^ SIGN);
                continue;
            }
            let first = u64::from(column.window.unwrap_or(0));
            let slots = rows.chunks_exact(forest.slots).map(|row| row[column.slot as usize].into());
            for ((index, bit), x) in ranks.iter_mut().zip(line()).zip(slots) {
                let level = column.level_key(x, forest.bands).wrapping_sub(first);
                *index = (level / 8 % 16) as u8;
                *bit = u8::from(level < u64::from(SET_WINDOW)) << (level % 8);
            }
        }
    }

    /// Goes a line at a time, since one search tree can fill the cache.
    #[inline(always)]
    fn rank_for_twigs<T: Float, P>(
        &self,
        loops: &dyn Loops<P>,
        forest: &Forest<'_>,
        rows: &[T],
        ranks: &mut [u16],
    ) {
        let (mut bunch, lines) = (Bunch::ZEROS, 1 + self.twig_rankings.len());
        for (line, ranking) in (1..lines).zip(self.twig_rankings) {
            for (rows, ranks) in
                rows.chunks(BUNCH * forest.slots).zip(ranks.chunks_mut(BUNCH * lines))
            {
                bunch.read(&ranking.column, rows, forest.slots);
                loops.search(&mut bunch, ranking, self.cuts);
                ranks
                    .chunks_exact_mut(lines)
                    .zip(&bunch.ranks)
                    .for_each(|(row, &count)| row[line] = count);
            }
        }
    }

    /// Finds each row's exit, with as many vectors in step as the rows fill.
    #[inline(always)]
    pub fn find_exits<V: Vectors>(&self, v: V, top: &Top, ranks: &[u8], exits: &mut [u8]) {
        let (line, mut done) = (exits.len(), 0);
        while done < line {
            let (ranks, exits) = (&ranks[done..], &mut exits[done..]);
            done += match exits.len() / V::WIDTH {
                8.. => self.pass::<V, 8>(v, top, ranks, line, exits),
                4.. => self.pass::<V, 4>(v, top, ranks, line, exits),
                2.. => self.pass::<V, 2>(v, top, ranks, line, exits),
                _ if V::WIDTH == BUNCH => self.pass::<V, 1>(v, top, ranks, line, exits),
                _ => unreachable!("rows come in bunches"),
            };
        }
    }

    /// Takes `N` vectors of rows past every step of `top`, and returns the number of rows.
    #[inline(always)]
    fn pass<V: Vectors, const N: usize>(
        &self,
        v: V,
        top: &Top,
        ranks: &[u8],
        line: usize,
        exits: &mut [u8],
    ) -> usize {
        let mut at = [v.splat(0); N];
        let mut set = top.sets as usize;
        for step in &self.steps[top.steps.0 as usize..top.steps.1 as usize] {
            let start = usize::from(u16::from_le_bytes([step[0], step[1]])) * line;
            let first = &ranks[start..start + N * V::WIDTH];
            let (from, to) = (v.splat(step[3]), v.splat(step[4]));
            if step[2] == SET_STEP {
                let second = &ranks[start + line..][..N * V::WIDTH];
                for (i, at) in at.iter_mut().enumerate() {
                    let (index, bit) = (&first[i * V::WIDTH..], &second[i * V::WIDTH..]);
                    let right = v.member(&self.sets[set], v.load(index), v.load(bit));
                    *at = v.select(v.and_equal(right, *at, from), to, *at);
                }
                set += 1;
            } else {
                let cut = v.splat(step[2]);
                for (i, at) in at.iter_mut().enumerate() {
                    let right = v.greater(v.load(&first[i * V::WIDTH..]), cut);
                    *at = v.select(v.and_equal(right, *at, from), to, *at);
                }
            }
        }
        for (i, &at) in at.iter().enumerate() {
            v.store(at, &mut exits[i * V::WIDTH..]);
        }
        N * V::WIDTH
    }
}
