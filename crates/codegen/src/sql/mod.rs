//! Compiles a model to SQL.

use serde::{Deserialize, Serialize};
use treecast_model::Model;

use crate::{Error, Generated, Options};

/// The options that only SQL uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
pub struct SqlOptions {}

/// Everything after the header. The cut-off is already in `model`.
pub(crate) fn generate(_model: &Model, _options: &Options) -> Result<Generated, Error> {
    Err(Error::Unsupported("SQL output is not available".into()))
}
