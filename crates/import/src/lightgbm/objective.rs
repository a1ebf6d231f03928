//! What an objective makes of the sum.

use treecast_model::{DecisionRule, Link};

use crate::Error;

/// The name of an objective that the user wrote, which the file leaves out.
pub(super) const CUSTOM: &str = "custom";

/// The greatest scaled score whose sigmoid is still one half.
const HALF_PROBABILITY_CUT: f64 = 0.75 * f64::EPSILON;

pub(super) struct Objective<'a> {
    pub name: &'a str,
    pub class_count: usize,
    pub link: Link,
    pub rule: DecisionRule,
}

impl<'a> Objective<'a> {
    /// Reads a line such as `multiclassova num_class:3 sigmoid:2`.
    pub fn of(line: Option<&'a str>, score_count: usize) -> Result<Self, Error> {
        let line = line.unwrap_or(CUSTOM);
        let (name, settings) = line.split_once(' ').unwrap_or((line, ""));
        let setting = |key: &str| settings.split(' ').find_map(|word| word.strip_prefix(key));
        let scale = || {
            let scale = setting("sigmoid:").and_then(|scale| scale.parse::<f64>().ok());
            scale.ok_or_else(|| Error::damaged("objective", "it lacks the sigmoid's scale"))
        };
        let mut rule = DecisionRule::Greatest;
        let (link, class_count) = match name {
            "binary" => {
                rule = DecisionRule::Above(half_probability_cut(scale()?));
                (Link::Sigmoid(scale()?), 2)
            }
            "multiclass" => (Link::Softmax, score_count),
            "multiclassova" => (Link::Sigmoid(scale()?), score_count),
            "cross_entropy" => (Link::Sigmoid(1.0), 0),
            "poisson" | "gamma" | "tweedie" => (Link::Exp, 0),
            "regression" | "regression_l1" | "fair" | "quantile" | "mape"
                if setting("sqrt").is_some() =>
            {
                (Link::SignedSquare, 0)
            }
            CUSTOM if score_count > 1 => (Link::Identity, score_count),
            "regression" | "regression_l1" | "fair" | "quantile" | "mape" | "huber"
            | "lambdarank" | "rank_xendcg" | CUSTOM => (Link::Identity, 0),
            unknown => return Err(Error::objective("LightGBM", unknown)),
        };
        Ok(Self { name, class_count, link, rule })
    }
}

/// The greatest score that `LGBMClassifier` puts in the first class.
fn half_probability_cut(scale: f64) -> f64 {
    let near = HALF_PROBABILITY_CUT / scale;
    let mut candidates = [near.next_up(), near].into_iter();
    candidates.find(|score| scale * score <= HALF_PROBABILITY_CUT).unwrap_or(near.next_down())
}
