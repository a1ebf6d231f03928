//! What the sweeps need of an instruction set, and the loops that are compiled for each.

use super::across::{self, Across, CHUNK, LINES, TREES};
use super::rank::{Bunch, Ranking};
use super::sweep::{Sweep, Top};
use super::walk::Float;

/// An instruction set. A value of such a type is proof that the processor has it.
pub trait Vectors: Copy + 'static {
    /// A byte per row, or per tree.
    type Bytes: Copy;
    /// A yes or no for each of those.
    type Mask: Copy;
    /// The number of bytes.
    const WIDTH: usize = size_of::<Self::Bytes>();

    /// The proof, if it holds.
    fn detect() -> Option<&'static Self>;
    /// Runs `work`, which must be inlined to be compiled for these vectors.
    fn run(self, work: impl FnOnce());

    /// `byte` in every place.
    fn splat(self, byte: u8) -> Self::Bytes;
    /// The first bytes of `from`.
    fn load(self, from: &[u8]) -> Self::Bytes;
    /// Writes the first bytes of `to`.
    fn store(self, bytes: Self::Bytes, to: &mut [u8]);
    /// The wrapping sums.
    fn add(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// The lesser of each pair, as signed bytes.
    fn least(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Whether `a > b`, as signed bytes.
    fn greater(self, a: Self::Bytes, b: Self::Bytes) -> Self::Mask;
    /// Whether `mask` holds and `a == b`.
    fn and_equal(self, mask: Self::Mask, a: Self::Bytes, b: Self::Bytes) -> Self::Mask;
    /// Whether `set[index]` has `bit`. No set has a bit of 0.
    fn member(self, set: &[u8; 16], index: Self::Bytes, bit: Self::Bytes) -> Self::Mask;
    /// `yes` where `mask` holds, else `no`.
    fn select(self, mask: Self::Mask, yes: Self::Bytes, no: Self::Bytes) -> Self::Bytes;
    /// Replaces each index, which is below `count`, by its entry in `table`.
    fn pick(self, table: &[u8; LINES], count: usize, indices: &mut [Self::Bytes; CHUNK]);

    /// Hints that the cache line at `_address` will be read soon.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// [`Bunch::search`], where the instruction set has a faster way.
    #[inline(always)]
    fn search(self, bunch: &mut Bunch, ranking: &Ranking, cuts: &[[u8; 8]]) {
        bunch.search(ranking, cuts);
    }

    /// Adds to each sum the value at its exit, which is one of the first `_count`.
    #[inline(always)]
    fn add_values<P: Float>(self, values: &[u8], _count: usize, exits: &[u8], sums: &mut [P]) {
        let values = &values[..256 * size_of::<P>()];
        for (sum, &exit) in sums.iter_mut().zip(exits) {
            *sum = *sum + P::from_word(P::word(values, exit.into()));
        }
    }
}

/// The loops that depend on the instruction set, for sums of type `P`. All else is compiled once.
pub trait Loops<P> {
    /// Hints that some bytes will be read soon. They need not exist.
    fn prefetch(&self, start: *const u8, bytes: usize);
    /// See [`Vectors::search`].
    fn search(&self, bunch: &mut Bunch, ranking: &Ranking, cuts: &[[u8; 8]]);
    /// See [`Vectors::add_values`].
    fn add_values(&self, values: &[u8], count: usize, exits: &[u8], sums: &mut [P]);
    /// See [`Sweep::find_exits`].
    fn sweep(&self, sweep: &Sweep<'_>, top: &Top, ranks: &[u8], exits: &mut [u8]);
    /// See [`Across::find_exits`].
    fn cross(&self, across: &Across<'_>, row: &across::Row, group: usize, exits: &mut [u8; TREES]);
}

/// The loops for `V`, if the processor has it.
pub fn loops<V: Vectors, P: Float>() -> Option<&'static dyn Loops<P>> {
    Some(V::detect()?)
}

impl<V: Vectors, P: Float> Loops<P> for V {
    fn prefetch(&self, start: *const u8, bytes: usize) {
        for line in 0..bytes.div_ceil(64) {
            V::prefetch(*self, start.wrapping_add(64 * line));
        }
    }

    fn search(&self, bunch: &mut Bunch, ranking: &Ranking, cuts: &[[u8; 8]]) {
        V::search(*self, bunch, ranking, cuts);
    }

    fn add_values(&self, values: &[u8], count: usize, exits: &[u8], sums: &mut [P]) {
        V::add_values(*self, values, count, exits, sums);
    }

    fn sweep(&self, sweep: &Sweep<'_>, top: &Top, ranks: &[u8], exits: &mut [u8]) {
        self.run(
            #[inline(always)]
            || sweep.find_exits(*self, top, ranks, exits),
        );
    }

    fn cross(&self, across: &Across<'_>, row: &across::Row, group: usize, exits: &mut [u8; TREES]) {
        self.run(
            #[inline(always)]
            || across.find_exits(*self, row, group, exits),
        );
    }
}
