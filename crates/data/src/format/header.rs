//! Finds the column names among titles, export details and rows of units.

use std::collections::HashSet;

use super::grid::{Grid, Row};
use crate::cell::{self, Missing, any_number};
use crate::{Error, Header, Place, names};

/// The header is looked for, and judged, within this many rows.
const SEARCHED_ROWS: usize = 60;

pub(super) struct Search<'a> {
    pub grid: &'a Grid,
    pub missing: &'a Missing,
}

/// Positions among the sample's rows.
pub(super) struct Found {
    pub header: Option<usize>,
    pub data: usize,
}

impl Search<'_> {
    /// `wanted` are names that the caller expects, which are the best sign of the header.
    pub fn find(&self, choice: Header, wanted: &[&str]) -> Result<Found, Error> {
        let rows = &self.grid.rows;
        let header = match choice {
            Header::Absent => return Ok(Found { header: None, data: self.first_wide_row() }),
            Header::At(number) => {
                let places = [Place::Line(number), Place::Row(number)];
                let header = rows.iter().position(|row| places.contains(&row.place));
                header.ok_or(Error::NoSuchHeader(number))?
            }
            Header::Find => {
                let wanted = wanted.iter().filter(|name| any_number(name).is_none());
                let wanted: HashSet<String> = wanted.map(|name| names::loose(name)).collect();
                let named = self.row_naming(&wanted);
                let header = named.unwrap_or_else(|| self.first_wide_row());
                if self.looks_like_data(header, &wanted) {
                    return Err(Error::HeaderLooksLikeData(rows[header].place));
                }
                header
            }
        };
        let data = header + 1 + usize::from(self.holds_units(header + 1));
        Ok(Found { header: Some(header), data })
    }

    fn searched(&self) -> impl Iterator<Item = (usize, Row)> {
        self.grid.rows.iter().copied().take(SEARCHED_ROWS).enumerate()
    }

    /// The first cell counts even if it is blank, as it is above a column of row names.
    fn fullness(&self, row: Row) -> usize {
        self.grid.filled(row).count() + usize::from(cell::is_blank(self.grid.cell(row, 0)))
    }

    /// The row with the most wanted names, and of those the first of the fullest.
    fn row_naming(&self, wanted: &HashSet<String>) -> Option<usize> {
        let mut best = None;
        for (index, row) in self.searched() {
            let words = self.grid.filled(row).filter(|text| text.parse::<f64>().is_err());
            let hits = words.filter(|text| wanted.contains(&names::loose(text))).count();
            if hits > 0 {
                best = best.max(Some((hits, self.fullness(row), std::cmp::Reverse(index))));
            }
        }
        best.map(|(_, _, index)| index.0)
    }

    /// The first row that is not a title: it has as many cells as most, or fills over half of them.
    fn first_wide_row(&self) -> usize {
        let mut counts: Vec<usize> = self.searched().map(|(_, row)| self.fullness(row)).collect();
        counts.sort_unstable();
        let usual = counts[counts.len() / 2];
        let is_wide = |row: Row| self.fullness(row) * 2 > usual && !is_comment(self.grid, row);
        self.searched().position(|(_, row)| is_wide(row)).unwrap_or(0)
    }

    /// How each cell of row `index` compares with the column below it.
    fn compare(&self, index: usize) -> Comparison {
        let mut comparison = Comparison::default();
        let (grid, top) = (self.grid, self.grid.rows[index]);
        // The wider the table, the fewer rows it takes to judge one.
        let count = (100_000 / top.len().max(1)).clamp(5, SEARCHED_ROWS);
        let rows = grid.rows[index + 1..].iter().copied().take(count);
        let rows: Vec<Row> = rows.filter(|&row| !grid.cells(row).eq(grid.cells(top))).collect();
        for (column, text) in grid.cells(top).map(str::trim).enumerate() {
            if self.missing.contains(text) {
                continue;
            }
            let below = rows.iter().map(|&row| grid.cell(row, column).trim());
            let below: Vec<&str> = below.filter(|text| !self.missing.contains(text)).collect();
            let numbers = below.iter().filter(|text| any_number(text).is_some()).count();
            match any_number(text) {
                Some(value) if numbers * 2 >= below.len() => comparison.numbers.push(value),
                None if numbers > 0 && numbers == below.len() => comparison.over_numbers += 1,
                _ if below.contains(&text) => comparison.recurring.push(text.into()),
                _ => comparison.unique += 1,
            }
        }
        comparison
    }

    fn looks_like_data(&self, index: usize, wanted: &HashSet<String>) -> bool {
        let Comparison { numbers, over_numbers, recurring, unique } = self.compare(index);
        let is_wanted = |text: &str| wanted.contains(&names::loose(text));
        let is_named = self.grid.filled(self.grid.rows[index]).any(is_wanted)
            && !recurring.iter().any(|text| is_wanted(text));
        // Such as years, or the positions that pandas gives to unnamed columns.
        let counts_up = numbers.len() > 1
            && numbers.windows(2).all(|pair| pair[0] + 1.0 == pair[1])
            && recurring.is_empty();
        let is_like_data = !numbers.is_empty() || recurring.len() > unique;
        is_like_data && over_numbers == 0 && !is_named && !counts_up
    }

    /// Whether row `index` holds units or second names: text above every column of numbers.
    fn holds_units(&self, index: usize) -> bool {
        let is_amount = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        index + 3 < self.grid.rows.len()
            && !self.grid.filled(self.grid.rows[index]).any(is_amount)
            && {
                let Comparison { numbers, over_numbers, recurring, unique } = self.compare(index);
                numbers.is_empty() && recurring.is_empty() && over_numbers > usize::from(unique > 0)
            }
    }
}

/// The cells of a row that are not missing, by how they compare with their columns.
#[derive(Default)]
struct Comparison {
    /// Numbers above numbers.
    numbers: Vec<f64>,
    /// Words above nothing but numbers.
    over_numbers: usize,
    /// Other cells that occur again below.
    recurring: Vec<String>,
    /// Other cells that do not.
    unique: usize,
}

pub(super) fn is_comment(grid: &Grid, row: Row) -> bool {
    ["# ", "```"].iter().any(|mark| grid.cell(row, 0).starts_with(mark))
}
