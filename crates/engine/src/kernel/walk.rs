//! The walk: many paths go down their trees in step, with no branch that depends on the data.
//!
//! The paths are independent, so the processor overlaps their loads. They are the rows of a batch
//! in one tree, or the trees of an ensemble for one row.

use core::ops::{Add, Range};

use super::key::{Column, Reading};

/// The most rows in one call.
pub const MAX_BLOCK: usize = 1024;
/// The most paths that go in step.
pub const LANES: usize = 256;
/// The number of levels that one node can test.
pub const WINDOW: u32 = 64;

/// The type of a slot or of a sum.
pub trait Float: Copy + Add<Output = Self> + Into<f64> {
    /// The value whose bits are the low ones of `word`.
    fn from_word(word: u64) -> Self;
    /// The values whose little-endian bytes these are.
    fn each(bytes: &[u8]) -> impl Iterator<Item = Self>;
}

impl Float for f64 {
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_bits(word)
    }

    #[inline(always)]
    fn each(bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.as_chunks().0.iter().map(|&value| Self::from_le_bytes(value))
    }
}

impl Float for f32 {
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_bits(word as u32)
    }

    #[inline(always)]
    fn each(bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.as_chunks().0.iter().map(|&value| Self::from_le_bytes(value))
    }
}

/// A split or a leaf.
///
/// A path goes on to node `next`, or to the one after it if its key is above `cut`. A leaf reads
/// column 0, whose key is always 0, and is its own `next`. So its `cut` is free to hold its answer.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// A threshold's key, a set of levels, or a leaf's answer.
    pub cut: u64,
    /// Where the key comes from.
    pub column: u32,
    /// The first of two adjacent children.
    pub next: u32,
}

impl Node {
    /// Reads a node from its table.
    #[inline(always)]
    pub fn read(bytes: &[u8; 16]) -> Self {
        let (words, halves) = (bytes.as_chunks().0, bytes.as_chunks().0);
        Self {
            cut: u64::from_le_bytes(words[0]),
            column: u32::from_le_bytes(halves[2]),
            next: u32::from_le_bytes(halves[3]),
        }
    }
}

/// How far paths go before those that have ended are set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// The steps that every path takes, on the spot if it has ended.
    pub steps: u32,
    /// Whether some paths are longer than that.
    pub stragglers: bool,
}

/// A model's trees, laid out for walking. Tree `t` starts at node `t`.
#[derive(Clone, Copy, Debug)]
pub struct Forest<'a> {
    /// The number of slots in a row.
    pub slots: usize,
    /// The sources of keys.
    pub columns: &'a [Column],
    /// Whether any column reads a category.
    pub sets: bool,
    /// Whether any column has a band.
    pub bands: bool,
    /// Every [`Node`].
    pub nodes: &'a [[u8; 16]],
    /// The pace from the roots.
    pub pace: Pace,
    /// The bits of each total before any leaf is added.
    pub start: &'a [u64],
    /// Trees are sorted by their score, and each score's end here. If leaves hold vectors, the
    /// trees are one group.
    pub ends: &'a [u32],
    /// The vectors that leaves index. If there are none, a leaf holds the bits of its value.
    pub vectors: &'a [u8],
}

