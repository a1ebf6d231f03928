//! `predict` and the reading options, as a user runs them.

#[path = "../support/mod.rs"]
pub mod support;

use support::{PLAIN_TREE, Run, Scratch, repo};

const APPLICANTS: &str = "name,Credit Score,income,employed\n\
                          Ann,650,45000,TRUE\n\
                          \"Bo, Jr\",650,,false\n";

fn predict_loans(input: &str, options: &[&str]) -> Run {
    let model = repo("examples/models/loan.json");
    let args = [&["predict", &model, "-"], options].concat();
    Scratch::default().treecast_with_input(&args, input.as_bytes())
}

fn train(scratch: &Scratch, options: &[&str]) -> Run {
    scratch.treecast(&[&["train", "t.csv", "-o", "m.json"], options, &PLAIN_TREE].concat())
}

#[test]
fn a_row_of_answers_for_each_row() {
    assert_eq!(predict_loans(APPLICANTS, &[]).succeeds().stdout, "prediction\napprove\nrefuse\n");
    assert_eq!(
        predict_loans(APPLICANTS, &["--keep", "name", "--proba", "--margin"]).succeeds().stdout,
        "name,prediction,p_approve,p_refuse,margin_approve,margin_refuse\n\
         Ann,approve,1.0,0.0,1.0,0.0\n\
         \"Bo, Jr\",refuse,0.0,1.0,0.0,1.0\n"
    );
    let no_rows = predict_loans("employed,income,credit_score\n", &["--as", "verdict"]);
    assert_eq!(no_rows.succeeds().stdout, "verdict\n");
}

#[test]
fn a_long_table_keeps_its_order_on_any_number_of_threads() {
    let (mut input, mut expected) = (String::new(), String::new());
    for row in 0..60_000 {
        input += &format!("{row},true,{row},0\n");
        expected += &format!("{row},{}\n", if row > 30_000 { "approve" } else { "refuse" });
    }
    let input = format!("id,employed,income,credit_score\n{input}");
    let run = predict_loans(&input, &["--keep", "id", "--threads", "3"]).succeeds();
    assert!(run.stdout == format!("id,prediction\n{expected}"));
}

#[test]
fn text_cannot_become_a_formula_unless_raw() {
    let input = APPLICANTS.replace("Ann,650", "=1+1,-650");
    let run = predict_loans(&input, &["--keep", "name,credit score"]).succeeds();
    assert_eq!(run.stdout.lines().nth(1), Some("'=1+1,-650,approve"));
    assert!(run.stderr.contains("escaped 1 cell") && run.stderr.contains("--raw"));
    let raw = predict_loans(&input, &["--keep", "name", "--raw"]).succeeds();
    assert_eq!((raw.stdout.lines().nth(1), &*raw.stderr), (Some("=1+1,approve"), ""));
}

#[test]
fn a_fault_in_a_small_table_prints_no_rows() {
    let run = predict_loans(&APPLICANTS.replace("45000", "45k"), &[]);
    assert_eq!(run.fails(1, &["standard input", "line 2", "--numeric income"]).stdout, "");
    predict_loans(APPLICANTS, &["--keep", "name", "--as", "name"]).fails(2, &["two columns"]);
}

#[test]
fn the_reading_options_serve_train_and_predict_alike() {
    let scratch = Scratch::default();
    scratch.write("t.csv", b"1,5:gr\xfcn:2,5\n-9:rot:7\n3,5:gr\xfcn:2,5\n2,5:rot:7\n");
    let reading = ["--no-header", "--delimiter=:", "--encoding=latin1", "--na-also", "-9"];
    train(&scratch, &[&reading[..], &["--target=3", "--task=regression"]].concat()).succeeds();
    let predict = [&["predict", "m.json", "t.csv"], &reading[..]].concat();
    assert_eq!(scratch.treecast(&predict).succeeds().stdout, "prediction\n2.5\n7.0\n2.5\n7.0\n");
    scratch.treecast(&[&predict[..], &["--proba"]].concat()).fails(2, &["regression"]);
}

#[test]
fn like_keeps_the_order_of_the_classes() {
    let scratch = Scratch::default();
    scratch.write("t.csv", "x,y\n0.5,no\n1.5,yes\n");
    train(&scratch, &["--target", "y"]).succeeds();
    scratch.write("old.json", scratch.read("m.json"));
    scratch.write("t.csv", "y,x\nmaybe,0.5\nyes,1.5\n");
    train(&scratch, &["--like", "old.json"]).succeeds();
    let run = scratch.treecast(&["predict", "m.json", "t.csv", "--proba"]).succeeds();
    assert_eq!(run.stdout.lines().next(), Some("prediction,p_no,p_yes,p_maybe"));
}
