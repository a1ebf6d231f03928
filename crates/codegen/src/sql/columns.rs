//! The columns that a query adds to its table. They have the names that `predict` gives them.

use std::collections::HashSet;

use treecast_model::{FeatureId, Model};

use super::stages::free_name;
use crate::{Error, Options};

/// A column that the query adds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name, without quotes.
    pub name: String,
    /// What it holds.
    pub meaning: Meaning,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The class's name, or the value.
    Prediction,
    /// The probability of this class.
    Probability(usize),
    /// This raw score.
    Margin(usize),
    /// The rule of a single tree's leaf, or the strongest features of an ensemble.
    Reason,
    /// The explained score before any split.
    Baseline,
    /// What this feature added to it.
    Contribution(FeatureId),
    /// The number of the leaf reached in this tree.
    Leaf(usize),
}

/// The columns that `options` ask for. A name that is taken gets a numeric suffix.
pub fn columns(model: &Model, options: &Options) -> Result<Vec<Column>, Error> {
    let grammar = options.sql.dialect()?.grammar();
    let features = model.features.iter().map(|feature| grammar.name_key(&feature.name));
    let mut taken = HashSet::<String>::from_iter(features);
    if let Some(name) = &options.sql.column
        && taken.contains(&grammar.name_key(name))
    {
        return Err(Error::Usage(format!(
            "--as {name:?} is the name of a feature; choose another"
        )));
    }
    if let Some(name) = &options.sql.column
        && grammar.name_key(name) == grammar.name_key(&model.target.name)
    {
        return Err(Error::Usage(format!(
            "--as {name:?} is the name of the target, which the query returns too if the table \
             has it; choose another"
        )));
    }
    if options.sql.proba && !model.target.is_classification() {
        return Err(Error::Usage("--proba needs classes, and this model is a regression".into()));
    }
    let column = |(name, meaning): (String, Meaning)| Column {
        name: free_name(&name, |name| taken.insert(grammar.name_key(name))),
        meaning,
    };
    Ok(wanted(model, options).into_iter().map(column).collect())
}

/// Each column, with the name that it has unless that is taken.
pub(super) fn wanted(model: &Model, options: &Options) -> Vec<(String, Meaning)> {
    let (sql, is_single) = (&options.sql, model.single_tree().is_some());
    let classes = || model.target.classes.iter().enumerate();
    let first = sql.column.as_deref().unwrap_or("prediction");
    let mut wanted = vec![(first.to_owned(), Meaning::Prediction)];
    if sql.proba {
        wanted.extend(classes().map(|(at, name)| (format!("p_{name}"), Meaning::Probability(at))));
    }
    if sql.margin && model.score_count() == 1 {
        wanted.push(("margin".into(), Meaning::Margin(0)));
    } else if sql.margin {
        wanted.extend(classes().map(|(at, name)| (format!("margin_{name}"), Meaning::Margin(at))));
    }
    if options.explain {
        wanted.push(("reason".into(), Meaning::Reason));
    }
    if options.explain && !is_single {
        wanted.push(("baseline".into(), Meaning::Baseline));
        let contribution =
            |id| (format!("c_{}", model.feature(id).name), Meaning::Contribution(id));
        wanted.extend(model.used_features().into_iter().map(contribution));
    }
    if is_single && (options.explain || sql.leaf_id) {
        wanted.push(("leaf".into(), Meaning::Leaf(0)));
    } else if sql.leaf_id {
        let trees = 0..model.trees.len();
        wanted.extend(trees.map(|tree| (format!("leaf_{tree}"), Meaning::Leaf(tree))));
    }
    wanted
}
