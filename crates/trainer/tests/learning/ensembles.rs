//! Forests and boosted trees.

use std::collections::HashSet;

use treecast_data::{Column, Dataset, Labels};
use treecast_model::{Model, Prediction, ScoreDetail, Scores, Test};
use treecast_testkit::Random;
use treecast_trainer::{
    ClassWeight, Criterion, EnsembleOptions, Error, Limits, ModelKind, Options, score, train,
};

use crate::tables::{fit, greedy, mixed, table};

fn of(model: ModelKind, trees: Option<usize>) -> Options {
    Options {
        model,
        ensemble: EnsembleOptions { trees, ..Default::default() },
        ..Options::default()
    }
}

/// Boosting with nothing random in it.
fn plain_boosting(rounds: usize, learning_rate: f64, l2: f64) -> Options {
    let ensemble = EnsembleOptions {
        trees: Some(rounds),
        learning_rate: Some(learning_rate),
        l2: Some(l2),
        row_share: Some(1.0),
        feature_share: Some(1.0),
        ..Default::default()
    };
    Options { model: ModelKind::Boost, ensemble, ..Options::default() }
}

fn loss(scores: &Scores) -> f64 {
    match &scores.detail {
        ScoreDetail::Classes(scores) => 1.0 - scores.accuracy,
        ScoreDetail::Values(scores) => scores.rmse,
    }
}

fn value(model: &Model, row: &[f64]) -> f64 {
    model.margin(row)[0]
}

fn two_groups(labels: Labels) -> Dataset {
    table(vec![Column::Numbers(vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0])], labels)
}

#[test]
fn ensembles_beat_a_tree_and_their_held_out_scores_hold_on_new_rows() {
    for classes in [0, 2, 3] {
        let (data, fresh) = (mixed(1, 700, classes), mixed(2, 1500, classes));
        let single = loss(&score(&fit(&data, &greedy()), &fresh));
        let mut boosting = of(ModelKind::Boost, None);
        (boosting.ensemble.learning_rate, boosting.limits.max_depth) = (Some(0.3), Some(2));
        for options in [of(ModelKind::Forest, Some(30)), boosting] {
            let trained = train(&data, &options, &|_| {}).unwrap();
            let actual = loss(&score(&trained.model, &fresh));
            let promised = loss(&trained.held_out.unwrap());
            assert!(actual < single * 0.92, "{actual} against {single} by {options:?}");
            assert!((promised - actual).abs() < 0.05, "{promised}, not {actual} by {options:?}");
        }
    }
}

#[test]
fn a_forest_averages_the_shares_of_its_trees() {
    let data = mixed(3, 200, 3);
    let model = fit(&data, &of(ModelKind::Forest, Some(7)));
    let row = data.flat_row(0);
    let leaves = model.trees.iter().map(|tree| tree.leaf_for(&model.features, &row));
    assert_eq!(model.proba(&row)[1], leaves.map(|leaf| leaf.values[1]).sum::<f64>() / 7.0);
    let roots = HashSet::<_>::from_iter(model.trees.iter().map(|tree| {
        assert_eq!(tree.nodes()[0].weight(), Some(200.0));
        tree.splits().next().unwrap().feature
    }));
    assert!(roots.len() > 1, "the trees differ");
}

#[test]
fn a_forest_of_medians_draws_its_features_too() {
    let mut options =
        Options { criterion: Some(Criterion::Mae), ..of(ModelKind::Forest, Some(40)) };
    (options.ensemble.feature_share, options.limits.max_depth) = (Some(0.2), Some(1));
    let column = Column::Numbers((0..30).map(f64::from).collect());
    let data = table(vec![column; 5], Labels::Values((0..30).map(f64::from).collect()));
    assert_eq!(fit(&data, &options).used_features().len(), 5);
}

