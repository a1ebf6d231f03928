//! Pruning, lookahead and the defaults.

use treecast_data::{Column, Dataset, Labels};
use treecast_model::{Model, NodeId, NodeKind, Prediction, ScoreDetail, Scores, Tree};
use treecast_testkit::Random;
use treecast_trainer::{
    Algorithm, Columns, Criterion, Limits, Options, Prune, Search, Sizes, Trained, cross_validate,
    score, train,
};

use crate::tables::{fit, greedy, mixed, table};

fn pruned_by(prune: Prune) -> Options {
    Options { prune, ..greedy() }
}

fn trained(data: &Dataset, options: &Options) -> Trained {
    train(data, options, &|_| {}).unwrap()
}

/// The error rate, or the RMSE.
fn loss(scores: &Scores) -> f64 {
    match &scores.detail {
        ScoreDetail::Classes(scores) => 1.0 - scores.accuracy,
        ScoreDetail::Values(scores) => scores.rmse,
    }
}

/// The leaves and weighted impurity of every subtree that keeps the node `id`.
fn subtrees(tree: &Tree, id: NodeId) -> Vec<(usize, f64)> {
    let stats = tree[id].stats.as_ref().unwrap();
    let as_leaf = (1, stats.weight * stats.impurity.unwrap());
    let NodeKind::Split(_, children) = &tree[id].kind else { return vec![as_leaf] };
    let mut all = children.iter().fold(vec![(0, 0.0)], |sums, child| {
        let more = subtrees(tree, child);
        sums.iter().flat_map(|a| more.iter().map(|b| (a.0 + b.0, a.1 + b.1))).collect()
    });
    all.push(as_leaf);
    all
}

fn impurity(model: &Model) -> f64 {
    subtrees(&model.trees[0], NodeId::ROOT)[0].1
}

/// Rows with `columns` uniform numbers, and the class that `class` gives them.
fn uniform(rows: usize, columns: usize, class: impl Fn(&[f64], &mut Random) -> u32) -> Dataset {
    let mut random = Random::new(7);
    let rows =
        Vec::from_iter((0..rows).map(|_| Vec::from_iter((0..columns).map(|_| random.unit()))));
    let labels = Labels::Classes(rows.iter().map(|row| class(row, &mut random)).collect());
    let column = |slot| Column::Numbers(rows.iter().map(|row: &Vec<f64>| row[slot]).collect());
    table((0..columns).map(column).collect(), labels)
}

#[test]
fn cost_complexity_finds_the_cheapest_of_all_subtrees() {
    for (seed, classes) in (0..).zip([0, 2, 3]) {
        let data = mixed(seed, 120, classes);
        let options =
            Options { limits: Limits { max_depth: Some(4), ..Limits::default() }, ..greedy() };
        let all = subtrees(&fit(&data, &options).trees[0], NodeId::ROOT);
        for alpha in [0.002, 0.005, 0.01, 0.02, 0.04, 1.0] {
            let cost = |leaves: usize, impurity: f64| impurity / 120.0 + alpha * leaves as f64;
            let least = all.iter().map(|&(leaves, sum)| cost(leaves, sum)).fold(f64::MAX, f64::min);
            let model = fit(&data, &Options { ccp_alpha: Some(alpha), ..options.clone() });
            assert!((cost(model.leaf_count(), impurity(&model)) - least).abs() < 1e-12, "{alpha}");
        }
    }
}

#[test]
fn each_size_is_the_best_subtree_of_that_size() {
    let data = mixed(1, 150, 0);
    let options =
        Options { limits: Limits { max_depth: Some(4), ..Limits::default() }, ..greedy() };
    let (model, columns) = (fit(&data, &options), Columns::new(&data));
    let (sizes, all) =
        (Sizes::new(&columns, &options, &model).unwrap(), subtrees(&model.trees[0], NodeId::ROOT));
    for leaves in 1..=sizes.most_leaves() {
        let fitting = all.iter().filter(|subtree| subtree.0 <= leaves);
        let least = fitting.map(|subtree| subtree.1).fold(f64::MAX, f64::min);
        let smaller = sizes.model(leaves).unwrap();
        assert!(smaller.leaf_count() <= leaves && (impurity(&smaller) - least).abs() < 1e-9);
    }
}

