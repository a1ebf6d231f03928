//! Tables and vector code, for the models on which they beat if/else.

mod c;
mod rust;

use askama::Template;
use treecast_engine::{Advice, Plan};
use treecast_model::{Model, Tree};

use crate::{Error, Language, Options, Style};

/// What kernels are wanted for.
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
    /// With `block`, a bound on the stack that a batch call's arrays take.
    pub stack_bytes: Option<usize>,
}

pub(crate) fn render(request: &Request<'_>) -> Result<Kernels, Error> {
    let Request { model, trees, language, options, .. } = *request;
    let plan = match trees {
        [tree] => Plan::leaves(&model.features, tree),
        _ => Plan::totals(model, trees, !options.portable),
    };
    let Advice { row, batch } = match options.style {
        Style::Tables => Advice { row: true, batch: true },
        _ => plan.advice(),
    };
    if !batch {
        return Ok(Kernels::default());
    }
    let source = match language {
        Language::Rust => rust::Source::new(request, &plan, row).render()?,
        _ => c::Source::new(request, &plan, row).render()?,
    };
    let (block, stack_bytes) = (Some(plan.sizes().block), Some(plan.stack_bytes()));
    Ok(Kernels { source, row, block, stack_bytes })
}
