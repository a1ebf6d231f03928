//! Rules for programs.

use serde::Serialize;
use serde_json::{Value, json};
use treecast_model::{Feature, LevelSet, Prediction, Present, Region, number_text};

use super::{Rule, Rules, Support};
use crate::summary::pretty_json;

#[derive(Serialize)]
struct Document<'a> {
    task: &'a str,
    target: &'a str,
    rules: Vec<RuleRecord<'a>>,
}

#[derive(Serialize)]
struct RuleRecord<'a> {
    prediction: Value,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql: Option<&'a str>,
    #[serde(flatten)]
    support: Support,
    leaves: Vec<u32>,
    conditions: Vec<ConditionRecord<'a>>,
}

#[derive(Serialize)]
struct ConditionRecord<'a> {
    feature: &'a str,
    #[serde(flatten)]
    values: Values<'a>,
    missing: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Values<'a> {
    Numbers { present: bool, above: Option<Value>, at_most: Option<Value> },
    Levels { levels: Vec<&'a str>, unseen: bool },
}

impl Rules<'_> {
    /// Every rule with its conditions as data. `clauses` is empty, or holds each rule's SQL.
    pub fn json(&self, clauses: &[String]) -> String {
        let target = &self.view.model.target;
        let rules = self.rules.iter().enumerate();
        let rules = rules.map(|(index, rule)| self.record(rule, clauses.get(index))).collect();
        pretty_json(&Document { task: target.task_name(), target: &target.name, rules })
    }

    fn record<'a>(&'a self, rule: &Rule, sql: Option<&'a String>) -> RuleRecord<'a> {
        let model = self.view.model;
        let leaves = rule.leaves.iter().filter_map(|&id| self.view.tree()[id].leaf());
        let mut leaves: Vec<u32> = leaves.map(|leaf| leaf.number).collect();
        leaves.sort_unstable();
        RuleRecord {
            prediction: match rule.answer {
                Prediction::Class(class) => json!(model.target.classes[class]),
                Prediction::Value(value) => exact(value),
            },
            text: self.words(rule),
            sql: sql.map(String::as_str),
            support: self.support(std::slice::from_ref(rule)),
            leaves,
            conditions: rule
                .conditions()
                .map(|(id, region)| condition(model.feature(id), region))
                .collect(),
        }
    }
}

fn condition<'a>(feature: &'a Feature, region: &Region) -> ConditionRecord<'a> {
    let names = |levels: LevelSet| levels.iter().map(|code| feature.level_name(code)).collect();
    let values = match region.present {
        Present::Numbers { above, at_most } => Values::Numbers {
            present: true,
            above: above.map(exact),
            at_most: (at_most < f64::INFINITY).then(|| exact(at_most)),
        },
        _ if feature.is_number() => Values::Numbers { present: false, above: None, at_most: None },
        ref present => Values::Levels {
            levels: names(region.levels(feature)),
            unseen: matches!(present, Present::Except(_)),
        },
    };
    ConditionRecord { feature: &feature.name, values, missing: region.missing }
}

/// JSON has no infinite numbers, so those are written as text.
fn exact(value: f64) -> Value {
    if value.is_finite() { json!(value) } else { json!(number_text(value)) }
}
