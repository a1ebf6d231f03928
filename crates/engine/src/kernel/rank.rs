//! Replaces a key by its rank among the thresholds on its feature, which needs far fewer bits.

use super::key::Column;
use super::paths::GROUP;
use super::walk::Float;

/// Rows are ranked this many at a time. It is a multiple of every vector's width.
pub const BUNCH: usize = 64;
/// Ranks and cuts that are bytes have their top bit flipped, since vectors compare them as signed.
pub const SIGN: u8 = 0x80;
/// A search by permutes reads every page of a level, so past this depth plain loads are faster.
pub const PAGED_DEPTH: u32 = 10;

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
        let groups = self.numbers.as_chunks::<GROUP>().0.iter();
        for (numbers, ranks) in groups.zip(self.ranks.as_chunks_mut().0) {
            let keys = numbers.map(|x| ranking.column.number_key(x, true));
            *ranks = count_below(ranking.tree(cuts), ranking.depth, &keys).map(|rank| rank as u16);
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
