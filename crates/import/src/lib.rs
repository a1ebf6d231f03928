//! Reads other libraries' tree models as treecast models.
//!
//! [`load`] tells the format by content. Each library's conventions are translated here, once, so
//! that the result gives that library's raw scores bit for bit. What cannot be reproduced exactly
//! is refused. No size that a file states is trusted, and nothing recurses over a tree.

mod cut;
mod error;
mod format;
mod levels;
mod lightgbm;
mod limits;
mod onnx;
mod overrides;
mod reading;
mod tree;
mod xgboost;

use treecast_model::Model;

pub use error::Error;
use format::Format;
pub use overrides::{Overrides, Rounds};
use reading::Reading;

/// A model, and what its user should know about how it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// The model.
    pub model: Model,
    /// Remarks such as where early stopping cut the trees.
    pub notes: Vec<String>,
}

/// Reads a model file of treecast, XGBoost, LightGBM or ONNX.
pub fn load(bytes: &[u8]) -> Result<Loaded, Error> {
    load_with(bytes, &Overrides::default())
}

/// Like [`load`], and supplies what the file lacks.
pub fn load_with(bytes: &[u8], overrides: &Overrides) -> Result<Loaded, Error> {
    // Editors on Windows may save text with a byte-order mark.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut reading = match Format::of(bytes)? {
        Format::Treecast => {
            let model = Model::from_json(bytes)?;
            if *overrides == Overrides::default() {
                return Ok(Loaded { model, notes: Vec::new() });
            }
            overrides.rounds.require_all()?;
            Reading::new(model.into_draft())
        }
        Format::XgboostJson => xgboost::from_json(bytes, overrides.rounds)?,
        Format::XgboostUbjson => xgboost::from_ubjson(bytes, overrides.rounds)?,
        Format::Lightgbm => lightgbm::read(bytes, overrides.rounds)?,
        Format::Onnx => {
            overrides.rounds.require_all()?;
            onnx::read(bytes)?
        }
    };
    overrides.apply(&mut reading)?;
    reading.finish()
}
