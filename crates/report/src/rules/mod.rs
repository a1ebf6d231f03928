//! A tree as rules: each answer is an OR of ANDs.
//!
//! Every row meets exactly one rule, missing and unseen values included. So the rules can be read in
//! any order, and their coverage adds up to the whole.

mod json;
mod merge;
mod text;

use std::cmp::Ordering;
use std::collections::HashMap;

use treecast_model::{
    FeatureId, Leaf, NodeId, NodeKind, Outcome, Output, Path, Prediction, Region, Stats, Tree,
};

use crate::View;
use crate::outline::answer;

/// The rules of one tree, by answer, and then the widest first.
#[derive(Debug)]
pub struct Rules<'a> {
    view: View<'a>,
    rules: Vec<Rule>,
}

/// Conditions that all hold, and the answer that follows.
#[derive(Clone, Debug)]
pub struct Rule {
    answer: Prediction,
    conditions: Vec<(FeatureId, Region)>,
    /// The leaves of the stored tree that make up the rule.
    leaves: Vec<NodeId>,
}

/// The rows that meet some rules with one answer.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
struct Support {
    rows: Option<u64>,
    /// Their share of all rows.
    coverage: Option<f64>,
    /// The share of them that have the class.
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<f64>,
    /// The error of the value on them.
    #[serde(skip_serializing_if = "Option::is_none")]
    rmse: Option<f64>,
}

impl<'a> Rules<'a> {
    /// Derives the rules. Tests that cannot change the answer are dropped.
    pub fn of(view: View<'a>) -> Self {
        let model = view.model;
        let simplified = model.simplified(Output::Prediction).swap_remove(view.tree);
        let mut members: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
        view.tree().visit_reachable(&model.features, |id, path| {
            if view.tree()[id].leaf().is_some() {
                members.entry(home(&simplified, view, path)).or_default().push(id);
            }
        });
        let mut rules = Vec::new();
        simplified.visit_reachable(&model.features, |id, path| {
            if let Some(Leaf { values, .. }) = simplified[id].leaf() {
                let conditions = path.conditions().into_iter();
                rules.push(Rule {
                    answer: answer(model, values).0,
                    conditions: conditions.map(|(id, region)| (id, region.clone())).collect(),
                    leaves: members.remove(&id).unwrap_or_default(),
                });
            }
        });

        let mut rules = merge::neighbours(rules, &model.features);
        let weight = |rule: &Rule| -> f64 {
            rule.leaves.iter().filter_map(|&id| view.stats(id)).map(|stats| stats.weight).sum()
        };
        rules.sort_by(|a, b| by_answer(a, b).then_with(|| weight(b).total_cmp(&weight(a))));
        Self { view, rules }
    }

    /// Every rule.
    pub fn all(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules of each answer.
    fn groups(&self) -> impl Iterator<Item = &[Rule]> {
        self.rules.chunk_by(|a, b| by_answer(a, b).is_eq())
    }

    fn support(&self, group: &[Rule]) -> Support {
        let leaves = group.iter().flat_map(|rule| &rule.leaves);
        let stats: Option<Vec<&Stats>> = leaves.map(|&id| self.view.stats(id)).collect();
        let (Some(stats), Some(root)) = (stats, self.view.stats(NodeId::ROOT)) else {
            return Support::default();
        };
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let weight: f64 = stats.iter().map(|stats| stats.weight).sum();
        let rows: Option<u64> = stats.iter().map(|stats| stats.rows).sum();
        let coverage = match rows.zip(root.rows) {
            Some((rows, all)) => ratio(rows as f64, all as f64),
            None => ratio(weight, root.weight),
        };
        let answer = group[0].answer;
        let loss: Option<f64> = stats.iter().map(|stats| loss(stats, answer)).sum();
        let mean_loss = loss.and_then(|loss| ratio(loss, weight));
        let (accuracy, rmse) = match answer {
            Prediction::Class(_) => (mean_loss.map(|errors| 1.0 - errors), None),
            Prediction::Value(_) => (None, mean_loss.map(f64::sqrt)),
        };
        Support { rows, coverage, accuracy, rmse }
    }
}

/// What giving `answer` costs on these rows: the weight of the wrong ones, or the squared error.
pub(crate) fn loss(stats: &Stats, answer: Prediction) -> Option<f64> {
    match (&stats.outcome, answer) {
        _ if stats.weight == 0.0 => Some(0.0),
        (Some(Outcome::Classes(weights)), Prediction::Class(class)) => {
            Some((stats.weight - weights[class]).max(0.0))
        }
        (&Some(Outcome::Spread { mean, deviation }), Prediction::Value(value)) => {
            Some(stats.weight * (deviation.powi(2) + (mean - value).powi(2)))
        }
        _ => None,
    }
}

/// The leaf of the simplified tree that takes the rows of a stored leaf, which never part ways.
fn home(simplified: &Tree, view: View<'_>, path: &Path<'_>) -> NodeId {
    let mut id = NodeId::ROOT;
    while let NodeKind::Split(split, children) = &simplified[id].kind {
        let (feature, region) = (view.model.feature(split.feature), path.region(split.feature));
        let is_taken = |&branch: &usize| !region.through(feature, split, branch).is_empty();
        id = children.get((0..split.branch_count()).find(is_taken).unwrap_or(split.missing));
    }
    id
}

fn by_answer(a: &Rule, b: &Rule) -> Ordering {
    a.answer_rank().total_cmp(&b.answer_rank())
}

impl Rule {
    /// The values that pass, for each feature that matters.
    pub fn conditions(&self) -> impl Iterator<Item = (FeatureId, &Region)> {
        self.conditions.iter().map(|(id, region)| (*id, region))
    }

    fn answer_rank(&self) -> f64 {
        match self.answer {
            Prediction::Class(class) => class as f64,
            Prediction::Value(value) => value,
        }
    }
}
