//! What a treecast model is, and what it answers.
//!
//! Trainers and importers fill in a [`Draft`]; [`Model::new`] checks it once, and everything
//! downstream trusts it. The plain evaluator ([`Model::predict`] and its neighbours) defines every
//! answer: kernels and generated code are correct when they agree with it.
//!
//! Nothing here recurses over a tree, so depth is bounded by memory alone.

mod bisect;
mod check;
mod decision;
mod error;
mod evaluate;
mod explain;
mod file;
mod levels;
mod model;
mod path;
mod region;
mod schema;
mod scores;
mod scoring;
mod simplify;
mod split;
mod survey;
mod tree;

pub use bisect::last_double_where;
pub use decision::{Cutoff, Decision, DecisionRule};
pub use error::Error;
pub use evaluate::Prediction;
pub use explain::{
    Attribution, Condition, Explanation, Focus, MAX_REASONS, REASON_SEPARATOR, Ranking, Shap,
    number_text, quoted_if_needed, rule_text,
};
pub use file::{FORMAT_VERSION, is_model_file};
pub use levels::{LevelSet, sort_levels, trim_spaces};
pub use model::{Draft, Model, Origin, Target};
pub use path::Path;
pub use region::{Present, Region};
pub use schema::{Bounds, Codes, Feature, FeatureId, FeatureKind, Value};
pub use scores::{ClassScore, ClassScores, Cost, ScoreDetail, Scores, SizeScore, ValueScores};
pub use scoring::{BaseOrder, Link, Precision, Sum};
pub use simplify::Output;
pub use split::{Split, Test};
pub use survey::{Axis, Histogram, Survey};
pub use tree::{Children, Leaf, Node, NodeId, NodeKind, Outcome, Sprout, Stats, Tree};
