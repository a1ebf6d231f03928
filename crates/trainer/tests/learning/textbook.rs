//! The trees and gains that the textbooks give.

use std::path::Path;

use treecast_data::{Column, Dataset, Labels, ReadOptions, Roles, Table};
use treecast_model::{Model, Prediction};
use treecast_trainer::{Algorithm, Columns, Criterion, Learner, Options};

use crate::tables::{fit, greedy, table};

fn example(name: &str, target: &str) -> Dataset {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/data").join(name);
    let table = Table::open(&path, &ReadOptions::default()).unwrap();
    table.into_dataset(&Roles::new(target)).unwrap().0
}

fn by(algorithm: Algorithm) -> Options {
    Options { algorithm, ..greedy() }
}

/// The features of the splits, in reading order.
fn questions(model: &Model) -> Vec<&str> {
    let splits = model.trees[0].preorder().filter_map(|(id, _)| model.trees[0][id].split());
    splits.map(|split| model.feature(split.feature).name.as_str()).collect()
}

/// The entropy at the root, and then each feature's gain there.
fn root_gains(data: &Dataset) -> Vec<String> {
    let (columns, options) = (Columns::new(data), by(Algorithm::Id3));
    let learner = Learner::new(&columns, &options).unwrap();
    let rows = Vec::from_iter(0..data.row_count() as u32);
    let gains = learner.candidates(&rows, options.limits).into_iter().map(|best| {
        let name = &data.features[best.split.feature.index()].name;
        format!("{name} {:.3}", best.gain / rows.len() as f64)
    });
    let entropy = format!("{:.3}", learner.summarize(&rows).1.impurity.unwrap());
    [entropy].into_iter().chain(gains).collect()
}

#[test]
fn id3_finds_quinlans_tree() {
    let data = example("tennis.csv", "play");
    let gains = ["0.940", "outlook 0.247", "humidity 0.152", "wind 0.048", "temperature 0.029"];
    assert_eq!(root_gains(&data), gains);
    for algorithm in [Algorithm::Id3, Algorithm::C45] {
        let model = fit(&data, &by(algorithm));
        // The branches are overcast, rain and sunny.
        assert_eq!(
            (questions(&model), model.leaf_count()),
            (vec!["outlook", "wind", "humidity"], 5)
        );
    }
}

#[test]
fn id3_finds_poole_and_mackworths_tree() {
    let data = example("reading.csv", "action");
    assert_eq!(root_gains(&data)[..2], ["1.000", "length 0.582"]);
    let model = fit(&data, &by(Algorithm::Id3));
    assert_eq!((questions(&model), model.leaf_count()), (vec!["length", "thread", "author"], 4));
}

#[test]
fn gain_ratio_resists_the_many_levels_that_gain_falls_for() {
    let days = Column::Codes((0..16).map(|row| row / 2).collect());
    let nearly = Column::Codes((0..16).map(|row| u32::from(row >= 7)).collect());
    let noise = Column::Codes((0..16).map(|row| u32::from(row % 3 == 0 || row > 11)).collect());
    let classes = Labels::Classes((0..16).map(|row| row / 8).collect());
    let data = table(vec![days, nearly, noise], classes);
    assert_eq!(questions(&fit(&data, &by(Algorithm::Id3)))[0], "x0");
    assert_eq!(questions(&fit(&data, &by(Algorithm::C45)))[0], "x1");
}

/// Learns each of `functions`, whose bits are its truth table.
fn check_functions(
    inputs: u32,
    functions: impl Iterator<Item = u32>,
    options: &Options,
    as_levels: bool,
) {
    let rows = || 0..1u32 << inputs;
    let column = |input: u32| match as_levels {
        true => Column::Codes(rows().map(|row| row >> input & 1).collect()),
        false => Column::Numbers(rows().map(|row| f64::from(row >> input & 1)).collect()),
    };
    let parity = Labels::Classes(rows().map(|row| row & 1).collect());
    let mut data = table((0..inputs).map(column).collect(), parity);
    let flat = Vec::from_iter(rows().map(|row| data.flat_row(row as usize)));
    for function in functions {
        data.labels = Labels::Classes(rows().map(|row| function >> row & 1).collect());
        let model = fit(&data, options);
        for (row, flat) in rows().zip(&flat) {
            let expected = Prediction::Class((function >> row & 1) as usize);
            assert_eq!(model.predict(flat), expected, "{function:b} by {options:?}");
        }
    }
}

#[test]
fn every_boolean_function_of_up_to_three_inputs_is_learned_by_every_method() {
    let by_error = Options { criterion: Some(Criterion::Error), ..greedy() };
    for options in [by(Algorithm::Cart), by(Algorithm::Id3), by(Algorithm::C45), by_error] {
        for (inputs, as_levels) in [(1, true), (2, true), (3, true), (3, false)] {
            check_functions(inputs, 0..1 << (1 << inputs), &options, as_levels);
        }
    }
}

#[test]
fn every_boolean_function_of_four_inputs_is_learned() {
    use rayon::prelude::*;
    (0..256u32).into_par_iter().for_each(|high| {
        check_functions(4, (0..256).map(|low| high << 8 | low), &greedy(), true);
    });
}
