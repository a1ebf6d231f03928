//! `treecast import` and its overrides.

use treecast_model::{Model, Value};

use crate::case::{Case, LIGHTGBM, ONNX, XGBOOST_JSON, fixture_path};
use crate::support::{Run, Scratch};

const STOPPED_EARLY: &str = "xgboost-3.2-multi-softmax-early-steep.json";

fn run(name: &str, options: &[&str]) -> Run {
    Scratch::default().treecast(&[&["import", &fixture_path(name)], options].concat())
}

#[track_caller]
fn import(name: &str, options: &[&str]) -> Model {
    Model::from_json(run(name, options).succeeds().stdout.as_bytes()).unwrap()
}

#[test]
fn our_file_holds_all_of_an_imported_model() {
    for Case { path, model, .. } in Case::fixtures() {
        assert!(Model::from_json(model.to_json().as_bytes()).unwrap() == model, "{path:?}");
    }
}

#[test]
fn a_library_file_compiles_as_its_import_does() {
    let (scratch, theirs) = (Scratch::default(), fixture_path(LIGHTGBM));
    scratch.treecast(&["import", &theirs, "-o", "ours.json"]).succeeds();
    scratch.treecast(&["compile", &theirs, "-o", "model.h"]).succeeds();
    scratch.treecast(&["compile", "ours.json", "-o", "model.h", "--check"]).succeeds();
}

#[test]
fn names_are_supplied() {
    let names = ["--feature-names", "a,\"b,c\",d,e,f", "--class-names", "no,yes", "--target", "y"];
    let model = import(XGBOOST_JSON, &names);
    assert_eq!(model.features[1].name, "b,c");
    assert_eq!(model.target.classes, ["no", "yes"]);
    assert_eq!(model.target.name, "y");
}

#[test]
fn naming_the_codes_of_a_number_changes_no_answer() {
    let (numbered, named) =
        (import(XGBOOST_JSON, &[]), import(XGBOOST_JSON, &["--levels", "f1=S,M,L"]));
    assert!(named.features[1].level_names().eq(["S", "M", "L"]));
    for size in [0.0, 1.0, 2.0, f64::NAN] {
        let row = [0.5, size, 0.0, 1.0, 1.0];
        assert_eq!(named.margin(&row), numbered.margin(&row));
    }
}

#[test]
fn garbled_level_names_are_asked_for() {
    let name = "xgboost-3.2-reg-gamma-accents-dart.json";
    let asked = run(name, &[]).succeeds().stderr;
    assert!(
        asked.contains("温度") && asked.contains("garbled") && asked.contains("--levels"),
        "{asked}"
    );
    assert_eq!(run(name, &["--levels", "温度=grün,é,red,温,blue"]).succeeds().stderr, "");
}

#[test]
fn a_sentinel_covers_every_double_that_xgboost_rounds_to_it() {
    let model = import(XGBOOST_JSON, &["--missing", "-999", "--missing", "n/a"]);
    assert_eq!(model.features[0].read(-999.000_001), Value::Missing);
    assert_eq!(model.features[0].read(-999.001), Value::Number(-999.001));
    assert_eq!(model.features[0].missing, ["n/a"]);
}

#[test]
fn early_stopping_is_followed_and_mentioned() {
    let rounds = |options: &[&str]| import(STOPPED_EARLY, options).trees.len() / 3;
    assert!(run(STOPPED_EARLY, &[]).stderr.contains("stopped early"));
    assert_eq!([rounds(&[]), rounds(&["--trees", "2"]), rounds(&["--trees", "all"])], [1, 2, 3]);
}

#[test]
fn an_override_that_does_not_fit_is_wrong_usage() {
    run(XGBOOST_JSON, &["--feature-names", "a,b"]).fails(2, &["2 names", "5 features"]);
    run(XGBOOST_JSON, &["--class-names", "a,b,c"]).fails(2, &["3 names", "2 classes"]);
    run(XGBOOST_JSON, &["--levels", "size=S,M"]).fails(2, &["no feature \"size\""]);
    run(XGBOOST_JSON, &["--trees", "9"]).fails(2, &["the file has 2"]);
    run(XGBOOST_JSON, &["--missing", "1", "--missing", "2"]).fails(2, &["already means missing"]);
    run(LIGHTGBM, &["--levels", "温度=a"]).fails(2, &["needs at least"]);
    run(ONNX, &["--trees", "1"]).fails(2, &["--trees"]);
}

#[test]
fn a_frame_saved_by_pandas_gives_the_librarys_raw_scores() {
    let cases = Case::fixtures();
    let tables = cases.iter().map(|case| (case, case.path.with_extension("csv")));
    let tables: Vec<_> = tables.filter(|(_, table)| table.exists()).collect();
    assert!(tables.len() >= 4);
    for (case, table) in tables {
        let [model, data] = [&case.path, &table].map(|path| path.to_str().unwrap());
        let printed = Scratch::default().treecast(&["predict", model, data, "--margin"]);
        let last_column = |text: &str| -> Vec<f64> {
            let cells = text.lines().skip(1).map(|line| line.rsplit(',').next().unwrap());
            cells.map(|cell| case.precision.round(cell.parse().unwrap())).collect()
        };
        let expected = last_column(&std::fs::read_to_string(&table).unwrap());
        assert_eq!(last_column(&printed.succeeds().stdout), expected, "{model}");
    }
}
