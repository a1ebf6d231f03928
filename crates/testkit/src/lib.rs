//! Seeded random models and rows, shared by the tests of every crate.

mod models;
mod random;
mod rows;

pub use models::{AWKWARD_NAMES, Shape, chain, random_model};
pub use random::Random;
pub use rows::boundary_rows;
