//! Every split is as good as the best that trying them all finds.

use treecast_data::{Column, Dataset, Labels};
use treecast_model::{NodeKind, Outcome};
use treecast_testkit::Random;
use treecast_trainer::{Columns, Criterion, Learner, Limits, Options};

use crate::tables::{fit, greedy, mixed};

/// Weight times impurity, straight from the definitions.
fn loss(data: &Dataset, criterion: Criterion, rows: &[usize]) -> f64 {
    let weight = |row: usize| data.weights.as_ref().map_or(1.0, |weights| weights[row]);
    let total: f64 = rows.iter().map(|&row| weight(row)).sum();
    match &data.labels {
        Labels::Classes(labels) => {
            let mut shares = vec![0.0; data.target.classes.len()];
            rows.iter().for_each(|&row| shares[labels[row] as usize] += weight(row) / total);
            let shares = shares.into_iter().filter(|&share| share > 0.0);
            total
                * match criterion {
                    Criterion::Gini => 1.0 - shares.map(|share| share * share).sum::<f64>(),
                    Criterion::Entropy => shares.map(|share| -share * share.log2()).sum(),
                    _ => 1.0 - shares.fold(0.0, f64::max),
                }
        }
        Labels::Values(labels) => {
            let around = |centre: f64, power: i32| {
                rows.iter().map(|&row| weight(row) * (labels[row] - centre).abs().powi(power)).sum()
            };
            if criterion == Criterion::Mae {
                return rows.iter().map(|&row| around(labels[row], 1)).fold(f64::MAX, f64::min);
            }
            around(rows.iter().map(|&row| weight(row) * labels[row]).sum::<f64>() / total, 2)
        }
    }
}

/// The greatest gain of any threshold or set of levels of one column.
fn best_gain(data: &Dataset, options: &Options, rows: &[usize], column: &Column) -> Option<f64> {
    let loss = |rows: &[usize]| loss(data, options.criterion.unwrap(), rows);
    let whole = loss(rows);
    let gain = |goes_left: &dyn Fn(f64) -> bool| {
        let (left, right): (Vec<_>, Vec<_>) =
            rows.iter().partition(|&&row| goes_left(column.slot(row)));
        let allowed = left.len().min(right.len()) >= options.limits.min_leaf;
        allowed.then(|| whole - loss(&left) - loss(&right))
    };
    let gains: Vec<Option<f64>> = match column {
        Column::Codes(_) => {
            let bit = |x: f64| if x.is_nan() { 5 } else { x as u32 };
            (0..64u32).map(|set| gain(&|x| set >> bit(x) & 1 == 1)).collect()
        }
        _ => {
            let cuts = rows.iter().map(|&row| column.slot(row));
            cuts.flat_map(|cut| [gain(&|x| x <= cut), gain(&|x| x <= cut || x.is_nan())]).collect()
        }
    };
    gains.into_iter().flatten().reduce(f64::max)
}

/// Checks the nodes of a tree against brute force, and their statistics against the rows that the
/// evaluator sends to them.
fn check_tree(data: &Dataset, options: &Options) {
    let model = fit(data, options);
    let (tree, criterion) = (&model.trees[0], options.criterion.unwrap());
    let mut reaching = vec![Vec::new(); tree.nodes().len()];
    for row in 0..data.row_count() {
        tree.route(&model.features, &data.flat_row(row))
            .for_each(|id| reaching[id.index()].push(row));
    }
    for (node, rows) in tree.nodes().iter().zip(reaching) {
        let stats = node.stats.as_ref().unwrap();
        let whole = loss(data, criterion, &rows);
        assert_eq!(stats.rows, Some(rows.len() as u64));
        assert!(rows.len() >= options.limits.min_leaf);
        assert!((stats.weight * stats.impurity.unwrap() - whole).abs() < 1e-8, "{criterion}");
        assert!(matches!(stats.outcome, Some(Outcome::Classes(_) | Outcome::Spread { .. })));
        if let NodeKind::Split(..) = node.kind {
            let gains =
                data.columns.iter().filter_map(|column| best_gain(data, options, &rows, column));
            let (best, found) = (gains.fold(0.0, f64::max), stats.gain.unwrap());
            assert!((best - found).abs() < 1e-7, "{criterion}: {found}, not {best}, at {stats:?}");
        }
    }
}

fn weighted(mut data: Dataset) -> Dataset {
    let mut random = Random::new(1);
    data.weights =
        Some((0..data.row_count()).map(|_| 0.01 + random.unit().powi(3) * 5.0).collect());
    data
}

/// Only numbers, since sorting levels finds the best set only for some criteria and limits.
fn numbers_only(mut data: Dataset) -> Dataset {
    data.columns.pop();
    data.features.pop();
    data
}

fn options(criterion: Criterion, limits: Limits) -> Options {
    Options { criterion: Some(criterion), limits, ..greedy() }
}

const CASES: [(Criterion, usize); 9] = [
    (Criterion::Gini, 2),
    (Criterion::Gini, 7),
    (Criterion::Entropy, 2),
    (Criterion::Entropy, 3),
    (Criterion::Error, 2),
    (Criterion::Error, 4),
    (Criterion::Mse, 0),
    (Criterion::Entropy, 8),
    (Criterion::Error, 6),
];

#[test]
fn each_node_takes_the_best_split() {
    for (seed, (criterion, classes)) in (0..).zip(CASES) {
        let data = mixed(seed, 420, classes);
        let data = if seed % 2 == 0 { weighted(data) } else { data };
        check_tree(&data, &options(criterion, Limits { max_depth: Some(5), ..Limits::default() }));
    }
}

#[test]
fn each_node_takes_the_best_split_that_leaves_enough_rows() {
    for (seed, (criterion, classes)) in (10..).zip(CASES) {
        let data = numbers_only(mixed(seed, 400, classes));
        let data = if seed % 2 == 1 { weighted(data) } else { data };
        let limits = Limits { min_leaf: 37, ..Limits::default() };
        check_tree(&data, &options(criterion, limits));
    }
}

#[test]
fn absolute_error_takes_the_best_threshold() {
    let data = numbers_only(mixed(3, 60, 0));
    check_tree(&data, &options(Criterion::Mae, Limits::default()));
    check_tree(
        &weighted(data),
        &options(Criterion::Mae, Limits { min_leaf: 4, ..Limits::default() }),
    );
}

#[test]
fn rows_crowded_into_a_few_bins_get_the_best_split_of_each_feature() {
    for (seed, (criterion, classes)) in (20..).zip(CASES) {
        let large = mixed(seed, 40_000, classes);
        let narrow = |&row: &u32| (0.3..0.31).contains(&large.columns[0].slot(row as usize));
        let rows: Vec<u32> = (0..40_000).filter(narrow).collect();
        let options = options(criterion, Limits::default());
        let columns = Columns::new(&large);
        let candidates =
            Learner::new(&columns, &options).unwrap().candidates(&rows, options.limits);
        let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        assert_eq!(candidates.len(), large.columns.len());
        for candidate in candidates {
            let column = &large.columns[candidate.split.feature.index()];
            let best = best_gain(&large, &options, &rows, column).unwrap();
            assert!((best - candidate.gain).abs() < 1e-7, "{criterion}: {candidate:?}, not {best}");
        }
    }
}
