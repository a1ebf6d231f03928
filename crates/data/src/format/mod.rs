//! From each format to chunks of untyped cells.

mod chunks;
mod columns;
mod delimited;
mod grid;
mod gzip;
mod header;
mod layout;
mod marks;
#[cfg(feature = "parquet")]
mod parquet;
mod skipped;
mod totals;
#[cfg(feature = "xlsx")]
mod workbook;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

pub use columns::Values;
pub(crate) use columns::{ColumnChunk, ColumnSource, InMemory};
pub(crate) use grid::{Grid, Row};
pub(crate) use layout::Layout;
pub(crate) use skipped::Skipped;

use crate::{DecimalMark, Error, Note, ReadOptions};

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
    /// The decimal mark, if the format or the user has settled it.
    pub decimal: Option<DecimalMark>,
    /// Whether `1,234` can be trusted to be a thousand and more, for lack of other signs.
    pub commas_part_thousands: bool,
    /// Whether `1.234` could be one too, as in the countries where semicolons part cells.
    pub points_may_part_thousands: bool,
}

/// Rows that one thread has cut from a file, and that any thread can split into cells.
pub(crate) type RowChunk = Box<dyn FnOnce() -> Result<Grid, Error> + Send>;

/// Told by content, since a pipe has no name.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Gzip,
    Parquet,
    Workbook,
}

impl Format {
    /// Reads a file's first bytes, and gives the whole of it back.
    fn of<R: Read>(mut reader: R) -> Result<(Self, impl Read + use<R>), Error> {
        let mut magic = Vec::new();
        reader.by_ref().take(10).read_to_end(&mut magic)?;
        let format = match magic[..] {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // A column may be named `PAR1`, but no control character follows a name.
            [b'P', b'A', b'R', b'1', 0x15 | 0x19, ..] => Self::Parquet,
            [b'P', b'K', 3, 4, ..] => Self::Workbook,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(Error::Unsupported("an old .xls workbook, or one with a password"));
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [0xfd, b'7', b'z', b'X', b'Z', ..]
            | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
                return Err(Error::Unsupported("compressed with zstd, xz or bzip2"));
            }
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => {
                return Err(Error::Unsupported("an Arrow or Feather file"));
            }
            _ => Self::Text,
        };
        Ok((format, Cursor::new(magic).chain(reader)))
    }
}

impl<'a> Source<'a> {
    pub fn open(path: &Path, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Self, Error> {
        let mut file = File::open(path)?;
        if file.metadata()?.is_file() {
            let format = Format::of(&mut file)?.0;
            file.rewind()?;
            if let Format::Parquet | Format::Workbook = format {
                return Self::from_indexed(format, file, options, notes);
            }
        }
        Self::from_reader(file, options, notes)
    }

    pub fn from_reader(
        reader: impl Read + Send + 'a,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let unpacked: Box<dyn Read + Send + 'a> = match Format::of(reader)? {
            (Format::Gzip, packed) => Box::new(gzip::Gunzip::new(packed)),
            (_, plain) => Box::new(plain),
        };
        match Format::of(unpacked)? {
            (Format::Text, text) => delimited::open(text, options).map(Self::Rows),
            (Format::Gzip, _) => Err(Error::Unsupported("gzipped twice")),
            (format, mut stream) => {
                let mut file = tempfile::tempfile()?;
                io::copy(&mut stream, &mut file)?;
                Self::from_indexed(format, file, options, notes)
            }
        }
    }

    /// Opens a format whose index is at its end, and which therefore cannot be streamed.
    #[cfg_attr(not(feature = "xlsx"), expect(unused_variables, clippy::ptr_arg))]
    fn from_indexed(
        format: Format,
        file: File,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => Ok(Self::Columns(Box::new(parquet::Parquet::open(file)?))),
            #[cfg(feature = "xlsx")]
            Format::Workbook => workbook::open(file, options, notes).map(Self::Rows),
            _ => Err(Error::Format("this build lacks the `parquet` or `xlsx` feature".into())),
        }
    }
}
