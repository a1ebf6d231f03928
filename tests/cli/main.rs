//! What every command promises about its files, and `verify` as a user runs it.

mod outputs;
#[path = "../support/mod.rs"]
pub mod support;
mod verify;

/// A scratch folder that holds the loan model.
fn with_loan() -> support::Scratch {
    let scratch = support::Scratch::default();
    std::fs::copy(support::repo("examples/models/loan.json"), scratch.path("loan.json")).unwrap();
    scratch
}
