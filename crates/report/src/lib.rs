//! Turns a model, and figures measured elsewhere, into text and pictures.
//!
//! Text for a terminal holds ANSI colours, which the caller strips for a pipe.

mod figures;
mod grid;
mod importance;
mod outline;
mod palette;
mod scores;
mod summary;
mod terminal;

pub use scores::{scores_text, sizes_text};
pub use summary::summary_json;
pub use terminal::{TreeOptions, overview_text, tree_text};
