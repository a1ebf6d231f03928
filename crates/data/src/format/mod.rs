//! From each format to chunks of untyped cells.

mod chunks;
mod columns;
mod delimited;
mod grid;
mod gzip;
mod header;
mod layout;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

pub use columns::Values;
pub(crate) use columns::{ColumnChunk, ColumnSource, InMemory};
pub(crate) use grid::Grid;
pub(crate) use layout::{Layout, Skipped};

use crate::{Error, Note, ReadOptions};

/// An open file, in one of the two shapes that formats have.
pub(crate) enum Source<'a> {
    /// Rows of text, among which the header has yet to be found.
    Rows(RowSource<'a>),
    /// Named columns of values.
    Columns(Box<dyn ColumnSource>),
}

pub(crate) struct RowSource<'a> {
    /// The first rows, from which the table's form is told.
    pub sample: Grid,
    pub rest: Box<dyn Iterator<Item = Result<RowChunk, Error>> + Send + 'a>,
    /// Whether `1,234` can be trusted to be a thousand and more, for lack of other signs.
    pub commas_part_thousands: bool,
}

/// Rows that one thread has cut from a file, and that any thread can split into cells.
pub(crate) type RowChunk = Box<dyn FnOnce() -> Result<Grid, Error> + Send>;

impl<'a> Source<'a> {
    pub fn open(path: &Path, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Self, Error> {
        Self::from_reader(File::open(path)?, options, notes)
    }

    /// Tells the format by content, since a pipe has no name.
    pub fn from_reader(
        mut reader: impl Read + Send + 'a,
        options: &ReadOptions,
        _notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let mut magic = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut magic)?;
        let whole = Cursor::new(magic.clone()).chain(reader);
        match magic[..] {
            [0x1f, 0x8b, ..] => delimited::open(gzip::Gunzip::new(whole), options).map(Self::Rows),
            _ => delimited::open(whole, options).map(Self::Rows),
        }
    }
}
