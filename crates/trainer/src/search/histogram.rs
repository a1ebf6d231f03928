//! The tallies of every bin of every column, made in one pass over a node's rows.

use std::cell::Cell;
use std::ops::Range;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::SHARED_WORK;
use crate::columns::{BYTE_BINS, CACHE_LINE, Columns};
use crate::measure::{Measure, Tally};

/// Columns tallied together. Their cells fit the first-level cache, and while one addition waits
/// for an earlier one to the same cell, the others proceed.
const GROUP: usize = 10;
/// Rows whose bytes and amounts stay in the second-level cache while each group passes over them.
const BLOCK_ROWS: usize = 512;

/// Cells in the order of [`Columns::first_bins`].
pub(crate) struct Histogram {
    cells: Vec<i64>,
}

impl Histogram {
    /// The number of lanes in all cells.
    pub fn size(columns: &Columns, measure: &impl Measure) -> usize {
        columns.first_bins()[columns.row_length()] * measure.width()
    }

    pub fn new(columns: &Columns, measure: &impl Measure, rows: &[u32], threads: usize) -> Self {
        let length = columns.row_length();
        let threads = threads.min(rows.len() * length / SHARED_WORK).max(1);
        let cells = if threads == 1 {
            tally(columns, measure, rows, 0..length)
        } else if length >= 4 * GROUP * threads {
            // Dividing a wide table by rows would leave much to add up afterwards.
            let share = |thread: usize| length * thread / threads..length * (thread + 1) / threads;
            let part = |thread| tally(columns, measure, rows, share(thread));
            (0..threads).into_par_iter().map(part).collect::<Vec<_>>().concat()
        } else {
            let chunks = rows.par_chunks(rows.len().div_ceil(threads));
            let parts = chunks.map(|rows| tally(columns, measure, rows, 0..length));
            let add = |mut sum: Vec<i64>, part: Vec<i64>| {
                sum.iter_mut().zip(part).for_each(|(lane, other)| *lane += other);
                sum
            };
            parts.reduce_with(add).unwrap_or_default()
        };
        Self { cells }
    }

    /// Takes away some of the rows, which is how the larger child of a split gets its histogram.
    pub fn subtract(&mut self, part: &Self) {
        self.cells.iter_mut().zip(&part.cells).for_each(|(lane, other)| *lane -= other);
    }

    /// The tally of all its rows. There must be a column.
    pub fn total<M: Measure>(&self, columns: &Columns, measure: &M) -> M::Tally {
        let mut total = measure.zero();
        let cells = self.column(columns, measure.width(), 0);
        cells.chunks_exact(measure.width()).for_each(|cell| total.add(cell));
        total
    }

    /// The cells of the column whose byte is at `place`.
    pub fn column(&self, columns: &Columns, width: usize, place: usize) -> &[i64] {
        let first_bins = columns.first_bins();
        &self.cells[first_bins[place] * width..first_bins[place + 1] * width]
    }
}

fn tally<M: Measure>(
    columns: &Columns,
    measure: &M,
    rows: &[u32],
    places: Range<usize>,
) -> Vec<i64> {
    let first_bins = columns.first_bins();
    let lane = |place: usize| (first_bins[place] - first_bins[places.start]) * measure.width();
    // The excess lets every column be indexed by any byte.
    let mut cells = vec![0; lane(places.end) + BYTE_BINS * measure.width()];
    let (bytes, length) = (&columns.by_row()[places.start..], columns.row_length());
    let last = (places.len() - 1).min(CACHE_LINE);
    let mut amounts = Vec::with_capacity(rows.len().min(BLOCK_ROWS));
    let group_count =
        places.len().div_ceil(if measure.width() > 2 { GROUP / 2 + 1 } else { GROUP });
    let group_start = |group: usize| places.start + places.len() * group / group_count;
    for rows in rows.chunks(BLOCK_ROWS) {
        amounts.clear();
        // A deep node's rows are scattered, and waiting for each in turn takes four times as long.
        amounts.extend(rows.iter().map(move |&row| {
            prefetch_index(bytes, row as usize * length);
            prefetch_index(bytes, row as usize * length + last);
            measure.amount(row)
        }));
        for group in 0..group_count {
            let (start, end) = (group_start(group), group_start(group + 1));
            let add = match end - start {
                1 => add_rows::<M, 1>,
                2 => add_rows::<M, 2>,
                3 => add_rows::<M, 3>,
                4 => add_rows::<M, 4>,
                5 => add_rows::<M, 5>,
                6 => add_rows::<M, 6>,
                7 => add_rows::<M, 7>,
                8 => add_rows::<M, 8>,
                9 => add_rows::<M, 9>,
                _ => add_rows::<M, GROUP>,
            };
            add(columns, measure, start, rows, &amounts, &mut cells[lane(start)..]);
        }
    }
    cells.truncate(lane(places.end));
    cells
}

/// Adds `rows` to the cells of the `N` columns from `place`.
fn add_rows<M: Measure, const N: usize>(
    columns: &Columns,
    measure: &M,
    place: usize,
    rows: &[u32],
    amounts: &[M::Amount],
    cells: &mut [i64],
) {
    let (bytes, length) = (&columns.by_row()[place..], columns.row_length());
    let first_bins = &columns.first_bins()[place..];
    let (cells, width) = (Cell::from_mut(cells).as_slice_of_cells(), measure.width());
    let windows: [&[Cell<i64>]; N] = std::array::from_fn(|column| {
        &cells[(first_bins[column] - first_bins[0]) * width..][..BYTE_BINS * width]
    });
    for (&row, &amount) in rows.iter().zip(amounts) {
        let bins = &bytes[row as usize * length..][..N];
        for (window, &bin) in windows.iter().zip(bins) {
            // Cutting it again shows the compiler its length, and so that any byte is in bounds.
            let window = &window[..BYTE_BINS * width];
            M::add_shared(&window[usize::from(bin) * width..][..width], amount);
        }
    }
}
