//! The arithmetic that turns an ensemble's totals into answers, with its constants spelled.

use treecast_model::{BaseOrder, Decision, Link, Model};

use super::Syntax;
use super::links::{Decay, Exp};
use crate::Number;
use crate::narrow::{Arithmetic, Fixed, SHARE_BITS};

/// What the templates need to follow [`Model::prediction_from`] and its neighbours.
pub(crate) struct Scoring {
    /// The totals before any leaf is added.
    pub start: Vec<String>,
    /// Set if the first of two totals is this less the second.
    pub sum_of_pair: Option<String>,
    /// What follows a total to make it a score, such as `/ 100.0`.
    pub scaling: Option<String>,
    /// The base, if it joins after the division.
    pub late_base: Option<Vec<String>>,
    /// What follows a total to make it a raw score, if those are not the scores. It may be empty.
    pub margin_scaling: Option<String>,
    pub link: Link,
    /// The type in which the link is worked out, and 0 and 1 as its results.
    pub linked: Number,
    pub zero: String,
    pub one: String,
    /// What a sigmoid multiplies the score by, unless that is 1.
    pub steepness: Option<String>,
    /// In floating point, if the link needs it.
    pub exp: Option<Exp>,
    /// In fixed point, if the link needs it.
    pub decay: Option<Decay>,
    /// In fixed point: for `exp`, the score that it decays from; for a square, the bits to drop.
    pub link_constant: i64,
    /// Absent in a regression.
    pub choice: Option<Choice>,
    /// Whether two classes share one score.
    pub shared_score: bool,
}

/// A [`Decision`], with its cut exact in the type of the sum.
pub(crate) enum Choice {
    Greatest,
    Above(String),
    Prefer { class: usize, share: String, first_other: usize },
}

impl Scoring {
    pub(super) fn new(model: &Model, arithmetic: &Arithmetic, syntax: &impl Syntax) -> Self {
        let sum = &arithmetic.summed.as_ref().unwrap_or(model).sum;
        let total = |value: &f64| syntax.literal(*value, arithmetic.total);
        let linked = |value: f64| syntax.literal(value, arithmetic.linked);
        let steepness = if let Link::Sigmoid(scale) = model.link { scale } else { 1.0 };
        let uses_exp = matches!(model.link, Link::Sigmoid(_) | Link::Softmax | Link::Exp);
        let floating = Self {
            start: sum.start().iter().map(total).collect(),
            sum_of_pair: None,
            scaling: (sum.divisor != 1.0).then(|| format!(" / {}", total(&sum.divisor))),
            late_base: (sum.base_order == BaseOrder::Last)
                .then(|| sum.base.iter().map(total).collect()),
            margin_scaling: sum.undivided_margin.then(String::new),
            link: model.link,
            linked: arithmetic.linked,
            zero: linked(0.0),
            one: linked(1.0),
            steepness: (steepness != 1.0).then(|| linked(steepness)),
            exp: uses_exp.then(|| Exp::new(arithmetic.linked, syntax)),
            decay: None,
            link_constant: 0,
            choice: Choice::new(model, arithmetic, syntax),
            shared_score: model.target.classes.len() > model.score_count(),
        };
        let Some(Fixed { bits, factor, sum_of_pair, link_constant }) = arithmetic.fixed else {
            return floating;
        };
        let times = |factor: f64| (factor != 1.0).then(|| format!(" * {}", total(&factor)));
        let margin_scaling = || times(factor * model.sum.divisor).unwrap_or_default();
        Self {
            sum_of_pair: sum_of_pair.as_ref().map(total),
            scaling: times(factor),
            margin_scaling: model.sum.undivided_margin.then(margin_scaling),
            one: linked(2f64.powi(if model.link == Link::Identity { bits } else { SHARE_BITS })),
            steepness: None,
            exp: None,
            decay: uses_exp.then(|| Decay::new(steepness, bits)),
            link_constant,
            ..floating
        }
    }

    /// Whether scores differ from totals.
    pub fn finishes(&self) -> bool {
        self.scaling.is_some() || self.late_base.is_some()
    }

    pub fn uses_exp(&self) -> bool {
        self.exp.is_some()
    }

    pub fn has_link(&self) -> bool {
        self.link != Link::Identity
    }
}

impl Choice {
    fn new(model: &Model, arithmetic: &Arithmetic, syntax: &impl Syntax) -> Option<Self> {
        /// No integer score comes near this, and neither a compiler nor clippy knows that.
        const BEYOND: f64 = (i32::MAX - 1) as f64;

        let (number, classes) = (arithmetic.total, model.target.classes.len());
        let in_units = |cut: f64| match &arithmetic.fixed {
            Some(fixed) => (cut * 2f64.powi(fixed.bits)).clamp(-BEYOND, BEYOND),
            None => cut,
        };
        (classes > 0).then(|| match model.decision() {
            Decision::Above(cut) => {
                Self::Above(syntax.literal(number.floor(in_units(cut)), number))
            }
            Decision::Prefer { class, share } if classes > 1 => Self::Prefer {
                class,
                share: syntax.literal(number.ceil(in_units(share)), number),
                first_other: usize::from(class == 0),
            },
            _ => Self::Greatest,
        })
    }
}
