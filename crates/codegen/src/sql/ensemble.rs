//! The columns of an ensemble: sums of trees, and what follows from them.

use treecast_model::{BaseOrder, Decision, Link, Precision, Tree};

use super::grammar::{Grammar, fill};
use super::reasons::Reasons;
use super::writer::{Series, Writer, with_values};
use super::{Column, Meaning};
use crate::Error;

/// `EXP` neither overflows nor underflows from minus this to this.
const SAFE_EXPONENT: u32 = 709;

/// An expression for each column. `trees` are the model's, simplified as far as all columns allow.
pub(super) fn values(
    writer: &mut Writer<'_>,
    trees: &[Tree],
    columns: &[Column],
) -> Result<Vec<String>, Error> {
    let (model, grammar) = (writer.model, writer.grammar);
    let asks = |wanted: fn(Meaning) -> bool| columns.iter().any(|column| wanted(column.meaning));

    let totals = totals(writer, trees)?;
    let scores = Vec::from_iter((0..totals.len()).map(|at| score(writer, &totals[at], at)));
    let class =
        |answer: &dyn Fn(usize) -> String| class(grammar, model.decision(), &scores, answer);
    let needs_link =
        !model.target.is_classification() || asks(|it| matches!(it, Meaning::Probability(_)));
    let linked = if needs_link { link(writer, &scores) } else { Vec::new() };
    let explains = asks(|meaning| meaning == Meaning::Reason);
    let reasons = explains.then(|| Reasons::new(writer, &class)).transpose()?;
    let reasons = || reasons.as_ref().expect("a reason among the columns");

    let value = |column: &Column| {
        Ok(match column.meaning {
            Meaning::Prediction if !model.target.is_classification() => linked[0].clone(),
            Meaning::Prediction => class(&|class| grammar.text(&model.target.classes[class])),
            Meaning::Probability(0) if scores.len() == 1 && model.target.classes.len() == 2 => {
                format!("1 - {}", linked[0])
            }
            Meaning::Probability(class) => linked[class.min(scores.len() - 1)].clone(),
            Meaning::Margin(score) if model.sum.undivided_margin => {
                widened(writer, totals[score].clone())
            }
            Meaning::Margin(score) => scores[score].clone(),
            Meaning::Reason => reasons().text.clone(),
            Meaning::Baseline => reasons().baseline.clone(),
            Meaning::Contribution(feature) => reasons().contributions[&feature].clone(),
            Meaning::Leaf(tree) => writer.leaf_number(&trees[tree])?,
        })
    };
    columns.iter().map(value).collect()
}

fn totals(writer: &mut Writer<'_>, trees: &[Tree]) -> Result<Vec<String>, Error> {
    let sum = &writer.model.sum;
    let series = |(score, start): (usize, f64)| {
        let part = |tree: &Tree| {
            let offset = score.checked_sub(tree.first_score()).filter(|&at| at < tree.width())?;
            Some(with_values(tree, |leaf| leaf.values[offset]))
        };
        let about = match writer.model.target.classes.get(score) {
            Some(class) if sum.base.len() > 1 => format!("total_{class}"),
            _ => "total".into(),
        };
        Series { about, start, trees: trees.iter().filter_map(part).collect() }
    };
    let all = sum.start().into_iter().enumerate().map(series).collect();
    writer.totals(all, sum.precision)
}

/// A total as a double.
fn widened(writer: &Writer<'_>, total: String) -> String {
    match writer.model.sum.precision {
        Precision::F64 => total,
        Precision::F32 => fill(writer.grammar.to_double, &total),
    }
}

/// Spells [`treecast_model::Sum::finish`] for one total.
fn score(writer: &Writer<'_>, total: &str, index: usize) -> String {
    let (grammar, sum) = (writer.grammar, &writer.model.sum);
    let step = |score: String, operator: char, constant: f64| {
        let exact = format!("({score} {operator} {})", grammar.double(constant));
        match (sum.precision, grammar.to_single) {
            (Precision::F32, Some(pattern)) => widened(writer, fill(pattern, &exact)),
            _ => exact,
        }
    };
    let mut score = widened(writer, total.into());
    if sum.divisor != 1.0 {
        score = step(score, '/', sum.divisor);
    }
    if sum.base_order == BaseOrder::Last {
        score = step(score, '+', sum.base[index]);
    }
    score
}

