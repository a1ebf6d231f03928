//! Learns decision trees, forests and boosted trees from a table.

mod score;

pub use score::score;
