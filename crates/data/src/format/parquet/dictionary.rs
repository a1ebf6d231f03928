//! Reads a column of text by its dictionary, so that a text is handled once and not in every row.
//!
//! Without Arrow, the library gives only values. It is therefore handed the column as one of
//! integers, whose dictionary is 0, 1, 2 and so on: the values that it gives are then the codes.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int32Type;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::{ColumnDescriptor, Type};

pub(super) struct Dictionary {
    pub entries: Vec<Bytes>,
    pub codes: ColumnReaderImpl<Int32Type>,
}

fn is_coded(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY)
}

impl Dictionary {
    /// Whether every page holds codes. A writer turns to plain values once a dictionary is full.
    pub fn serves(chunk: &ColumnChunkMetaData) -> bool {
        let all_coded = match chunk.page_encoding_stats_mask() {
            Some(used) => used.encodings().all(is_coded),
            None => chunk.encodings().all(|used| is_coded(used) || used == Encoding::RLE),
        };
        chunk.column_type() == Physical::BYTE_ARRAY && chunk.encodings().any(is_coded) && all_coded
    }

    pub fn open(mut pages: Box<dyn PageReader>, leaf: &ColumnDescriptor) -> Result<Self> {
        let Some(Page::DictionaryPage { mut buf, num_values, encoding, is_sorted }) =
            pages.get_next_page()?
        else {
            return Err(fault("a column lacks its dictionary"));
        };
        let mut next_entry = |_| {
            let end = 4 + u32::from_le_bytes(*buf.first_chunk()?) as usize;
            (end <= buf.len()).then(|| buf.split_to(end).slice(4..))
        };
        let entries: Option<Vec<Bytes>> = (0..num_values).map(&mut next_entry).collect();
        let entries = entries.ok_or_else(|| fault("a dictionary ends early"))?;

        let buf = (0..num_values).flat_map(u32::to_le_bytes).collect();
        let first = Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted });
        let integers = Type::primitive_type_builder(leaf.name(), Physical::INT32).build()?;
        let leaf =
            ColumnDescriptor::new(Arc::new(integers), leaf.max_def_level(), 0, leaf.path().clone());
        let codes = ColumnReaderImpl::new(Arc::new(leaf), Box::new(CodePages { first, pages }));
        Ok(Self { entries, codes })
    }
}

fn fault(cause: &str) -> ParquetError {
    ParquetError::General(cause.into())
}

/// A column's pages, with another dictionary in front.
struct CodePages {
    first: Option<Page>,
    pages: Box<dyn PageReader>,
}

impl Iterator for CodePages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for CodePages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        match self.first.take().map_or_else(|| self.pages.get_next_page(), |page| Ok(Some(page)))? {
            Some(page) if page.is_data_page() && !is_coded(page.encoding()) => {
                Err(fault("a page has an encoding that its column does not state"))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}