/// Spells [`Decision::class`], with `answer` for each class.
fn class(
    grammar: &Grammar,
    decision: Decision,
    scores: &[String],
    answer: &dyn Fn(usize) -> String,
) -> String {
    let greatest_but = |excluded: Option<usize>| {
        let classes = (0..scores.len()).filter(|&class| Some(class) != excluded);
        let choices = classes.map(|class| (scores[class].clone(), answer(class)));
        first_greatest(grammar, &Vec::from_iter(choices))
    };
    let either = |test: String, passed: usize, otherwise: String| {
        format!("CASE WHEN {test} THEN {} ELSE {otherwise} END", answer(passed))
    };
    match decision {
        Decision::Greatest => greatest_but(None),
        Decision::Above(cut) if cut.is_infinite() => answer(usize::from(cut < 0.0)),
        Decision::Above(cut) => {
            either(format!("{} > {}", scores[0], grammar.threshold(cut)), 1, answer(0))
        }
        Decision::Prefer { class, .. } if scores.len() == 1 => answer(class),
        Decision::Prefer { class, share } => {
            let test = format!("{} >= {}", scores[class], grammar.threshold(share));
            either(test, class, greatest_but(Some(class)))
        }
    }
}

/// Of these pairs of a number and an answer, the answer of the first with the greatest number.
pub(super) fn first_greatest(grammar: &Grammar, choices: &[(String, String)]) -> String {
    match choices {
        [(_, only)] => only.clone(),
        [(a, first), (b, second)] => format!("CASE WHEN {a} >= {b} THEN {first} ELSE {second} END"),
        _ => {
            let numbers = Vec::from_iter(choices.iter().map(|(number, _)| number.clone()));
            pick(&grammar.greatest(&numbers), choices)
        }
    }
}

/// The answer of the first pair whose key equals `value`, or else of the last.
pub(super) fn pick(value: &str, choices: &[(String, String)]) -> String {
    let ((_, last), others) = choices.split_last().expect("a choice");
    let arms = others.iter().map(|(key, answer)| format!("\n  WHEN {key} THEN {answer}"));
    match String::from_iter(arms).as_str() {
        "" => last.clone(),
        arms => format!("CASE {value}{arms}\n  ELSE {last}\nEND"),
    }
}

/// Spells [`Link::apply`].
fn link(writer: &mut Writer<'_>, scores: &[String]) -> Vec<String> {
    let grammar = writer.grammar;
    // Below the bound, the true value is less than the least normal double.
    let exp = |power: &str| match grammar.exp_fails {
        true => format!("EXP(GREATEST({power}, -{SAFE_EXPONENT}))"),
        false => format!("EXP({power})"),
    };
    let each = |spell: &dyn Fn(&String) -> String| Vec::from_iter(scores.iter().map(spell));
    match writer.model.link {
        Link::Identity => scores.to_vec(),
        Link::Exp => each(&|score| exp(score)),
        Link::SignedSquare => each(&|score| format!("{score} * ABS({score})")),
        Link::Step => {
            let [zero, one] = [0.0, 1.0].map(|value| grammar.double(value));
            each(&|score| format!("CASE WHEN {score} > 0 THEN {one} ELSE {zero} END"))
        }
        Link::Sigmoid(scale) => each(&|score| {
            let mut power = format!("{} * {score}", grammar.threshold(-scale));
            if grammar.exp_fails {
                power = format!("LEAST({power}, {SAFE_EXPONENT})");
            }
            format!("1 / (1 + {})", exp(&power))
        }),
        Link::Softmax => {
            let stages = &mut writer.stages;
            let greatest = stages.add("greatest", grammar.greatest(scores));
            stages.close();
            let weights = each(&|score| exp(&format!("{score} - {greatest}")));
            let weights = Vec::from_iter(weights.into_iter().map(|it| stages.add("weight", it)));
            stages.close();
            let total = stages.add("weights", weights.join(" + "));
            stages.close();
            weights.iter().map(|weight| format!("{weight} / {total}")).collect()
        }
    }
}
