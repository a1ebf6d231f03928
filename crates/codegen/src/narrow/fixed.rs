//! Turns results into 32-bit integers, with as many bits after the point as cannot overflow.
//!
//! An ensemble's division is folded into its leaves, so its code only adds.

use std::f64::consts::LN_2;

use treecast_model::{BaseOrder, Draft, Leaf, Link, Model, Sum, Tree};

use super::{
    Accuracy, Arithmetic, Tolerance, greatest, reach, rounding_of_sum, starting_scores,
    sum_of_greatest, with_leaves,
};
use crate::program::AnswerKind;
use crate::{Error, Number, Options};

/// The bits after the point in a probability that passes through a link.
pub(crate) const SHARE_BITS: i32 = 16;
/// The bits after the point in the result of the generated `decay`, which gives `e^-x`.
pub(crate) const DECAY_BITS: i32 = 30;
/// A bound on the error of `decay`, as a share of its result, beside its last unit.
const DECAY_ERROR: f64 = 1.0 / (1 << 20) as f64;
/// No result's magnitude passes this power of two before rounding, which leaves a bit to spare.
const MAGNITUDE_BITS: i32 = 30;
/// Keeps every power of two here, and its square, a normal double.
const MOST_FRACTION_BITS: i32 = 400;

/// What turns an ensemble's integer totals into scores.
pub(crate) struct Fixed {
    /// A score `n` stands for `n / 2^bits`.
    pub bits: i32,
    /// A score is its total times this. A forest of pure leaves thus counts votes.
    pub factor: f64,
    /// Set if two totals always add up to this, so that the trees add only to the second.
    pub sum_of_pair: Option<f64>,
    /// For the link `exp`, the score whose value is `2^DECAY_BITS`; none is greater. For a square,
    /// the bits that the product drops.
    pub link_constant: i64,
}

/// A single tree's answers are known ahead, so each is rounded once.
pub(super) fn of_tree(model: &Model, tree: &Tree, options: &Options) -> Result<Accuracy, Error> {
    let tolerance = |kind: AnswerKind| {
        let values: Vec<f64> = tree.leaves().flat_map(|leaf| kind.at(model, leaf)).collect();
        let magnitude = greatest(values.iter().copied());
        let bits = fraction_bits(magnitude, leaf_magnitude_bits(options)?)?;
        let error = greatest(values.iter().map(|&value| rounding_error(value, bits)));
        Ok::<_, Error>(Tolerance::absolute(bits, error))
    };
    let classifies = model.target.is_classification();
    Ok(Accuracy {
        linked: tolerance(if classifies { AnswerKind::Proba } else { AnswerKind::Prediction })?,
        margin: tolerance(AnswerKind::Margin)?,
        score_error: 0.0,
    })
}

pub(super) fn of_ensemble(model: &Model, options: &Options) -> Result<Arithmetic, Error> {
    let (reach, divisor) = (reach(model), model.sum.divisor);
    let bits = score_bits(model, reach, options)?;
    let is_pair = is_pair(model);
    let whole = |value: f64| (value * 2f64.powi(bits)).round() + 0.0;
    let kept = |leaf: &Leaf, place: usize| match place {
        0 if is_pair => whole(1.0 / divisor) - whole(leaf.values[1] / divisor),
        _ => whole(leaf.values[place] / divisor),
    };
    let leaf_values =
        |leaf: &Leaf| (0..leaf.values.len()).map(|place| kept(leaf, place)).collect::<Vec<_>>();
    let leaf_errors = sum_of_greatest(model, |leaf, place| {
        kept(leaf, place) * 2f64.powi(-bits) - leaf.values[place] / divisor
    });
    let start = starting_scores(model);
    let score_error = greatest(leaf_errors)
        + greatest(start.iter().map(|&score| rounding_error(score, bits)))
        + rounding_of_sum(model, model.sum.precision.into());

    let start: Vec<f64> = start.into_iter().map(whole).collect();
    let leaves = model.trees.iter().flat_map(Tree::leaves).flat_map(leaf_values);
    let factor = leaves.chain(start.iter().copied()).fold(0.0, common_divisor).max(1.0);
    let tree = |tree: &Tree| {
        let added = |leaf: &Leaf| leaf_values(leaf).into_iter().skip(is_pair.into());
        let tree = with_leaves(tree, |leaf| added(leaf).map(|value| value / factor).collect());
        if is_pair { tree.adding_to(1) } else { tree }
    };
    let base: Vec<f64> = start.iter().map(|score| score / factor).collect();
    let all_leaves = model.trees.len() as f64 * whole(1.0 / divisor) / factor;
    let sum_of_pair = is_pair.then(|| base[0] + base[1] + all_leaves);
    let summed = Model::new(Draft {
        trees: model.trees.iter().map(tree).collect(),
        sum: Sum { base, ..Sum::plain(0) },
        ..model.clone().into_draft()
    })?;

    let (link, link_constant) = link(model, bits, score_error)?;
    Ok(Arithmetic {
        summed: Some(summed),
        total: Number::I32,
        linked: Number::I32,
        fixed: Some(Fixed { bits, factor, sum_of_pair, link_constant }),
        accuracy: Some(Accuracy::of_ensemble(model, reach, score_error, bits, link)),
    })
}

