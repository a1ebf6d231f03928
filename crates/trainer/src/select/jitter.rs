//! Makes up rows that resemble a table's own.

use treecast_data::{Column, Dataset};

use crate::random::Random;
use crate::score::subset;

/// The share of the difference between two random rows by which a copy's numbers move. Moving along
/// such a difference keeps the correlations between columns.
const STEP: f64 = 0.5;
/// How often in a hundred a copy takes a random row's level in place of its own.
const SWAPS: usize = 30;

/// The rows, followed by further copies that are each moved a little.
pub(super) fn jittered(data: &Dataset, copies: usize, mut random: Random) -> Dataset {
    let count = data.row_count();
    let originals = Vec::from_iter((0..count * copies).map(|row| (row % count) as u32));
    let pairs =
        Vec::from_iter(originals[count..].iter().map(|_| [0; 2].map(|_| random.below(count))));
    let mut all = subset(data, &originals);
    for column in &mut all.columns {
        match column {
            Column::Numbers(numbers) => {
                let (real, made_up) = numbers.split_at_mut(count);
                move_by_rank(real, made_up, &pairs, &mut random);
            }
            Column::Codes(codes) => {
                let (real, made_up) = codes.split_at_mut(count);
                let swapped = made_up.iter_mut().zip(&pairs).filter(|_| random.below(100) < SWAPS);
                swapped.for_each(|(code, &[other, _])| *code = real[other]);
            }
            Column::LeftOut => {}
        }
    }
    all
}

/// Moving by rank keeps the distribution of the numbers, however skewed or coarse it is.
fn move_by_rank(real: &[f64], made_up: &mut [f64], pairs: &[[usize; 2]], random: &mut Random) {
    let mut sorted = Vec::from_iter(real.iter().copied().filter(|x| !x.is_nan()));
    sorted.sort_unstable_by(f64::total_cmp);
    let span = sorted.len() as f64;
    // Equal values take random places among their ranks, and a missing one the middle.
    let rank = |&x: &f64| {
        let (first, end) =
            (sorted.partition_point(|&y| y < x), sorted.partition_point(|&y| y <= x));
        if first < end { (first + random.below(end - first)) as f64 + 0.5 } else { span / 2.0 }
    };
    let ranks = Vec::from_iter(real.iter().map(rank));
    for ((number, own), &[to, from]) in made_up.iter_mut().zip(ranks.iter().cycle()).zip(pairs) {
        if !number.is_nan() {
            let moved = (own + STEP * (ranks[to] - ranks[from])).abs();
            let reflected = moved.min(2.0 * span - moved);
            *number = sorted[(reflected as usize).min(sorted.len() - 1)];
        }
    }
}
