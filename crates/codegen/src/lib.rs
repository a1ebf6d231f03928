//! Compiles a model to source that needs nothing at run time.
//!
//! [`generate`] is the one way in, for the command, the macro and a `build.rs` alike. Rust decides
//! every name, literal and step; the templates only arrange them.

mod c;
mod error;
mod header;
pub mod interface;
mod kernels;
mod language;
mod literal;
pub mod lower;
mod narrow;
mod number;
mod options;
mod packed;
mod per_column;
mod program;
mod rust;
mod sentinels;
pub mod sql;

use treecast_model::Model;

pub use error::Error;
pub use header::{Legend, Staleness, Stamp};
pub use interface::Interface;
pub use language::Language;
pub use narrow::{Accuracy, Inputs, Slot, Tolerance};
pub use number::Number;
pub use options::{InputType, Optimize, Options, OutputType, Style};
pub use per_column::PerColumn;
pub use program::{Footprint, LINK_ULPS};

/// A generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    /// The whole source. The same model and options give the same bytes.
    pub text: String,
    /// What the user should know about it, one sentence each.
    pub notes: Vec<String>,
}

/// Compiles `model` to one file of `language`.
pub fn generate(model: &Model, language: Language, options: &Options) -> Result<Generated, Error> {
    let stamp = Stamp::new(model, language, options);
    let model = stamp.options.apply(model)?;
    let body = match language {
        Language::Sql => sql::generate(&model, &stamp.options)?,
        Language::Rust => rust::generate(&model, &stamp.options)?,
        Language::CHeader | Language::CSource => c::generate(&model, language, &stamp)?,
    };
    let header = header::render(&stamp, &model, language);
    Ok(Generated { text: header + &body.text, notes: body.notes })
}

/// What a prediction by `model`, compiled to C with `options`, takes on a Cortex-M0. There is no
/// figure unless [`Options::is_for_small_target`].
pub fn footprint(model: &Model, options: &Options) -> Result<Option<Footprint>, Error> {
    c::footprint(&*options.apply(model)?, options)
}
