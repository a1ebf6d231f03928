//! Why a model was refused.

/// A model, or a file that should hold one, is not usable.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text is not JSON of the expected shape. The message has the line and column.
    #[error("{0}")]
    Json(serde_json::Error),
    /// The file comes from a later release.
    #[error(
        "the file has format version {0}, and this treecast reads up to version {latest}; \
         upgrade treecast",
        latest = crate::FORMAT_VERSION
    )]
    Version(u32),
    /// The parts do not make a model.
    #[error("{place}: {cause}")]
    Invalid {
        /// The part at fault, such as `tree 0, node 3`.
        place: String,
        /// What is wrong there.
        cause: String,
    },
}

impl Error {
    pub(crate) fn at(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Invalid { place: place.into(), cause: cause.into() }
    }
}

/// Returns the cause, worded as by `format!`, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($cause)+));
        }
    };
}
pub(crate) use require;
