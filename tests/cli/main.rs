//! What holds for the whole command: its files, its manual, stored models, and `verify`.

mod docs;
mod outputs;
mod stored;
#[path = "../support/mod.rs"]
pub mod support;
mod verify;

/// A scratch folder that holds the loan model.
fn with_loan() -> support::Scratch {
    let scratch = support::Scratch::default();
    std::fs::copy(support::repo("examples/models/loan.json"), scratch.path("loan.json")).unwrap();
    scratch
}
