//! The options of generated source, shared by `compile` and `train`.

use std::path::Path;

use anyhow::Context;
use treecast_codegen::{Error, Language, Legend, Options, footprint, generate};
use treecast_model::Model;

use crate::exit::{note, usage};

#[derive(clap::Args)]
#[command(next_help_heading = "Generated code", about = None)]
pub struct SourceArgs {
    #[command(flatten)]
    pub options: Options,
}

impl SourceArgs {
    /// The source for `model`, and prints any notes on it. The `file` that it is for, if any,
    /// gives the default name.
    pub fn render(
        &self,
        model: &Model,
        language: Language,
        file: Option<&Path>,
    ) -> anyhow::Result<String> {
        let options = file.map_or_else(|| self.options.clone(), |file| self.options.for_file(file));
        let generated = generate(model, language, &options).map_err(classified)?;
        generated.notes.iter().for_each(note);
        Ok(generated.text)
    }

    /// The bytes of Cortex-M0 flash that a prediction by `model` takes.
    pub fn flash(&self, model: &Model) -> anyhow::Result<usize> {
        let footprint = footprint(model, &self.options).map_err(classified)?;
        Ok(footprint.context("only code for a microcontroller has a size")?.flash())
    }
}

fn classified(error: Error) -> anyhow::Error {
    match error {
        Error::Usage(_) | Error::Model(_) => usage(error),
        _ => error.into(),
    }
}

/// Says so if `path` holds source or a model whose slots or codes `model` does not keep. Call it
/// before the file is replaced.
pub fn note_changed_codes(model: &Model, path: &Path) {
    let Some(old) = fs_err::read(path).ok().and_then(|bytes| Legend::read(&bytes)) else { return };
    let changes = Legend::of(model).changes_since(&old);
    if !changes.is_empty() {
        note(format_args!(
            "the codes in {} have changed, so callers that store or pass them as numbers must \
             change too: {}. Training with `--like OLD_MODEL` keeps them",
            path.display(),
            changes.join("; ")
        ));
    }
}
