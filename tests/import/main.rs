//! Other libraries' models, checked against the answers of those libraries.
//!
//! `oracle/` holds the scripts that made `fixtures/`, and that make the larger set of cases in CI.

mod agreement;
mod case;
mod command;
mod damage;
mod mutation;
mod refusals;
#[path = "../support/mod.rs"]
pub mod support;
