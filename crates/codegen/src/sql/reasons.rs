//! An ensemble's explanation, as [`Attribution::explain`] defines it.

use std::collections::BTreeMap;

use treecast_model::{
    Attribution, FeatureId, MAX_REASONS, Precision, Prediction, REASON_SEPARATOR, Ranking,
};

use super::ensemble::{first_greatest, pick};
use super::writer::{Series, Writer};
use crate::Error;

/// Stands for a feature where a row has no further reason.
const NO_FEATURE: &str = "-1";

/// The expressions of an explanation.
pub(super) struct Reasons {
    pub text: String,
    pub baseline: String,
    pub contributions: BTreeMap<FeatureId, String>,
}

/// Spells the predicted class, given what to answer for each.
type Class<'a> = dyn Fn(&dyn Fn(usize) -> String) -> String + 'a;

impl Reasons {
    pub fn new(writer: &mut Writer<'_>, class: &Class<'_>) -> Result<Self, Error> {
        let (model, grammar) = (writer.model, writer.grammar);
        let (attribution, features) = (Attribution::new(model), model.used_features());
        let scores = model.score_count();

        let series = |score: usize, id: FeatureId| Series {
            about: format!("from_{}", model.feature(id).name),
            start: 0.0,
            trees: attribution.feature_trees(score, id),
        };
        let all = features.iter().flat_map(|&id| (0..scores).map(move |score| series(score, id)));
        let totals = writer.totals(all.collect(), Precision::F64)?;

        let stages = &mut writer.stages;
        let is_classification = model.target.is_classification();
        let class = is_classification.then(|| stages.add("class", class(&|at| at.to_string())));
        stages.close();
        // The explained score is the predicted class's, or the only one.
        let explained = |by_score: &[String]| {
            let choices = by_score.iter().enumerate().map(|(at, it)| (at.to_string(), it.clone()));
            pick(class.as_deref().unwrap_or_default(), &Vec::from_iter(choices))
        };
        let contributions = Vec::from_iter(totals.chunks(scores).map(explained));
        let first = if is_classification { Prediction::Class(0) } else { Prediction::Value(0.0) };
        let strength = |contribution: &String| match (attribution.focus(first).ranking, &class) {
            (Ranking::Lowering, Some(class)) => format!("(2 * {class} - 1) * {contribution}"),
            (Ranking::Either, _) => format!("ABS({contribution})"),
            _ => contribution.clone(),
        };
        let strengths = Vec::from_iter(contributions.iter().map(strength));

        let baseline = attribution.baseline().iter().map(|&value| grammar.double(value));
        let names = features.iter().map(|&id| attribution.reason_text(&[id]));
        Ok(Self {
            baseline: explained(&Vec::from_iter(baseline)),
            text: strongest(writer, strengths, &Vec::from_iter(names)),
            contributions: features.into_iter().zip(contributions).collect(),
        })
    }
}

/// The names of the strongest features. Each round finds one, and counts it as 0 from then on.
fn strongest(writer: &mut Writer<'_>, strengths: Vec<String>, names: &[String]) -> String {
    let (grammar, stages) = (writer.grammar, &mut writer.stages);
    let strengths = Vec::from_iter(strengths.into_iter().map(|it| stages.add("strength", it)));
    let (mut found, mut parts) = (Vec::<String>::new(), Vec::new());
    for round in 0..MAX_REASONS.min(names.len()) {
        let left = strengths.iter().enumerate().map(|(at, strength)| {
            let earlier = found.join(", ");
            let unless_found = format!("CASE WHEN {at} IN ({earlier}) THEN 0 ELSE {strength} END");
            (if found.is_empty() { strength.clone() } else { unless_found }, at.to_string())
        });
        let choices = [(grammar.double(0.0), NO_FEATURE.to_owned())].into_iter().chain(left);
        let best = first_greatest(grammar, &Vec::from_iter(choices));
        stages.close();
        let best = stages.add(&format!("reason_{}", round + 1), best);

        let separator = if round == 0 { "" } else { REASON_SEPARATOR };
        let named = names.iter().enumerate();
        let named =
            named.map(|(at, name)| (at.to_string(), grammar.text(&[separator, name].concat())));
        let choices = named.chain([(NO_FEATURE.to_owned(), grammar.text(""))]);
        parts.push(pick(&best, &Vec::from_iter(choices)));
        found.push(best);
    }
    stages.close();
    if parts.is_empty() { grammar.text("") } else { grammar.concat(&parts) }
}
