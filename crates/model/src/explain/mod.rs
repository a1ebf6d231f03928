//! Why a row got its answer. `predict` and every back end take their explanations from here.
//!
//! A single tree is explained by the rule of the leaf reached ([`crate::Model::leaf_rules`]), and an
//! ensemble by each feature's contribution along the row's paths ([`Attribution`]).
//! [`Shap`] gives Shapley values for either, at a higher cost than generated code should pay.

mod attribution;
mod expectation;
mod quadrature;
mod router;
mod shap;
mod wording;

pub use attribution::{Attribution, Explanation, Focus, MAX_REASONS, REASON_SEPARATOR, Ranking};
pub use shap::Shap;
pub use wording::{Condition, number_text, quoted_if_needed, rule_text};
