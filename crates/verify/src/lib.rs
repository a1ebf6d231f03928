//! Runs generated code on rows built to expose faults, and compares it with the model.
//!
//! A [`Subject`] is a generated file with its model. A [`Program`] builds Rust or C subjects and
//! checks them, on [`Witness`] rows or any others, and a [`Script`] does so for SQL. An
//! [`Expectation`] checks the model itself against predictions saved from its own library.

mod answer;
mod error;
mod expectation;
mod native;
mod report;
mod sql;
mod subject;
mod witness;

pub use answer::Answer;
pub use error::Error;
pub use expectation::{Expectation, Tally};
pub use native::{Program, Toolchain};
pub use report::{Mismatch, Report};
pub use sql::Script;
pub use subject::Subject;
pub use witness::Witness;