/// Where the paths' keys come from.
#[derive(Clone, Copy)]
pub enum Keys<'a, T> {
    /// They are worked out at each step from these rows, which suits paths that read few columns.
    Lazy(&'a [T]),
    /// They were worked out for every row and column.
    Ready(&'a [u64]),
}

impl Forest<'_> {
    /// The number of words in a row's ready keys.
    #[inline(always)]
    pub fn key_words(&self) -> usize {
        self.columns.len() << usize::from(self.sets)
    }

    /// The keys of `count` rows: ready in `room`, or lazy if that is empty.
    #[inline(always)]
    pub fn keys<'a, T: Float>(
        &self,
        rows: &'a [T],
        count: usize,
        room: &'a mut [u64],
    ) -> Keys<'a, T> {
        if room.is_empty() {
            return Keys::Lazy(rows);
        }
        let room = &mut room[..count * self.key_words()];
        for (row, words) in room.chunks_exact_mut(self.key_words()).enumerate() {
            let row = &rows[row * self.slots..][..self.slots];
            let words = words.chunks_exact_mut(1 + usize::from(self.sets));
            for (column, words) in self.columns.iter().zip(words) {
                let probe = self.probe(column, row[column.slot as usize].into());
                words.copy_from_slice(&probe[..words.len()]);
            }
        }
        Keys::Ready(room)
    }

    /// A key, and the mask to apply to a cut before comparing them.
    ///
    /// For a set, the mask picks the level's bit and the key is 1, so members take the first child.
    #[inline(always)]
    fn probe(&self, column: &Column, x: f64) -> [u64; 2] {
        if !self.sets || column.reading == Reading::Number {
            return [column.number_key(x, self.bands), u64::MAX];
        }
        let key = column.level_key(x, self.bands);
        column.window.map_or([key, u64::MAX], |first| {
            let bit = key.wrapping_sub(u64::from(first));
            [1, u64::from(bit < u64::from(WINDOW)) << (bit % u64::from(WINDOW))]
        })
    }

    #[inline(always)]
    fn node(&self, index: u32) -> Node {
        Node::read(&self.nodes[index as usize])
    }

    #[inline(always)]
    fn step<T: Float>(&self, keys: Keys<'_, T>, row: usize, index: u32) -> u32 {
        let Node { cut, column, next } = self.node(index);
        let [key, mask] = match keys {
            Keys::Lazy(rows) => {
                let column = &self.columns[column as usize];
                self.probe(column, rows[row * self.slots + column.slot as usize].into())
            }
            Keys::Ready(words) if self.sets => {
                words.as_chunks().0[row * self.columns.len() + column as usize]
            }
            Keys::Ready(words) => [words[row * self.columns.len() + column as usize], u64::MAX],
        };
        next + u32::from(key > cut & mask)
    }

    /// Moves each node in `at` down to a leaf. Path `lane` follows row `row(lane)`.
    #[inline(always)]
    pub fn descend<T: Float>(
        &self,
        keys: Keys<'_, T>,
        row: impl Fn(usize) -> usize,
        at: &mut [u32],
        pace: Pace,
    ) {
        for _ in 0..pace.steps {
            for (lane, node) in at.iter_mut().enumerate() {
                *node = self.step(keys, row(lane), *node);
            }
        }
        if !pace.stragglers {
            return;
        }
        let (mut moving, mut count) = ([0u8; LANES], 0);
        for (lane, &node) in at.iter().enumerate() {
            moving[count % LANES] = lane as u8;
            count += usize::from(self.node(node).column != 0);
        }
        while count > 0 {
            for position in 0..core::mem::take(&mut count) {
                let lane = usize::from(moving[position % LANES]);
                at[lane] = self.step(keys, row(lane), at[lane]);
                moving[count % LANES] = lane as u8;
                count += usize::from(self.node(at[lane]).column != 0);
            }
        }
    }

    /// The number of values in a leaf.
    #[inline(always)]
    pub fn leaf_width(&self) -> usize {
        if self.vectors.is_empty() { 1 } else { self.start.len() }
    }

    #[inline(always)]
    fn add_leaf<P: Float>(&self, leaf: u32, sums: &mut [P]) {
        let answer = self.node(leaf).cut;
        if self.vectors.is_empty() {
            sums[0] = sums[0] + P::from_word(answer);
            return;
        }
        let size = size_of_val(sums);
        let values = P::each(&self.vectors[answer as usize * size..][..size]);
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum = *sum + value;
        }
    }

    /// Walks `count` rows, each from node `from(row)`, and adds the leaves to their sums.
    #[inline(always)]
    pub fn add_tree<T: Float, P: Float>(
        &self,
        keys: Keys<'_, T>,
        from: impl Fn(usize) -> u32,
        pace: Pace,
        count: usize,
        sums: &mut [P],
    ) {
        let (mut at, width) = ([0; LANES], self.leaf_width());
        for first in (0..count).step_by(LANES) {
            let at = &mut at[..LANES.min(count - first)];
            at.iter_mut().zip(first..).for_each(|(node, row)| *node = from(row));
            self.descend(keys, |lane| first + lane, at, pace);
            for (&leaf, sums) in at.iter().zip(sums[first * width..].chunks_exact_mut(width)) {
                self.add_leaf(leaf, sums);
            }
        }
    }

    /// Fills in the totals of a block of rows, given a way to add a range of trees to their sums.
    ///
    /// Sums of single values are adjacent and padded to [`MAX_BLOCK`], for vector code to add to.
    #[inline(always)]
    pub fn sum_groups<P: Float>(
        &self,
        totals: &mut [P],
        mut add: impl FnMut(Range<u32>, &mut [P]),
    ) {
        let scores = self.start.len();
        if !self.vectors.is_empty() {
            for (total, &start) in totals.iter_mut().zip(self.start.iter().cycle()) {
                *total = P::from_word(start);
            }
            return add(0..self.ends[0], totals);
        }
        let mut first = 0;
        for (score, (&start, &end)) in self.start.iter().zip(self.ends).enumerate() {
            let mut sums = [P::from_word(start); MAX_BLOCK];
            add(first..end, &mut sums);
            for (totals, &sum) in totals.chunks_exact_mut(scores).zip(&sums) {
                totals[score] = sum;
            }
            first = end;
        }
    }

    /// The totals of one row, walking the trees in step.
    #[inline(always)]
    pub fn totals_row<T: Float, P: Float>(&self, row: &[T], room: &mut [u64], totals: &mut [P]) {
        let keys = self.keys(row, 1, room);
        for (total, &start) in totals.iter_mut().zip(self.start) {
            *total = P::from_word(start);
        }
        let (mut at, mut first) = ([0; LANES], 0);
        for (&end, sums) in self.ends.iter().zip(totals.chunks_exact_mut(self.leaf_width())) {
            while first < end {
                let at = &mut at[..LANES.min((end - first) as usize)];
                at.iter_mut().zip(first..).for_each(|(node, root)| *node = root);
                self.descend(keys, |_| 0, at, self.pace);
                at.iter().for_each(|&leaf| self.add_leaf(leaf, sums));
                first += at.len() as u32;
            }
        }
    }

    /// The most rows that can be walked together with this much room for their keys.
    #[inline(always)]
    fn rows_in(&self, room: &[u64]) -> usize {
        if room.is_empty() { MAX_BLOCK } else { room.len() / self.key_words() }
    }

    /// The totals of a block of rows, walking the rows in step.
    #[inline(always)]
    pub fn totals_block<T: Float, P: Float>(&self, rows: &[T], room: &mut [u64], totals: &mut [P]) {
        let (part, scores) = (self.rows_in(room), self.start.len());
        for (index, totals) in totals.chunks_mut(part * scores).enumerate() {
            let count = totals.len() / scores;
            let keys = self.keys(&rows[index * part * self.slots..], count, room);
            self.sum_groups(totals, |trees, sums| {
                for root in trees {
                    self.add_tree(keys, |_| root, self.pace, count, sums);
                }
            });
        }
    }

    /// The answer of the first tree's leaf for each row.
    #[inline(always)]
    pub fn leaf_block<T: Float>(&self, rows: &[T], room: &mut [u64], leaves: &mut [u32]) {
        let part = self.rows_in(room).min(LANES);
        for (index, at) in leaves.chunks_mut(part).enumerate() {
            let keys = self.keys(&rows[index * part * self.slots..], at.len(), room);
            at.fill(0);
            self.descend(keys, |lane| lane, at, self.pace);
            at.iter_mut().for_each(|leaf| *leaf = self.node(*leaf).cut as u32);
        }
    }
}
