//! Looking at a model, and asking why: `show`, pictures, and the reasons of `predict`.

mod pictures;
mod reasons;
mod sql;
#[path = "../support/mod.rs"]
pub mod support;
mod terminal;

use support::{PLAIN_TREE, Scratch, repo};

/// A folder with the textbook's tennis tree in `model.json`, and its rows in `data.csv`.
fn tennis() -> Scratch {
    trained("tennis", &["--target", "play", "--algorithm", "id3"])
}

/// A folder with one of the example tables in `data.csv`, and its plain tree in `model.json`.
fn trained(table: &str, options: &[&str]) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("data.csv", std::fs::read(repo(&format!("examples/data/{table}.csv"))).unwrap());
    let train = ["train", "data.csv", "-o", "model.json"];
    scratch.treecast(&[&train, options, &PLAIN_TREE].concat()).succeeds();
    scratch
}

/// What `show model.json` prints with these options.
#[track_caller]
fn show(scratch: &Scratch, options: &[&str]) -> String {
    scratch.treecast(&[&["show", "model.json"], options].concat()).succeeds().stdout
}
