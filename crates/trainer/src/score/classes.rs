//! The scores of a classification.

use rayon::prelude::*;
use treecast_model::{ClassScore, ClassScores, Cost, Cutoff, Decision};

use super::{Answers, share, weighted_mean};

pub(super) fn score(answers: &Answers, names: &[String]) -> ClassScores {
    let Answers { labels, weights, .. } = answers;
    let mut confusion = vec![vec![0.0; names.len()]; names.len()];
    for ((&label, &predicted), weight) in labels.iter().zip(&answers.predictions).zip(weights) {
        confusion[label as usize][predicted as usize] += weight;
    }
    let class_weights: Vec<f64> = confusion.iter().map(|row| row.iter().sum()).collect();
    let total: f64 = class_weights.iter().sum();
    let commonest = Decision::Greatest.class(&class_weights);

    let rows = answers.shares.chunks(answers.shares.len() / labels.len());
    let probability = |shares: &[f64], class: usize| shares.get(class).copied().unwrap_or(0.0);
    let surprises =
        rows.clone().zip(labels).map(|(row, &label)| surprise(probability(row, label as usize)));
    let auc = mean_auc(&class_weights, |class| {
        let rows = rows.clone().zip(labels).zip(weights);
        area_under_curve(
            rows.map(|((row, &label), &weight)| {
                (probability(row, class), if label as usize == class { weight } else { -weight })
            })
            .collect(),
        )
    });

    let classes = names.iter().enumerate().map(|(class, name)| {
        let (right, weight) = (confusion[class][class], class_weights[class]);
        let precision = share(right, confusion.iter().map(|row| row[class]).sum());
        ClassScore { name: name.clone(), weight, precision, recall: share(right, weight) }
    });
    let classes: Vec<_> = classes.collect();
    let baseline_surprises = class_weights.iter().map(|weight| surprise(weight / total));
    ClassScores {
        accuracy: (0..names.len()).map(|class| confusion[class][class]).sum::<f64>() / total,
        baseline_class: names[commonest].clone(),
        baseline_accuracy: class_weights[commonest] / total,
        auc,
        log_loss: weighted_mean(surprises, weights),
        baseline_log_loss: weighted_mean(baseline_surprises, &class_weights),
        cost: answers.cutoff.as_ref().and_then(|cutoff| cost(cutoff, &classes)),
        classes,
        confusion,
    }
}

/// `-ln probability`, kept finite as in scikit-learn.
fn surprise(probability: f64) -> f64 {
    libm::log(probability.clamp(f64::EPSILON, 1.0)).abs()
}

/// The mean of `auc` over the classes that have rows, if at least two do.
fn mean_auc(class_weights: &[f64], auc: impl Fn(usize) -> f64 + Sync + Send) -> Option<f64> {
    let mut present =
        Vec::from_iter((0..class_weights.len()).filter(|&class| class_weights[class] > 0.0));
    match present.len() {
        0 | 1 => return None,
        // Each curve is the other's mirror image.
        2 if class_weights.len() == 2 => present = vec![1],
        _ => {}
    }
    let areas: Vec<f64> = present.into_par_iter().map(auc).collect();
    Some(areas.iter().sum::<f64>() / areas.len() as f64)
}

/// The chance that a row of the class outranks a row of another, with ties counting half.
///
/// Each row is a probability and a weight, which is negated for rows of other classes.
fn area_under_curve(mut rows: Vec<(f64, f64)>) -> f64 {
    rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut inside, mut outside, mut wins) = (0.0, 0.0, 0.0);
    for tied in rows.chunk_by(|a, b| a.0 == b.0) {
        let tied_inside: f64 = tied.iter().map(|(_, weight)| weight.max(0.0)).sum();
        let tied_outside: f64 = tied.iter().map(|(_, weight)| (-weight).max(0.0)).sum();
        wins += tied_inside * (outside + tied_outside / 2.0);
        inside += tied_inside;
        outside += tied_outside;
    }
    wins / (inside * outside)
}

/// A cut-off of 0 or 1 stands for no finite price.
fn cost(cutoff: &Cutoff, classes: &[ClassScore]) -> Option<Cost> {
    let miss = share(1.0 - cutoff.probability, cutoff.probability).filter(|&miss| miss > 0.0)?;
    let stake =
        |class: &ClassScore| class.weight * if class.name == cutoff.class { miss } else { 1.0 };
    let stakes = || classes.iter().map(stake);
    let lost = classes.iter().map(|class| stake(class) * (1.0 - class.recall.unwrap_or(1.0)));
    let total: f64 = classes.iter().map(|class| class.weight).sum();
    Some(Cost {
        class: cutoff.class.clone(),
        miss,
        mean: lost.sum::<f64>() / total,
        baseline: (stakes().sum::<f64>() - stakes().fold(0.0, f64::max)) / total,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scores a model of classes `a` and `b` that gives these probabilities of `b`.
    fn score_shares(shares: &[f64], labels: &[u32], cutoff: Option<&str>) -> ClassScores {
        let answers = Answers {
            rows: labels.len(),
            labels: labels.iter().copied().map(f64::from).collect(),
            weights: vec![1.0; labels.len()],
            predictions: shares.iter().map(|&share| f64::from(share > 0.5)).collect(),
            shares: shares.iter().flat_map(|&share| [1.0 - share, share]).collect(),
            cutoff: cutoff.map(|text| text.parse().unwrap()),
        };
        let names = ["a", "b", "c"].map(String::from);
        let count = 2.max(*labels.iter().max().unwrap() as usize + 1);
        score(&answers, &names[..count])
    }

    #[test]
    fn a_small_case_matches_a_count_by_hand() {
        let scores = score_shares(&[0.25, 0.25, 0.75, 0.25, 0.75], &[0, 0, 0, 1, 1], None);
        assert_eq!(scores.confusion, [[2.0, 1.0], [1.0, 1.0]]);
        assert_eq!((scores.accuracy, scores.baseline_accuracy), (0.6, 0.6));
        assert_eq!((scores.classes[1].precision, scores.classes[1].recall), (Some(0.5), Some(0.5)));
        assert_eq!(scores.auc, Some(3.5 / 6.0));
        let log_loss = -(3.0 * 0.75f64.ln() + 2.0 * 0.25f64.ln()) / 5.0;
        assert!((scores.log_loss - log_loss).abs() < 1e-12);
    }

    #[test]
    fn a_class_that_the_model_lacks_is_always_wrong() {
        let scores = score_shares(&[0.0, 1.0, 1.0, 1.0], &[0, 1, 1, 2], None);
        assert_eq!(scores.accuracy, 0.75);
        assert_eq!((scores.classes[2].precision, scores.classes[2].recall), (None, Some(0.0)));
        assert!(scores.log_loss.is_finite());
    }

    #[test]
    fn rows_of_one_class_have_no_curve() {
        assert_eq!(score_shares(&[0.2, 0.9], &[1, 1], None).auc, None);
    }

    #[test]
    fn a_cutoff_prices_the_errors() {
        let scores = score_shares(&[0.0, 0.0, 1.0, 0.0], &[0, 0, 0, 1], Some("b=0.2"));
        let cost = scores.cost.unwrap();
        assert!((cost.miss - 4.0).abs() < 1e-12 && (cost.mean - 1.25).abs() < 1e-12, "{cost:?}");
        assert_eq!(cost.baseline, 0.75);
        assert_eq!(score_shares(&[0.0, 1.0], &[0, 1], Some("b=0")).cost, None);
    }
}