#[test]
fn every_pruning_does_better_on_new_rows_with_fewer_leaves() {
    let class = |row: &[f64], random: &mut Random| u32::from((row[0] > 0.4) != random.chance(0.15));
    let (data, fresh) = (uniform(400, 3, class), uniform(3000, 3, class));
    let full = fit(&data, &greedy());
    let leaves =
        [Prune::Auto, Prune::Cv, Prune::Cv1se, Prune::Holdout, Prune::Pessimistic].map(|prune| {
            let model = fit(&data, &pruned_by(prune));
            assert!(loss(&score(&model, &fresh)) < loss(&score(&full, &fresh)), "{prune}");
            assert!(model.leaf_count() < full.leaf_count(), "{prune}");
            model.leaf_count()
        });
    assert_eq!((leaves[0], leaves[2]), (2, 2));
}

#[test]
fn the_default_pruning_keeps_a_weak_signal() {
    let risk = |row: &[f64]| 0.42 + 0.16 * ((row[0] * 8.0).floor() % 2.0);
    let data = uniform(20_000, 1, |row, random| u32::from(random.chance(risk(row))));
    let limits = Limits { min_leaf: 200, ..Limits::default() };
    let model = fit(&data, &Options { limits, ..pruned_by(Prune::Auto) });
    assert!(model.leaf_count() >= 6, "{} leaves", model.leaf_count());
}

#[test]
fn the_table_of_sizes_has_the_loss_of_each_size() {
    let data = uniform(300, 1, |row, _| (row[0] * 3.0) as u32);
    let sizes = trained(&data, &pruned_by(Prune::Auto)).sizes;
    for size in &sizes {
        let expected = 1.0 - size.leaves as f64 / 3.0;
        assert!((size.loss - expected).abs() < 0.08, "{sizes:?}");
    }
    assert!(sizes.last().is_some_and(|size| size.leaves == 3 && size.chosen));
}

#[test]
fn the_alpha_that_cross_validation_names_gives_its_tree() {
    let data = mixed(2, 200, 3);
    let Trained { model, remarks, .. } = trained(&data, &pruned_by(Prune::Cv));
    let alpha = remarks[0].trim_end_matches('.').rsplit(' ').next().unwrap().parse().ok();
    assert_eq!(fit(&data, &Options { ccp_alpha: alpha, ..greedy() }), model);
}

#[test]
fn pruning_keeps_a_split_that_only_the_cutoff_needs() {
    let risk = |row: &[f64], random: &mut Random| {
        u32::from(random.chance(if row[0] > 0.5 { 0.3 } else { 0.02 }))
    };
    let data = uniform(900, 1, risk);
    for prune in [Prune::Auto, Prune::Cv1se, Prune::Holdout, Prune::Pessimistic] {
        let limits = Limits { max_depth: Some(1), ..Limits::default() };
        let options =
            Options { limits, cutoff: Some("1=0.17".parse().unwrap()), ..pruned_by(prune) };
        let model = fit(&data, &options);
        assert_eq!(
            [0.1, 0.9].map(|x| model.predict(&[x])),
            [0, 1].map(Prediction::Class),
            "{prune}"
        );
        assert!((0.2..0.4).contains(&model.proba(&[0.9])[1]), "the shares are as they were");
        if prune != Prune::Auto {
            assert_eq!(fit(&data, &Options { cutoff: None, ..options }).leaf_count(), 1, "{prune}");
        }
    }
}

#[test]
fn the_default_pruning_spares_a_rare_class_that_stands_apart() {
    let data = uniform(3000, 3, |row, random| match row[1] > 0.95 && row[2] > 0.95 {
        true => 2,
        false => u32::from((row[0] > 0.5) != random.chance(0.3)),
    });
    let model = fit(&data, &pruned_by(Prune::Auto));
    assert_eq!(model.predict(&[0.25, 0.98, 0.98]), Prediction::Class(2));
    assert!(model.leaf_count() <= 8, "{} leaves", model.leaf_count());
}

