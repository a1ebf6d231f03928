//! Lays trees out for the walk.

use std::collections::BTreeSet;

use treecast_model::FeatureId;

use super::binary::{Binary, Kind, Question, windows};
use super::columns::{LEAF_COLUMN, Source, Sources};
use crate::kernel::key::Column;
use crate::kernel::walk::{Node, WINDOW};

/// The walk's table of nodes, and the columns that it reads.
pub(super) struct Nodes {
    pub columns: Vec<Column>,
    pub table: Vec<[u8; 16]>,
    /// For each tree, where each of its nodes is in the table.
    pub places: Vec<Vec<u32>>,
}

impl Nodes {
    pub fn new(trees: &[Binary], sources: &Sources<'_>) -> Self {
        let used = used_sources(trees, sources);
        // The roots come first. An even number of them keeps each pair of children in a cache line.
        let table = vec![[0; 16]; trees.len().next_multiple_of(2)];
        let mut writer = Writer { sources, used: &used, table };
        let places = (0..).zip(trees).map(|(root, tree)| writer.tree(tree, root)).collect();
        let columns = used.iter().map(|&source| sources.column(source));
        let columns = std::iter::once(LEAF_COLUMN).chain(columns).collect();
        Self { columns, table: writer.table, places }
    }
}

fn used_sources(trees: &[Binary], sources: &Sources<'_>) -> Vec<Source> {
    let mut used = BTreeSet::new();
    for (feature, question) in trees.iter().flat_map(Binary::questions) {
        match question {
            Question::Above { missing, .. } => used.extend([sources.number(feature, *missing)]),
            Question::Among(keys) => {
                let firsts = windows(keys, WINDOW).map(|(first, _)| Some(first));
                let search = windows(keys, WINDOW).nth(1).map(|_| None);
                used.extend(firsts.chain(search).map(|window| sources.category(feature, window)));
            }
        }
    }
    used.into_iter().collect()
}

struct Writer<'a> {
    sources: &'a Sources<'a>,
    used: &'a [Source],
    table: Vec<[u8; 16]>,
}

impl Writer<'_> {
    /// Writes depth first and the likelier side first, so that a path stays in few cache lines.
    fn tree(&mut self, tree: &Binary, root: u32) -> Vec<u32> {
        let mut places = vec![root; tree.nodes.len()];
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let place = places[index];
            match tree.nodes[index].kind {
                Kind::Leaf(cut) => self.write(place, Node { cut, column: 0, next: place }),
                Kind::Fork { feature, ref question, no } => {
                    (places[no], places[no + 1]) = self.fork(place, feature, question);
                    let likelier = usize::from(tree.nodes[no + 1].share > tree.nodes[no].share);
                    pending.extend([no + 1 - likelier, no + likelier]);
                }
            }
        }
        places
    }

    /// Writes a fork, and returns the places for its two answers.
    fn fork(&mut self, place: u32, feature: FeatureId, question: &Question) -> (u32, u32) {
        let next = self.pair();
        match *question {
            Question::Above { cut, missing } => {
                let column = self.column(self.sources.number(feature, missing));
                self.write(place, Node { cut, column, next });
                (next, next + 1)
            }
            Question::Among(ref keys) => {
                self.set(place, feature, keys, next);
                (next + 1, next)
            }
        }
    }

    /// A set of several windows becomes a search for the window. All share the children at `next`.
    fn set(&mut self, place: u32, feature: FeatureId, keys: &[u32], next: u32) {
        let windows: Vec<_> = windows(keys, WINDOW).collect();
        let mut pending = vec![(place, windows.as_slice())];
        while let Some((place, windows)) = pending.pop() {
            let (low, high) = windows.split_at(windows.len() / 2);
            let (first, members) = high[0];
            let (cut, window, next) = if low.is_empty() {
                (members as u64, Some(first), next)
            } else {
                let halves = self.pair();
                pending.extend([(halves, low), (halves + 1, high)]);
                (u64::from(first - 1), None, halves)
            };
            let column = self.column(self.sources.category(feature, window));
            self.write(place, Node { cut, column, next });
        }
    }

    fn column(&self, source: Source) -> u32 {
        1 + self.used.binary_search(&source).expect("every source was listed") as u32
    }

    fn pair(&mut self) -> u32 {
        self.table.extend([[0; 16]; 2]);
        self.table.len() as u32 - 2
    }

    fn write(&mut self, place: u32, Node { cut, column, next }: Node) {
        let bits = u128::from(cut) | u128::from(column) << 64 | u128::from(next) << 96;
        self.table[place as usize] = bits.to_le_bytes();
    }
}
