//! Tables and vector code, for the models on which they beat if/else.

use treecast_model::{Model, Tree};

use crate::{Error, Language, Options};

/// What kernels are wanted for.
#[expect(dead_code, reason = "no kernel is planned yet")]
pub(crate) struct Request<'a> {
    /// The model, with its cut-off applied and its cuts exact in the input type.
    pub model: &'a Model,
    /// Its trees, simplified for scores.
    pub trees: &'a [Tree],
    pub language: Language,
    pub options: &'a Options,
    /// What every C symbol starts with, such as `m_`.
    pub prefix: &'a str,
}

/// Private items that find a single tree's leaf, or an ensemble's totals.
#[derive(Default)]
pub(crate) struct Kernels {
    pub source: String,
    /// Whether `source` defines `leaf_row` or `totals_row`.
    pub row: bool,
    /// If `source` defines `leaf_block` or `totals_block`, the most rows that a call takes.
    pub block: Option<usize>,
}

pub(crate) fn render(_request: &Request<'_>) -> Result<Kernels, Error> {
    Ok(Kernels::default())
}
