//! Tables that come as named columns of values: from memory, or from Parquet.

use std::ops::Range;
use std::sync::Arc;

use crate::cells::{Cells, Mode};
use crate::{Error, cell, limits};

/// The values of one column of a table in memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// A number per row, NaN where it is missing.
    Numbers(Vec<f64>),
    /// A truth value per row, or `None` where it is missing.
    Booleans(Vec<Option<bool>>),
    /// Text, which is typed as a file's cells are.
    Texts {
        /// The texts, which need not differ.
        texts: Vec<String>,
        /// An index into `texts` per row. One that is out of range is missing.
        codes: Vec<u32>,
    },
}

/// Some rows of the requested columns, which any thread can turn into cells.
pub(crate) type ColumnChunk = Box<dyn FnOnce() -> Result<Vec<Cells>, Error> + Send>;

pub(crate) trait ColumnSource: Send {
    fn names(&self) -> Vec<String>;

    /// The first cells of a column as text. A column of numbers may give none.
    fn sample(&self, column: usize) -> Result<Vec<String>, Error>;

    /// Each chunk with its number of rows.
    fn chunks(
        self: Box<Self>,
        requests: Vec<(usize, Mode)>,
    ) -> Box<dyn Iterator<Item = Result<(usize, ColumnChunk), Error>> + Send>;
}

/// How many cells a sample takes from each column.
pub(super) const SAMPLE_ROWS: usize = 1_000;

/// The number of rows in a chunk of this many columns.
fn chunk_rows(columns: usize) -> usize {
    ((1 << 17) / columns.max(1)).clamp(256, 1 << 15)
}

pub(crate) struct InMemory {
    columns: Vec<(String, Values)>,
    row_count: usize,
}

impl InMemory {
    pub fn new(columns: Vec<(String, Values)>) -> Result<Self, Error> {
        let row_count = columns.first().ok_or(Error::NoRows)?.1.row_count();
        if let Some((name, values)) =
            columns.iter().find(|(_, values)| values.row_count() != row_count)
        {
            let rows = values.row_count();
            let cause = format!("the column {name:?} has {rows} rows, and the first {row_count}");
            return Err(Error::Format(cause));
        }
        if columns.len() > limits::COLUMNS {
            return Err(Error::TooManyColumns);
        }
        Ok(Self { columns, row_count })
    }
}

impl ColumnSource for InMemory {
    fn names(&self) -> Vec<String> {
        self.columns.iter().map(|(name, _)| name.clone()).collect()
    }

    fn sample(&self, column: usize) -> Result<Vec<String>, Error> {
        let (values, rows) = (&self.columns[column].1, 0..self.row_count.min(SAMPLE_ROWS));
        Ok(rows.map_while(|row| values.text(row).map(String::from)).collect())
    }

    fn chunks(
        self: Box<Self>,
        requests: Vec<(usize, Mode)>,
    ) -> Box<dyn Iterator<Item = Result<(usize, ColumnChunk), Error>> + Send> {
        let (row_count, step) = (self.row_count, chunk_rows(requests.len()));
        let shared = Arc::new((self.columns, requests));
        Box::new((0..row_count).step_by(step).map(move |start| {
            let (rows, shared) = (start..row_count.min(start + step), Arc::clone(&shared));
            let count = rows.len();
            let read = move || {
                let (columns, requests) = &*shared;
                let cells = |&(column, mode): &(usize, Mode)| columns[column].1.cells(&rows, mode);
                Ok(requests.iter().map(cells).collect())
            };
            Ok((count, Box::new(read) as ColumnChunk))
        }))
    }
}

impl Values {
    /// The number of rows.
    pub fn row_count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Booleans(truths) => truths.len(),
            Self::Texts { codes, .. } => codes.len(),
        }
    }

    /// A row's text, unless the values are numbers.
    fn text(&self, row: usize) -> Option<&str> {
        match self {
            Self::Numbers(_) => None,
            Self::Booleans(truths) => Some(truths[row].map_or("", cell::spell_boolean)),
            Self::Texts { texts, codes } => Some(texts.get(codes[row] as usize).map_or("", |t| t)),
        }
    }

    fn cells(&self, rows: &Range<usize>, mode: Mode) -> Cells {
        if let Self::Numbers(numbers) = self {
            return Cells::from_numbers(numbers[rows.clone()].to_vec(), mode);
        }
        let mut cells = Cells::new(mode, rows.len());
        let mut first_rows = vec![None; rows.len()];
        for row in rows.clone() {
            let push = |cells: &mut Cells| cells.push(self.text(row).unwrap_or_default(), mode);
            let entry = match self {
                Self::Texts { codes, .. } => first_rows.get_mut(codes[row] as usize),
                _ => None,
            };
            cells.push_entry(entry.unwrap_or(&mut None), push);
        }
        cells
    }
}
