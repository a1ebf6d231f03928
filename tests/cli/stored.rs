//! Model files that a release wrote must open in every later one, whole, with the same answers.
//!
//! Never change a file under `fixtures`. A new format version adds a folder beside the old ones.

use std::path::Path;

use treecast_model::Model;

use crate::support::{Scratch, repo};

#[test]
fn each_kind_of_format_1_file_opens_whole_and_answers_as_it_did() {
    let folder = Path::new(&repo("tests/cli/fixtures/format-1")).to_owned();
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let models = Vec::from_iter(files.filter(|path| path.extension().unwrap() == "json"));
    assert!(models.len() >= 8);
    for path in models {
        let (name, text) = (path.to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let model = Model::from_json(text.as_bytes()).unwrap();
        let as_value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(as_value(&model.to_json()), as_value(&text), "{name}");

        // Beside each model are some rows with the raw scores that it gave them.
        let rows = path.with_extension("csv");
        let header = std::fs::read_to_string(&rows).unwrap().lines().next().unwrap().to_owned();
        let mut command = vec!["verify", name, "--data", rows.to_str().unwrap()];
        let saved = header.split(',').filter(|column| column.starts_with("margin"));
        command.extend(saved.flat_map(|column| ["--expect", column]));
        Scratch::default().treecast(&command).succeeds();
    }
}
