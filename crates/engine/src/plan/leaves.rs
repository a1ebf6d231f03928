//! What the tables hold for a leaf.

use std::collections::HashMap;

use treecast_model::{Leaf, Model, Precision, Tree};

/// Turns leaves into the words that the tables hold.
pub(super) struct Leaves {
    precision: Precision,
    /// The number of scores, if any leaf holds a vector.
    width: Option<usize>,
    /// Equal vectors are stored once. Most leaves of a deep forest hold one class.
    known: HashMap<Vec<u8>, u64>,
    pub vectors: Vec<u8>,
}

impl Leaves {
    pub fn new(model: &Model, trees: &[Tree]) -> Self {
        Self {
            precision: model.sum.precision,
            width: trees.iter().map(Tree::width).find(|&width| width > 1),
            known: HashMap::new(),
            vectors: Vec::new(),
        }
    }

    pub fn are_vectors(&self) -> bool {
        self.width.is_some()
    }

    /// The bits of the leaf's value, or the index of its vector.
    pub fn answer(&mut self, tree: &Tree, leaf: &Leaf) -> u64 {
        let Some(width) = self.width else { return bits(self.precision, leaf.values[0]) };
        // Adding -0 changes no bit of any sum.
        let mut values = vec![-0.0; width];
        values[tree.first_score()..][..leaf.values.len()].copy_from_slice(&leaf.values);
        let precision = self.precision;
        let vector = values.iter().flat_map(|&value| bytes(precision, bits(precision, value)));
        let fresh = self.known.len() as u64;
        *self.known.entry(vector.collect()).or_insert_with_key(|vector| {
            self.vectors.extend(vector);
            fresh
        })
    }
}

/// The bits of `value` in a sum's type.
pub(super) fn bits(precision: Precision, value: f64) -> u64 {
    match precision {
        Precision::F64 => value.to_bits(),
        Precision::F32 => (value as f32).to_bits().into(),
    }
}

/// Those bits as a table holds them.
pub(super) fn bytes(precision: Precision, bits: u64) -> impl Iterator<Item = u8> {
    bits.to_le_bytes().into_iter().take(size(precision))
}

/// The number of bytes in a sum.
pub(super) fn size(precision: Precision) -> usize {
    match precision {
        Precision::F64 => 8,
        Precision::F32 => 4,
    }
}