#[test]
fn a_forest_is_cut_back_on_noise_and_not_on_clean_rows() {
    let mut random = Random::new(4);
    let numbers = Vec::from_iter((0..600).map(|_| random.unit()));
    let clean = Vec::from_iter(numbers.iter().map(|x| (x * 60.0).sin()));
    let noisy = Vec::from_iter(numbers.iter().map(|x| x + random.unit() * 3.0));
    for (labels, is_cut) in [(clean, false), (noisy, true)] {
        let data = table(vec![Column::Numbers(numbers.clone())], Labels::Values(labels));
        let sized = of(ModelKind::Forest, Some(12));
        let full =
            Options { limits: Limits { max_depth: Some(999), ..sized.limits }, ..sized.clone() };
        let [sized, full] = [sized, full].map(|options| fit(&data, &options).leaf_count());
        assert_eq!(sized * 2 < full, is_cut, "{sized} leaves of {full}");
    }
}

#[test]
fn the_seed_changes_the_model() {
    let data = mixed(3, 100, 2);
    for kind in [ModelKind::Forest, ModelKind::Boost] {
        let [first, second] = [0, 1].map(|seed| fit(&data, &Options { seed, ..of(kind, Some(2)) }));
        assert_ne!(first, second);
    }
}

#[test]
fn a_round_of_boosting_takes_newtons_step() {
    let near = |found: f64, expected: f64| assert!((found - expected).abs() < 1e-4, "{found}");
    let values = two_groups(Labels::Values(vec![1.0, 2.0, 9.0, 10.0, 12.0, 14.0]));
    // From the mean of 8, by half of the residuals' sum over their count plus the penalty.
    near(value(&fit(&values, &plain_boosting(1, 0.5, 1.0)), &[1.0]), 8.0 + 0.5 * 12.0 / 4.0);
    let absolute = Options { criterion: Some(Criterion::Mae), ..plain_boosting(1, 1.0, 0.0) };
    near(value(&fit(&values, &absolute), &[0.0]), 2.0);

    let classes = two_groups(Labels::Classes(vec![0, 0, 1, 0, 1, 1]));
    near(value(&fit(&classes, &plain_boosting(1, 1.0, 1.0)), &[1.0]), 0.5 / (0.75 + 1.0));
}

#[test]
fn boosting_converges_on_the_weighted_shares() {
    let mut data = two_groups(Labels::Classes(vec![0, 1, 2, 0, 1, 2]));
    data.weights = Some(vec![10.0, 20.0, 20.0, 50.0, 10.0, 10.0]);
    let class_weight = Some(ClassWeight::Given(vec![("2".into(), 2.0)]));
    let model = fit(&data, &Options { class_weight, ..plain_boosting(60, 0.5, 0.0) });
    for (found, expected) in model.proba(&[1.0]).into_iter().zip([0.625, 0.125, 0.25]) {
        assert!((found - expected).abs() < 1e-3, "{found}, not {expected}");
    }
}

#[test]
fn the_scale_of_the_labels_does_not_matter() {
    let data = mixed(4, 150, 0);
    let Labels::Values(labels) = &data.labels else { unreachable!() };
    let model = fit(&data, &of(ModelKind::Boost, Some(3)));
    for factor in [2f64.powi(-500), 2f64.powi(400)] {
        let labels = Labels::Values(labels.iter().map(|label| label * factor).collect());
        let scaled = fit(&Dataset { labels, ..data.clone() }, &of(ModelKind::Boost, Some(3)));
        assert!(scaled.splits().eq(model.splits()));
    }
}

#[test]
fn boosting_stops_early_on_noise_unless_told_the_rounds() {
    let mut random = Random::new(9);
    let classes = Labels::Classes((0..200).map(|_| random.below(2) as u32).collect());
    let data = Dataset { labels: classes, ..mixed(1, 200, 2) };
    assert!(fit(&data, &of(ModelKind::Boost, None)).trees.len() < 10);
    assert_eq!(fit(&data, &of(ModelKind::Boost, Some(25))).trees.len(), 25);
}

