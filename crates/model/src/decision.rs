//! How scores become a class.

use std::str::FromStr;

use crate::error::require;
use crate::{Link, last_double_where};

/// A model's rule for choosing a class, as its author gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum DecisionRule {
    /// The most likely class, and the first of them on a tie.
    #[default]
    Greatest,
    /// For two classes with one score: the second class if the score is above this value.
    /// It carries an imported library's own tie rule.
    Above(f64),
    /// A chosen class whenever it is likely enough.
    Cutoff(Cutoff),
}

/// Predicts `class` when its probability is at least `probability`. Written `CLASS=P`.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cutoff {
    /// The class's name.
    pub class: String,
    /// From 0 to 1.
    pub probability: f64,
}

impl FromStr for Cutoff {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // From the right, because a class may hold `=`, as `<=50K` does.
        text.rsplit_once('=')
            .and_then(|(class, probability)| {
                let probability = probability.parse().ok().filter(|p| (0.0..=1.0).contains(p))?;
                Some(Self { class: class.into(), probability })
            })
            .ok_or_else(|| "expected CLASS=P with P from 0 to 1, such as `bad=0.17`".into())
    }
}

impl std::fmt::Display for Cutoff {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}={}", self.class, self.probability)
    }
}

/// A [`DecisionRule`] restated on the scores alone, so that no class depends on `exp`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// The class with the first greatest score.
    Greatest,
    /// Class 1 if the only score is above this value, which may be infinite; else class 0.
    Above(f64),
    /// `class` if its score is at least `share`; else the first greatest of the other classes.
    #[expect(missing_docs, reason = "described above")]
    Prefer { class: usize, share: f64 },
}

impl Decision {
    /// The index of the class that these scores give.
    pub fn class(self, scores: &[f64]) -> usize {
        let first_greatest = |excluded: Option<usize>| {
            (0..scores.len())
                .filter(|&class| Some(class) != excluded)
                .reduce(|best, class| if scores[class] > scores[best] { class } else { best })
                .unwrap_or(0)
        };
        match self {
            Self::Greatest => first_greatest(None),
            Self::Above(cut) => usize::from(scores[0] > cut),
            Self::Prefer { class, share } if scores[class] >= share => class,
            Self::Prefer { class, .. } => first_greatest(Some(class)),
        }
    }
}

impl DecisionRule {
    /// Restates the rule for a model with these classes, number of scores and link.
    pub fn resolve(
        &self,
        classes: &[String],
        score_count: usize,
        link: Link,
    ) -> Result<Decision, String> {
        let shared_score = classes.len() == 2 && score_count == 1;
        match self {
            Self::Greatest if shared_score => {
                Ok(Decision::Above(if link == Link::Identity { 0.5 } else { 0.0 }))
            }
            Self::Greatest => Ok(Decision::Greatest),
            Self::Above(cut) => {
                require!(shared_score, "`above` needs two classes that share one score");
                require!(!cut.is_nan(), "`above` is not a number");
                Ok(Decision::Above(*cut))
            }
            Self::Cutoff(Cutoff { class: name, probability }) => {
                let share = *probability;
                require!(!classes.is_empty(), "a cut-off needs classes, and this is a regression");
                require!((0.0..=1.0).contains(&share), "the cut-off {share} is not from 0 to 1");
                let class = classes.iter().position(|class| class == name).ok_or_else(|| {
                    format!("the cut-off names {name:?}, but the classes are {classes:?}")
                })?;
                if shared_score {
                    return Ok(Decision::Above(score_cut(link, class, share)));
                }
                require!(
                    link == Link::Identity,
                    "a cut-off cannot be exact here, because each probability of this model comes \
                     through `exp`; compare the predicted probability with {share} instead"
                );
                Ok(Decision::Prefer { class, share })
            }
        }
    }
}

/// The greatest score at which a cut-off on `class` still gives class 0.
fn score_cut(link: Link, class: usize, share: f64) -> f64 {
    let gives_second = |score: f64| {
        let mut second = [score];
        link.apply(&mut second);
        if class == 1 { second[0] >= share } else { 1.0 - second[0] < share }
    };
    last_double_where(|score| !gives_second(score)).unwrap_or(f64::NEG_INFINITY)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(cutoff: &str, classes: &[&str], scores: usize, link: Link) -> Decision {
        let classes: Vec<String> = classes.iter().map(|&class| class.into()).collect();
        DecisionRule::Cutoff(cutoff.parse().unwrap()).resolve(&classes, scores, link).unwrap()
    }

    #[test]
    fn a_tie_goes_to_the_first_class() {
        assert_eq!(Decision::Greatest.class(&[0.2, 0.4, 0.4]), 1);
    }

    #[test]
    fn a_cutoff_includes_its_own_value_and_rules_its_class_out_below_it() {
        let decision = resolve("<=50K=0.8", &["<=50K", "b", "c"], 3, Link::Identity);
        assert_eq!(decision.class(&[0.8, 0.1, 0.1]), 0);
        assert_eq!(decision.class(&[0.7, 0.1, 0.2]), 2);
    }

    #[test]
    fn a_cutoff_on_a_sigmoid_becomes_the_exact_cut_on_the_score() {
        let link = Link::Sigmoid(2.0);
        let Decision::Above(cut) = resolve("yes=0.17", &["no", "yes"], 1, link) else {
            panic!("one score is decided by a cut");
        };
        let mut around = [cut, cut.next_up()];
        link.apply(&mut around);
        assert!(around[0] < 0.17 && around[1] >= 0.17, "{around:?}");
        assert_eq!(resolve("no=0", &["no", "yes"], 1, link).class(&[1e300]), 0);
        assert_eq!(resolve("yes=0", &["no", "yes"], 1, link).class(&[-1e300]), 1);
    }
}
