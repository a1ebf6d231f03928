//! The arithmetic that turns an ensemble's totals into answers, with its constants spelled.

use treecast_model::{BaseOrder, Decision, Link, Model, Precision};

use super::{Syntax, narrow};

/// How far a result that passes through `exp` may be from the evaluator's, in units in the last
/// place. Where two classes share a score, the first has 1 less the second's probability, so its
/// unit is that of 1.
pub const LINK_ULPS: u32 = 8;

/// What the templates need to follow [`Model::prediction_from`] and its neighbours.
pub(crate) struct Scoring {
    /// The totals before any leaf is added.
    pub start: Vec<String>,
    /// Absent if it is 1.
    pub divisor: Option<String>,
    /// The base, if it joins after the division.
    pub late_base: Option<Vec<String>>,
    /// Whether raw scores are the totals as they are.
    pub margin_is_totals: bool,
    pub link: Link,
    /// What a sigmoid multiplies the score by, unless that is 1.
    pub steepness: Option<String>,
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
    pub(super) fn new(model: &Model, syntax: &impl Syntax) -> Self {
        let (sum, classes) = (&model.sum, model.target.classes.len());
        let total = |value: &f64| syntax.float(*value, sum.precision);
        let divisor = (sum.divisor != 1.0).then(|| total(&sum.divisor));
        let late_base =
            (sum.base_order == BaseOrder::Last).then(|| sum.base.iter().map(total).collect());
        let choice = match model.decision() {
            Decision::Above(cut) => Choice::Above(total(&narrow::floor(cut, sum.precision))),
            Decision::Prefer { class, share } if classes > 1 => Choice::Prefer {
                class,
                share: total(&narrow::ceil(share, sum.precision)),
                first_other: usize::from(class == 0),
            },
            _ => Choice::Greatest,
        };
        Self {
            start: sum.start().iter().map(total).collect(),
            margin_is_totals: sum.undivided_margin || (divisor.is_none() && late_base.is_none()),
            divisor,
            late_base,
            link: model.link,
            steepness: match model.link {
                Link::Sigmoid(scale) if scale != 1.0 => Some(syntax.float(scale, Precision::F64)),
                _ => None,
            },
            choice: (classes > 0).then_some(choice),
            shared_score: classes > model.score_count(),
        }
    }

    /// Whether scores differ from totals.
    pub fn finishes(&self) -> bool {
        self.divisor.is_some() || self.late_base.is_some()
    }

    pub fn uses_exp(&self) -> bool {
        matches!(self.link, Link::Sigmoid(_) | Link::Softmax | Link::Exp)
    }

    pub fn has_link(&self) -> bool {
        self.link != Link::Identity
    }
}

/// The constants of the generated `exp`, as literals of both languages.
pub(crate) struct Exp {
    pub log2_e: String,
    /// `ln 2` without its last 12 bits, so that a product with any exponent is exact; and the rest.
    pub ln_2: [String; 2],
    /// `1/13!` down to `1/2!`. The first term left out is below 2^-57 for `|r| <= ln 2 / 2`.
    pub taylor: Vec<String>,
}

impl Exp {
    pub fn new() -> Self {
        let literal = |value: f64| format!("{value:?}");
        let factorial = |n: u32| (1..=n).map(f64::from).product::<f64>();
        Self {
            log2_e: literal(std::f64::consts::LOG2_E),
            ln_2: [
                f64::from_bits(std::f64::consts::LN_2.to_bits() >> 12 << 12),
                2.8235290563031577e-13,
            ]
            .map(literal),
            taylor: (2..=13).rev().map(|n| literal(1.0 / factorial(n))).collect(),
        }
    }
}
