//! Learns decision trees, forests and boosted trees from a table.
//!
//! [`train`] does the whole job. Beneath it, [`Columns`] bins the table once, a *measure* turns sums
//! over rows into a loss, a *splitter* finds a node's best split, and *growth* chooses the node.

mod budget;
mod columns;
mod ensemble;
mod error;
mod folds;
mod gains;
mod grow;
mod learner;
mod measure;
mod optimal;
mod options;
mod random;
mod sapling;
mod score;
mod search;
mod select;
mod summary;
mod survey;
mod threshold;
mod train;
mod weights;

pub use budget::Budget;
pub use columns::Columns;
pub use ensemble::{EnsembleOptions, ModelKind};
pub use error::Error;
pub use gains::survey_with_gains;
pub use learner::Learner;
pub use options::{Algorithm, Criterion, Interrupt, Limits, Options, Prune, Search};
pub use score::{cross_validate, score};
pub use search::Candidate;
pub use select::Sizes;
pub use survey::survey;
pub use train::{Observer, Progress, Trained, train};
pub use weights::ClassWeight;
