//! The optimal search, against trying every tree.

use std::collections::HashMap;
use std::time::Duration;

use treecast_data::{Column, Dataset, Labels};
use treecast_model::{Model, Prediction};
use treecast_testkit::Random;
use treecast_trainer::{Limits, Options, Search, train};

use crate::tables::{fit, greedy, mixed, table};

/// Tries every tree on a table of at most 128 rows, with each set of rows as bits.
struct BruteForce<'a> {
    data: &'a Dataset,
    limits: Limits,
    /// The rows that each possible split sends left.
    splits: Vec<u128>,
    known: HashMap<(u128, usize, usize), f64>,
}

impl<'a> BruteForce<'a> {
    fn new(data: &'a Dataset, limits: Limits) -> Self {
        let rows = 0..data.row_count();
        let mut splits = Vec::new();
        for column in &data.columns {
            let with = |test: &dyn Fn(f64) -> bool| -> u128 {
                rows.clone().map(|row| u128::from(test(column.slot(row))) << row).sum()
            };
            let present: Vec<u128> = match column {
                Column::Codes(_) => {
                    (0..32).map(|set| with(&|x| x >= 0.0 && set >> x as u32 & 1 == 1)).collect()
                }
                _ => rows.clone().map(|row| with(&|x| x <= column.slot(row))).collect(),
            };
            splits.extend(present.iter().flat_map(|&left| [left, left | with(&f64::is_nan)]));
        }
        splits.sort_unstable();
        splits.dedup();
        Self { data, limits, splits, known: HashMap::new() }
    }

    fn least_loss(&mut self, rows: u128, depth: usize, leaves: usize) -> f64 {
        let leaves = leaves.min(1 << depth);
        if let Some(&loss) = self.known.get(&(rows, depth, leaves)) {
            return loss;
        }
        let mut best = self.leaf_loss(rows);
        let Limits { min_leaf, min_split, .. } = self.limits;
        for index in 0..if leaves > 1 { self.splits.len() } else { 0 } {
            let sides = [rows & self.splits[index], rows & !self.splits[index]];
            let sizes = sides.map(|side| side.count_ones() as usize);
            if sizes[0].min(sizes[1]) >= min_leaf && sizes[0] + sizes[1] >= min_split {
                let most = (leaves - 1).min(1 << (depth - 1));
                for left in leaves - most..=most {
                    let loss = self.least_loss(sides[0], depth - 1, left);
                    best = best.min(loss + self.least_loss(sides[1], depth - 1, leaves - left));
                }
            }
        }
        self.known.insert((rows, depth, leaves), best);
        best
    }

    fn leaf_loss(&self, rows: u128) -> f64 {
        let rows = (0..self.data.row_count()).filter(|row| rows >> row & 1 == 1);
        let rows = Vec::from_iter(rows.map(|row| (row, weight(self.data, row))));
        let total: f64 = rows.iter().map(|(_, weight)| weight).sum();
        match &self.data.labels {
            Labels::Classes(classes) => {
                let mut weights = [0.0; 4];
                rows.iter().for_each(|&(row, weight)| weights[classes[row] as usize] += weight);
                total - weights.into_iter().fold(0.0, f64::max)
            }
            Labels::Values(values) => {
                let mean = rows.iter().map(|&(row, w)| w * values[row]).sum::<f64>() / total;
                rows.iter().map(|&(row, w)| w * (values[row] - mean).powi(2)).sum()
            }
        }
    }
}

fn weight(data: &Dataset, row: usize) -> f64 {
    data.weights.as_ref().map_or(1.0, |weights| weights[row])
}

fn loss(model: &Model, data: &Dataset) -> f64 {
    let of_row = |row: usize| match (model.predict(&data.flat_row(row)), &data.labels) {
        (Prediction::Class(class), Labels::Classes(all)) => f64::from(class != all[row] as usize),
        (Prediction::Value(value), Labels::Values(all)) => (value - all[row]).powi(2),
        _ => unreachable!("the model has the table's task"),
    };
    (0..data.row_count()).map(|row| weight(data, row) * of_row(row)).sum()
}

fn optimal(limits: Limits) -> Options {
    Options { search: Search::Optimal, limits, ..greedy() }
}

fn depth(max_depth: usize) -> Limits {
    Limits { max_depth: Some(max_depth), ..Limits::default() }
}

