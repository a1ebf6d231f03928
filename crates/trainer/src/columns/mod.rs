//! A table prepared for learning: a byte per value, which names the value's bin.
//!
//! Preparing sorts only a sample of each column. Splits are exact all the same, because the search
//! looks inside the few bins that could hide a better one.

mod bins;
mod finder;
mod partition;
mod sift;

use rayon::prelude::*;
use smallvec::SmallVec;
use treecast_data::{Column, Dataset};
use treecast_model::FeatureId;

pub(crate) use bins::NumberBins;
pub(crate) use partition::divide;

/// The bin of a missing value, in every column.
pub(crate) const MISSING_BIN: usize = 0;
/// The bins that a byte can name, the missing one included.
pub(crate) const BYTE_BINS: usize = 256;
pub(crate) const CACHE_LINE: usize = 64;

/// An item for each branch of a split. Two, as most splits have, need no allocation.
pub(crate) type PerBranch<T> = SmallVec<[T; 2]>;

/// A table prepared once for any number of trees, on any subsets of its rows.
pub struct Columns<'a> {
    data: &'a Dataset,
    /// Every column that a split may read, in slot order.
    columns: Vec<Binned<'a>>,
    /// The bytes again, a row at a time.
    by_row: Vec<u8>,
    /// For each byte of a row, where its column's bins start among those of all the columns, and
    /// then where the last column's end.
    first_bins: Vec<usize>,
}

/// One prepared column.
pub(crate) struct Binned<'a> {
    pub feature: FeatureId,
    pub values: Values<'a>,
    /// Which of a row's bytes is this column's. A category with too many levels has none.
    pub place: Option<usize>,
    bytes: Vec<u8>,
}

/// What a column's bins stand for.
pub(crate) enum Values<'a> {
    /// Each bin is a range of numbers.
    Numbers(&'a [f64], NumberBins),
    /// Each bin is one of this many levels, whose code is one less than the bin.
    Levels(&'a [u32], usize),
}

/// Reads one column's bytes from whichever layout costs fewer cache misses.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Bytes<'a> {
    /// One byte per row, if that is how they lie.
    fn adjacent(self) -> Option<&'a [u8]> {
        (self.stride == 1).then_some(self.bytes)
    }

    #[inline]
    pub fn bin(self, row: u32) -> u8 {
        self.bytes[row as usize * self.stride]
    }
}

/// The bin of a level's code.
#[inline]
pub(crate) fn level_bin(code: u32) -> usize {
    const { assert!(Column::MISSING.wrapping_add(1) as usize == MISSING_BIN) };
    code.wrapping_add(1) as usize
}

impl<'a> Binned<'a> {
    fn new(data: &'a Dataset, slot: usize) -> Option<Self> {
        let (values, bytes) = match &data.columns[slot] {
            Column::LeftOut => return None,
            Column::Numbers(numbers) => {
                let (bins, bytes) = NumberBins::assign(numbers);
                (Values::Numbers(numbers, bins), bytes)
            }
            Column::Codes(codes) => {
                let levels = data.features[slot].level_count() as usize;
                let narrow = if levels < BYTE_BINS { codes.as_slice() } else { &[] };
                let bytes = narrow.iter().map(|&code| level_bin(code) as u8).collect();
                (Values::Levels(codes, levels), bytes)
            }
        };
        Some(Self { feature: FeatureId(slot as u32), values, place: None, bytes })
    }

    /// The number of bins, the missing one included.
    pub fn bin_count(&self) -> usize {
        match &self.values {
            Values::Numbers(_, bins) => bins.len(),
            Values::Levels(_, levels) => levels + 1,
        }
    }
}

impl<'a> Columns<'a> {
    /// Bins every column of `data`.
    pub fn new(data: &'a Dataset) -> Self {
        let slots = (0..data.columns.len()).into_par_iter().with_max_len(1);
        let mut columns: Vec<Binned> = slots.filter_map(|slot| Binned::new(data, slot)).collect();
        let mut first_bins = vec![0];
        let mut narrow = Vec::new();
        for column in columns.iter_mut().filter(|column| column.bin_count() <= BYTE_BINS) {
            column.place = Some(narrow.len());
            first_bins.push(first_bins[narrow.len()] + column.bin_count());
            narrow.push(column.bytes.as_slice());
        }
        let by_row = transpose(&narrow, data.row_count());
        Self { data, columns, by_row, first_bins }
    }

    /// The table that was prepared.
    pub fn data(&self) -> &'a Dataset {
        self.data
    }

    pub(crate) fn all(&self) -> &[Binned<'a>] {
        &self.columns
    }

    pub(crate) fn of(&self, feature: FeatureId) -> &Binned<'a> {
        let index = self.columns.binary_search_by_key(&feature, |column| column.feature);
        &self.columns[index.expect("no split reads a column that was left out")]
    }

    /// The bytes of all rows, [`Self::row_length`] for each.
    pub(crate) fn by_row(&self) -> &[u8] {
        &self.by_row
    }

    pub(crate) fn row_length(&self) -> usize {
        self.first_bins.len() - 1
    }

    pub(crate) fn first_bins(&self) -> &[usize] {
        &self.first_bins
    }

    /// The bytes of `column`, if it has any, for a pass over `row_count` of the rows.
    pub(crate) fn bytes<'b>(&'b self, column: &'b Binned, row_count: usize) -> Option<Bytes<'b>> {
        // Scattered rows cost a cache line each either way, and a row's line serves other columns.
        let scattered = row_count * CACHE_LINE < column.bytes.len();
        column.place.map(|place| match scattered {
            true => Bytes { bytes: &self.by_row[place..], stride: self.row_length() },
            false => Bytes { bytes: &column.bytes, stride: 1 },
        })
    }
}

fn transpose(columns: &[&[u8]], row_count: usize) -> Vec<u8> {
    /// Few enough to stay in the first-level cache while each column is written.
    const BLOCK_ROWS: usize = 256;
    let length = columns.len();
    let mut by_row = vec![0; row_count * length];
    by_row.par_chunks_mut(BLOCK_ROWS * length.max(1)).enumerate().for_each(|(block, rows)| {
        for (place, column) in columns.iter().enumerate() {
            for (row, &bin) in rows.chunks_exact_mut(length).zip(&column[block * BLOCK_ROWS..]) {
                row[place] = bin;
            }
        }
    });
    by_row
}
