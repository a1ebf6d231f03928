//! What an ensemble makes of its sums. Where the specification is silent, as it is on two classes
//! with one score, this follows ONNX Runtime.

use std::collections::HashSet;

use treecast_model::{DecisionRule, Link};

use super::graph::{CLASSIFIER, Pipeline};
use super::leaves::Leaves;
use super::proto::Node;
use crate::{Error, limits};

pub(super) struct Scoring {
    pub classes: Vec<String>,
    /// One per score.
    pub base: Vec<f64>,
    pub link: Link,
    pub rule: DecisionRule,
    /// Whether the sum is divided by the number of trees.
    pub averages: bool,
    pub note: Option<&'static str>,
}

fn refuse(what: impl std::fmt::Display) -> Error {
    Error::unsupported(
        format!("an ONNX ensemble with {what}"),
        "give the file of the library that trained it",
    )
}

impl Scoring {
    pub fn of(pipeline: &Pipeline<'_>, leaves: &mut Leaves) -> Result<Self, Error> {
        let Pipeline { ensemble, columns, exp_factor } = pipeline;
        let is_classifier = ensemble.operator == CLASSIFIER;
        let mut scoring = Self {
            classes: labels(ensemble)?,
            base: ensemble.numbers("base_values")?,
            link: match ensemble.text("post_transform")? {
                "" | "NONE" => Link::Identity,
                "LOGISTIC" if is_classifier => Link::Sigmoid(1.0),
                "SOFTMAX" if is_classifier => Link::Softmax,
                other => return Err(refuse(format!("the post_transform {other:?}"))),
            },
            rule: DecisionRule::Greatest,
            averages: match ensemble.text("aggregate_function")? {
                "" | "SUM" => false,
                "AVERAGE" => true,
                other => return Err(refuse(format!("the aggregate_function {other:?}"))),
            },
            note: None,
        };
        match (is_classifier, scoring.classes.len()) {
            (false, _) => scoring.for_regression(ensemble, *exp_factor)?,
            (true, 0 | 1) => return Err(refuse("fewer than two classes")),
            (true, 2) if leaves.all().iter().all(|weight| weight.score == 0) => {
                scoring.for_shared_score(leaves)?
            }
            (true, _) => scoring.for_score_per_class(leaves)?,
        }
        scoring.base.iter_mut().for_each(|base| *base = columns.precision.round(*base));
        Ok(scoring)
    }

    fn for_regression(
        &mut self,
        ensemble: &Node<'_>,
        exp_factor: Option<f64>,
    ) -> Result<(), Error> {
        if let Some(count) = ensemble.integer("n_targets")?.filter(|&count| count != 1) {
            return Err(Error::outputs(count));
        }
        self.require_base(1)?;
        if let Some(factor) = exp_factor {
            self.link = Link::Exp;
            self.base[0] += factor.ln();
        }
        Ok(())
    }

    fn for_shared_score(&mut self, leaves: &mut Leaves) -> Result<(), Error> {
        self.require_base(1)?;
        // The runtime takes a score for a probability if no leaf is negative.
        let is_share = leaves.all().iter().all(|weight| weight.value >= 0.0);
        match (self.link, is_share) {
            (Link::Softmax, _) => return Err(refuse("a softmax over one score")),
            (Link::Identity, false) => {
                leaves.mirror();
                self.base.insert(0, -self.base[0]);
            }
            (Link::Sigmoid(_), true) => {
                self.rule = DecisionRule::Above(0.5);
                self.note = Some(
                    "no leaf is negative, so the second class needs a raw score above 0.5 and not \
                     0, as in ONNX Runtime",
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn for_score_per_class(&mut self, leaves: &Leaves) -> Result<(), Error> {
        let has_base = !self.base.is_empty();
        if self.classes.len() == 2 {
            if has_base {
                return Err(refuse("two classes, each with its own score and base"));
            }
            self.note = Some(
                "each of the two classes has a score, and the greater one wins; ONNX Runtime's \
                 label for such a model can contradict its scores",
            );
        }
        let all_positive = leaves.all().iter().all(|weight| weight.value > 0.0);
        // The runtime passes over a class that got no weight, where a score of 0 might win.
        if !has_base && !all_positive && always_scored(leaves) < self.classes.len() {
            return Err(refuse("a class that some rows leave without a score"));
        }
        self.require_base(self.classes.len())
    }

    fn require_base(&mut self, score_count: usize) -> Result<(), Error> {
        if ![0, score_count].contains(&self.base.len()) {
            return Err(refuse(format!(
                "{} base values for {score_count} scores",
                self.base.len()
            )));
        }
        self.base.resize(score_count, 0.0);
        Ok(())
    }
}

fn labels(ensemble: &Node<'_>) -> Result<Vec<String>, Error> {
    let (texts, integers) =
        (ensemble.texts("classlabels_strings")?, ensemble.integers("classlabels_int64s")?);
    limits::CLASSES.admit(texts.len() + integers.len())?;
    Ok(texts.into_iter().map(Into::into).chain(integers.iter().map(i64::to_string)).collect())
}

/// The number of scores to which every leaf of some tree adds.
fn always_scored(leaves: &Leaves) -> usize {
    let mut scored = HashSet::new();
    for tree in leaves.all().chunk_by(|a, b| a.tree == b.tree) {
        let leaf_count = tree.chunk_by(|a, b| a.node == b.node).count();
        let mut scores: Vec<usize> = tree.iter().map(|weight| weight.score).collect();
        scores.sort_unstable();
        scored.extend(
            scores.chunk_by(usize::eq).filter(|run| run.len() == leaf_count).map(|run| run[0]),
        );
    }
    scored.len()
}
