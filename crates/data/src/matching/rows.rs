//! A table as a stream of a model's flat rows.

use std::ops::Range;

use treecast_model::Model;

use super::slots::{Readers, SlotReader};
use crate::cells::{Cells, Mode};
use crate::place::Places;
use crate::scan::{Head, Piece, Scan};
use crate::{Error, Fields, Matching, Note, Place, Table};

/// A block has about this many slots, so that it stays in a core's cache.
const BLOCK_SLOTS: usize = 1 << 15;
/// Kernels work on many rows at once.
const FEWEST_BLOCK_ROWS: usize = 256;

/// Every row of a table, in a model's terms, to be read once in constant memory.
pub struct Rows<'a> {
    head: Head,
    scan: Scan<'a>,
    readers: Vec<SlotReader<'a>>,
    feature_count: usize,
    kept: Vec<usize>,
    notes: Vec<Note>,
}

/// Some rows that follow each other.
pub struct Block<'a> {
    slots: &'a [f64],
    feature_count: usize,
    /// Positions in `kept` and `places`.
    rows: Range<usize>,
    kept: &'a [Cells],
    places: &'a Places,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(
        table: Table<'a>,
        model: &'a Model,
        keep: &[String],
        matching: &Matching,
    ) -> Result<Self, Error> {
        let (head, mut scan, mut notes) = Scan::start_for(table, model, None)?;
        let kept = head.names.pick_all(keep)?;
        let Readers { readers, cover_table } =
            Readers::new(&head, model, matching, None, &kept, &mut notes)?;
        // Beside an ID or a target, a row with nothing in it is no row.
        if cover_table {
            scan.keep_empty_rows();
        }
        Ok(Self { head, scan, readers, feature_count: model.features.len(), kept, notes })
    }

    /// The names of the kept columns, as the table spells them.
    pub fn kept_names(&self) -> Vec<String> {
        self.kept.iter().map(|&column| self.head.names.get(column).into()).collect()
    }

    /// Gives every block to `work`, on all threads, and its results to `sink` in row order.
    pub fn for_each<T: Send, E: From<Error> + Send>(
        self,
        work: impl Fn(&Block) -> Result<T, E> + Sync,
        mut sink: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<Vec<Note>, E> {
        let Self { head, scan, readers, feature_count, kept, mut notes } = self;
        let features = readers.iter().map(|reader| (reader.column, reader.mode));
        let requests: Vec<_> = features.chain(kept.iter().map(|&c| (c, Mode::Texts))).collect();
        let block_rows =
            (BLOCK_SLOTS / feature_count.max(1)).max(FEWEST_BLOCK_ROWS).next_power_of_two();

        let read = |Piece { mut columns, places }: Piece| {
            let kept = columns.split_off(readers.len());
            let read = readers.iter().zip(columns).map(|(r, cells)| r.read(cells, &head, &places));
            let (columns, unknown): (Vec<_>, Vec<_>) = read.collect::<Result<_, Error>>()?;
            let mut slots = vec![f64::NAN; block_rows.min(places.len()) * feature_count];
            let mut results = Vec::new();
            for start in (0..places.len()).step_by(block_rows) {
                let rows = start..places.len().min(start + block_rows);
                let slots = &mut slots[..rows.len() * feature_count];
                for (reader, values) in readers.iter().zip(&columns) {
                    let flat_rows = slots.chunks_exact_mut(feature_count);
                    flat_rows.zip(&values[start..]).for_each(|(row, &v)| row[reader.slot] = v);
                }
                results.push(work(&Block {
                    slots,
                    feature_count,
                    rows,
                    kept: &kept,
                    places: &places,
                })?);
            }
            Ok::<_, E>((results, unknown))
        };
        let mut unknown: Vec<Option<Note>> = vec![None; readers.len()];
        scan.for_each(&requests, &mut notes, read, |(results, more)| {
            unknown.iter_mut().zip(more).for_each(|(all, more)| add_count(all, more));
            results.into_iter().try_for_each(&mut sink)
        })?;
        notes.extend(unknown.into_iter().flatten());
        Ok(notes)
    }
}

/// Joins two notes on the unknown cells of one column.
fn add_count(all: &mut Option<Note>, later: Option<Note>) {
    use Note::{TextAsMissing, Unseen};
    match (all, later) {
        (Some(TextAsMissing { count, .. }), Some(TextAsMissing { count: more, .. })) => {
            *count += more
        }
        (
            Some(Unseen { count, first, unrecorded, .. }),
            Some(Unseen { count: more, first: later_first, unrecorded: later_unrecorded, .. }),
        ) => {
            *count += more;
            *first = first.take().or(later_first);
            *unrecorded = unrecorded.take().or(later_unrecorded);
        }
        (all @ None, later) => *all = later,
        _ => {}
    }
}

impl Block<'_> {
    /// The number of rows, at least one.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The flat rows, one after another. A feature that no split reads is NaN.
    pub fn slots(&self) -> &[f64] {
        self.slots
    }

    /// One flat row.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.slots[row * self.feature_count..][..self.feature_count]
    }

    /// A row's text in one of the kept columns.
    pub fn kept(&self, row: usize, kept_column: usize) -> &str {
        self.kept[kept_column].text(self.rows.start + row)
    }

    /// The text of every kept cell, to be written out.
    pub fn kept_fields(&self) -> Fields<'_> {
        let row = |row| self.kept.iter().map(move |cells| cells.text(row));
        Fields::texts(self.rows.clone().flat_map(row))
    }

    /// Where a row stands in its file.
    pub fn place(&self, row: usize) -> Place {
        self.places.get(self.rows.start + row)
    }
}
