//! The harness passes right code, and catches each kind of wrong code.

use treecast_codegen::{Language, Options, generate};
use treecast_model::Model;
use treecast_testkit::{Shape, random_model};
use treecast_verify::{Error, Program, Subject, Toolchain};

const MODEL: &str = r#"{
  "treecast_format": 1,
  "target": {"name": "play", "classes": ["no", "yes"]},
  "features": [
    {"name": "sky", "type": "category", "levels": ["clear", "fog", "rain"]},
    {"name": "wind", "type": "number"},
    {"name": "heat", "type": "number"}
  ],
  "trees": [{"nodes": [
    {"id": 0, "feature": "wind", "threshold": 25.5, "left": 1, "right": 2, "missing": 1},
    {"id": 1, "feature": "heat", "threshold": 30.25, "left": 3, "right": 4, "missing": 4},
    {"id": 2, "feature": "sky", "missing": 5, "unseen": 5,
     "branches": [{"levels": ["clear", "fog"], "to": 5}, {"levels": ["rain"], "to": 6}]},
    {"id": 3, "values": [0.125, 0.875]},
    {"id": 4, "values": [0.75, 0.25]},
    {"id": 5, "values": [0.125, 0.875]},
    {"id": 6, "values": [1, 0]}
  ]}]
}"#;

/// Edits to the model. With ordinary values of the other features, both sides of the root agree.
const FAULTS: [(&str, &str); 7] = [
    ("25.5", "25.500000000000004"),
    ("25.5", "25.499999999999996"),
    (r#""missing": 1"#, r#""missing": 2"#),
    (r#""missing": 5"#, r#""missing": 6"#),
    (r#""unseen": 5"#, r#""unseen": 6"#),
    (r#", "fog"], "to": 5}, {"levels": ["#, r#"], "to": 5}, {"levels": ["fog", "#),
    ("0.75,", "0.7500000000000001,"),
];

fn source(model: &Model, language: Language, index: usize) -> String {
    let options = Options { name: Some(format!("m{index}")), ..Options::default() };
    generate(model, language, &options).unwrap().text
}

#[test]
fn each_fault_is_caught_in_rust_and_c() {
    let model = Model::from_json(MODEL.as_bytes()).unwrap();
    let mut toolchain = Toolchain::from_env();
    toolchain.rustc.push("-Copt-level=0".into());
    toolchain.cc.push("-O0".into());
    for language in [Language::Rust, Language::CHeader] {
        let edits = [("", "")].into_iter().chain(FAULTS).enumerate();
        let subject = |(index, (right, wrong)): (usize, (&str, &str))| {
            let edited = Model::from_json(MODEL.replace(right, wrong).as_bytes()).unwrap();
            // The right fingerprint, as in a file that was edited by hand.
            let text = source(&edited, language, index)
                .replace(&edited.fingerprint(), &model.fingerprint());
            Subject::new(&model, language, text).unwrap()
        };
        let subjects: Vec<Subject<'_>> = edits.map(subject).collect();
        let program = Program::build(&subjects, &toolchain).unwrap();
        for index in 0..subjects.len() {
            let (report, leaves) = program.check_witnesses(index, |_| {}).unwrap();
            assert_eq!(report.passed(), index == 0, "{language}, edit {index}: {report}");
            assert_eq!(leaves, 4);
        }
    }
}

#[test]
fn a_file_from_another_model_is_stale() {
    let [old, new] = [1, 2].map(|seed| random_model(seed, Shape::default()));
    let subject = Subject::new(&new, Language::Rust, source(&old, Language::Rust, 0));
    assert!(matches!(subject, Err(Error::Stale { .. })), "{subject:?}");
}