#[test]
fn lookahead_keeps_the_limits_and_never_fits_worse_than_greedy() {
    let limits = [
        Limits { max_leaves: Some(6), ..Limits::default() },
        Limits { max_depth: Some(3), min_leaf: 7, ..Limits::default() },
        Limits { max_leaves: Some(7), min_split: 25, min_gain: 0.01, ..Limits::default() },
    ];
    let mut wins = 0;
    for (seed, classes) in (0..).zip([0, 2, 4]) {
        let mut data = mixed(seed, 90, classes);
        data.weights = (seed == 1).then(|| (0..90).map(|row| 0.5 + f64::from(row % 3)).collect());
        for (limits, algorithm) in
            limits.into_iter().zip([Algorithm::Cart, Algorithm::Cart, Algorithm::Id3])
        {
            let options = Options { limits, algorithm, ..greedy() };
            let model = fit(&data, &Options { search: Search::Lookahead, ..options.clone() });
            let (own, plain) =
                (loss(&score(&model, &data)), loss(&score(&fit(&data, &options), &data)));
            assert!(own <= plain + 1e-12, "{classes} classes, {limits:?}");
            wins += usize::from(own < plain - 1e-9);
            assert!(model.leaf_count() <= limits.max_leaves.unwrap_or(8));
            assert!(model.depth() <= limits.max_depth.unwrap_or(6));
            for node in model.trees[0].nodes() {
                let rows = node.stats.as_ref().unwrap().rows.unwrap() as usize;
                assert!(
                    rows >= if node.leaf().is_some() { limits.min_leaf } else { limits.min_split }
                );
            }
        }
    }
    assert!(wins >= 5, "only {wins} trees fit better");
}

#[test]
fn lookahead_sees_through_a_chequered_pattern() {
    let data = uniform(200, 4, |row, _| u32::from((row[1] > 0.5) != (row[3] > 0.5)));
    let model = fit(&data, &Options { search: Search::Lookahead, ..greedy() });
    assert_eq!((model.leaf_count(), loss(&score(&model, &data))), (4, 0.0));
    assert!(fit(&data, &greedy()).leaf_count() > 4);
}

#[test]
fn absolute_error_is_pruned_to_medians() {
    let numbers = Vec::from_iter((0..120).map(f64::from));
    let label = |&x: &f64| if x % 10.0 == 3.0 { 1000.0 } else { f64::from(x >= 60.0) };
    let labels = Labels::Values(numbers.iter().map(label).collect());
    let options = Options { criterion: Some(Criterion::Mae), ..pruned_by(Prune::Cv1se) };
    let model = fit(&table(vec![Column::Numbers(numbers)], labels), &options);
    assert!(model.trees[0].leaves().all(|leaf| [0.0, 1.0].contains(&leaf.values[0])));
}

#[test]
fn held_out_scores_find_nothing_in_noise() {
    let data = uniform(400, 4, |_, random| random.below(2) as u32);
    let held_out = trained(&data, &pruned_by(Prune::Auto)).held_out.unwrap();
    for scores in [held_out, cross_validate(&data, &greedy(), 4, &|_| {}).unwrap()] {
        assert!(scores.rows == 400 && loss(&scores) > 0.43, "{scores:?}");
    }
}

#[test]
fn the_leaves_count_the_same_scores_as_the_rows() {
    let data = mixed(3, 100, 3);
    let options =
        Options { limits: Limits { max_depth: Some(3), ..Limits::default() }, ..greedy() };
    let trained = trained(&data, &options);
    let both = [trained.training_scores(&data, &options), score(&trained.model, &data)];
    let [ScoreDetail::Classes(a), ScoreDetail::Classes(b)] = both.map(|scores| scores.detail)
    else {
        panic!("these are classes");
    };
    assert_eq!((a.confusion, a.auc), (b.confusion, b.auc));
    assert!((a.log_loss - b.log_loss).abs() < 1e-12);
}

#[test]
fn the_default_tree_is_the_same_on_any_number_of_threads() {
    let data = mixed(4, 60, 2);
    let options = Options {
        limits: Limits { max_leaves: Some(3), ..Limits::default() },
        ..Options::default()
    };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| trained(&data, &options))
    });
    assert_eq!((one.model, one.held_out, one.sizes), (three.model, three.held_out, three.sizes));
}

#[test]
fn the_defaults_cope_with_nothing_to_learn() {
    let numbers = || vec![Column::Numbers((0..60).map(f64::from).collect())];
    let tables = [
        table(numbers(), Labels::Values(vec![0.1; 60])),
        table(numbers(), Labels::Classes(vec![1; 60])),
        table(
            vec![Column::Numbers(vec![f64::NAN; 60])],
            Labels::Classes((0..60).map(|row| row % 2).collect()),
        ),
        table(vec![Column::LeftOut], Labels::Values((0..60).map(f64::from).collect())),
    ];
    for data in tables {
        assert_eq!(fit(&data, &Options::default()).leaf_count(), 1);
    }
}
