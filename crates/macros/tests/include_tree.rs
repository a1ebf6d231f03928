//! `include_tree!`, as another crate meets it.

use std::path::Path;
use std::process::Command;

mod plain {
    treecast_macros::include_tree!("tests/fixtures/loan.json");
}

mod tuned {
    treecast_macros::include_tree!(
        "tests/fixtures/loan.json",
        input_type = i16,
        scale = ["income=0.01"],
        missing_code = -1,
        optimize = "size",
        leaf_bits = 8,
        explain = true,
    );
}

#[test]
fn the_typed_and_the_flat_interface_agree() {
    let applicant = plain::Features { employed: None, income: f64::NAN, credit_score: 701.0 };
    assert_eq!(plain::predict(&applicant), plain::Decision::Approve);
    assert_eq!(plain::proba_row(&applicant.row()), [1.0, 0.0]);
}

#[test]
fn options_take_words_strings_numbers_and_lists() {
    let applicant = |income| tuned::Features { employed: Some(true), income, credit_score: -1 };
    assert_eq!(tuned::predict(&applicant(301)), tuned::Decision::Approve);
    assert_eq!(tuned::predict_proba(&applicant(300)), [0, 1 << tuned::PROBA_BITS]);
    assert!(tuned::explain(&applicant(-1)).reason.contains("income <= 30000 or missing"));
}

#[test]
#[ignore = "builds the generator a second time"]
fn each_fault_is_one_error_at_its_argument() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
#[ignore = "builds the generator a second time"]
fn a_crate_without_std_rebuilds_when_its_model_changes() {
    let (macros, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "Cargo.toml",
        &format!(
            "[package]\nname = 'loan'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[[bin]]\n\
             name = 'ask'\npath = 'ask.rs'\n[dependencies]\ntreecast-macros.path = {macros:?}\n"
        ),
    );
    std::fs::copy(macros.join("../../Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
    write(
        "lib.rs",
        "#![no_std]\n#![deny(warnings)]\ntreecast_macros::include_tree!(\"loan.json\");",
    );
    write("ask.rs", "fn main() { print!(\"{}\", loan::predict_row(&[0.0, 0.0, 680.0])); }");
    let answer = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--offline", "--target-dir", env!("CARGO_TARGET_TMPDIR")]);
        let output = cargo.current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };

    let model = include_str!("fixtures/loan.json");
    write("loan.json", model);
    assert_eq!(answer(), b"1");
    write("loan.json", &model.replace("700", "650"));
    assert_eq!(answer(), b"0");
}
