//! Some rows, sorted along every axis on which they could be split.
//!
//! A number with missing values makes two axes, one for each side that they could take. So the
//! search itself never meets a missing value.

use rayon::prelude::*;
use treecast_data::{Column, Dataset, Labels};
use treecast_model::FeatureId;

use crate::columns::{Binned, Columns};

/// A row at its place on an axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub row: u32,
    /// Equal for rows that no split on this axis can part.
    pub rank: u32,
    /// A copy, so that a sweep reads it in order. It is 0 in a regression.
    pub class: u32,
}

/// The rows in the order of one feature.
pub(super) struct Axis {
    pub feature: FeatureId,
    /// Whether any set of the ranks can go left, rather than only the lowest ones.
    pub has_levels: bool,
    pub entries: Vec<Entry>,
    /// The places where the rank changes, from 0 to the number of rows.
    pub edges: Vec<u32>,
}

pub(super) struct Subset {
    /// In ascending order.
    pub rows: Vec<u32>,
    /// Only those on which the rows differ.
    pub axes: Vec<Axis>,
}

impl Entry {
    pub fn of(data: &Dataset, row: u32) -> Self {
        let class = match &data.labels {
            Labels::Classes(classes) => classes[row as usize],
            Labels::Values(_) => 0,
        };
        Self { row, rank: 0, class }
    }
}

impl Axis {
    fn new(feature: FeatureId, has_levels: bool, entries: Vec<Entry>) -> Option<Self> {
        let mut edges = vec![0];
        for run in entries.chunk_by(|a, b| a.rank == b.rank) {
            edges.push(edges[edges.len() - 1] + run.len() as u32);
        }
        let count = edges.len() - 1;
        // Two levels have one split, which a threshold finds sooner.
        (count > 1).then_some(Self { feature, has_levels: has_levels && count > 2, entries, edges })
    }

    fn all_of(columns: &Columns, binned: &Binned, rows: &[u32]) -> Vec<Self> {
        let (data, bytes) = (columns.data(), columns.bytes(binned, rows.len()));
        let column = &data.columns[binned.feature.index()];
        let mut keyed = Vec::from_iter(rows.iter().map(|&row| (column.slot(row as usize), row)));
        let missing = Vec::from_iter(keyed.extract_if(.., |(value, _)| value.is_nan()));
        // The bins are in order, and often hold one value each.
        let bin = |&(_, row): &(f64, u32)| bytes.map_or(0, |bytes| bytes.bin(row));
        radsort::sort_by_key(&mut keyed, bin);
        for bin in keyed.chunk_by_mut(|a, b| bin(a) == bin(b)) {
            bin.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        let entry = |rank: usize, row: u32| Entry { rank: rank as u32, ..Entry::of(data, row) };
        let runs = keyed.chunk_by(|a, b| a.0 == b.0).enumerate();
        let mut entries = Vec::with_capacity(rows.len());
        runs.for_each(|(rank, run)| entries.extend(run.iter().map(|&(_, row)| entry(rank, row))));
        let missing_at = |rank| missing.iter().map(move |&(_, row)| entry(rank, row));

        let has_levels = matches!(column, Column::Codes(_));
        let missing_first = (!has_levels && !missing.is_empty())
            .then(|| missing_at(0).chain(entries.iter().copied()).collect());
        entries.extend(missing_at(rows.len()));
        let axis = |entries| Self::new(binned.feature, has_levels, entries);
        [entries].into_iter().chain(missing_first).filter_map(axis).collect()
    }

    /// The rows of each rank.
    pub fn runs(&self) -> impl Iterator<Item = &[Entry]> {
        self.edges.windows(2).map(|pair| &self.entries[pair[0] as usize..pair[1] as usize])
    }
}

impl Subset {
    /// `rows` must be in ascending order.
    pub fn new(columns: &Columns, rows: Vec<u32>) -> Self {
        let all = columns.all().par_iter().with_max_len(1);
        Self {
            axes: all.flat_map_iter(|column| Axis::all_of(columns, column, &rows)).collect(),
            rows,
        }
    }

    /// The subset with only the rows of `kept`, on these of its axes.
    pub fn only(&self, kept: impl ExactSizeIterator<Item = u32>, axes: &[Axis]) -> Self {
        let mut is_kept = vec![false; self.rows.last().map_or(0, |&last| last as usize + 1)];
        let size = kept.len();
        kept.for_each(|row| is_kept[row as usize] = true);
        let rows = keep(&self.rows, size, |row| is_kept[row as usize]);
        let narrow = |axis: &Axis| {
            let entries = keep(&axis.entries, size, |entry| is_kept[entry.row as usize]);
            Axis::new(axis.feature, axis.has_levels, entries)
        };
        let axes = axes.par_iter().with_min_len(self.axes_per_job(1));
        Self { axes: axes.filter_map(narrow).collect(), rows }
    }

    /// How many axes are worth waking a thread for, if each takes this many passes over the rows.
    pub fn axes_per_job(&self, passes: usize) -> usize {
        const SHARED_ENTRIES: usize = 1 << 14;
        SHARED_ENTRIES.div_ceil((self.rows.len() * passes).max(1))
    }
}

/// The `size` items that pass. Writing every one, and advancing past those, needs no branch.
fn keep<T: Copy + Default>(items: &[T], size: usize, passes: impl Fn(T) -> bool) -> Vec<T> {
    let (mut kept, mut count) = (vec![T::default(); size + 1], 0);
    for &item in items {
        kept[count] = item;
        count += usize::from(passes(item));
    }
    kept.truncate(size);
    kept
}

pub(super) fn rows_of(entries: &[Entry]) -> impl ExactSizeIterator<Item = u32> {
    entries.iter().map(|entry| entry.row)
}
