//! Parquet, read a few thousand rows of every requested column at a time.

mod dictionary;
mod file;
mod values;

use std::fmt::Display;
use std::fs::File;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::column::reader::get_column_reader;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::Length;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;

use self::dictionary::Dictionary;
use self::file::SharedFile;
use self::values::Reader;
use super::columns::SAMPLE_ROWS;
use super::{ColumnChunk, ColumnSource};
use crate::cells::{Cells, Mode};
use crate::{Error, limits};

/// Each open column holds a page and a decompressor. In a very wide table, one chunk takes a whole
/// row group, so that only a few are open at once.
const CHUNK_ROWS: usize = 1 << 14;

pub(super) struct Parquet {
    file: Arc<SharedFile>,
    metadata: ParquetMetaData,
    /// Each column's name, and its position among the leaves of the schema.
    columns: Vec<(String, usize)>,
}

fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string().trim_start_matches("Parquet error: ").into();
    Error::Damaged { format: "Parquet file", cause }
}

impl Parquet {
    pub fn open(file: File) -> Result<Self, Error> {
        let file = Arc::new(SharedFile::new(file)?);
        let metadata = ParquetMetaDataReader::new().parse_and_finish(&*file).map_err(damaged)?;
        check_groups(&metadata, file.len())?;
        let name = |leaf: &ColumnDescPtr| match leaf.max_rep_level() {
            0 => leaf.path().string(),
            _ => leaf.path().parts()[0].clone(),
        };
        let leaves = metadata.file_metadata().schema_descr().columns();
        let mut columns: Vec<_> = leaves.iter().map(name).zip(0..).collect();
        // pandas stores an index that has no name under this one.
        columns.retain(|(name, _)| !name.starts_with("__index_level_"));
        columns.dedup_by(|a, b| a.0 == b.0 && leaves[a.1].max_rep_level() > 0);
        if columns.len() > limits::COLUMNS {
            return Err(Error::TooManyColumns);
        }
        Ok(Self { file, metadata, columns })
    }

    fn leaf(&self, column: usize) -> ColumnDescPtr {
        self.metadata.file_metadata().schema_descr().column(self.columns[column].1)
    }

    fn group_rows(&self, group: usize) -> usize {
        self.metadata.row_group(group).num_rows() as usize
    }

    fn reader(&self, group: usize, column: usize) -> Result<Reader, Error> {
        let (name, leaf) = &self.columns[column];
        let chunk = self.metadata.row_group(group).column(*leaf);
        if chunk.column_descr().max_rep_level() > 0 {
            return Err(Error::Lists(name.clone()));
        }
        if let Compression::BROTLI(_) | Compression::LZO = chunk.compression() {
            return Err(Error::Format(
                "Parquet is read with Snappy, zstd, gzip or LZ4, and this file has Brotli or LZO"
                    .into(),
            ));
        }
        let pages =
            SerializedPageReader::new(self.file.clone(), chunk, self.group_rows(group), None);
        let (pages, leaf) = (Box::new(pages.map_err(damaged)?), self.leaf(column));
        Ok(if Dictionary::serves(chunk) && !values::are_numbers(&leaf) {
            Reader::Codes(Dictionary::open(pages, &leaf).map_err(damaged)?)
        } else {
            Reader::Values(get_column_reader(leaf, pages))
        })
    }
}

/// Refuses sizes that the file cannot have, or that are absurd for its length.
fn check_groups(metadata: &ParquetMetaData, length: u64) -> Result<(), Error> {
    let (mut cells, mut bytes) = (0u64, 0u64);
    for group in metadata.row_groups() {
        for chunk in group.columns() {
            let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
            if start.min(chunk.compressed_size()).min(group.num_rows()) < 0 {
                return Err(damaged("it states a negative size"));
            }
            cells = cells.saturating_add(group.num_rows() as u64);
            bytes = bytes.saturating_add(chunk.uncompressed_size() as u64);
        }
    }
    if cells.max(bytes) > limits::most_unpacked(length) { Err(Error::Expands) } else { Ok(()) }
}

impl ColumnSource for Parquet {
    fn names(&self) -> Vec<String> {
        self.columns.iter().map(|(name, _)| name.clone()).collect()
    }

    fn sample(&self, column: usize) -> Result<Vec<String>, Error> {
        let leaf = self.leaf(column);
        let mut sample = Vec::new();
        if leaf.max_rep_level() > 0 || values::are_numbers(&leaf) {
            return Ok(sample);
        }
        for group in 0..self.metadata.num_row_groups() {
            let rows = self.group_rows(group).min(SAMPLE_ROWS - sample.len());
            if rows > 0 {
                let mut reader = self.reader(group, column)?;
                let cells = values::read(&mut reader, &leaf, rows, Mode::Texts)?;
                sample.extend((0..rows).map(|row| cells.text(row).to_owned()));
            }
        }
        Ok(sample)
    }

    fn chunks(
        self: Box<Self>,
        requests: Vec<(usize, Mode)>,
    ) -> Box<dyn Iterator<Item = Result<(usize, ColumnChunk), Error>> + Send> {
        let starts =
            |group| (0..self.group_rows(group)).step_by(CHUNK_ROWS).map(move |s| (group, s));
        let starts: Vec<_> = (0..self.metadata.num_row_groups()).flat_map(starts).collect();
        let mut readers: Vec<Option<Reader>> = requests.iter().map(|_| None).collect();
        Box::new(starts.into_iter().map(move |(group, start)| {
            let remaining = self.group_rows(group) - start;
            let rows = remaining.min(CHUNK_ROWS);
            // A column's pages must be decoded in order, so threads share out the columns.
            let read = |(open, &(column, mode)): (&mut Option<Reader>, &(usize, Mode))| {
                let mut reader = open.take().map_or_else(|| self.reader(group, column), Ok)?;
                let cells = values::read(&mut reader, &self.leaf(column), rows, mode);
                *open = (rows < remaining).then_some(reader);
                cells
            };
            let columns: Vec<Result<Cells, Error>> =
                readers.par_iter_mut().zip(&requests).map(read).collect();
            Ok((rows, Box::new(move || columns.into_iter().collect()) as ColumnChunk))
        }))
    }
}
