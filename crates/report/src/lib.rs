//! Turns a model, and figures measured elsewhere, into text and pictures.
//!
//! Text for a terminal holds ANSI colours, which the caller strips for a pipe.

mod columns;
mod figures;
mod gains;
mod grid;
mod importance;
mod label;
mod outline;
mod page;
mod palette;
mod picture;
mod rules;
mod scores;
mod summary;
mod terminal;
mod view;

pub use columns::columns_text;
pub use page::Evidence;
pub use picture::Picture;
pub use rules::{Rule, Rules};
pub use scores::{scores_text, sizes_text, unpredicted_text};
pub use summary::summary_json;
pub use terminal::{importances_text, overview_text, tree_text};
pub use view::View;
