//! On numbers without ties, CART partitions the rows as scikit-learn does.

use std::collections::BTreeSet;
use std::process::Command;

use treecast_data::{Column, Dataset, Labels};
use treecast_trainer::{ClassWeight, Options};

use crate::tables::{fit, greedy, table};

/// Checks each tree in the output of `fixtures/scikit_learn.py`.
fn check(csv: &str) {
    let mut lines = csv.lines().map(|line| Vec::from_iter(line.split(',')));
    let (names, rows) = (lines.next().unwrap(), Vec::from_iter(lines));
    let column = |at: usize| Vec::from_iter(rows.iter().map(|row| row[at].parse::<f64>().unwrap()));
    assert_eq!(names.len(), 14);
    for (at, name) in names.iter().enumerate().skip(6) {
        let (mut words, mut weights) = (name.split(' '), None);
        let mut options = Options { criterion: words.next().unwrap().parse().ok(), ..greedy() };
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("weighted", _) => weights = Some(column(3)),
                ("balanced", _) => options.class_weight = Some(ClassWeight::Balanced),
                ("max-depth", depth) => options.limits.max_depth = depth.parse().ok(),
                ("max-leaves", leaves) => options.limits.max_leaves = leaves.parse().ok(),
                ("min-leaf", rows) => options.limits.min_leaf = rows.parse().unwrap(),
                ("min-split", rows) => options.limits.min_split = rows.parse().unwrap(),
                ("min-gain", gain) => options.limits.min_gain = gain.parse().unwrap(),
                _ => panic!("{word} is not known"),
            }
        }
        let labels = match name.starts_with('m') {
            true => Labels::Values(column(5)),
            false => Labels::Classes(column(4).into_iter().map(|class| class as u32).collect()),
        };
        let features = (0..3).map(|at| Column::Numbers(column(at))).collect();
        let data = Dataset { weights, ..table(features, labels) };
        let model = fit(&data, &options);

        let ours = |row| model.trees[0].leaf_for(&model.features, &data.flat_row(row)).number;
        let pairs = BTreeSet::from_iter((0..rows.len()).map(|row| (ours(row), rows[row][at])));
        let theirs = BTreeSet::from_iter(pairs.iter().map(|pair| pair.1));
        assert_eq!([pairs.len(); 2], [model.leaf_count(), theirs.len()], "{name}");
    }
}

#[test]
fn a_stored_table_is_partitioned_alike() {
    check(include_str!("../fixtures/scikit_learn.csv"));
}

#[test]
#[ignore = "needs python3 with scikit-learn"]
fn larger_tables_are_partitioned_alike() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/scikit_learn.py");
    for arguments in [["1000", "1"], ["12000", "2"]] {
        let output = Command::new("python3").arg(script).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        check(&String::from_utf8(output.stdout).unwrap());
    }
}
