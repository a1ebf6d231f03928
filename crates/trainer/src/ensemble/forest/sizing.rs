//! Chooses how far a forest's trees are grown.
//!
//! On noisy data the last splits only make a forest larger and slower, and on clean data they make
//! it accurate. A few pilot trees are grown in full and cut back by degrees, and their votes out of
//! bag tell what a whole forest of each size would lose.

use rayon::prelude::*;
use treecast_data::Labels;

use super::planter::{Planter, Seedling, Votes};
use crate::Learner;
use crate::summary::weight_of;

const MIN_SPLITS: [usize; 6] = [2, 5, 12, 30, 80, 200];
/// The share by which a smaller forest's loss may exceed the least.
const TOLERANCE: f64 = 0.008;

/// How many of a forest's trees are pilots.
pub(super) fn pilot_count(rows: usize, trees: usize) -> usize {
    const LEAST: usize = 6;
    const ROWS_IN_ALL: usize = 400_000;
    if trees < LEAST { 0 } else { (ROWS_IN_ALL / rows).clamp(LEAST, trees) }
}

/// The fewest rows in a node that a forest of `trees` should split.
pub(super) fn min_split(planter: &Planter, pilots: &[Seedling], trees: usize) -> usize {
    let (mut chosen, mut least) = (MIN_SPLITS[0], f64::INFINITY);
    for min_split in MIN_SPLITS {
        let votes = |Seedling { sapling, sample }: &Seedling| {
            planter.canvass(&sapling.cut_back(min_split), sample).1
        };
        let votes: Vec<Votes> = pilots.par_iter().map(votes).collect();
        match expected_loss(planter.learner, &votes, trees) {
            Some(loss) if loss <= least * (1.0 + TOLERANCE) => {
                (chosen, least) = (min_split, least.min(loss));
            }
            _ => break,
        }
    }
    chosen
}

/// The squared error of the mean of `trees` trees like the voters, if they tell it.
///
/// The product of two different trees' votes on a row has none of either's own noise, and a vote's
/// square has all of it. A forest has one part in `trees`.
fn expected_loss(learner: &Learner, votes: &[Votes], trees: usize) -> Option<f64> {
    let data = learner.data();
    let all = Vec::from_iter(0..data.row_count() as u32);
    // Votes and labels are measured from the answer of a single leaf.
    let centre = learner.summarizer(learner.weights()).leaf(&all);
    let mut sums = vec![0.0; all.len() * centre.len()];
    let mut squares_and_counts = vec![(0.0, 0.0); all.len()];
    for (row, values) in votes.iter().flat_map(Votes::iter) {
        let (squares, count) = &mut squares_and_counts[row];
        for ((sum, value), centre) in sums[row * centre.len()..].iter_mut().zip(values).zip(&centre)
        {
            *sum += value - centre;
            *squares += (value - centre) * (value - centre);
        }
        *count += 1.0;
    }

    let (mut of_labels, mut of_answers, mut of_both) = (0.0, 0.0, 0.0);
    let rows = sums.chunks_exact(centre.len()).zip(squares_and_counts).enumerate();
    for (row, (sums, (squares, count))) in rows.filter(|(_, (_, (_, count)))| *count >= 2.0) {
        let weight = weight_of(learner.weights(), row as u32);
        for (score, (sum, centre)) in sums.iter().zip(&centre).enumerate() {
            let label = match &data.labels {
                Labels::Classes(classes) => f64::from(classes[row] as usize == score),
                Labels::Values(values) => values[row],
            } - centre;
            of_labels += weight * label * label;
            of_both += weight * label * sum / count;
        }
        let products = sums.iter().map(|sum| sum * sum).sum::<f64>() - squares;
        let shared = products / (count * (count - 1.0));
        of_answers += weight * (shared + (squares / count - shared) / trees as f64);
    }
    // Larger leaves make timid shares, which changes no class, so shares get their best scale.
    let scale = if data.target.is_classification() { of_both.max(0.0) / of_answers } else { 1.0 };
    let loss = of_labels - 2.0 * scale * of_both + scale * scale * of_answers;
    (of_labels > 0.0 && loss.is_finite()).then_some(loss)
}
