//! Lays the forks out in pre-order, so that most need no address.
//!
//! A fork is two bits that say which of its sides are *ends*, its test, any steps, and then its
//! ends. An end is the code of a leaf or, above those, the number of a shared subtree. A fork with
//! no end has instead the length of its left side, which a row that goes right skips.

use super::bits::{Bits, width_of};
use super::graph::{Graph, Side};
use crate::program::footprint::SHARING_CODE;

/// Which subtrees are stored once, and the widths that follow from that.
pub(super) struct Layout {
    pub end_width: u32,
    pub skip_width: u32,
    /// The shared forks, in the order of their numbers.
    pub shared: Vec<usize>,
    /// The bits that the forks, their addresses and the code for sharing take.
    pub cost: u64,
    leaf_codes: u64,
    /// For each fork, its number if it is shared.
    numbers: Vec<Option<u64>>,
    /// For each fork, its bits with those of the forks that follow it inline.
    lengths: Vec<u64>,
}

impl Layout {
    /// The smallest layout, if leaves have codes below `leaf_codes` and each fork's test and steps
    /// take its `own_widths`. Sharing widens every end, so it is done only as far as it pays.
    pub fn new(graph: &Graph, own_widths: &[u64], leaf_codes: u64) -> Self {
        let unshared = Self::sharing(graph, own_widths, leaf_codes, &[]);
        let candidates = unshared.candidates(graph);
        let widths =
            unshared.end_width..=width_of(leaf_codes + candidates.len() as u64).min(u32::BITS);
        let shared = widths.map(|width| {
            let count = candidates.len().min(((1 << width) - leaf_codes) as usize);
            Self::sharing(graph, own_widths, leaf_codes, &candidates[..count])
        });
        shared.fold(unshared, |best, next| if next.cost < best.cost { next } else { best })
    }

    fn sharing(graph: &Graph, own_widths: &[u64], leaf_codes: u64, shared: &[usize]) -> Self {
        let mut layout = Self {
            end_width: width_of(leaf_codes + shared.len() as u64 - 1),
            skip_width: 0,
            shared: shared.into(),
            cost: 0,
            leaf_codes,
            numbers: vec![None; graph.forks.len()],
            lengths: vec![0; graph.forks.len()],
        };
        (0..).zip(shared).for_each(|(number, &fork)| layout.numbers[fork] = Some(number));
        // Wider skips make longer sides, which may need wider skips.
        while let needed = width_of(layout.measure(graph, own_widths))
            && needed > layout.skip_width
        {
            layout.skip_width = needed;
        }
        let length: u64 = layout.blocks(graph).map(|fork| layout.lengths[fork]).sum();
        let addresses = shared.len() as u64 * u64::from(width_of(length));
        layout.cost =
            length + addresses + if shared.is_empty() { 0 } else { 8 * SHARING_CODE as u64 };
        layout
    }

    /// Works out every length, and returns the longest skip.
    fn measure(&mut self, graph: &Graph, own_widths: &[u64]) -> u64 {
        let mut longest_skip = 0;
        for (index, fork) in graph.forks.iter().enumerate() {
            let inline = fork.sides.map(|side| self.inline(side).map(|fork| self.lengths[fork]));
            let sides: u64 = inline.iter().map(|side| side.unwrap_or(self.end_width.into())).sum();
            self.lengths[index] = 2 + own_widths[index] + sides;
            if let [Some(left), Some(_)] = inline {
                self.lengths[index] += u64::from(self.skip_width);
                longest_skip = longest_skip.max(left);
            }
        }
        longest_skip
    }

    /// The forks that sharing could save bits on, those that save most first.
    fn candidates(&self, graph: &Graph) -> Vec<usize> {
        let mut uses = vec![0; graph.forks.len()];
        let sides = graph.forks.iter().flat_map(|fork| fork.sides);
        sides.filter_map(|side| self.inline(side)).for_each(|fork| uses[fork] += 1);
        let overhead = u64::from(width_of(self.cost) + 2 * self.end_width);
        let saving = |fork: usize| {
            (u64::saturating_sub(uses[fork], 1) * self.lengths[fork]).saturating_sub(overhead)
        };
        let mut candidates: Vec<usize> = (0..uses.len()).filter(|&fork| saving(fork) > 0).collect();
        candidates.sort_by_key(|&fork| std::cmp::Reverse(saving(fork)));
        candidates
    }

    /// The fork that is stored in the place of `side`, unless that is an end.
    fn inline(&self, side: Side) -> Option<usize> {
        match side {
            Side::Fork(fork) if self.numbers[fork].is_none() => Some(fork),
            _ => None,
        }
    }

    /// The forks that have an address, each once.
    fn blocks(&self, graph: &Graph) -> impl Iterator<Item = usize> {
        graph
            .roots
            .iter()
            .chain(&self.shared)
            .copied()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
    }

    /// Appends every fork, and returns the address of each that has one, by its index.
    pub fn append(
        &self,
        graph: &Graph,
        bits: &mut Bits,
        leaf_code: impl Fn(usize) -> u64,
        append_own: impl Fn(usize, &mut Bits),
    ) -> Vec<u64> {
        let mut addresses = vec![0; graph.forks.len()];
        for block in self.blocks(graph) {
            addresses[block] = bits.len;
            let mut pending = vec![block];
            while let Some(index) = pending.pop() {
                let sides = graph.forks[index].sides;
                let inline = sides.map(|side| self.inline(side));
                inline.iter().for_each(|side| bits.push(side.is_none().into(), 1));
                append_own(index, bits);
                if let [Some(left), Some(_)] = inline {
                    bits.push(self.lengths[left], self.skip_width);
                }
                let ends = sides.into_iter().filter_map(|side| match side {
                    Side::Leaf(leaf) => Some(leaf_code(leaf)),
                    Side::Fork(fork) => self.numbers[fork].map(|number| self.leaf_codes + number),
                });
                ends.for_each(|end| bits.push(end, self.end_width));
                pending.extend(inline.into_iter().flatten().rev());
            }
        }
        addresses
    }
}
