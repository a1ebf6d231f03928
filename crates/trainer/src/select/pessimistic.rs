//! C4.5's pruning, which needs no held-out rows: a leaf is charged the errors that it could
//! plausibly make, given those that it made in training.

use super::loss::Loss;
use super::prune;
use super::sketch::{Part, Sketch, Summary};

/// The chance that the true error rate is above the estimate. It is C4.5's default.
const CONFIDENCE: f64 = 0.25;
/// The point of the normal distribution with that chance above it.
const DEVIATIONS: f64 = 0.674_489_750_196_081_7;

/// Replaces each subtree that is not expected to beat a leaf.
pub(super) fn prune(loss: &Loss, sketch: &[Part]) -> Sketch {
    let plain = loss.plain();
    prune::at_price(sketch, 0.0, |at| {
        let Summary { stats, answer, .. } = &*sketch[at].summary;
        let rows = sketch[at].rows() as f64;
        let errors = rows * (1.0 - answer.values[answer.class]);
        let feared = (likely_errors(rows, errors) - errors) * stats.weight / rows;
        plain.of_node(stats, answer) + feared * loss.mean_stake(stats, answer)
    })
}

/// The upper confidence limit of the errors among `rows`.
fn likely_errors(rows: f64, errors: f64) -> f64 {
    if errors < 1.0 {
        // The normal approximation fails here, and the limit for no errors is known exactly.
        let for_none = rows * (1.0 - libm::pow(CONFIDENCE, 1.0 / rows));
        return for_none + errors * (likely_errors(rows, 1.0) - for_none);
    }
    // Wilson's score interval, with a continuity correction.
    let (rate, z) = ((errors + 0.5).min(rows) / rows, DEVIATIONS);
    let spread = (rate * (1.0 - rate) / rows + z * z / (4.0 * rows * rows)).sqrt();
    rows * (rate + z * z / (2.0 * rows) + z * spread) / (1.0 + z * z / rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_are_close_to_the_binomial_ones() {
        // The rates at which so few errors have a chance of one in four.
        for (rows, errors, rate) in [(6.0, 0.0, 0.206), (1.0, 0.0, 0.75), (16.0, 1.0, 0.160)] {
            assert!(
                (likely_errors(rows, errors) / rows - rate).abs() < 0.006,
                "{errors} of {rows}"
            );
        }
    }
}
