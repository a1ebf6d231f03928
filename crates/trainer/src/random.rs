//! Random choices that are the same on every platform and in any order of work.

const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// A number that looks random, and follows from `seed` and `index` alone. This is SplitMix64.
#[inline]
pub(crate) fn scrambled(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(STRIDE));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// A sequence of choices, from which any number of others can branch off.
#[derive(Clone, Copy)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A sequence that has nothing to do with this one, or with another branch's.
    #[inline]
    pub fn fork(self, branch: usize) -> Self {
        Self(scrambled(!self.0, branch as u64))
    }

    /// The sequence as it will be after this many choices.
    #[inline]
    pub fn skip(self, choices: u64) -> Self {
        Self(self.0.wrapping_add(choices.wrapping_mul(STRIDE)))
    }

    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        *self = self.skip(1);
        ((u128::from(scrambled(self.0, 0)) * limit as u128) >> u64::BITS) as usize
    }

    /// Moves `count` of the items to the front, or all if there are fewer, and returns them.
    pub fn draw<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        let count = count.min(items.len());
        (0..count).for_each(|place| items.swap(place, place + self.below(items.len() - place)));
        &items[..count]
    }
}
