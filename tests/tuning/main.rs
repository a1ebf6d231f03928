//! `eval`, and what `train` says of its pruning and scores.

#[path = "../support/mod.rs"]
pub mod support;

use serde_json::{Value, json};
use support::{PLAIN_TREE, Run, Scratch, repo};

fn train(scratch: &Scratch, table: &str, target: &str, options: &[&str]) -> Run {
    let table = repo(&format!("examples/data/{table}.csv"));
    scratch.treecast(&[&["train", &table, "--target", target, "-o", "m.json"], options].concat())
}

fn eval(scratch: &Scratch, options: &[&str]) -> Value {
    let run = scratch.treecast(&[&["eval", "m.json", "test.csv", "--json"], options].concat());
    serde_json::from_str(&run.succeeds().stdout).unwrap()
}

#[track_caller]
fn says(run: Run, fragments: &[&str]) {
    let text = run.succeeds().stdout;
    for fragment in fragments {
        assert!(text.contains(fragment), "no {fragment:?} in:\n{text}");
    }
}

/// Learns a stump from `table`, whose target is `y`.
fn stump(table: &str, options: &[&str]) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("train.csv", table);
    let command = ["train", "train.csv", "--target", "y", "--max-depth", "1", "-o", "m.json"];
    scratch.treecast(&[&command[..], &PLAIN_TREE, options].concat()).succeeds();
    scratch
}

#[test]
fn eval_counts_a_classification_and_honours_the_cutoff() {
    let scratch = stump("x,y\n1,no\n1,no\n2,no\n2,no\n2,yes\n", &["--cutoff", "yes=0.25"]);
    scratch.write("test.csv", "y,x\nno,1\nno,2\nyes,2\nyes,2\nmaybe,1\n");
    let scores = eval(&scratch, &[]);
    assert_eq!((&scores["rows"], &scores["accuracy"]), (&json!(5), &json!(0.6)));
    assert_eq!(scores["confusion"], json!([[1.0, 1.0, 0.0], [0.0, 2.0, 0.0], [1.0, 0.0, 0.0]]));
    assert_eq!(scores["cost"]["miss"], 3.0);
    assert_eq!(eval(&scratch, &["--cutoff", "yes=0.5"])["accuracy"], 0.4);
    let text = scratch.treecast(&["eval", "m.json", "test.csv"]);
    says(text, &["test.csv: 5 rows", "baseline", "AUC", "log loss", "precision", "cost per row"]);
    scratch.treecast(&["eval", "m.json", "test.csv", "--cutoff", "x=0.5"]).fails(2, &["\"x\""]);
}

#[test]
fn eval_measures_a_regression_against_any_column() {
    let scratch = stump("x,y\n1,1.5\n1,2.5\n2,9.5\n2,10.5\n", &[]);
    scratch.write("test.csv", "x,truth\n1,5\n2,7\n");
    let scores = eval(&scratch, &["--target", "truth"]);
    assert_eq!(
        [&scores["rmse"], &scores["mae"], &scores["r2"]],
        [&json!(3.0), &json!(3.0), &json!(-8.0)]
    );
    scratch.treecast(&["eval", "m.json", "test.csv"]).fails(1, &["test.csv", "\"y\""]);
}

#[test]
fn a_validated_tree_comes_with_its_sizes_and_a_held_out_score() {
    let run = train(&Scratch::default(), "penguins", "species", &["--search", "greedy"]);
    says(run, &["Size against validation loss", "chosen", "held-out data: 344 rows", "recall"]);
}

#[test]
fn a_pruned_tree_is_not_called_optimal() {
    let options = ["--search", "optimal", "--max-depth", "2", "--ccp-alpha", "0.3"];
    let run = train(&Scratch::default(), "tennis", "play", &options).succeeds();
    assert!(run.stdout.contains("1 leaf") && !run.stdout.contains("finished"), "{}", run.stdout);
}

#[test]
fn train_says_why_it_does_not_prune() {
    let scratch = Scratch::default();
    says(train(&scratch, "tennis", "play", &[]), &["fewer than 50 rows", "training data: 14 rows"]);
    says(train(&scratch, "penguins", "species", &["--algorithm", "id3"]), &["ID3 does not prune"]);
}

#[test]
fn train_names_a_class_that_it_never_predicts() {
    let options = [&PLAIN_TREE[..], &["--max-depth", "1", "--folds", "3"]].concat();
    let run = train(&Scratch::default(), "penguins", "species", &options);
    says(run, &["Never predicted: Chinstrap.", "3-fold cross-validation: 344 rows"]);
}

#[test]
fn options_that_cannot_prune_are_refused() {
    let scratch = Scratch::default();
    let refused = |target, options: &[&str], cause| {
        train(&scratch, "penguins", target, options).fails(2, &[cause])
    };
    refused("species", &["--ccp-alpha", "-1"], "at least 0");
    refused("species", &["--ccp-alpha", "0.1", "--prune", "cv"], "both choose the size");
    refused("species", &["--folds", "345"], "from 2 to the 344 rows");
    refused("species", &["--time-limit", "5"], "needs --search optimal");
    refused("body_mass_g", &["--prune", "pessimistic"], "needs classes");
}