#[test]
fn members_keep_to_the_limits_and_to_thresholds_that_a_byte_can_rank() {
    let data = mixed(6, 1500, 0);
    for kind in [ModelKind::Forest, ModelKind::Boost] {
        let limits = Limits { max_leaves: Some(80), min_leaf: 5, ..Limits::default() };
        let model = fit(&data, &Options { limits, ..of(kind, Some(30)) });
        let on_first = model.splits().filter(|split| split.feature.index() == 0);
        let thresholds = HashSet::<_>::from_iter(on_first.map(|split| match split.test {
            Test::Threshold(threshold) => threshold.to_bits(),
            Test::Levels { .. } => unreachable!(),
        }));
        assert!((100..=255).contains(&thresholds.len()), "{}", thresholds.len());
        assert!(model.trees.iter().all(|tree| tree.leaf_count() <= 80));
        let mut nodes = model.trees.iter().flat_map(|tree| tree.nodes());
        assert!(nodes.all(|node| node.weight().unwrap() >= 5.0));
    }
}

#[test]
fn constrained_features_move_the_score_only_one_way() {
    for (classes, criterion) in [(0, None), (0, Some(Criterion::Mae)), (2, None)] {
        let data = mixed(7, 500, classes);
        let mut options = Options { criterion, ..of(ModelKind::Boost, Some(15)) };
        // The truth falls and then rises with the first, and rises with the second.
        options.ensemble.increasing = vec!["x0, x3".into()];
        options.ensemble.decreasing = vec!["x1".into()];
        let model = fit(&data, &options);
        for (slot, sign) in [(0, 1.0), (1, -1.0)] {
            let mut moves = false;
            for mut row in (0..25).map(|row| data.flat_row(row)) {
                let scores = Vec::from_iter((-40..=40).map(|step| {
                    row[slot] = f64::from(step) / 40.0;
                    sign * value(&model, &row)
                }));
                assert!(scores.is_sorted(), "{criterion:?}, x{slot}: {scores:?}");
                moves |= scores[0] < scores[80];
            }
            assert!(moves || slot == 1);
        }
    }
}

#[test]
fn a_missing_value_or_level_that_tells_the_class_is_used() {
    let numbers = (0..60).map(|row| if row % 3 == 0 { f64::NAN } else { f64::from(row % 2) });
    let codes = (0..60).map(|row| if row % 3 == 1 { row % 2 * 299 } else { 5 + row % 2 });
    let columns = vec![Column::Numbers(numbers.collect()), Column::Codes(codes.collect())];
    let data = table(columns, Labels::Classes((0..60).map(|row| row % 3).collect()));
    for kind in [ModelKind::Forest, ModelKind::Boost] {
        let model = fit(&data, &of(kind, Some(20)));
        assert!(
            (0..60).all(|row| model.predict(&data.flat_row(row)) == Prediction::Class(row % 3))
        );
    }
}

#[test]
fn options_that_cannot_work_are_refused_by_name() {
    type Change = fn(&mut Options);
    let cases: [(usize, Change, &str); _] = [
        (2, |o| o.model = ModelKind::Tree, "--trees needs --model forest or boost"),
        (2, |o| o.ensemble.trees = Some(0), "--trees must be from 1"),
        (2, |o| o.ensemble.learning_rate = Some(f64::NAN), "--learning-rate must be above 0"),
        (2, |o| o.criterion = Some(Criterion::Gini), "--criterion needs --model tree or forest"),
        (2, |o| o.ensemble.increasing = vec!["y".into()], "\"y\", which is not a feature"),
        (2, |o| o.ensemble.decreasing = vec!["x4".into()], "\"x4\", which is not a number"),
        (3, |o| o.ensemble.increasing = vec!["x0".into()], "more than two classes"),
    ];
    for (classes, change, expected) in cases {
        let mut options = of(ModelKind::Boost, Some(1));
        change(&mut options);
        match train(&mixed(0, 30, classes), &options, &|_| {}) {
            Err(Error::Options(message)) => assert!(message.contains(expected), "{message}"),
            other => panic!("{expected}: {:?}", other.err()),
        }
    }
}
