//! Opens the `MODEL` argument.

use std::path::Path;

use anyhow::Context;
use treecast_model::Model;

pub fn model(path: &Path) -> anyhow::Result<Model> {
    Model::from_json(&fs_err::read(path)?).with_context(|| path.display().to_string())
}
