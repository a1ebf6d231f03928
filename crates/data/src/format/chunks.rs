//! Cuts delimited text into chunks of whole rows, so that threads can split them into cells.

use std::io::Read;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::marks;
use crate::{Error, Place, limits};

/// Small enough that a chunk and its cells stay in a core's cache.
const CHUNK_BYTES: usize = 256 << 10;
/// Each column of a chunk has a fixed cost, which this many rows repay in a wide table.
const FEWEST_LINES: usize = 48;

/// Held back for the next chunk, so that the last has rows to compare its ending with.
const TAIL_BYTES: usize = 16 << 10;

/// Whole rows, with every line ended by LF or CRLF.
pub(super) struct Chunk {
    pub bytes: Vec<u8>,
    pub first_line: Place,
    pub is_last: bool,
}

pub(super) struct Chunks<R> {
    reader: R,
    pending: Vec<u8>,
    next_line: Place,
    chunk_bytes: usize,
    at_end: bool,
}

impl<R: Read> Chunks<R> {
    pub fn new(reader: R) -> Self {
        let (pending, next_line) = (Vec::new(), Place::Line(1));
        Self { reader, pending, next_line, chunk_bytes: CHUNK_BYTES, at_end: false }
    }

    /// The text that the next chunk starts with. It may end inside a row.
    pub fn peek(&mut self) -> Result<&[u8], Error> {
        self.fill()?;
        while memchr_iter(b'\n', &self.pending).nth(FEWEST_LINES).is_none() && self.grow()? {}
        Ok(&self.pending)
    }

    pub fn next(&mut self, delimiter: u8) -> Result<Option<Chunk>, Error> {
        if self.peek()?.is_empty() {
            return Ok(None);
        }
        let end = loop {
            if self.at_end {
                break self.pending.len();
            }
            let body = &self.pending[..self.pending.len() - TAIL_BYTES];
            match last_row_end(body, delimiter) {
                Some(end) => break end,
                None if self.grow()? => {}
                None if line_count(&self.pending[..limits::ROW_BYTES - TAIL_BYTES]) > 0 => {
                    return Err(Error::OpenQuote(self.next_line));
                }
                None => return Err(Error::RowTooLong(self.next_line)),
            }
        };
        let rest = self.pending.split_off(end);
        let bytes = std::mem::replace(&mut self.pending, rest);
        let first_line = self.next_line;
        self.next_line = first_line.plus(line_count(&bytes));
        Ok(Some(Chunk { bytes, first_line, is_last: self.at_end }))
    }

    fn grow(&mut self) -> Result<bool, Error> {
        let can_grow = !self.at_end && self.chunk_bytes < limits::ROW_BYTES;
        if can_grow {
            self.chunk_bytes *= 2;
            self.fill()?;
        }
        Ok(can_grow)
    }

    fn fill(&mut self) -> Result<(), Error> {
        let known = self.pending.len();
        let wanted = self.chunk_bytes - known;
        if !self.at_end {
            self.pending.reserve(wanted + super::grid::PADDING.len() + 1);
            let count = self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.pending)?;
            self.at_end = count < wanted;
            end_lines_with_lf(&mut self.pending[known.saturating_sub(1)..]);
        }
        Ok(())
    }
}

pub(super) fn line_count(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

/// Replaces each CR that no LF follows. One in the last byte waits for what comes next.
fn end_lines_with_lf(bytes: &mut [u8]) {
    let is_lone = |at: &usize| bytes.get(at + 1).is_some_and(|&next| next != b'\n');
    for at in memchr_iter(b'\r', bytes).filter(is_lone).collect::<Vec<_>>() {
        bytes[at] = b'\n';
    }
}

/// The position after the last line end that is not inside quotes.
fn last_row_end(bytes: &[u8], delimiter: u8) -> Option<usize> {
    let mut end = memrchr(b'\n', bytes)?;
    if memchr(b'"', bytes).is_none() || marks::scan_plain(&bytes[..=end], delimiter, |_| {}) {
        return Some(end + 1);
    }
    let quoted: Vec<Range<usize>> = quoted_cells(bytes, delimiter).collect();
    for cell in quoted.iter().rev() {
        if cell.contains(&end) {
            end = memrchr(b'\n', &bytes[..cell.start])?;
        }
    }
    Some(end + 1)
}

/// Each quoted cell, from its opening quote up to its closing one or the end of the text.
///
/// A quote opens a cell only at its start, so the one in `5" nail` is plain text.
pub(super) fn quoted_cells(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Range<usize>> {
    let opens_cell = move |at: usize| {
        let before = bytes[..at].iter().rfind(|&&byte| byte != b' ' || byte == delimiter);
        before.is_none_or(|&byte| byte == delimiter || byte == b'\n')
    };
    let mut quotes = marks::quotes(bytes);
    std::iter::from_fn(move || {
        let start = quotes.find(|&at| opens_cell(at))?;
        loop {
            match quotes.next() {
                Some(at) if bytes.get(at + 1) == Some(&b'"') => _ = quotes.next(),
                end => return Some(start..end.unwrap_or(bytes.len())),
            }
        }
    })
}
