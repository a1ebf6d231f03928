//! Scores a whole way of training by k-fold cross-validation.

use treecast_data::{Column, Dataset, Labels};
use treecast_model::Scores;

use super::Answers;
use crate::folds::Folds;
use crate::{Error, Observer, Options, Progress, train};

/// Trains `count` times, each without one fold of the rows, and scores every row by the model that
/// lacked it. Each training does its own tuning.
pub fn cross_validate(
    data: &Dataset,
    options: &Options,
    count: usize,
    observer: Observer,
) -> Result<Scores, Error> {
    let rows = Vec::from_iter(0..data.row_count() as u32);
    if !(2..=rows.len()).contains(&count) {
        let most = rows.len();
        return Err(Error::options(format!("--folds must be from 2 to the {most} rows")));
    }
    let (folds, mut answers) = (Folds::new(data, &rows, count, options.seed), Answers::default());
    for fold in 0..count {
        let done = fold as f64 / count as f64;
        let progress = |_| observer(Progress { stage: "cross-validating", done });
        let model = train(&subset(data, &folds.outside(&[fold])), options, &progress)?.model;
        answers.ask(&model, data, &folds.inside(fold));
    }
    Ok(answers.score(&data.target))
}

pub(crate) fn subset(data: &Dataset, rows: &[u32]) -> Dataset {
    fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
        rows.iter().map(|&row| values[row as usize]).collect()
    }
    let column = |column: &Column| match column {
        Column::Numbers(numbers) => Column::Numbers(pick(numbers, rows)),
        Column::Codes(codes) => Column::Codes(pick(codes, rows)),
        Column::LeftOut => Column::LeftOut,
    };
    Dataset {
        features: data.features.clone(),
        columns: data.columns.iter().map(column).collect(),
        target: data.target.clone(),
        labels: match &data.labels {
            Labels::Classes(classes) => Labels::Classes(pick(classes, rows)),
            Labels::Values(values) => Labels::Values(pick(values, rows)),
        },
        weights: data.weights.as_ref().map(|weights| pick(weights, rows)),
    }
}
