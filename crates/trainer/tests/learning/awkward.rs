//! Tables and ties that trip learners up.

use treecast_data::{Column, Dataset, Labels};
use treecast_model::{Model, Prediction, Test};
use treecast_testkit::Random;
use treecast_trainer::{Algorithm, Criterion, EnsembleOptions, Limits, ModelKind, Options};

use crate::tables::{fit, greedy, mixed, table};

fn every_kind() -> [Options; 3] {
    let ensemble = EnsembleOptions { trees: Some(4), ..Default::default() };
    let of = |model| Options { model, ensemble: ensemble.clone(), ..Options::default() };
    [greedy(), of(ModelKind::Forest), of(ModelKind::Boost)]
}

fn fits_exactly(model: &Model, data: &Dataset) -> bool {
    (0..data.row_count()).all(|row| {
        model.predict(&data.flat_row(row))
            == match &data.labels {
                Labels::Classes(classes) => Prediction::Class(classes[row] as usize),
                Labels::Values(values) => Prediction::Value(values[row]),
            }
    })
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let limited = |limits| Options { limits, ..greedy() };
    let [_, mut forest, boost] = every_kind();
    forest.limits.max_depth = Some(5);
    forest.ensemble.trees = Some(2);
    let deep = limited(Limits { max_depth: Some(7), ..Limits::default() });
    let best_first = limited(Limits { max_leaves: Some(12), ..Limits::default() });
    let c45 = Options { algorithm: Algorithm::C45, ..best_first.clone() };
    let absolute = Options { criterion: Some(Criterion::Mae), ..best_first.clone() };
    let stopping = Options { model: ModelKind::Boost, ..Options::default() };
    // The large tables are past the size at which a single node's work is shared.
    let cases = [
        (deep, 34_000, 0),
        (best_first, 34_000, 4),
        (c45, 14_000, 2),
        (absolute, 1_000, 0),
        (forest, 34_000, 3),
        (boost, 34_000, 2),
        (stopping, 80, 3),
    ];
    for (options, rows, classes) in cases {
        let mut data = mixed(5, rows, classes);
        data.weights = Some((0..rows).map(|row| 0.1 + (row % 7) as f64 / 3.0).collect());
        let [alone, shared] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| fit(&data, &options).to_json())
        });
        assert!(alone == shared, "{options:?}");
    }
}

#[test]
fn tables_with_nothing_to_learn_give_their_one_answer() {
    let varied = Column::Numbers(vec![1.0, 2.0, 3.0]);
    let blank = vec![Column::Numbers(vec![f64::NAN; 3]), Column::Codes(vec![Column::MISSING; 3])];
    let tables = [
        table(vec![varied.clone()], Labels::Values(vec![0.1; 3])),
        table(vec![varied.clone()], Labels::Classes(vec![0; 3])),
        table(vec![varied.clone()], Labels::Classes(vec![1; 3])),
        table(vec![varied], Labels::Classes(vec![2; 3])),
        table(vec![Column::Numbers(vec![4.0])], Labels::Values(vec![-7e300])),
        table(blank, Labels::Classes(vec![1; 3])),
        table(vec![Column::LeftOut], Labels::Values(vec![2.0; 3])),
    ];
    for data in &tables {
        for options in every_kind() {
            let model = fit(data, &options);
            assert!(model.depth() == 0 && fits_exactly(&model, data), "{options:?} on {data:?}");
        }
    }
}

#[test]
fn distinct_doubles_stay_distinct() {
    let close = [1.7e12, 1.0, 5e-324, -1e300].map(|x: f64| [x, x.next_up()]);
    let mut numbers = Vec::from_iter((0..600).map(|step| 2.0 + f64::from(step) * 1e-9));
    numbers.extend(close.as_flattened().iter().chain(&[
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ]));
    let classes = Labels::Classes((0..numbers.len() as u32).map(|row| row % 2).collect());
    let data = table(vec![Column::Numbers(numbers)], classes);
    assert!(fits_exactly(&fit(&data, &greedy()), &data));
}

#[test]
fn labels_of_any_size_are_told_apart() {
    let labels = vec![1e15, 1e15 + 1.0, 1e-300, 2e-300, -1e150, 1e150, 0.0, 3.0];
    let data =
        table(vec![Column::Numbers((0..8).map(f64::from).collect())], Labels::Values(labels));
    assert!(fits_exactly(&fit(&data, &greedy()), &data));
}

#[test]
fn a_chain_thousands_deep_is_grown() {
    let column = Column::Numbers((0..2001).map(f64::from).collect());
    let data = table(vec![column], Labels::Classes((0..2001).map(|row| row % 2).collect()));
    assert_eq!(fit(&data, &greedy()).depth(), 2000);
}

#[test]
fn of_equal_splits_the_first_column_and_lowest_threshold_win() {
    let column = Column::Numbers(vec![1.0, 2.0, 3.0, 4.0]);
    let data = table(vec![column.clone(), column], Labels::Classes(vec![0, 1, 1, 0]));
    let model = fit(&data, &greedy());
    assert_eq!(model.used_features().len(), 1);
    let root = model.splits().next().unwrap();
    assert_eq!((root.feature.index(), &root.test), (0, &Test::Threshold(1.5)));
}

#[test]
fn a_column_of_ids_does_not_beat_the_signal() {
    let mut random = Random::new(2);
    let signal = Vec::from_iter((0..3000).map(|_| random.unit()));
    let classes = signal.iter().map(|x| (x * 2.0 + random.unit()) as u32).collect();
    let ids = Column::Codes((0..3000).collect());
    let thousand = Column::Codes((0..3000).map(|row| row % 1000).collect());
    let data = table(vec![ids, thousand, Column::Numbers(signal)], Labels::Classes(classes));
    for algorithm in [Algorithm::Cart, Algorithm::Id3, Algorithm::C45] {
        let limits = Limits { max_depth: Some(1), ..Limits::default() };
        let model = fit(&data, &Options { algorithm, limits, ..greedy() });
        assert_eq!(model.used_features()[0].index(), 2, "{algorithm}");
    }
}

#[test]
fn a_whole_weight_is_as_many_rows() {
    fn repeated<T: Copy>(values: &[T]) -> Vec<T> {
        values.iter().enumerate().flat_map(|(row, &value)| vec![value; 1 + row % 3]).collect()
    }
    let mut weighted = mixed(8, 200, 3);
    let Labels::Classes(classes) = &weighted.labels else { unreachable!() };
    let columns = weighted.columns.iter().map(|column| match column {
        Column::Numbers(numbers) => Column::Numbers(repeated(numbers)),
        Column::Codes(codes) => Column::Codes(repeated(codes)),
        Column::LeftOut => Column::LeftOut,
    });
    let copied = table(columns.collect(), Labels::Classes(repeated(classes)));
    weighted.weights = Some((0..200).map(|row| f64::from(1 + row % 3)).collect());
    let [weighted, copied] = [&weighted, &copied].map(|data| fit(data, &greedy()));
    assert!(weighted.splits().eq(copied.splits()) && weighted.leaf_count() > 20);
    assert!(weighted.trees[0].leaves().eq(copied.trees[0].leaves()));
}
