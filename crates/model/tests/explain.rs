//! Contributions add up to the score, in any order, and give the reasons that they should.

use treecast_model::{Attribution, FeatureId, Model, Precision};
use treecast_testkit::{Shape, boundary_rows, random_model};

fn cases() -> impl Iterator<Item = (Model, Vec<Vec<f64>>)> {
    (0..120).map(|seed| {
        let model = random_model(seed, Shape::varied(seed));
        let rows = boundary_rows(&model, seed, 30);
        (model, rows)
    })
}

#[test]
fn the_baseline_and_contributions_add_up_to_the_raw_score() {
    for (model, rows) in cases() {
        let attribution = Attribution::new(&model);
        let tolerance = if model.sum.precision == Precision::F32 { 1e-5 } else { 1e-12 };
        for row in rows {
            let prediction = model.predict(&row);
            let explanation = attribution.explain(&row, prediction);
            let total = explanation.baseline + explanation.contributions.iter().sum::<f64>();
            let score = model.margin(&row)[attribution.focus(prediction).score];
            assert!((total - score).abs() < tolerance, "{total} is not {score} for {row:?}");
        }
    }
}

#[test]
fn adding_in_another_order_gives_the_same_bits() {
    for (model, rows) in cases() {
        let attribution = Attribution::new(&model);
        for row in &rows[..3] {
            let prediction = model.predict(row);
            let score = attribution.focus(prediction).score;
            for (slot, expected) in (0..).zip(attribution.explain(row, prediction).contributions) {
                let trees = attribution.feature_trees(score, FeatureId(slot));
                let leaves = trees.iter().rev().map(|tree| tree.leaf_for(&model.features, row));
                let total = leaves.fold(0.0, |total, leaf| total + leaf.values[0]);
                assert_eq!(total.to_bits(), expected.to_bits());
                assert_eq!((total / attribution.unit()).fract(), 0.0);
            }
        }
    }
}

/// Stumps on `a`, `b` and `c` without statistics, each adding -1 or its own amount.
fn three_stumps(classes: &str) -> Model {
    let stump = |(feature, amount)| {
        format!(
            r#"{{"nodes": [
                {{"id": 0, "feature": "{feature}", "threshold": 0, "left": 1, "right": 2, "missing": 1}},
                {{"id": 1, "value": -1}}, {{"id": 2, "value": {amount}}}]}}"#
        )
    };
    let features = ["a", "b", "c"].map(|name| format!(r#"{{"name": "{name}", "type": "number"}}"#));
    let text = format!(
        r#"{{"treecast_format": 1, "target": {{"name": "y", "classes": [{classes}]}},
            "sum": {{"base": [0]}}, "link": {{"sigmoid": 1}}, "features": [{}], "trees": [{}]}}"#,
        features.join(","),
        [("a", 1), ("b", 3), ("c", 1)].map(stump).join(",")
    );
    Model::from_json(text.as_bytes()).unwrap()
}

fn reasons(model: &Model, row: [f64; 3]) -> String {
    let attribution = Attribution::new(model);
    attribution.reason_text(&attribution.explain(&row, model.predict(&row)).reasons)
}

#[test]
fn reasons_speak_for_the_predicted_class_and_ties_go_to_the_earlier_feature() {
    let model = three_stumps(r#""no", "yes""#);
    assert_eq!(reasons(&model, [1.0, 1.0, 1.0]), "b; a; c");
    assert_eq!(reasons(&model, [0.0, 1.0, 1.0]), "b; c");
    assert_eq!(reasons(&model, [1.0, 0.0, 0.0]), "b; c");
}

#[test]
fn the_reasons_of_a_regression_count_in_either_direction() {
    assert_eq!(reasons(&three_stumps(""), [1.0, 0.0, 1.0]), "b; a; c");
}
