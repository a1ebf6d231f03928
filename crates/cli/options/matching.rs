//! How a table meets an existing model, shared by `predict`, `eval` and `verify`.

use std::path::Path;

use treecast_data::{Dataset, Matching, Rows};
use treecast_model::Model;

use super::reading::ReadingArgs;
use crate::exit::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Columns", about = None)]
pub struct MatchingArgs {
    /// Columns that are not features, for a model whose features are matched by position
    #[arg(long, value_name = "COL,…")]
    ignore: Vec<String>,

    /// Number columns in which a unit is dropped, and any other text is missing
    #[arg(long, value_name = "COL,…")]
    numeric: Vec<String>,

    #[arg(skip)]
    pub unused_features: bool,

    #[command(flatten)]
    reading: ReadingArgs,
}

impl MatchingArgs {
    /// The rows that have a label in `target`, or else in the model's own target column. Prints
    /// any notes on them.
    pub fn labelled(
        &self,
        path: &Path,
        model: &Model,
        target: Option<&str>,
    ) -> anyhow::Result<Dataset> {
        let (dataset, notes) = self
            .reading
            .read(path, |table| table.into_labelled(model, target, &self.matching()))?;
        notes.iter().for_each(note);
        Ok(dataset)
    }

    /// Every row as a stream, beside the text of the columns in `keep`.
    pub fn rows<'a>(
        &self,
        path: &Path,
        model: &'a Model,
        keep: &[String],
    ) -> anyhow::Result<Rows<'a>> {
        self.reading.read(path, |table| table.into_rows(model, keep, &self.matching()))
    }

    fn matching(&self) -> Matching {
        Matching {
            ignore: self.ignore.clone(),
            numeric: self.numeric.clone(),
            unused_features: self.unused_features,
        }
    }
}
