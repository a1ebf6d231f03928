//! Forests and boosted trees. Each member is grown as a single tree is, with binned thresholds.

mod boost;
mod forest;
mod options;

use treecast_model::{Stats, Tree};

use crate::Learner;
use crate::random::Random;
use crate::sapling::Sapling;
use crate::search::{Draw, Manner};
use crate::summary::weight_of;

pub(crate) use boost::boost;
pub(crate) use forest::forest;
pub use options::{EnsembleOptions, ModelKind};

/// The search of a member whose nodes each try `feature_share` of the columns.
fn member_manner(manner: Manner, learner: &Learner, feature_share: f64, random: Random) -> Manner {
    let columns = learner.columns().all().len();
    let count = ((columns as f64 * feature_share).round() as usize).max(1);
    let draw = (count < columns).then_some(Draw { count, random });
    Manner { binned: true, draw, ..manner }
}

/// Finishes a member. Its nodes keep only what explanations need: their weight and gain.
fn member(
    sapling: Sapling,
    weights: Option<&[f64]>,
    mut leaf: impl FnMut(usize) -> Vec<f64>,
) -> Tree {
    let mut stats = vec![Stats::default(); sapling.nodes.len()];
    for (id, bud) in sapling.nodes.iter().enumerate().rev() {
        let rows = &sapling.rows[bud.rows.clone()];
        stats[id].weight = match (&bud.fork, weights) {
            (_, None) => rows.len() as f64,
            (None, _) => rows.iter().map(|&row| weight_of(weights, row)).sum(),
            _ => stats[bud.children()].iter().map(|child| child.weight).sum(),
        };
        stats[id].gain = bud.fork.as_ref().map(|(best, _)| shortened(best.gain));
    }
    sapling.into_tree(stats, |id, _, _| leaf(id))
}

/// `number` to about six significant digits, which halves its length in a model file or source.
fn shortened(number: f64) -> f64 {
    /// Powers of ten up to here are exact, so that the result is the double nearest to a decimal.
    const POWERS: [f64; 23] = {
        let (mut powers, mut exponent) = ([1.0; 23], 1);
        while exponent < powers.len() {
            powers[exponent] = powers[exponent - 1] * 10.0;
            exponent += 1;
        }
        powers
    };
    let magnitude = f64::from(libm::frexp(number).1) * std::f64::consts::LOG10_2;
    match POWERS.get((6.5 - magnitude) as usize) {
        Some(power) => (number * power).round() / power + 0.0,
        None => number,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_keeps_the_leading_digits_at_any_size() {
        let numbers = [0.0, -0.123_456_789, 1_234.567_89, 123_456_789.25, 1.234_567_89e-30, 1e300];
        let expected = [0.0, -0.123_456_8, 1_234.568, 123_456_789.0, 1.234_567_89e-30, 1e300];
        assert_eq!(numbers.map(shortened), expected);
    }
}
