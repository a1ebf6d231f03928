//! What cannot be reproduced exactly is refused by name, with what to do instead.

use crate::case::{LIGHTGBM, ONNX, XGBOOST_JSON, edited, fixture};
use crate::support::Scratch;

#[track_caller]
fn assert_refused(bytes: Vec<u8>, fragments: &[&str]) {
    let scratch = Scratch::default();
    scratch.write("model", bytes);
    scratch.treecast(&["compile", "model", "-o", "model.h"]).fails(1, fragments);
    assert!(!scratch.path("model.h").exists());
}

#[test]
fn files_that_the_libraries_really_write() {
    for (name, what, instead) in [
        ("xgboost-old.bin", "old binary format", "save_model"),
        ("xgboost-dump.txt", "XGBoost's dump", "save_model"),
        ("xgboost-dump.json", "XGBoost's dump", "save_model"),
        ("xgboost-config.json", "XGBoost's configuration", "save_model"),
        ("xgboost-linear.json", "gblinear", "gbtree"),
        ("xgboost-two-outputs.ubj", "2 outputs", "one model per output"),
        ("lightgbm-linear.txt", "linear leaves", "linear_tree=False"),
        ("lightgbm-lambda.txt", "cross_entropy_lambda", "raw scores"),
        ("lightgbm-dump.json", "LightGBM's JSON dump", "save_model"),
        ("scikit-learn.pickle", "a pickle", "treecast.convert"),
        ("scikit-learn.joblib", "joblib", "treecast.convert"),
        ("scaler.onnx", "\"Scaler\"", "export the trees alone"),
    ] {
        assert_refused(fixture(&format!("refused/{name}")), &[what, instead]);
    }
}

#[test]
fn objectives_and_modes_that_a_later_release_might_add() {
    assert_refused(edited(XGBOOST_JSON, "binary:logistic", "binary:probit"), &["binary:probit"]);
    assert_refused(edited(LIGHTGBM, "objective=binary", "objective=probit"), &["\"probit\""]);
    assert_refused(edited(ONNX, "BRANCH_LEQ", "BRANCH_ODD"), &["BRANCH_ODD"]);
    assert_refused(edited(ONNX, "NONE", "CUBE"), &["post_transform \"CUBE\""]);
}

#[test]
fn files_that_hold_no_model() {
    assert_refused(Vec::new(), &["not a model file"]);
    assert_refused(b"size,colour\n1,red\n".into(), &["not a model file"]);
    assert_refused(b"\x1f\x8b\x08\0".into(), &["compressed", "unpack"]);
}
