//! A flat row as the cells of a table, and the cells that a query must add to it.

use treecast_codegen::LINK_ULPS;
use treecast_codegen::sql::{Column, Meaning};
use treecast_model::{Attribution, Explanation, Feature, Model, Precision, Prediction, Value};

use crate::answer::Answer;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Null,
    Number(f64),
    Text(String),
}

/// What a column must hold, and how far from it a number may be.
pub(super) struct Expected {
    pub cell: Cell,
    pub slack: f64,
}

/// A cell that means what `slot` does. Where there are several, they take turns by `turn`.
pub(super) fn input(feature: &Feature, slot: f64, turn: usize) -> Cell {
    let spellings = feature.spellings();
    let text = match feature.read(slot) {
        _ if feature.is_number() => {
            return if slot.is_nan() && turn.is_multiple_of(2) {
                Cell::Null
            } else {
                Cell::Number(slot)
            };
        }
        Value::Missing => match turn % (feature.missing.len() + 2) {
            0 => return Cell::Null,
            1 => String::new(),
            other => feature.missing[other - 2].clone(),
        },
        Value::Level(code) => {
            let own = Vec::from_iter(spellings.iter().filter(|(_, it)| *it == code));
            own.get(turn % own.len().max(1)).map_or(feature.level_name(code), |it| it.0).into()
        }
        _ => unseen(feature, &spellings, turn),
    };
    Cell::Text(if turn.is_multiple_of(3) { format!(" {text} ") } else { text })
}

/// A text that is no level, and that a careless comparison would take for one.
fn unseen(feature: &Feature, spellings: &[(&str, u32)], turn: usize) -> String {
    let level = spellings.get(turn % spellings.len().max(1)).map_or("", |it| it.0);
    let is_known = |text: &String| {
        text.is_empty()
            || feature.missing.contains(text)
            || spellings.iter().any(|(known, _)| known == text)
    };
    // A boolean is known in any case.
    let shouted = (feature.type_name() == "category").then(|| level.to_uppercase());
    let padded = (1..).map(|count| format!("{level}{}", "\u{a0}".repeat(count)));
    shouted.into_iter().chain(padded).find(|text| !is_known(text)).expect("endless texts")
}

/// The model's answers, from its evaluator.
pub(super) struct Oracle<'a> {
    model: &'a Model,
    columns: &'a [Column],
    rules: Option<Vec<String>>,
    attribution: Option<Attribution<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(model: &'a Model, columns: &'a [Column]) -> Self {
        let explains = columns.iter().any(|column| column.meaning == Meaning::Reason);
        let rules = explains.then(|| model.leaf_rules()).flatten();
        let attribution = (explains && rules.is_none()).then(|| Attribution::new(model));
        Self { model, columns, rules, attribution }
    }

    /// What each column must hold for `row`.
    pub fn expected(&self, row: &[f64]) -> Vec<Expected> {
        let model = self.model;
        let totals = model.totals(row);
        let prediction = model.prediction_from(&totals);
        let explanation = self.attribution.as_ref().map(|it| it.explain(row, prediction));
        let explained = || -> &Explanation { explanation.as_ref().expect("an explained ensemble") };
        let leaf = |tree: usize| model.trees[tree].leaf_for(&model.features, row).number;

        let exact = |cell| Expected { cell, slack: 0.0 };
        let answer = |answer: Answer, at: usize| {
            let numbers = answer.of(model, &totals);
            let slack = answer.slack(model, &numbers, Precision::F64, LINK_ULPS)[at];
            Expected { cell: Cell::Number(numbers[at]), slack }
        };
        let expected = |column: &Column| match (column.meaning, prediction) {
            (Meaning::Prediction, Prediction::Class(class)) => {
                exact(Cell::Text(model.target.classes[class].clone()))
            }
            (Meaning::Prediction, _) => answer(Answer::Prediction, 0),
            (Meaning::Probability(class), _) => answer(Answer::Probabilities, class),
            (Meaning::Margin(score), _) => answer(Answer::Margin, score),
            (Meaning::Leaf(tree), _) => exact(Cell::Number(leaf(tree).into())),
            (Meaning::Baseline, _) => exact(Cell::Number(explained().baseline)),
            (Meaning::Contribution(id), _) => {
                exact(Cell::Number(explained().contributions[id.index()]))
            }
            (Meaning::Reason, _) => exact(Cell::Text(match (&self.rules, &self.attribution) {
                (Some(rules), _) => rules[leaf(0) as usize].clone(),
                (_, Some(attribution)) => attribution.reason_text(&explained().reasons),
                _ => unreachable!("a reason is a rule or an attribution"),
            })),
        };
        self.columns.iter().map(expected).collect()
    }
}
