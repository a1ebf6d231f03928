//! `train` as a user runs it.

#[path = "../support/mod.rs"]
pub mod support;

use support::{PLAIN_TREE, Run, Scratch, repo};

fn train(scratch: &Scratch, data: &str, target: &str, options: &[&str]) -> Run {
    scratch.treecast(&[&["train", data, "--target", target], options].concat())
}

fn penguins(scratch: &Scratch, target: &str, options: &str) -> Run {
    let options = Vec::from_iter(options.split(' '));
    train(scratch, &repo("examples/data/penguins.csv"), target, &options)
}

#[test]
fn it_says_what_it_decided_and_writes_what_compile_would() {
    let scratch = Scratch::default();
    let files = "-o p.rs -o p.h -o p.c -o p.sql --dialect sqlite";
    let options = format!("{} -o p.json {files}", PLAIN_TREE.join(" "));
    let summary = penguins(&scratch, "species", &options).succeeds().stdout;
    for part in ["classification of species into Adelie, Chinstrap, Gentoo", "island (3 levels)"] {
        assert!(summary.contains(part), "no {part:?} in:\n{summary}");
    }
    let check = ["compile", "p.json", "--check"].into_iter().chain(files.split(' '));
    scratch.treecast(&Vec::from_iter(check)).succeeds();
}

#[test]
fn a_wrong_option_or_file_name_writes_nothing() {
    let scratch = Scratch::default();
    let cases = [
        ("-o p.txt", "p.txt does not end in .json"),
        ("-o p.sql", "--dialect"),
        ("--criterion mse", "--criterion mse does not suit the classification"),
        ("--class-weight Emperor=2", "--class-weight names \"Emperor\""),
        ("--trees 5", "--trees needs --model forest or boost"),
        ("--model forest --learning-rate 0.1", "--learning-rate needs --model boost"),
    ];
    for (options, message) in cases {
        penguins(&scratch, "species", &format!("-o p.json {options}")).fails(2, &[message]);
        assert!(!scratch.path("p.json").exists());
    }
}

#[test]
fn changed_codes_are_reported_and_like_keeps_them() {
    let scratch = Scratch::default();
    scratch.write("old.csv", "size,fruit\nmedium,pear\nsmall,plum\nmedium,pear\nsmall,plum\n");
    scratch.write("new.csv", "size,fruit\nmedium,pear\nsmall,plum\nlarge,melon\nlarge,melon\n");
    train(&scratch, "old.csv", "fruit", &["-o", "old.json", "-o", "fruit.h"]).succeeds();
    let kept = train(&scratch, "new.csv", "fruit", &["--like", "old.json", "-o", "fruit.h"]);
    assert!(!kept.succeeds().stderr.contains("have changed"));
    let changed = train(&scratch, "new.csv", "fruit", &["-o", "fruit.h"]).succeeds();
    assert!(changed.stderr.contains("the codes in fruit.h have changed"), "{}", changed.stderr);
}

#[test]
fn ensembles_compile_to_code_that_verifies() {
    let scratch = Scratch::default();
    let cases = [
        ("species", "--model forest"),
        ("species", "--model boost"),
        ("sex", "--model boost --cutoff male=0.3"),
        ("body_mass_g", "--model boost --criterion mae --increasing flipper_length_mm"),
    ];
    for (target, model) in cases {
        let files = "-o m.json -o m.h -o m.sql --dialect sqlite --table birds";
        penguins(&scratch, target, &format!("{model} --trees 3 --max-depth 3 {files}")).succeeds();
        scratch.treecast(&["verify", "m.json", "m.h"]).succeeds();
        assert!(scratch.treecast(&["show", "m.json"]).succeeds().stdout.contains("ensemble"));
    }
}

#[test]
fn ensembles_say_how_they_were_scored() {
    let scratch = Scratch::default();
    let forest = penguins(&scratch, "species", "--model forest --trees 10").succeeds();
    assert!(forest.stdout.contains("out of bag"), "{}", forest.stdout);
    let boosted = penguins(&scratch, "sex", "--model boost --learning-rate 0.5").succeeds();
    assert!(boosted.stdout.contains("stopped at round"), "{}", boosted.stdout);
}
