//! What each column of a table is for in training.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use treecast_data::{Dataset, Note, Roles, Table, Task, Values};
use treecast_model::DecisionRule;

use super::reading::ReadingArgs;
use crate::exit::note;
use crate::load;

#[derive(clap::Args)]
#[command(next_help_heading = "Columns", about = None)]
pub struct ColumnArgs {
    /// The column to predict, by name or by position from 1 [default with --like: that model's]
    #[arg(long, value_name = "COL", required_unless_present = "like")]
    target: Option<String>,

    /// What the target holds [default: told from its values]
    #[arg(long, value_parser = task())]
    task: Option<Task>,

    /// Columns that are no part of the model
    #[arg(long, value_name = "COL,…")]
    ignore: Vec<String>,

    /// Columns whose cells are levels, whatever they look like
    #[arg(long, value_name = "COL,…")]
    categorical: Vec<String>,

    /// Columns read as numbers: a unit is dropped, and any other text is missing
    #[arg(long, value_name = "COL,…")]
    numeric: Vec<String>,

    /// The column of row weights
    #[arg(long, value_name = "COL")]
    weight: Option<String>,

    /// Keep an earlier model's columns, level codes and class codes
    #[arg(long, value_name = "MODEL")]
    pub like: Option<PathBuf>,

    #[command(flatten)]
    reading: ReadingArgs,
}

impl ColumnArgs {
    /// Reads the table to learn from, and prints any notes on it.
    pub fn dataset(&self, path: &Path) -> anyhow::Result<Dataset> {
        self.typed(|roles| self.reading.read(path, |table| table.into_dataset(roles)))
    }

    /// Like [`Self::dataset`], for a table in memory.
    pub fn dataset_of(&self, columns: Vec<(String, Values)>) -> anyhow::Result<Dataset> {
        let table = Table::from_columns(columns, &self.reading.options())?;
        self.typed(|roles| Ok(table.into_dataset(roles)?))
    }

    fn typed(
        &self,
        read: impl FnOnce(&Roles<'_>) -> anyhow::Result<(Dataset, Vec<Note>)>,
    ) -> anyhow::Result<Dataset> {
        let like = self.like.as_deref().map(load::model).transpose()?;
        let earlier_target = like.as_ref().map(|model| &model.target.name);
        let roles = Roles {
            target: self.target.as_ref().or(earlier_target).expect("clap requires one").clone(),
            task: self.task,
            weight: self.weight.clone(),
            ignore: self.ignore.clone(),
            categorical: self.categorical.clone(),
            numeric: self.numeric.clone(),
            like: like.as_ref(),
        };
        let (dataset, notes) = read(&roles)?;
        notes.iter().for_each(note);
        if let Some(DecisionRule::Cutoff(cutoff)) = like.as_ref().map(|model| &model.rule) {
            note(format!("--like does not carry over that model's --cutoff {cutoff}"));
        }
        Ok(dataset)
    }
}

fn task() -> impl TypedValueParser<Value = Task> {
    PossibleValuesParser::new(["classification", "regression"])
        .map(|name| if name == "regression" { Task::Regression } else { Task::Classification })
}
