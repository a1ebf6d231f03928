//! Replaces a key by its rank among the thresholds on its feature, which needs far fewer bits.

use super::key::Column;
use super::paths::GROUP;
use super::walk::Float;

/// Rows are ranked this many at a time. It is a multiple of every vector's width.
pub const BUNCH: usize = 64;
/// Ranks and cuts that are bytes have their top bit flipped, since vectors compare them as signed.
pub const SIGN: u8 = 0x80;
/// The levels of a search that stay in the cache. A search by permutes reads all of each.
pub const TOP_LEVELS: u32 = 8;

/// The source of one line of ranks, or for a window of levels, of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// Where the keys come from.
    pub column: Column,
    /// The start of a search tree among the cuts. Its root is 1, and `i` has `2i` and `2i + 1`.
    pub cuts: u32,
    /// The search tree's number of levels.
    pub depth: u32,
}

/// The numbers in one column of a bunch of rows, and their ranks.
#[repr(align(64))]
pub struct Bunch {
    /// Those past the last row are left over from earlier.
    pub numbers: [f64; BUNCH],
    /// The number of cuts below each.
    pub ranks: [u16; BUNCH],
}

impl Ranking {
    /// Its search tree and all that follow.
    #[inline(always)]
    pub fn tree<'a>(&self, cuts: &'a [[u8; 8]]) -> &'a [[u8; 8]] {
        &cuts[self.cuts as usize..]
    }
}

impl Bunch {
    /// A bunch of zeros.
    pub const ZEROS: Self = Self { numbers: [0.0; BUNCH], ranks: [0; BUNCH] };

    /// Takes the numbers from `rows` that have this many slots.
    #[inline(always)]
    pub fn read<T: Float>(&mut self, column: &Column, rows: &[T], slots: usize) {
        for (number, row) in self.numbers.iter_mut().zip(rows.chunks_exact(slots)) {
            *number = row[column.slot as usize].into();
        }
    }

    /// Ranks the numbers.
    #[inline(never)]
    pub fn search(&mut self, ranking: &Ranking, cuts: &[[u8; 8]]) {
        let (keys, tree) = (self.keys(&ranking.column), ranking.tree(cuts));
        for (keys, ranks) in keys.as_chunks::<GROUP>().0.iter().zip(self.ranks.as_chunks_mut().0) {
            *ranks = count_below(tree, ranking.depth.min(TOP_LEVELS), keys).map(|rank| rank as u16);
        }
        self.search_below(tree, ranking.depth, &keys);
    }

    /// The keys of the numbers.
    #[inline(always)]
    pub fn keys(&self, column: &Column) -> [u64; BUNCH] {
        let mut keys = [0; BUNCH];
        keys.iter_mut().zip(&self.numbers).for_each(|(key, &x)| *key = column.number_key(x, true));
        keys
    }

    /// Takes ranks among the top levels of a search tree down the rest. Those wait on memory, so
    /// the whole bunch goes in step.
    #[inline(never)]
    pub fn search_below(&mut self, tree: &[[u8; 8]], depth: u32, keys: &[u64; BUNCH]) {
        for level in TOP_LEVELS..depth {
            let cuts = &tree[1 << level..];
            for (rank, &key) in self.ranks.iter_mut().zip(keys) {
                *rank = 2 * *rank + u16::from(key > u64::from_le_bytes(cuts[usize::from(*rank)]));
            }
        }
    }
}

/// Counts the cuts below each key, in a search tree of `depth` levels.
#[inline(always)]
pub fn count_below<const N: usize>(tree: &[[u8; 8]], depth: u32, keys: &[u64; N]) -> [usize; N] {
    let mut at = [1; N];
    for _ in 0..depth {
        for (at, &key) in at.iter_mut().zip(keys) {
            *at = 2 * *at + usize::from(key > u64::from_le_bytes(tree[*at]));
        }
    }
    at.iter_mut().for_each(|at| *at -= 1 << depth);
    at
}