#[test]
fn no_tree_within_the_limits_has_a_lower_loss() {
    for seed in 0..48 {
        let mut random = Random::new(seed);
        let (rows, max_depth) = [(120, 1), (50, 2), (16, 3), (10, 4)][seed as usize % 4];
        let mut data = mixed(seed, rows, [0, 2, 4][seed as usize % 3]);
        if random.chance(0.4) {
            data.weights = Some((0..rows).map(|_| 0.1 + 3.0 * random.unit()).collect());
        }
        let limits = Limits {
            max_leaves: random.chance(0.5).then(|| 2 + random.below(max_depth + 1)),
            min_leaf: if random.chance(0.3) { 2 + random.below(rows / 5) } else { 1 },
            min_split: if random.chance(0.2) { rows / 2 } else { 2 },
            ..depth(max_depth)
        };
        let model = fit(&data, &optimal(limits));
        let leaves = limits.max_leaves.unwrap_or(usize::MAX);
        let least = BruteForce::new(&data, limits).least_loss((1 << rows) - 1, max_depth, leaves);
        let (found, tree) = (loss(&model, &data), &model.trees[0]);
        assert!((found - least).abs() < 1e-9, "seed {seed}: {found} against {least}");
        assert!(tree.depth() <= max_depth && tree.leaf_count() <= leaves, "seed {seed}");
        for node in tree.nodes() {
            let least = if node.leaf().is_some() { limits.min_leaf } else { limits.min_split };
            assert!(node.stats.as_ref().unwrap().rows >= Some(least as u64), "seed {seed}");
        }
    }
}

#[test]
fn repeating_every_row_multiplies_the_least_loss() {
    // Large subsets take more thresholds in a pass, and add up long runs in another way.
    const COPIES: usize = 60;
    for (seed, classes) in [(0, 0), (1, 2), (2, 4)] {
        let data = mixed(seed, 40, classes);
        let column = |column: &Column| match column {
            Column::Numbers(numbers) => Column::Numbers(numbers.repeat(COPIES)),
            Column::Codes(codes) => Column::Codes(codes.repeat(COPIES)),
            Column::LeftOut => Column::LeftOut,
        };
        let labels = match &data.labels {
            Labels::Classes(classes) => Labels::Classes(classes.repeat(COPIES)),
            Labels::Values(values) => Labels::Values(values.repeat(COPIES)),
        };
        let model =
            fit(&table(data.columns.iter().map(column).collect(), labels), &optimal(depth(2)));
        let least = BruteForce::new(&data, depth(2)).least_loss((1 << 40) - 1, 2, 4);
        assert!((loss(&model, &data) - least).abs() < 1e-9, "seed {seed}");
    }
}

#[test]
fn a_perfect_tree_has_the_fewest_leaves() {
    // Two address bits choose one of four data bits, and greedy growth starts on the data.
    let bit = |row: u32, bit: u32| row >> bit & 1;
    let columns = (0..6).map(|b| Column::Codes((0..64).map(|row| bit(row, b)).collect()));
    let labels = Labels::Classes((0..64).map(|row| bit(row, row >> 4)).collect());
    let data = table(columns.collect(), labels);
    assert!(fit(&data, &greedy()).trees[0].leaf_count() > 8);
    for limits in [depth(6), Limits { max_leaves: Some(40), ..Limits::default() }] {
        let model = fit(&data, &optimal(limits));
        assert_eq!((loss(&model, &data), model.trees[0].leaf_count()), (0.0, 8));
    }
}

#[test]
fn a_stopped_search_says_so_and_is_no_worse_than_greedy() {
    let data = mixed(1, 2000, 3);
    let bound = loss(&fit(&data, &Options { limits: depth(6), ..greedy() }), &data);
    for milliseconds in [0, 200] {
        let time_limit = Some(Duration::from_millis(milliseconds));
        let trained = train(&data, &Options { time_limit, ..optimal(depth(6)) }, &|_| {}).unwrap();
        assert_eq!(trained.proven, Some(false));
        assert!(loss(&trained.model, &data) <= bound);
    }
    assert_eq!(train(&data, &optimal(depth(1)), &|_| {}).unwrap().proven, Some(true));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let data = mixed(2, 2000, 2);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit(&data, &optimal(depth(2))).to_json())
    };
    assert_eq!(on(1), on(3));
}
