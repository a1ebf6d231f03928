//! Tells a table's rows from what stands around and between them.

use super::grid::{Grid, Row};
use super::header::{Found, Search, is_comment};
use super::{Skipped, totals};
use crate::cell::{Missing, any_number, is_blank};
use crate::{Error, ReadOptions};

/// More empty rows on end than this are no data, wherever they stand.
const MOST_EMPTY_ROWS: usize = 100;
/// More lone texts on end than this are broken rows, and no titles or footnotes.
const MOST_CAPTIONS: usize = 10;

/// Where a table's columns lie in rows of text.
pub(crate) struct Layout {
    /// The header's cells, or empty texts. Each row should have as many.
    header: Vec<String>,
    /// The positions of the columns that have a name or a value.
    pub columns: Vec<usize>,
    pad: bool,
    /// Whether a row of bare separators is a row of missing values, rather than a gap.
    pub keep_empty_rows: bool,
}

enum RowKind {
    Data,
    Empty,
    Comment,
    /// One cell of text, with no separator.
    Caption,
    Header,
}

impl Layout {
    /// Finds the table in its first rows, and removes those above the data.
    pub fn find(
        sample: &mut Grid,
        options: &ReadOptions,
        missing: &Missing,
        wanted: &[&str],
        skipped: &mut Skipped,
    ) -> Result<Self, Error> {
        let all_rows = sample.rows.clone();
        sample.rows = all_rows.iter().copied().filter(|&row| sample.width(row) > 0).collect();
        if sample.rows.is_empty() {
            return Err(Error::NoRows);
        }
        let Found { header, data } =
            Search { grid: sample, missing }.find(options.header, wanted)?;
        let (above, below) = sample.rows.split_at(data);
        for (index, row) in above.iter().enumerate() {
            match header {
                Some(header) if index == header => {}
                Some(header) if index > header => skipped.units.count(row.place),
                _ => skipped.titles.count(row.place),
            }
        }
        let names = match header {
            Some(header) => names(sample, above[header], below),
            None => vec![String::new(); below[0].len()],
        };
        let has_values = |column| below.iter().any(|&row| !is_blank(sample.cell(row, column)));
        let is_used = |&column: &usize| !names[column].is_empty() || has_values(column);
        let mut columns: Vec<usize> = (0..names.len()).filter(is_used).collect();
        // A gap between columns is a column, or else later ones would change their positions.
        if let (None, Some(&last)) = (header, columns.last()) {
            columns = (0..=last).collect();
        }

        let last_above = above.last().map(|row| row.place);
        let start = all_rows.iter().position(|row| Some(row.place) == last_above);
        sample.rows = all_rows[start.map_or(0, |last| last + 1)..].to_vec();
        Ok(Self { header: names, columns, pad: options.pad, keep_empty_rows: false })
    }

