//! The rules equal the tree, and hold nothing that they could do without.

use serde_json::Value as Json;
use treecast_model::{Model, Prediction, Value};
use treecast_report::{Rules, View};
use treecast_testkit::{Shape, boundary_rows, chain, random_model};

fn trees() -> impl Iterator<Item = (u64, Model)> {
    (0..250).map(|seed| (seed, random_model(seed, Shape { trees: 1, ..Shape::varied(seed) })))
}

fn rules_of(model: &Model) -> Vec<Json> {
    let document: Json = serde_json::from_str(&Rules::of(View::of(model)).json(&[])).unwrap();
    document["rules"].as_array().unwrap().clone()
}

/// Reads a condition as a program that knows only the documented JSON would.
fn passes(model: &Model, condition: &Json, row: &[f64]) -> bool {
    let slot = model.features.iter().position(|f| condition["feature"] == f.name).unwrap();
    let feature = &model.features[slot];
    let bound =
        |key: &str| condition[key].as_f64().or_else(|| condition[key].as_str()?.parse().ok());
    match feature.read(row[slot]) {
        Value::Missing => condition["missing"] == true,
        Value::Unseen => condition["unseen"] == true,
        Value::Level(code) => {
            condition["levels"].as_array().unwrap().contains(&feature.level_name(code).into())
        }
        Value::Number(x) => {
            condition["present"] == true
                && bound("above").is_none_or(|above| above < x)
                && bound("at_most").is_none_or(|at_most| x <= at_most)
        }
    }
}

#[test]
fn every_row_meets_exactly_one_rule_which_has_its_answer_and_its_leaf() {
    for (seed, model) in trees() {
        let rules = rules_of(&model);
        for row in boundary_rows(&model, seed, 60) {
            let meets = |rule: &&Json| {
                rule["conditions"].as_array().unwrap().iter().all(|c| passes(&model, c, &row))
            };
            let met: Vec<&Json> = rules.iter().filter(meets).collect();
            assert_eq!(met.len(), 1, "seed {seed}, row {row:?}");
            match model.predict(&row) {
                Prediction::Class(class) => {
                    assert_eq!(met[0]["prediction"], model.target.classes[class])
                }
                Prediction::Value(value) => assert_eq!(met[0]["prediction"], value),
            }
            let leaf = model.trees[0].leaf_for(&model.features, &row).number;
            assert!(met[0]["leaves"].as_array().unwrap().contains(&leaf.into()), "seed {seed}");
        }
    }
}

#[test]
fn a_test_that_the_other_branch_repeats_is_dropped() {
    let model = Model::from_json(
        br#"{"treecast_format": 1, "target": {"name": "y", "classes": ["m", "n", "yes"]},
        "features": [{"name": "a", "type": "number"}, {"name": "b", "type": "number"}],
        "trees": [{"nodes": [
            {"id": 0, "feature": "a", "threshold": 0, "left": 1, "right": 2, "missing": 1},
            {"id": 1, "feature": "b", "threshold": 5, "left": 3, "right": 4, "missing": 3},
            {"id": 2, "feature": "b", "threshold": 5, "left": 5, "right": 6, "missing": 5},
            {"id": 3, "class": "m"}, {"id": 4, "class": "yes"},
            {"id": 5, "class": "n"}, {"id": 6, "class": "yes"}]}]}"#,
    );
    let texts: Vec<Json> =
        rules_of(&model.unwrap()).iter().map(|rule| rule["text"].clone()).collect();
    assert_eq!(
        texts,
        ["(a <= 0 or missing) and (b <= 5 or missing)", "a > 0 and (b <= 5 or missing)", "b > 5"]
    );
}

#[test]
fn the_tests_of_a_deep_chain_merge_into_one_range_per_rule() {
    let rules = rules_of(&chain(2000));
    assert_eq!(rules.len(), 2001);
    assert_eq!(rules[1500]["text"], "1499 < x <= 1500");
}