fn score_bits(model: &Model, reach: f64, options: &Options) -> Result<i32, Error> {
    let sum = &model.sum;
    let margin_factor = if sum.undivided_margin { sum.divisor } else { 1.0 };
    let omits_base = sum.base_order == BaseOrder::Last && sum.base.iter().any(|&base| base != 0.0);
    if sum.undivided_margin && (margin_factor.fract() != 0.0 || omits_base) {
        return Err(unsuited("raw scores are no whole multiple of its scores"));
    }
    // Rounding adds up to a unit per tree, which must fit in the bit to spare.
    if model.trees.len() as f64 * margin_factor >= 2f64.powi(MAGNITUDE_BITS - 1) {
        return Err(unsuited("trees are too many"));
    }
    // A link compares scores with numbers up to 1, which must fit too.
    let is_plain =
        model.link == Link::Identity && model.target.classes.len() <= model.score_count();
    let magnitude = (reach + f64::from(!is_plain)) * margin_factor;
    let values = model.trees.iter().flat_map(Tree::leaves).flat_map(|leaf| &leaf.values);
    let leaf_magnitude = greatest(values.copied()) / sum.divisor;
    let mut bits = fraction_bits(magnitude, MAGNITUDE_BITS)?;
    if leaf_magnitude > 0.0 {
        bits = bits.min(fraction_bits(leaf_magnitude, leaf_magnitude_bits(options)?)?);
    }
    if bits < 0 && !is_plain {
        return Err(unsuited("leaves are too large for so few bits"));
    }
    Ok(bits)
}

/// What the link's own arithmetic loses, and [`Fixed::link_constant`].
fn link(model: &Model, bits: i32, score_error: f64) -> Result<(Tolerance, i64), Error> {
    let unit = |bits: i32| 2f64.powi(-bits);
    let within = |fraction_bits, absolute| Tolerance { fraction_bits, absolute, relative: 0.0 };
    Ok(match model.link {
        Link::Identity => (within(bits, 0.0), 0),
        Link::Step => (within(SHARE_BITS, 0.0), 0),
        Link::Sigmoid(_) | Link::Softmax => {
            let last_units = 2.0 * model.score_count() as f64 * unit(DECAY_BITS);
            (within(SHARE_BITS, unit(SHARE_BITS) + 2.0 * DECAY_ERROR + last_units), 0)
        }
        Link::SignedSquare => {
            let most = fraction_bits((reach(model) + score_error).powi(2), MAGNITUDE_BITS)?;
            let square_bits = most.min(2 * bits);
            (within(square_bits, unit(square_bits)), (2 * bits - square_bits).into())
        }
        Link::Exp => {
            let value_bits = fraction_bits((highest_score(model) + score_error).exp(), DECAY_BITS)?;
            let top = f64::from(DECAY_BITS - value_bits) * LN_2 * 2f64.powi(bits);
            let relative = DECAY_ERROR + unit(bits).exp_m1();
            (
                Tolerance { relative, ..within(value_bits, 2.0 * unit(value_bits)) },
                top.ceil() as i64,
            )
        }
    })
}

/// A bound from above on the only score.
fn highest_score(model: &Model) -> f64 {
    let highest = |tree: &Tree| tree.leaves().map(|leaf| leaf.values[0]).fold(f64::MIN, f64::max);
    let leaves = model.trees.iter().map(highest).sum::<f64>() / model.sum.divisor;
    starting_scores(model)[0] + leaves
}

/// Whether every leaf holds two shares that add up to 1.
fn is_pair(model: &Model) -> bool {
    let adds_up = |leaf: &Leaf| matches!(leaf.values[..], [a, b] if (a + b - 1.0).abs() < 1e-9);
    model.score_count() == 2 && model.trees.iter().flat_map(Tree::leaves).all(adds_up)
}

/// The bits of a leaf's value beside its sign.
fn leaf_magnitude_bits(options: &Options) -> Result<i32, Error> {
    match options.leaf_bits() {
        bits @ 2..=32 => Ok(MAGNITUDE_BITS.min(i32::from(bits) - 1)),
        bits => Err(Error::Usage(format!("a leaf takes from 2 to 32 bits, not {bits}"))),
    }
}

/// The most bits after the point with which `magnitude` stays within `2^magnitude_bits`.
fn fraction_bits(magnitude: f64, magnitude_bits: i32) -> Result<i32, Error> {
    let fits = |bits: &i32| magnitude * 2f64.powi(*bits) <= 2f64.powi(magnitude_bits);
    let most = if magnitude == 0.0 { magnitude_bits } else { MOST_FRACTION_BITS };
    (-MOST_FRACTION_BITS..=most).rev().find(fits).ok_or_else(|| unsuited("answers are too large"))
}

fn rounding_error(value: f64, bits: i32) -> f64 {
    (value * 2f64.powi(bits)).round() * 2f64.powi(-bits) - value
}

fn common_divisor(mut a: f64, mut b: f64) -> f64 {
    while b != 0.0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}

fn unsuited(cause: &str) -> Error {
    Error::Unsupported(format!(
        "fixed point does not suit this model, whose {cause}; use the output type f32 or f64"
    ))
}
