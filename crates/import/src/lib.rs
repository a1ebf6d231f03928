//! Reads other libraries' tree models as treecast models.
//!
//! [`load`] tells a file's format by content, and [`convert`] also takes scikit-learn's objects.
//! Each library's conventions are translated here, once, so that the result gives that library's
//! raw scores bit for bit. What cannot be reproduced exactly is refused. No size that a file states
//! is trusted, and nothing recurses over a tree.

mod cut;
mod error;
mod format;
mod levels;
mod lightgbm;
mod limits;
mod onnx;
mod overrides;
pub mod pipeline;
mod reading;
pub mod scikit_learn;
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
    /// Whether a feature takes codes, although its library took level names. A note says which.
    pub lost_names: bool,
}

/// Reads a model file of treecast, XGBoost, LightGBM or ONNX.
pub fn load(bytes: &[u8]) -> Result<Loaded, Error> {
    load_with(bytes, &Overrides::default())
}

/// Like [`load`], and supplies what the file lacks.
pub fn load_with(bytes: &[u8], overrides: &Overrides) -> Result<Loaded, Error> {
    convert(Source::File { bytes, sentinel: None }, None, overrides)
}

/// Where a model's trees come from.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// A saved model.
    File {
        /// The file's content.
        bytes: &'a [u8],
        /// A number that the trees take for missing, and that the file does not record.
        sentinel: Option<f64>,
    },
    /// An estimator in memory.
    ScikitLearn(scikit_learn::Estimator),
}

/// Reads a model, and makes it read the raw columns of any `pipeline` that feeds it.
pub fn convert(
    source: Source<'_>,
    pipeline: Option<&pipeline::Pipeline>,
    overrides: &Overrides,
) -> Result<Loaded, Error> {
    let mut reading = match source {
        Source::File { bytes, sentinel } => {
            // Editors on Windows may save text with a byte-order mark.
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            let mut reading = match Format::of(bytes)? {
                Format::Treecast => {
                    let model = Model::from_json(bytes)?;
                    if *overrides == Overrides::default()
                        && pipeline.is_none()
                        && sentinel.is_none()
                    {
                        return Ok(Loaded { model, notes: Vec::new(), lost_names: false });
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
            sentinel
                .map(|sentinel| overrides::mark_sentinel(&mut reading, sentinel))
                .transpose()?;
            reading
        }
        Source::ScikitLearn(estimator) => {
            overrides.rounds.require_all()?;
            scikit_learn::read(estimator)?
        }
    };
    if let Some(pipeline) = pipeline {
        pipeline.fold_into(&mut reading)?;
    }
    overrides.apply(&mut reading)?;
    reading.finish()
}
