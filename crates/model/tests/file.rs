//! The model file keeps every bit, and a faulty one is refused with its place and cause.

use treecast_model::{Model, Prediction, is_model_file};
use treecast_testkit::{Random, Shape, boundary_rows, random_model};

const BY_HAND: &str = r#"{
  "treecast_format": 1,
  "target": {"name": "play", "classes": ["no", "yes"]},
  "features": [
    {"name": "sky", "type": "category", "levels": ["clear", "rain"]},
    {"name": "wind", "type": "number"}
  ],
  "trees": [{"nodes": [
    {"id": 10, "feature": "sky", "missing": 20, "unseen": 20,
     "branches": [{"levels": ["rain"], "to": 20}, {"levels": ["clear"], "to": 30}]},
    {"id": 20, "class": "no"},
    {"id": 30, "feature": "wind", "threshold": 25, "left": 40, "right": 50, "missing": 40},
    {"id": 40, "values": [0.25, 0.75]},
    {"id": 50, "class": "no"}
  ]}]
}"#;

#[test]
fn saving_and_loading_changes_nothing() {
    for seed in 0..300 {
        let model = random_model(seed, Shape::varied(seed));
        let text = model.to_json();
        let reloaded = Model::from_json(text.as_bytes()).unwrap_or_else(|e| panic!("{seed}: {e}"));
        assert_eq!(reloaded, model, "seed {seed}");
        assert_eq!(reloaded.to_json(), text, "seed {seed}");
        assert!(is_model_file(text.as_bytes()));
    }
}

#[test]
fn a_model_written_by_hand_needs_no_statistics() {
    let model = Model::from_json(format!("\u{feff}{BY_HAND}").as_bytes()).unwrap();
    assert_eq!(model.predict(&[0.0, 25.0]), Prediction::Class(1));
    assert_eq!(model.proba(&[0.0, f64::NAN]), [0.25, 0.75]);
    assert_eq!(model.predict(&[0.0, 25f64.next_up()]), Prediction::Class(0));
    assert_eq!(model.predict(&[7.0, 0.0]), Prediction::Class(0));
}

#[test]
fn the_fingerprint_follows_the_model_and_not_its_layout() {
    let fingerprint = |text: &str| Model::from_json(text.as_bytes()).unwrap().fingerprint();
    assert_eq!(fingerprint(BY_HAND), fingerprint(&BY_HAND.replace('\n', "\r\n\t")));
    assert_ne!(fingerprint(BY_HAND), fingerprint(&BY_HAND.replace(": 25", ": 25.000000000000004")));
}

#[test]
fn each_fault_is_named_with_its_place() {
    #[rustfmt::skip]
    let cases = [
        (r#""treecast_format": 1,"#, r#""treecast_format": 2, "new": 0,"#, "format version 2"),
        (r#""threshold""#, r#""treshold""#, "unknown field `treshold`"),
        (r#""threshold": 25"#, r#""threshold": "25""#, "at line 12"),
        (r#""type": "number""#, r#""type": "float""#, r#"feature "wind": the type "float""#),
        (r#""type": "number""#, r#""type": "number", "levels": []"#, "`levels` does not belong"),
        (r#"["clear", "rain"]"#, r#"["rain", "rain"]"#, r#""rain" occurs twice"#),
        (r#"["clear", "rain"]"#, r#"["clear", "rain", " fog"]"#, "cells are trimmed"),
        (r#""feature": "wind""#, r#""feature": "gust""#, r#"node 30: "gust" is not among"#),
        (r#"["rain"], "to""#, r#"["snow"], "to""#, r#"node 10: "sky" has no level "snow""#),
        (r#"["clear"], "to""#, r#"["rain"], "to""#, r#"node 10: the level "rain" is in two"#),
        (r#""right": 50"#, r#""right": 10"#, "node 30: its child 10 does not exist, or is reached"),
        (r#", "missing": 40"#, "", "node 30: `missing` must be the id of a child, [40, 50]"),
        (r#""id": 50"#, r#""id": 40"#, "node 40: two nodes have this id"),
        (r#"20, "class": "no"}"#, r#"20, "class": "no"}, {"id": 7, "value": 1}"#, "node 7: no path"),
        (r#"50, "class": "no""#, r#"50, "class": "maybe""#, r#"node 50: "maybe" is not among"#),
        (r#"50, "class": "no""#, r#"50, "class": "no", "left": 1"#, "`left` does not belong"),
        ("[0.25, 0.75]", "[1]", "node 40: the leaf has 1 values, and its tree needs 2"),
        (r#""features""#, r#""sum": {"divisor": 0}, "features""#, "scoring: the divisor is 0"),
        (r#""features""#, r#""decision": {"above": 0}, "features""#, "share one score"),
    ];
    for (right, wrong, message) in cases {
        assert!(BY_HAND.contains(right), "{right}");
        let error = Model::from_json(BY_HAND.replace(right, wrong).as_bytes()).unwrap_err();
        assert!(error.to_string().contains(message), "{wrong}: {error}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_model_that_runs() {
    let (mut loaded, mut refused) = (0, 0);
    for seed in 0..3000 {
        let shape = Shape { depth: 2, trees: 1 + seed as usize % 2, ..Shape::varied(seed % 50) };
        let mut bytes = random_model(seed % 50, shape).to_json().into_bytes();
        let mut random = Random::new(seed);
        let digits: Vec<usize> =
            (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        bytes[random.pick(&digits)] = random.pick(b"0123456789-e,\"");
        match Model::from_json(&bytes) {
            Ok(model) => {
                let rows = boundary_rows(&model, seed, 3);
                assert!(rows.iter().flat_map(|row| model.margin(row)).all(f64::is_finite));
                loaded += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded, {refused} refused");
}
