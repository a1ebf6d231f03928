//! The scores of a regression.

use treecast_model::ValueScores;

use super::{share, weighted_mean};

pub(super) fn score(predictions: &[f64], labels: &[f64], weights: &[f64]) -> ValueScores {
    // Averaged as offsets, so that a constant target has exactly no variance.
    let mean = labels[0] + weighted_mean(labels.iter().map(|label| label - labels[0]), weights);
    let errors = || labels.iter().zip(predictions).map(|(label, value)| (label - value).abs());
    let deviations = || labels.iter().map(|label| (label - mean).abs());
    let rmse = root_mean_square(errors(), weights);
    let baseline_rmse = root_mean_square(deviations(), weights);
    ValueScores {
        rmse,
        mae: weighted_mean(errors(), weights),
        r2: share(rmse, baseline_rmse).map(|ratio| 1.0 - ratio * ratio),
        baseline_value: mean,
        baseline_rmse,
        baseline_mae: weighted_mean(deviations(), weights),
    }
}

/// Scaled by the greatest size, so that no square overflows or vanishes.
fn root_mean_square(sizes: impl Iterator<Item = f64> + Clone, weights: &[f64]) -> f64 {
    let scale = sizes.clone().fold(f64::MIN_POSITIVE, f64::max);
    scale * weighted_mean(sizes.map(|size| (size / scale) * (size / scale)), weights).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_counts_as_so_many_copies_of_a_row() {
        let scores = score(&[1.0, 2.0], &[1.0, 6.0], &[3.0, 1.0]);
        assert_eq!((scores.rmse, scores.mae, scores.baseline_value), (2.0, 1.0, 2.25));
        assert!((scores.r2.unwrap() - (1.0 - 4.0 / 4.6875)).abs() < 1e-12);
    }

    #[test]
    fn a_constant_target_has_no_r2() {
        assert_eq!(score(&[0.0; 3], &[0.1; 3], &[1.0; 3]).r2, None);
    }

    #[test]
    fn huge_errors_do_not_overflow() {
        assert_eq!(score(&[0.0; 2], &[1e200, -1e200], &[1.0; 2]).rmse, 1e200);
    }
}
