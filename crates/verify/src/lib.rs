//! Runs generated code on rows built to expose faults, and compares it with the model.

mod witness;

pub use witness::Witness;
