//! Tells a table's rows from what stands around and between them.

use super::grid::{Grid, Row};
use super::header::{Found, Search, is_comment};
use crate::cell::{Missing, any_number, is_blank};
use crate::place::Tally;
use crate::{Error, Note, ReadOptions};

const TOTAL_WORDS: [&str; 12] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "somme",
    "итого",
    "合計",
    "合计",
];

/// Where a table's columns lie in rows of text.
pub(crate) struct Layout {
    /// The header's cells, or empty texts. Each row should have as many.
    header: Vec<String>,
    /// The positions of the columns that have a name or a value.
    pub columns: Vec<usize>,
    pad: bool,
    /// Whether a last row that starts with a word such as `Total` is no more than a row.
    total_is_level: bool,
    /// Whether a row of bare separators is a row of missing values, rather than a gap.
    pub keep_empty_rows: bool,
}

/// Rows that were not data, or might not have been.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Skipped {
    titles: Tally,
    units: Tally,
    headers: Tally,
    totals: Tally,
    empty_kept: Tally,
}

enum RowKind {
    Data,
    Empty,
    Title,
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
        let mut before_last = below.iter().rev().skip(1);
        let total_is_level = before_last.any(|&row| starts_with_total(sample, row));

        let last_above = above.last().map(|row| row.place);
        let start = all_rows.iter().position(|row| Some(row.place) == last_above);
        sample.rows = all_rows[start.map_or(0, |last| last + 1)..].to_vec();
        Ok(Self {
            header: names,
            columns,
            pad: options.pad,
            total_is_level,
            keep_empty_rows: false,
        })
    }

    /// Each column's name as it is written, which may be empty.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|&column| self.header[column].as_str())
    }

    /// The rows that are data, and a count of the others.
    pub fn data_rows(&self, grid: &Grid) -> Result<(Vec<Row>, Skipped), Error> {
        let mut skipped = Skipped::default();
        let mut kept: Vec<Row> = Vec::with_capacity(grid.rows.len());
        let mut empty_run = 0;
        for &row in &grid.rows {
            match self.kind(grid, row)? {
                RowKind::Data => {
                    kept.push(row);
                    empty_run = 0;
                }
                RowKind::Empty if self.keep_empty_rows && row.len() >= self.header.len() => {
                    kept.push(row);
                    empty_run += 1;
                }
                RowKind::Empty => {}
                RowKind::Title => skipped.titles.count(row.place),
                RowKind::Header => {
                    // A spreadsheet fills a title's row up with separators.
                    let is_title = |row: &mut Row| Self::is_lone_text(grid, *row);
                    if let Some(title) = kept.pop_if(is_title) {
                        skipped.titles.count(title.place);
                    }
                    skipped.headers.count(row.place);
                    empty_run = 0;
                }
            }
        }
        // Spreadsheets also save rows below the data that were only ever formatted.
        if grid.is_last && empty_run > 1 && empty_run < kept.len() && self.columns.len() > 1 {
            kept.truncate(kept.len() - empty_run);
        }
        if grid.is_last && self.ends_with_totals(grid, &kept) {
            skipped.totals.count(kept.pop().expect("a totals row").place);
        }
        if self.keep_empty_rows {
            let empty = kept.iter().filter(|&&row| grid.width(row) == 0);
            empty.for_each(|row| skipped.empty_kept.count(row.place));
        }
        Ok((kept, skipped))
    }

    fn kind(&self, grid: &Grid, row: Row) -> Result<RowKind, Error> {
        let last = self.columns.last().copied().unwrap_or(0);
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
        } else if is_comment(grid, row)
            || !self.pad && row.len() == 1 && Self::is_lone_text(grid, row)
        {
            Ok(RowKind::Title)
        } else if cells > columns {
            Err(Error::LongRow { place, cells, columns })
        } else if self.pad {
            Ok(RowKind::Data)
        } else {
            Err(Error::ShortRow { place, cells: row.len(), columns })
        }
    }

    /// A row that equals such a header may well be data.
    fn names_are_numbers(&self) -> bool {
        self.names().all(|name| any_number(name).is_some())
    }

    fn is_lone_text(grid: &Grid, row: Row) -> bool {
        let mut filled = grid.filled(row);
        filled.next().is_some_and(|text| any_number(text).is_none()) && filled.next().is_none()
    }

    /// Whether the last row has a word such as `Total`, then only numbers, of which one lies
    /// outside the range of its column.
    fn ends_with_totals(&self, grid: &Grid, rows: &[Row]) -> bool {
        let [above @ .., last] = rows else { return false };
        let stands_out = |&column: &usize| {
            any_number(grid.cell(*last, column)).is_some_and(|total| {
                let values = || above.iter().filter_map(|&row| any_number(grid.cell(row, column)));
                values().all(|value| value < total) || values().all(|value| value > total)
            })
        };
        !self.total_is_level
            && above.len() >= 2
            && starts_with_total(grid, *last)
            && grid.filled(*last).skip(1).all(|text| any_number(text).is_some())
            && self.columns.iter().any(stands_out)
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

fn starts_with_total(grid: &Grid, row: Row) -> bool {
    let first = grid.filled(row).next().unwrap_or_default().trim_end_matches(':');
    !first.starts_with(|c: char| c.is_ascii_digit())
        && TOTAL_WORDS.contains(&&*first.to_lowercase())
}

impl Skipped {
    pub fn append(&mut self, later: Self) {
        self.titles.append(later.titles);
        self.units.append(later.units);
        self.headers.append(later.headers);
        self.totals.append(later.totals);
        self.empty_kept.append(later.empty_kept);
    }

    pub fn notes(self) -> impl Iterator<Item = Note> {
        let notes = [
            self.titles.skipped("of titles or comments"),
            self.units.skipped("of units below the column names"),
            self.headers.skipped("repeating the column names"),
            self.totals.skipped("of totals"),
            self.empty_kept.0.map(|(count, first)| Note::EmptyRowsKept { count, first }),
        ];
        notes.into_iter().flatten()
    }
}
