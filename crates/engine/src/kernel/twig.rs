//! Twigs: the parts of deep trees that lie below the sweep, in four bytes a node.
//!
//! A deep ensemble waits on memory, not on arithmetic. Comparing ranks in place of keys makes its
//! nodes, and each row's keys, a quarter of the size.

use core::marker::PhantomData;

use super::paths::Paths;
use super::walk::Float;

/// One tree's twigs, whose leaves hold values of type `P`, and the rows that go through them.
#[derive(Clone, Copy)]
pub struct Twigs<'a, P> {
    /// Two bytes for a cut, then a line of ranks and the distance to two adjacent children.
    ///
    /// A leaf reads line 0, whose rank is always 0, and has a distance of 0. Its cut is the position
    /// of its answer.
    pub nodes: &'a [[u8; 4]],
    /// The answers.
    pub values: &'a [u8],
    /// Each row's ranks.
    pub ranks: &'a [u16],
    /// The number of ranks in a row.
    pub lines: usize,
    /// The size of an answer.
    pub sum: PhantomData<P>,
}

impl<P> Twigs<'_, P> {
    #[inline(always)]
    fn cut(&self, node: u32) -> u16 {
        u16::from_le_bytes(self.nodes[node as usize].as_chunks().0[0])
    }
}

impl<P: Float> Paths for Twigs<'_, P> {
    #[inline(always)]
    fn step(self, row: usize, node: u32) -> u32 {
        let twig = &self.nodes[node as usize];
        let rank = self.ranks[row * self.lines + usize::from(twig[2])];
        node + u32::from(twig[3]) + u32::from(rank > self.cut(node))
    }

    #[inline(always)]
    fn is_split(self, node: u32) -> bool {
        self.nodes[node as usize][3] != 0
    }

    #[inline(always)]
    fn answer(self, leaf: u32) -> u64 {
        P::word(self.values, self.cut(leaf).into())
    }
}
