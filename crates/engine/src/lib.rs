//! Makes trees fast: plans tables for them, and runs those tables.
//!
//! A [`Plan`] is the same for Rust and C. The [`kernel`]s that run it serve a [`Predictor`] here,
//! and are embedded as source in generated Rust.

pub mod kernel;
mod plan;
mod predictor;

pub use plan::{Advice, Plan, Sizes};
pub use predictor::{Answers, Predictor};
