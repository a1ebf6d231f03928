//! The way in: a table that is open and not yet read.

use std::io::Read;
use std::path::Path;

use treecast_model::Model;

use crate::format::{InMemory, Source};
use crate::{Dataset, Error, Matching, Note, ReadOptions, Roles, Rows, Values, matching, training};

/// A table that is open and can be read once.
pub struct Table<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) options: ReadOptions,
    pub(crate) notes: Vec<Note>,
}

impl<'a> Table<'a> {
    /// Opens a file, or standard input for `-`. The format is told by content.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        if path.as_ref() == "-" {
            return Self::from_reader(std::io::stdin(), options);
        }
        let mut notes = Vec::new();
        let source = Source::open(path.as_ref(), options, &mut notes)?;
        Ok(Self { source, options: options.clone(), notes })
    }

    /// Opens the bytes of a file.
    pub fn from_reader(
        reader: impl Read + Send + 'a,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let mut notes = Vec::new();
        let source = Source::from_reader(reader, options, &mut notes)?;
        Ok(Self { source, options: options.clone(), notes })
    }

    /// Takes named columns of equal length.
    pub fn from_columns(
        columns: Vec<(String, Values)>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let source = Source::Columns(Box::new(InMemory::new(columns)?));
        Ok(Self { source, options: options.clone(), notes: Vec::new() })
    }

    /// Types every column, for training.
    pub fn into_dataset(self, roles: &Roles) -> Result<(Dataset, Vec<Note>), Error> {
        training::read(self, roles)
    }

    /// Reads the rows that have a label, in a model's terms, for scoring.
    ///
    /// The labels are in the column `target`, or else in the model's own. A feature that no split
    /// reads is left out, and a class that the model lacks is appended to the dataset's target.
    pub fn into_labelled(
        self,
        model: &Model,
        target: Option<&str>,
        matching: &Matching,
    ) -> Result<(Dataset, Vec<Note>), Error> {
        matching::labelled(self, model, target, matching)
    }

    /// Streams every row in a model's terms, beside the text of the columns in `keep`.
    pub fn into_rows(
        self,
        model: &'a Model,
        keep: &[String],
        matching: &Matching,
    ) -> Result<Rows<'a>, Error> {
        Rows::new(self, model, keep, matching)
    }
}
