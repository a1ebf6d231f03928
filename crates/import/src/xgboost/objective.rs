//! What an objective makes of the base score and of the sum.

use treecast_model::{DecisionRule, Link};

use super::records::{Learner, Version, Wrapper};
use crate::{Error, limits};

/// The greatest score whose sigmoid, worked out in f32, is still one half.
const HALF_PROBABILITY_CUT: f64 = 0.75 * f32::EPSILON as f64;

/// From this release, a base probability is kept this far from 0 and 1.
const CLAMPED_FROM: Version = [3, 2, 0];
const CLAMP: f32 = 1e-6;

pub(super) struct Objective {
    /// The raw score before any tree, for each score.
    pub base: Vec<f64>,
    pub class_count: usize,
    pub link: Link,
    pub rule: DecisionRule,
}

impl Objective {
    pub fn of(learner: &Learner, wrapper: &Wrapper, version: Version) -> Result<Self, Error> {
        let shape = &learner.learner_model_param;
        let stated_classes = limits::CLASSES.admit(shape.num_class.0)?;
        let estimator = wrapper.estimator_type.as_deref();
        let mut rule = DecisionRule::Greatest;
        let (link, class_count) = match learner.objective.name.as_str() {
            "multi:softmax" | "multi:softprob" => (Link::Softmax, stated_classes),
            name @ ("binary:logistic" | "reg:logistic") => {
                if estimator.map_or(name == "reg:logistic", |estimator| estimator != "classifier") {
                    (Link::Sigmoid(1.0), 0)
                } else {
                    rule = DecisionRule::Above(HALF_PROBABILITY_CUT);
                    (Link::Sigmoid(1.0), 2)
                }
            }
            "binary:hinge" => (Link::Step, 2),
            // `XGBClassifier` takes the raw score for a probability, and tests it against a half.
            "binary:logitraw" if estimator == Some("classifier") => (Link::Identity, 2),
            "binary:logitraw"
            | "reg:squarederror"
            | "reg:linear"
            | "reg:squaredlogerror"
            | "reg:pseudohubererror"
            | "reg:absoluteerror"
            | "reg:quantileerror"
            | "reg:expectileerror"
            | "rank:pairwise"
            | "rank:ndcg"
            | "rank:map" => (Link::Identity, 0),
            "count:poisson" | "reg:gamma" | "reg:tweedie" | "survival:cox" | "survival:aft" => {
                (Link::Exp, 0)
            }
            unknown => return Err(Error::objective("XGBoost", unknown)),
        };
        // A custom objective is saved as squared error, whatever the number of classes.
        let class_count =
            if link == Link::Identity && stated_classes > 1 { stated_classes } else { class_count };
        let score_count = stated_classes.max(1);
        let outputs = shape.num_target.map_or(1, |count| count.0);
        if outputs > 1 || score_count > class_count.max(1) {
            return Err(Error::outputs(outputs.max(score_count)));
        }
        let stored = base_scores(&shape.base_score, score_count)?;
        let base = stored.into_iter().map(|score| raw_score(score, link, version).into()).collect();
        Ok(Self { base, class_count, link, rule })
    }
}

/// One number for all scores or, from XGBoost 3.1, a list in brackets.
fn base_scores(text: &str, score_count: usize) -> Result<Vec<f32>, Error> {
    let listed = text.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse());
    match listed.collect::<Result<Vec<f32>, _>>() {
        Ok(scores) if scores.len() == 1 => Ok(scores.repeat(score_count)),
        Ok(scores) if scores.len() == score_count => Ok(scores),
        _ => Err(Error::damaged("base_score", format!("it is not {score_count} numbers"))),
    }
}

/// Undoes the link in f32, through the platform's `logf` as XGBoost does: no other way of taking
/// the logarithm always gives its last bit.
fn raw_score(base_score: f32, link: Link, version: Version) -> f32 {
    match link {
        Link::Sigmoid(_) => {
            let margin = if version >= CLAMPED_FROM { CLAMP } else { 0.0 };
            -(1.0 / base_score.clamp(margin, 1.0 - margin) - 1.0).ln()
        }
        Link::Exp => base_score.ln(),
        _ => base_score,
    }
}
