//! Why a model could not be learned.

use crate::learner::MAX_ROWS;

/// Why a model could not be learned.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The options contradict each other or the target.
    #[error("{0}")]
    Options(String),
    /// The table is empty.
    #[error("there are no rows to learn from")]
    NoRows,
    /// The table has this many rows, which is past the limit.
    #[error("there are {0} rows, and training takes at most {MAX_ROWS}")]
    TooManyRows(usize),
    /// The weights overflow or vanish.
    #[error("the weights are too large or too small to add up; scale them nearer to 1")]
    ExtremeWeights,
    /// What was learned is not a valid model, as when its leaves could overflow.
    #[error(transparent)]
    Model(#[from] treecast_model::Error),
}

impl Error {
    pub(crate) fn options(message: impl Into<String>) -> Self {
        Self::Options(message.into())
    }
}
