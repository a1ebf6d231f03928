//! Reads a table in the terms of an existing model.

mod columns;
mod labelled;
mod lookup;
mod rows;
mod slots;

pub(crate) use columns::match_columns;
pub(crate) use labelled::labelled;
pub(crate) use lookup::Lookup;
pub use rows::{Block, Rows};
pub(crate) use slots::{blank_missing_numbers, numeric_advice};
