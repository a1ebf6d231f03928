//! `train`, `compile` and saving, on tables and models in memory, for the Python package.
//!
//! Options are spelled as on the command line and read by the same definitions, so an option that
//! the command gains is there too.

use std::path::PathBuf;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::anyhow;
use clap::Parser;
use treecast_data::Values;
use treecast_model::{Cutoff, Model};
use treecast_report::{Evidence, View};
use treecast_trainer::Options;

use crate::commands::compile::Lang;
use crate::commands::train::Form;
pub use crate::exit::with_notes;
use crate::options::columns::ColumnArgs;
use crate::options::learning::LearningArgs;
use crate::options::source::{SourceArgs, note_changed_codes};
use crate::output::Outputs;

#[derive(Parser)]
struct TrainArgs {
    #[arg(long, allow_hyphen_values = true)]
    cutoff: Option<Cutoff>,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    learning: LearningArgs,
}

#[derive(Parser)]
struct CompileArgs {
    #[arg(long, value_enum)]
    lang: Lang,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Parser)]
struct SaveArgs {
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    source: SourceArgs,
}

fn parse<Args: Parser>(options: Vec<String>) -> anyhow::Result<Args> {
    let command = Args::command().no_binary_name(true).disable_help_flag(true);
    let matches = command.try_get_matches_from(options);
    matches.and_then(|matches| Args::from_arg_matches(&matches)).map_err(|error| {
        // What follows the cause and the tips describes a command line that was never typed.
        let text = error.to_string();
        let cause = text.split("\nUsage:").next().unwrap_or_default();
        anyhow!("{}", cause.trim_start_matches("error: ").trim_end())
    })
}

/// What to learn, and from which columns.
pub struct Training {
    columns: ColumnArgs,
    options: Options,
}

impl Training {
    /// Reads the options of `treecast train` that concern the table and the model.
    pub fn parse(options: Vec<String>) -> anyhow::Result<Self> {
        let TrainArgs { cutoff, columns, learning } = parse(options)?;
        Ok(Self { columns, options: learning.options(cutoff) })
    }

    /// Once set, this ends a search for the optimal tree.
    pub fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.options.interrupt.0)
    }

    /// Learns from named columns.
    pub fn run(&self, columns: Vec<(String, Values)>) -> anyhow::Result<Model> {
        let data = self.columns.dataset_of(columns)?;
        let trained = treecast_trainer::train(&data, &self.options, &|_| {})?;
        if trained.proven == Some(false) {
            crate::exit::note("the search was stopped, so this tree is not proven optimal");
        }
        Ok(trained.model)
    }
}

/// The source that `treecast compile` prints with these options, which include `--lang`.
pub fn compile(model: &Model, options: Vec<String>) -> anyhow::Result<String> {
    let CompileArgs { lang, source } = parse(options)?;
    source.render(model, lang.into(), None)
}

/// Writes the file that `treecast train -o` would, with `--force` and the options of `compile`.
pub fn save(model: &Model, path: PathBuf, options: Vec<String>) -> anyhow::Result<()> {
    let SaveArgs { force, source } = parse(options)?;
    let form = Form::of(&path)?;
    let outputs = Outputs::claim(slice::from_ref(&path), &[], force)?;
    let model = source.options.apply(model)?;
    let text = match form {
        Form::Model => model.to_json(),
        Form::Source(language) => source.render(&model, language, Some(&path))?,
        Form::Picture(picture) => picture.render(View::of(&model), Evidence::default()),
    };
    note_changed_codes(&model, &path);
    outputs.write(&[text])
}
