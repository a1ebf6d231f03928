//! Why a file was refused.

use std::fmt::Display;

/// A file does not give a usable model.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The content is in no format that is known here.
    #[error(
        "this is not a model file; treecast reads its own JSON, XGBoost's JSON and UBJSON, \
         LightGBM's text and ONNX"
    )]
    Unknown,
    /// The file is sound, and cannot be reproduced exactly.
    #[error("cannot import {what}; {instead}")]
    Unsupported {
        /// The format, or the part of the model.
        what: String,
        /// What the user can do.
        instead: String,
    },
    /// The file is cut short or contradicts itself.
    #[error("{place}: {cause}")]
    Damaged {
        /// The part at fault, such as `tree 0, node 3`.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// One of the [`crate::Overrides`] does not fit the model.
    #[error("{flag}: {cause}")]
    Override {
        /// The option, as `treecast import` spells it.
        flag: &'static str,
        /// Why it does not fit.
        cause: String,
    },
    /// The parts do not make a model.
    #[error(transparent)]
    Model(#[from] treecast_model::Error),
}

impl Error {
    pub(crate) fn unsupported(what: impl Display, instead: impl Display) -> Self {
        Self::Unsupported { what: what.to_string(), instead: instead.to_string() }
    }

    pub(crate) fn damaged(place: impl Display, cause: impl Display) -> Self {
        Self::Damaged { place: place.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn misfit(flag: &'static str, cause: impl Display) -> Self {
        Self::Override { flag, cause: cause.to_string() }
    }

    /// An objective whose link function is unknown, or is none of ours.
    pub(crate) fn objective(library: &str, name: &str) -> Self {
        Self::unsupported(
            format!("{library}'s objective {name:?}"),
            "to get the raw scores, change the objective in the file to squared error",
        )
    }

    /// A model that predicts several numbers.
    pub(crate) fn outputs(count: impl Display) -> Self {
        Self::unsupported(format!("a model with {count} outputs"), "train one model per output")
    }
}
