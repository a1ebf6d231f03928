//! How leaves add up to scores, and scores turn into values or probabilities.

use serde::{Deserialize, Serialize};

/// How the leaves that a row reaches become its scores.
///
/// Leaves are added one tree at a time, in the model's order, because another order would change
/// the last bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    /// A constant for each score. Its length is the number of scores.
    pub base: Vec<f64>,
    /// When the constant joins the sum.
    pub base_order: BaseOrder,
    /// The type to which every step rounds.
    pub precision: Precision,
    /// Divides the total: the number of trees in a forest, else 1.
    pub divisor: f64,
    /// Whether the raw scores that users see skip the division, as for LightGBM's forests.
    /// Values, probabilities and classes never skip it.
    pub undivided_margin: bool,
}

/// When the base joins the sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BaseOrder {
    /// `(base + leaf + leaf + …) / divisor`
    #[default]
    First,
    /// `(0 + leaf + leaf + …) / divisor + base`
    Last,
}

/// The floating-point type of a sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    /// Doubles.
    #[default]
    F64,
    /// Singles. Every leaf and base, and the divisor, is then an exact f32.
    F32,
}

impl Precision {
    /// Rounds to this type.
    ///
    /// A double is wide enough that adding or dividing two singles in it, then rounding, gives the
    /// same bits as doing so in f32.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::F64 => value,
            Self::F32 => f64::from(value as f32),
        }
    }
}

impl Sum {
    /// A sum of doubles that starts from zero and is not divided.
    pub fn plain(score_count: usize) -> Self {
        Self {
            base: vec![0.0; score_count],
            base_order: BaseOrder::First,
            precision: Precision::F64,
            divisor: 1.0,
            undivided_margin: false,
        }
    }

    /// The totals before any leaf is added.
    pub fn start(&self) -> Vec<f64> {
        match self.base_order {
            BaseOrder::First => self.base.clone(),
            BaseOrder::Last => vec![0.0; self.base.len()],
        }
    }

    /// Turns the totals of all leaves into scores, in place.
    pub fn finish(&self, totals: &mut [f64]) {
        for (total, base) in totals.iter_mut().zip(&self.base) {
            *total = self.precision.round(*total / self.divisor);
            if self.base_order == BaseOrder::Last {
                *total = self.precision.round(*total + base);
            }
        }
    }
}

/// How scores become a regression value or class probabilities, always in doubles.
///
/// Two classes may share one score. The link then gives the second class's probability, and the
/// first class has the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// The scores as they are.
    #[default]
    Identity,
    /// `1 / (1 + exp(-scale × score))`, for each score alone. The scale is positive.
    Sigmoid(f64),
    /// `exp(score - greatest score)`, divided by the sum of those over all classes.
    Softmax,
    /// `exp(score)`, for regression on counts and amounts.
    Exp,
    /// `score × |score|`, for regression on a square root.
    SignedSquare,
    /// 1 if the score is above 0, else 0, as for a hinge loss.
    Step,
}

impl Link {
    /// Applies the link in place.
    pub fn apply(self, scores: &mut [f64]) {
        let greatest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // `libm` gives the same bits on every platform, which `f64::exp` does not promise.
        for score in scores.iter_mut() {
            *score = match self {
                Self::Identity => *score,
                Self::Sigmoid(scale) => 1.0 / (1.0 + libm::exp(-scale * *score)),
                Self::Softmax => libm::exp(*score - greatest),
                Self::Exp => libm::exp(*score),
                Self::SignedSquare => *score * score.abs(),
                Self::Step => f64::from(*score > 0.0),
            };
        }
        if self == Self::Softmax {
            let total: f64 = scores.iter().sum();
            scores.iter_mut().for_each(|score| *score /= total);
        }
    }
}
