//! The walk: trees as a table of nodes, each of which compares one key. It runs on any processor.

use core::ops::{Add, Range};

use super::key::{Column, Reading};
use super::paths::{LANES, Pace, Paths};

/// The most rows in one call.
pub const MAX_BLOCK: usize = 1024;
/// The number of levels that one node can test.
pub const WINDOW: u32 = 64;

/// The type of a slot or of a sum.
pub trait Float: 'static + Copy + Add<Output = Self> + Into<f64> {
    /// The value whose bits are the low ones of `word`.
    fn from_word(word: u64) -> Self;
    /// The bits of one value in a little-endian table.
    fn word(table: &[u8], index: usize) -> u64;
}

impl Float for f64 {
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_bits(word)
    }

    #[inline(always)]
    fn word(table: &[u8], index: usize) -> u64 {
        u64::from_le_bytes(table.as_chunks().0[index])
    }
}

impl Float for f32 {
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_bits(word as u32)
    }

    #[inline(always)]
    fn word(table: &[u8], index: usize) -> u64 {
        u32::from_le_bytes(table.as_chunks().0[index]).into()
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

/// A forest, and the rows that go through it.
#[derive(Clone, Copy)]
pub struct Walker<'a, T> {
    forest: &'a Forest<'a>,
    rows: &'a [T],
    /// The keys of every row and column. Without them the walk is lazy: it works a key out at each
    /// step, which suits paths that read few of the columns.
    keys: Option<&'a [u64]>,
}

impl<T: Float> Paths for Walker<'_, T> {
    #[inline(always)]
    fn step(self, row: usize, node: u32) -> u32 {
        let Self { forest, rows, keys } = self;
        let Node { cut, column, next } = forest.node(node);
        let place = row * forest.columns.len() + column as usize;
        let [key, mask] = match keys {
            Some(words) if forest.sets => words.as_chunks().0[place],
            Some(words) => [words[place], u64::MAX],
            None => {
                let column = &forest.columns[column as usize];
                forest.probe(column, rows[row * forest.slots + column.slot as usize].into())
            }
        };
        next + u32::from(key > cut & mask)
    }

    #[inline(always)]
    fn is_split(self, node: u32) -> bool {
        self.forest.node(node).column != 0
    }

    #[inline(always)]
    fn answer(self, leaf: u32) -> u64 {
        self.forest.node(leaf).cut
    }
}

impl Forest<'_> {
    /// The number of words in a row's ready keys.
    #[inline(always)]
    pub fn key_words(&self) -> usize {
        self.columns.len() << usize::from(self.sets)
    }

    /// Gets ready to walk `count` rows, with their keys in `room`, or lazily if that is empty.
    #[inline(always)]
    pub fn walker<'a, T: Float>(
        &'a self,
        rows: &'a [T],
        count: usize,
        room: &'a mut [u64],
    ) -> Walker<'a, T> {
        if room.is_empty() {
            return Walker { forest: self, rows, keys: None };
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
        Walker { forest: self, rows, keys: Some(room) }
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

    /// The number of values in a leaf.
    #[inline(always)]
    pub fn leaf_width(&self) -> usize {
        if self.vectors.is_empty() { 1 } else { self.start.len() }
    }

    #[inline(always)]
    fn add_leaf<P: Float>(&self, answer: u64, sums: &mut [P]) {
        if self.vectors.is_empty() {
            sums[0] = sums[0] + P::from_word(answer);
            return;
        }
        let size = size_of_val(sums);
        let vector = &self.vectors[answer as usize * size..][..size];
        for (score, sum) in sums.iter_mut().enumerate() {
            *sum = *sum + P::from_word(P::word(vector, score));
        }
    }

    /// Walks `count` rows, each from node `from(row)`, and adds the leaves to their sums.
    #[inline(always)]
    pub fn add_tree<P: Float>(
        &self,
        paths: impl Paths,
        from: impl Fn(usize) -> u32,
        pace: Pace,
        count: usize,
        sums: &mut [P],
    ) {
        let (mut at, width) = ([0; LANES], self.leaf_width());
        for first in (0..count).step_by(LANES) {
            let at = &mut at[..LANES.min(count - first)];
            at.iter_mut().zip(first..).for_each(|(node, row)| *node = from(row));
            paths.descend_rows(first, at, pace);
            for (&leaf, sums) in at.iter().zip(sums[first * width..].chunks_exact_mut(width)) {
                self.add_leaf(paths.answer(leaf), sums);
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
        let walker = self.walker(row, 1, room);
        for (total, &start) in totals.iter_mut().zip(self.start) {
            *total = P::from_word(start);
        }
        let (mut at, mut first) = ([0; LANES], 0);
        for (&end, sums) in self.ends.iter().zip(totals.chunks_exact_mut(self.leaf_width())) {
            while first < end {
                let at = &mut at[..LANES.min((end - first) as usize)];
                at.iter_mut().zip(first..).for_each(|(node, root)| *node = root);
                walker.descend_trees(at, self.pace);
                at.iter().for_each(|&leaf| self.add_leaf(walker.answer(leaf), sums));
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
            let walker = self.walker(&rows[index * part * self.slots..], count, room);
            self.sum_groups(
                totals,
                #[inline(always)]
                |trees, sums| {
                    for root in trees {
                        self.add_tree(walker, |_| root, self.pace, count, sums);
                    }
                },
            );
        }
    }

    /// The answer of the first tree's leaf for each row.
    #[inline(always)]
    pub fn leaf_block<T: Float>(&self, rows: &[T], room: &mut [u64], leaves: &mut [u32]) {
        let part = self.rows_in(room).min(LANES);
        for (index, at) in leaves.chunks_mut(part).enumerate() {
            let walker = self.walker(&rows[index * part * self.slots..], at.len(), room);
            at.fill(0);
            walker.descend_rows(0, at, self.pace);
            at.iter_mut().for_each(|leaf| *leaf = walker.answer(*leaf) as u32);
        }
    }
}
