//! The columns of a single tree. Each leaf's answers are worked out ahead of time, so all are exact.

use treecast_model::{Leaf, Model, Prediction, Tree};

use super::writer::Writer;
use super::{Column, Dialect, Meaning};
use crate::Error;

/// An expression for each column. `tree` is the model's, simplified as far as all columns allow.
pub(super) fn values(
    writer: &mut Writer<'_>,
    dialect: Dialect,
    tree: &Tree,
    columns: &[Column],
) -> Result<Vec<String>, Error> {
    let model = writer.model;
    let answers = |column: &Column| match column.meaning {
        Meaning::Reason => {
            Ok(model.leaf_rules().into_iter().flatten().map(|rule| dialect.text(&rule)).collect())
        }
        meaning => model.trees[0].leaves().map(|it| answer(model, dialect, meaning, it)).collect(),
    };
    let answers = columns.iter().map(answers).collect::<Result<Vec<_>, Error>>()?;
    writer.lookups(tree, &answers)
}

fn answer(model: &Model, dialect: Dialect, meaning: Meaning, leaf: &Leaf) -> Result<String, Error> {
    let totals = model.totals_of([leaf]);
    let value = match (meaning, model.prediction_from(&totals)) {
        (Meaning::Prediction, Prediction::Class(class)) => {
            return Ok(dialect.text(&model.target.classes[class]));
        }
        (Meaning::Prediction, Prediction::Value(value)) => value,
        (Meaning::Probability(class), _) => model.proba_from(&totals)[class],
        (Meaning::Margin(score), _) => model.margin_from(&totals)[score],
        _ => return Ok(leaf.number.to_string()),
    };
    dialect.double(value).ok_or_else(|| {
        let title = dialect.grammar().title;
        Error::Unsupported(format!("leaf {} gives {value}, which {title} cannot hold", leaf.number))
    })
}
