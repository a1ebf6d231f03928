//! Builds and runs generated Rust and C, and compares it with the evaluator.

mod builds;
mod cases;
mod command;
mod exact;
mod firmware;
mod packing;
#[path = "../support/mod.rs"]
pub mod support;
