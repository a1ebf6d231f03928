//! Short ways to read a table, and to look at the result.

use std::fmt::Debug;
use std::io::Write;

use treecast_data::{Block, Dataset, Error, Matching, Note, ReadOptions, Roles, Table};
use treecast_model::{Draft, Feature, FeatureId, Model, Split, Sprout, Target, Test, Tree};

pub const PLANTS: &str = include_str!("../fixtures/plants.csv");

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn strings<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}

fn joined(notes: &[Note]) -> String {
    notes.iter().map(|note| format!("{note}\n")).collect()
}

/// The data set, and its notes as text.
pub fn read_with(
    file: impl AsRef<[u8]>,
    options: &ReadOptions,
    roles: &Roles,
) -> Result<(Dataset, String), Error> {
    let (dataset, notes) = Table::from_reader(file.as_ref(), options)?.into_dataset(roles)?;
    Ok((dataset, joined(&notes)))
}

pub fn read(file: impl AsRef<[u8]>, target: &str) -> Result<(Dataset, String), Error> {
    read_with(file, &ReadOptions::default(), &Roles::new(target))
}

/// Compares as text, in which NaN equals itself.
#[track_caller]
pub fn assert_same(found: impl Debug, expected: impl Debug) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}

/// Asserts that a file reads as the clean table of plants does, and returns the notes.
#[track_caller]
pub fn assert_plants(file: impl AsRef<[u8]>) -> String {
    let (dataset, notes) = read(file, "grew").unwrap();
    assert_same(dataset, read(PLANTS, "grew").unwrap().0);
    notes
}

#[track_caller]
pub fn assert_says(text: &str, fragments: &[&str]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "no {fragment:?} in: {text}");
    }
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, fragments: &[&str]) {
    assert_says(&result.err().expect("an error").to_string(), fragments);
}

/// A regression of `y` with one stump on each of the features in `used`.
pub fn model_reading(features: Vec<Feature>, used: &[usize]) -> Model {
    let stump = |&slot: &usize| {
        let groups = (0..2).map(|side| (side..features[slot].level_count()).step_by(2).collect());
        let test = match features[slot].is_number() {
            true => Test::Threshold(0.0),
            false => Test::Levels { groups: groups.collect(), unseen: 0 },
        };
        let split = Split { feature: FeatureId(slot as u32), test, missing: 0 };
        Tree::unfold(None, |value: Option<f64>| match value {
            None => (Sprout::Split(split.clone(), vec![Some(0.0), Some(1.0)]), None),
            Some(value) => (Sprout::Leaf(vec![value]), None),
        })
    };
    let (target, trees) =
        (Target { name: "y".into(), classes: vec![] }, used.iter().map(stump).collect());
    Model::new(Draft::new(target, features, trees)).unwrap()
}

/// What streaming a table against a model gave.
pub struct Streamed {
    pub slots: Vec<f64>,
    pub kept: Vec<String>,
    pub notes: String,
}

pub fn stream_table<'a>(
    table: Table<'a>,
    model: &'a Model,
    keep: &[&str],
) -> Result<Streamed, Error> {
    let keep: Vec<String> = keep.iter().map(|&name| name.into()).collect();
    let copy = |block: &Block| {
        let row = |row| (0..keep.len()).map(move |column| block.kept(row, column).to_owned());
        Ok::<_, Error>((
            block.slots().to_vec(),
            Vec::from_iter((0..block.row_count()).flat_map(row)),
        ))
    };
    let (mut slots, mut kept) = (Vec::new(), Vec::new());
    let notes = table.into_rows(model, &keep, &Matching::default())?.for_each(copy, |block| {
        slots.extend(block.0);
        kept.extend(block.1);
        Ok(())
    })?;
    Ok(Streamed { slots, kept, notes: joined(&notes) })
}

pub fn stream(file: impl AsRef<[u8]>, model: &Model, keep: &[&str]) -> Result<Streamed, Error> {
    stream_table(Table::from_reader(file.as_ref(), &ReadOptions::default())?, model, keep)
}
