//! Rows of text cells, and the fast way from one of their columns to [`Cells`].

use crate::cell::{self, DecimalMark};
use crate::cells::{Cells, Mode, Store};
use crate::{Error, Place, limits};

/// Follows the text, so that eight bytes can be loaded from any cell.
pub(super) const PADDING: &str = "\0\0\0\0\0\0\0\0\0";

/// Rows of any length, in one text. A blank line is a row with no cells.
#[derive(Debug)]
pub(crate) struct Grid {
    /// Each cell with one byte after it, and then [`PADDING`].
    text: String,
    /// Where each cell starts, and where the next would.
    starts: Vec<u32>,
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
        Self { text: PADDING.into(), starts: vec![0], rows: Vec::new(), is_last: false }
    }
}

impl Grid {
    /// Splits text that has no quotes. Its cells stay where they are, which makes this several
    /// times faster than a full CSV parser.
    pub fn from_unquoted(mut text: String, delimiter: u8, first_line: Place) -> Self {
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let bytes = text.as_bytes();
        let mut starts = Vec::with_capacity(bytes.len() / 4);
        let mut rows = Vec::new();
        starts.push(0);
        let (mut first_cell, mut place) = (0, first_line);
        positions(bytes, [delimiter, b'\n', b'\r']).for_each(|end| {
            starts.push(end as u32 + 1);
            if bytes[end] != delimiter {
                let len = starts.len() as u32 - 1 - first_cell;
                if starts[first_cell as usize] < end as u32 {
                    rows.push(Row { first_cell, len, place });
                } else if rows.last().is_none_or(|row: &Row| row.place != place) {
                    rows.push(Row { first_cell, len: 0, place });
                }
                first_cell += len;
                place = place.plus(usize::from(bytes[end] == b'\n'));
            }
        });
        text.push_str(PADDING);
        Self { text, starts, rows, is_last: false }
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

    #[inline]
    pub fn is_empty(&self, row: Row) -> bool {
        let first = self.text.as_bytes()[self.span(row, 0).0];
        !first.is_ascii_alphanumeric() && self.cells(row).all(cell::is_blank)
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
        (bounds[0] as usize, bounds[1] as usize - 1)
    }

    /// The eight bytes from `start`, with the first lowest.
    #[inline]
    fn word(&self, start: usize) -> u64 {
        u64::from_le_bytes(self.text.as_bytes()[start..start + 8].try_into().expect("eight bytes"))
    }

    /// Reads one column of every row.
    pub fn column(&self, column: usize, mode: Mode) -> Cells {
        let mut cells = Cells::new(mode, self.rows.len());
        let mut rows = &self.rows[..];
        let mut recent = Vec::new();
        loop {
            let taken = match (&mut cells.store, mode) {
                (Store::Numbers { values, verbatim, .. }, Mode::Numbers { notation, .. }) => {
                    let mark = notation.0.unwrap_or(DecimalMark::Point).byte();
                    self.take_decimals(rows, column, mark, values, verbatim)
                }
                (Store::Texts(codes), _) => self.take_recent(rows, column, &mut recent, codes),
                _ => 0,
            };
            let [row, rest @ ..] = &rows[taken..] else { return cells };
            cells.push(self.cell(*row, column), mode);
            rows = rest;
        }
    }

    /// Takes rows for as long as they hold short, plain decimals, and tells how many did.
    fn take_decimals(
        &self,
        rows: &[Row],
        column: usize,
        mark: u8,
        values: &mut Vec<f64>,
        verbatim: &mut bool,
    ) -> usize {
        let (bytes, before) = (self.text.as_bytes(), values.len());
        for &row in rows {
            let (start, end) = self.span(row, column);
            // Signs are often random, so nothing branches on them.
            let negative = bytes[start] == b'-';
            let digits = start + usize::from(negative);
            let length = end.wrapping_sub(digits);
            let Some(value) = cell::short_decimal(self.word(digits), length, mark) else { break };
            values.push(f64::from_bits(value.to_bits() | u64::from(negative) << 63));
            *verbatim = *verbatim && cell::is_plain_integer(&bytes[start..end]);
        }
        values.len() - before
    }

    /// Takes rows for as long as they hold short texts that `recent` knows, and tells how many did.
    ///
    /// `recent` maps a text's bytes to a row that held them, with no hashing or comparing of text.
    fn take_recent(
        &self,
        rows: &[Row],
        column: usize,
        recent: &mut Vec<(u64, usize)>,
        codes: &mut Vec<u32>,
    ) -> usize {
        const SLOTS: usize = 1024;
        if self.rows.len() < SLOTS {
            return 0;
        }
        recent.resize(SLOTS, (u64::MAX, 0));
        let before = codes.len();
        for &row in rows {
            let (start, end) = self.span(row, column);
            let length = end - start;
            if length > 7 {
                break;
            }
            let key = (self.word(start) & ((1 << (8 * length)) - 1)) | (length as u64) << 56;
            let slot = &mut recent[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 54) as usize];
            if slot.0 != key {
                *slot = (key, codes.len());
                break;
            }
            codes.push(codes[slot.1]);
        }
        codes.len() - before
    }
}

/// Where `bytes` holds any of `wanted`. For matches that are a few bytes apart, it is about three
/// times as fast as `memchr`.
pub(super) fn positions<const N: usize>(
    bytes: &[u8],
    wanted: [u8; N],
) -> impl Iterator<Item = usize> {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let mut last = [0xFF; 64];
    last[..rest.len()].copy_from_slice(rest);
    let masks = blocks.iter().map(move |block| matches(block, wanted));
    masks.chain([matches(&last, wanted)]).enumerate().flat_map(|(block, mut mask)| {
        (0..mask.count_ones()).map(move |_| {
            let bit = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            block * 64 + bit
        })
    })
}

/// A bit for each byte that is wanted, in a form that compilers turn into vector code.
#[inline]
fn matches<const N: usize>(block: &[u8; 64], wanted: [u8; N]) -> u64 {
    let mut flags = [0; 64];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = wanted.iter().fold(0, |any, other| any | u8::from(byte == other));
    }
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |mask, eight| mask >> 8 | gather(eight) & 0xFF << 56)
}
