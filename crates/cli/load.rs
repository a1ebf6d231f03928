//! Opens the `MODEL` argument.

use std::path::Path;

use anyhow::Context;
use treecast_import::{Error, Overrides};
use treecast_model::Model;

use crate::exit::{note, usage};

/// Reads our model file or another library's, and prints any notes on it.
pub fn model(path: &Path) -> anyhow::Result<Model> {
    model_with(path, &Overrides::default())
}

pub fn model_with(path: &Path, overrides: &Overrides) -> anyhow::Result<Model> {
    let loaded = match treecast_import::load_with(&fs_err::read(path)?, overrides) {
        Err(misfit @ Error::Override { .. }) => return Err(usage(misfit)),
        result => result.with_context(|| path.display().to_string())?,
    };
    loaded.notes.iter().for_each(note);
    Ok(loaded.model)
}