    /// Each column's name as it is written, which may be empty.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|&column| self.header[column].as_str())
    }

    /// The rows that are data, and a count of the others.
    pub fn data_rows(&self, grid: &Grid) -> Result<(Vec<Row>, Skipped), Error> {
        let mut skipped = Skipped::default();
        let mut kept: Vec<Row> = Vec::with_capacity(grid.rows.len());
        // Lone texts stand above a repeated header, or at the end. Elsewhere they are broken rows.
        let mut captions: Vec<Row> = Vec::new();
        let mut has_empty_rows = false;
        for &row in &grid.rows {
            match self.kind(grid, row)? {
                RowKind::Data if captions.is_empty() => kept.push(row),
                RowKind::Caption if captions.len() < MOST_CAPTIONS => captions.push(row),
                RowKind::Data | RowKind::Caption => return Err(self.short_row(captions[0])),
                // With one column, a blank line is how some programs write a missing value.
                RowKind::Empty if row.len().max(1) >= self.header.len() => {
                    has_empty_rows = true;
                    kept.push(row);
                }
                RowKind::Empty => {}
                RowKind::Comment => skipped.titles.count(row.place),
                RowKind::Header => {
                    // A spreadsheet fills a title's row up with separators.
                    self.drop_padding(grid, &mut kept, 0, &mut skipped);
                    captions.extend(kept.pop_if(|row| self.is_padded_caption(grid, *row)));
                    self.drop_padding(grid, &mut kept, 0, &mut skipped);
                    captions.drain(..).for_each(|row| skipped.titles.count(row.place));
                    skipped.headers.count(row.place);
                }
            }
        }
        captions.iter().for_each(|row| skipped.titles.count(row.place));
        if grid.is_last {
            self.drop_ending(grid, &mut kept, &mut skipped);
        }
        self.drop_padding(grid, &mut kept, MOST_EMPTY_ROWS, &mut skipped);
        kept.retain(|&row| {
            let is_empty = has_empty_rows && grid.is_empty(row);
            if is_empty {
                let tally =
                    if self.keep_empty_rows { &mut skipped.empty_kept } else { &mut skipped.empty };
                tally.count(row.place);
            }
            !is_empty || self.keep_empty_rows
        });
        Ok((kept, skipped))
    }

    /// Drops the empty rows at the end, if there are more than `most`.
    fn drop_padding(&self, grid: &Grid, rows: &mut Vec<Row>, most: usize, skipped: &mut Skipped) {
        let count = rows.iter().rev().take_while(|&&row| grid.is_empty(row)).count();
        if count > most && self.columns.len() > 1 {
            rows.drain(rows.len() - count..).for_each(|row| skipped.empty.count(row.place));
        }
    }

    /// Drops what a spreadsheet has below its data: rows that were only ever formatted, footnotes
    /// after a gap, and totals.
    fn drop_ending(&self, grid: &Grid, rows: &mut Vec<Row>, skipped: &mut Skipped) {
        while rows.pop_if(|row| row.len() == 0).is_some() {}
        let is_filler = |row: Row| grid.is_empty(row) || self.is_padded_caption(grid, row);
        let Some(last) = rows.iter().rposition(|&row| !is_filler(row)) else { return };
        let ending = &rows[last + 1..];
        let is_footnote = |&row: &Row| grid.filled(row).any(|text| text.contains(' '));
        if ending.len() > 1 && grid.is_empty(ending[0]) && ending.iter().any(is_footnote) {
            let footnotes = rows.drain(last + 1..).filter(|&row| !grid.is_empty(row));
            footnotes.for_each(|row| skipped.titles.count(row.place));
        }
        self.drop_padding(grid, rows, 1, skipped);
        while totals::end(grid, rows, &self.columns) {
            skipped.totals.count(rows.pop().expect("a totals row").place);
            self.drop_padding(grid, rows, 0, skipped);
        }
    }

    fn short_row(&self, row: Row) -> Error {
        Error::ShortRow { place: row.place, cells: row.len(), columns: self.width() }
    }

    /// The number of cells up to the last column.
    fn width(&self) -> usize {
        self.columns.last().map_or(1, |last| last + 1)
    }

    fn kind(&self, grid: &Grid, row: Row) -> Result<RowKind, Error> {
        let last = self.width() - 1;
        let last_cell = grid.cell(row, last).trim_ascii();
        let repeats_name = last > 0 && last_cell.eq_ignore_ascii_case(&self.header[last]);
        if row.len() == last + 1 && !is_blank(last_cell) && !repeats_name {
            return Ok(RowKind::Data);
        }
        let (place, cells, columns) = (row.place, grid.width(row), last + 1);
        let is_name = |&column: &usize| {
            let text = grid.cell(row, column).trim_start_matches('\u{feff}');
            text.trim().eq_ignore_ascii_case(&self.header[column])
        };
        if cells == 0 {
            Ok(RowKind::Empty)
        } else if repeats_name && self.columns.iter().all(is_name) && !self.names_are_numbers() {
            Ok(RowKind::Header)
        } else if row.len() >= columns && cells <= self.header.len() {
            Ok(RowKind::Data)
        } else if is_comment(grid, row) {
            Ok(RowKind::Comment)
        } else if !self.pad && row.len() == 1 && is_lone_text(grid, row) {
            Ok(RowKind::Caption)
        } else if cells > columns {
            Err(Error::LongRow { place, cells, columns })
        } else if self.pad {
            Ok(RowKind::Data)
        } else {
            Err(self.short_row(row))
        }
    }

    /// A row that equals such a header may well be data.
    fn names_are_numbers(&self) -> bool {
        self.names().all(|name| any_number(name).is_some())
    }

    fn is_padded_caption(&self, grid: &Grid, row: Row) -> bool {
        self.columns.len() > 1 && is_lone_text(grid, row)
    }
}

/// The header's cells. R's `write.table` leaves out the one above the row names.
fn names(grid: &Grid, header: Row, below: &[Row]) -> Vec<String> {
    let mut names: Vec<String> = grid.cells(header).map(|name| name.trim().into()).collect();
    let mut row_names = std::collections::HashSet::new();
    let has_row_name =
        |&row: &Row| row.len() == names.len() + 1 && row_names.insert(grid.cell(row, 0));
    if names.len() > 1
        && below.iter().all(has_row_name)
        && below.iter().any(|&row| grid.width(row) > names.len())
        && below.len() > 1
    {
        names.insert(0, String::new());
    }
    names
}

fn is_lone_text(grid: &Grid, row: Row) -> bool {
    let mut filled = grid.filled(row);
    filled.next().is_some_and(|text| any_number(text).is_none()) && filled.next().is_none()
}
