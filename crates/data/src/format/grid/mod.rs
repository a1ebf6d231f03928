//! Rows of text cells.

mod column;

use super::marks::{self, Ends};
use crate::{Error, Place, cell, limits};

/// Follows the text, so that 24 bytes can be loaded from any cell.
pub(super) const PADDING: &str = "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

/// Rows of any length, in one text. A blank line is a row with no cells.
#[derive(Debug)]
pub(crate) struct Grid {
    /// Each cell with one byte after it, and then [`PADDING`].
    text: String,
    /// Where each cell starts, and where the next would.
    starts: Vec<u32>,
    /// Whether a cell that starts with a quote has one at each end, which is not part of it.
    has_quotes: bool,
    pub rows: Vec<Row>,
    /// Whether the table ends here.
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    first_cell: u32,
    len: u32,
    pub place: Place,
}

impl Row {
    pub fn len(self) -> usize {
        self.len as usize
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            text: PADDING.into(),
            starts: vec![0],
            has_quotes: false,
            rows: Vec::new(),
            is_last: false,
        }
    }
}

impl Grid {
    /// Splits text whose quoting is plain, and gives any other back. Its cells stay where they
    /// are, which makes this several times faster than a full CSV parser.
    pub fn from_plain(mut text: String, delimiter: u8, first_line: Place) -> Result<Self, String> {
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let bytes = text.as_bytes();
        let mut starts = Vec::with_capacity(bytes.len() / 3);
        let mut rows: Vec<Row> = Vec::new();
        starts.push(0);
        let (mut first_cell, mut place) = (0, first_line);
        let is_plain = marks::scan_plain(bytes, delimiter, |Ends { offset, cells, lines }| {
            let cells_before = starts.len() as u32 - 1;
            starts.extend(marks::bits(cells).map(|bit| (offset + bit) as u32 + 1));
            for bit in marks::bits(lines) {
                let len = cells_before + (cells << (63 - bit)).count_ones() - first_cell;
                if (starts[first_cell as usize] as usize) < offset + bit {
                    rows.push(Row { first_cell, len, place });
                } else if rows.last().is_none_or(|row| row.place != place) {
                    rows.push(Row { first_cell, len: 0, place });
                }
                first_cell += len;
                place = place.plus(usize::from(bytes[offset + bit] == b'\n'));
            }
        });
        if !is_plain {
            return Err(text);
        }
        text.push_str(PADDING);
        Ok(Self { text, starts, has_quotes: true, rows, is_last: false })
    }

    pub fn push_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>, place: Place) {
        let first_cell = self.starts.len() as u32 - 1;
        self.text.truncate(self.text.len() - PADDING.len());
        for cell in cells {
            self.text.push_str(cell.as_ref());
            self.text.push(',');
            self.starts.push(self.text.len() as u32);
        }
        self.text.push_str(PADDING);
        self.rows.push(Row { first_cell, len: self.starts.len() as u32 - 1 - first_cell, place });
    }

    pub fn check_limits(&self) -> Result<(), Error> {
        for &row in &self.rows {
            // One more may follow a trailing separator.
            if row.len() > limits::COLUMNS + 1 {
                return Err(Error::TooManyColumns);
            }
            let start = |cell: u32| self.starts[cell as usize] as usize;
            let bytes = start(row.first_cell + row.len) - start(row.first_cell);
            if bytes > limits::CELL_BYTES && self.cells(row).any(|c| c.len() > limits::CELL_BYTES) {
                return Err(Error::CellTooLong(row.place.to_string()));
            }
        }
        Ok(())
    }

    /// A cell's text, which is empty past the end of its row.
    pub fn cell(&self, row: Row, column: usize) -> &str {
        let (start, end) = self.span(row, column);
        &self.text[start..end]
    }

    pub fn cells(&self, row: Row) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..row.len()).map(move |column| self.cell(row, column))
    }

    /// The number of cells up to the last that is not blank.
    pub fn width(&self, row: Row) -> usize {
        self.cells(row).rposition(|text| !cell::is_blank(text)).map_or(0, |last| last + 1)
    }

    pub fn is_empty(&self, row: Row) -> bool {
        self.cells(row).all(cell::is_blank)
    }

    /// The cells of a row that are not blank, without their spaces.
    pub fn filled(&self, row: Row) -> impl Iterator<Item = &str> {
        self.cells(row).map(str::trim).filter(|text| !text.is_empty())
    }

    #[inline]
    fn span(&self, row: Row, column: usize) -> (usize, usize) {
        if column >= row.len() {
            return (0, 0);
        }
        let bounds = &self.starts[row.first_cell as usize + column..][..2];
        let (start, end) = (bounds[0] as usize, bounds[1] as usize - 1);
        if self.has_quotes && self.text.as_bytes()[start] == b'"' {
            return (start + 1, end - 1);
        }
        (start, end)
    }
}
