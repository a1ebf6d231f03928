//! The splitter for absolute error, which no sum over rows can give.

use rayon::prelude::*;
use treecast_model::{Split, Test};

use super::cut::{chance_share, first_level, has_many_levels, heaviest, level_split};
use super::numbers::sort_key;
use super::{Branch, Candidate, Manner, SHARED_WORK, Splitter};
use crate::columns::{Binned, Columns, PerBranch, Values, level_bin};
use crate::random::Random;
use crate::summary::{Point, median};
use crate::threshold;

/// Finds splits by sorting a node's rows by each column, and following the median along.
pub(crate) struct Medians<'a> {
    pub columns: &'a Columns<'a>,
    pub labels: &'a [f64],
    pub weights: Option<&'a [f64]>,
    /// Thresholds are exact, whatever it says.
    pub manner: Manner,
}

/// A node's rows in order of label. A row is named by its place in that order.
struct Ranked {
    rows: Vec<u32>,
    /// Measured from the node's median.
    points: Vec<Point>,
    loss: f64,
}

/// A split, and the part of its gain that counts when columns are compared.
type Scored = (f64, Candidate);

impl Medians<'_> {
    fn all_columns(&self) -> Vec<usize> {
        (0..self.columns.all().len()).collect()
    }

    /// The best split of each of `columns`, best first.
    fn search(&self, rows: &[u32], columns: &[usize], threads: usize) -> Vec<Candidate> {
        let mut rows = rows.to_vec();
        rows.sort_by_cached_key(|&row| sort_key(self.labels[row as usize]));
        let mut points: Vec<Point> =
            rows.iter().map(|&row| Point::of(self.labels, self.weights, row)).collect();
        if points.first().map(|point| point.label) == points.last().map(|point| point.label) {
            return Vec::new();
        }
        let (centre, loss) = median(&points);
        points.iter_mut().for_each(|point| point.label -= centre);
        let ranked = Ranked { rows, points, loss };
        let best = |column: &Binned| match column.values {
            Values::Numbers(numbers, _) => self.best_threshold(&ranked, column, numbers),
            Values::Levels(codes, levels) => self.best_sets(&ranked, column, codes, levels),
        };
        let columns = Vec::from_iter(columns.iter().map(|&index| &self.columns.all()[index]));
        // Sorting costs many times what tallying does.
        let shared = threads > 1 && ranked.rows.len() * columns.len() * 32 >= SHARED_WORK;
        let mut scored: Vec<Scored> = match shared {
            true => columns.into_par_iter().filter_map(best).collect(),
            false => columns.into_iter().filter_map(best).collect(),
        };
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, candidate)| candidate).collect()
    }

    fn best_threshold(&self, ranked: &Ranked, column: &Binned, numbers: &[f64]) -> Option<Scored> {
        const MISSING: u64 = u64::MAX;
        let number = |place: u32| numbers[ranked.rows[place as usize] as usize];
        let key = |x: f64| if x.is_nan() { MISSING } else { sort_key(x) };
        let mut order = ranked.sorted_by(|place| key(number(place)));
        let missing_count = order.iter().rev().take_while(|item| item.0 == MISSING).count();
        let mut best = None::<Scored>;
        for &missing in &[1, 0][..=usize::from(missing_count > 0)] {
            if missing == 0 {
                order.rotate_right(missing_count);
            }
            let Some((gain, count, heaviest)) = ranked.best_cut(&order, self.manner.min_leaf)
            else {
                continue;
            };
            let (low, high) = (number(order[count - 1].1), number(order[count].1));
            // Missing values alone on the left were tried on the right already.
            if !low.is_nan() && best.as_ref().is_none_or(|best| gain > best.0) {
                let cut = if high.is_nan() { f64::INFINITY } else { threshold::between(low, high) };
                let missing = if missing_count > 0 { missing } else { heaviest };
                let split = Split { feature: column.feature, test: Test::Threshold(cut), missing };
                best = Some((gain, Candidate { split, gain }));
            }
        }
        best
    }

    /// Tries each cut of the levels in order of their medians.
    fn best_sets(
        &self,
        ranked: &Ranked,
        column: &Binned,
        codes: &[u32],
        level_count: usize,
    ) -> Option<Scored> {
        let bin = |place: u32| level_bin(codes[ranked.rows[place as usize] as usize]) as u64;
        let by_level = ranked.sorted_by(bin);
        let summarize = |level: &[(u64, u32)]| {
            median(&Vec::from_iter(level.iter().map(|item| ranked.points[item.1 as usize])))
        };
        let levels = by_level.chunk_by(|a, b| a.0 == b.0);
        let mut levels: Vec<_> = levels.map(|level| (summarize(level), level)).collect();
        levels.sort_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
        let order: Vec<(u64, u32)> = levels.iter().flat_map(|level| level.1).copied().collect();
        let (gain, count, heaviest) = ranked.best_cut(&order, self.manner.min_leaf)?;
        let bins = |side: &[(u64, u32)]| {
            Vec::from_iter(side.chunk_by(|a, b| a.0 == b.0).map(|level| level[0].0 as u32))
        };
        let mut groups = [bins(&order[..count]), bins(&order[count..])];
        let swap = usize::from(first_level(&groups[0]) > first_level(&groups[1]));
        groups.rotate_left(swap);
        let mut score = gain;
        if has_many_levels(level_count, self.columns.data().row_count()) {
            let apart = ranked.loss - levels.iter().map(|((_, loss), _)| loss).sum::<f64>();
            let noise = ranked.loss / (order.len() - 1) as f64;
            score *= 1.0 - chance_share(levels.len(), noise, apart);
        }
        let split = level_split(column.feature, &groups, heaviest ^ swap);
        Some((score, Candidate { split, gain }))
    }
}

impl Ranked {
    fn sorted_by(&self, key: impl Fn(u32) -> u64) -> Vec<(u64, u32)> {
        let mut order: Vec<_> = (0..self.rows.len() as u32).map(|at| (key(at), at)).collect();
        order.sort_unstable_by_key(|&(key, place)| u128::from(key) << 32 | u128::from(place));
        order
    }

    /// The first best place to cut `order` between two keys: its gain, the number of rows before
    /// it, and the heavier side.
    fn best_cut(&self, order: &[(u64, u32)], min_leaf: usize) -> Option<(f64, usize, usize)> {
        /// Gains this close, as a share of the loss, differ only by rounding.
        const TIE: f64 = 1e-12;
        let places = || order.iter().map(|&(_, place)| place as usize);
        let (rights, lefts) = (self.losses(places()), self.losses(places().rev()));
        let mut best = None::<(f64, usize)>;
        for count in min_leaf..=order.len().checked_sub(min_leaf)? {
            let gain = (self.loss - lefts[order.len() - count] - rights[count]).max(0.0);
            let better = |(best, _): (f64, usize)| gain > best + self.loss * TIE;
            if order[count - 1].0 != order[count].0 && best.is_none_or(better) {
                best = Some((gain, count));
            }
        }
        let (gain, count) = best?;
        let weight = |side: &[(u64, u32)]| {
            side.iter().map(|&(_, place)| self.points[place as usize].weight).sum()
        };
        Some((gain, count, heaviest([weight(&order[..count]), weight(&order[count..])])))
    }

    /// The loss of the rows that remain before each of `removals`.
    ///
    /// The rows are linked in order of label, so the median is never more than a few links away.
    fn losses(&self, removals: impl Iterator<Item = usize>) -> Vec<f64> {
        let end = self.points.len();
        // Shifted by one, so that the first and the last row have a neighbour too.
        let mut links: Vec<[u32; 2]> =
            (0..end as u32 + 2).map(|at| [at.max(1) - 1, at + 1]).collect();
        let sums = |at: usize| {
            let Point { label, weight } = self.points[at - 1];
            [weight, weight * label]
        };
        let add = |total: &mut [f64; 2], at: usize, sign: f64| {
            total.iter_mut().zip(sums(at)).for_each(|(total, sum)| *total += sign * sum);
        };
        let (mut all, mut below, mut middle) = ([0.0; 2], [0.0; 2], 1);
        (1..=end).for_each(|at| add(&mut all, at, 1.0));
        let mut losses = Vec::with_capacity(end);
        for removed in removals.map(|place| place + 1) {
            while links[middle][0] > 0 && (middle > end || below[0] * 2.0 > all[0]) {
                middle = links[middle][0] as usize;
                add(&mut below, middle, -1.0);
            }
            while links[middle][1] as usize <= end && (below[0] + sums(middle)[0]) * 2.0 < all[0] {
                add(&mut below, middle, 1.0);
                middle = links[middle][1] as usize;
            }
            let median = self.points[middle - 1].label;
            losses.push(all[1] - 2.0 * below[1] + median * (2.0 * below[0] - all[0]));
            let [previous, next] = links[removed];
            links[previous as usize][1] = next;
            links[next as usize][0] = previous;
            add(&mut all, removed, -1.0);
            if removed < middle {
                add(&mut below, removed, -1.0);
            } else if removed == middle {
                middle = next as usize;
            }
        }
        losses
    }
}

impl Splitter for Medians<'_> {
    /// Chooses its columns.
    type Node = Random;
    type Workspace = Vec<usize>;

    fn root(&self, _: &[u32], _: usize) -> Random {
        self.manner.random()
    }

    fn best(
        &self,
        random: &mut Random,
        rows: &[u32],
        _: usize,
        threads: usize,
        undrawn: &mut Vec<usize>,
    ) -> Option<Candidate> {
        let best = |columns: &[usize]| self.search(rows, columns, threads).into_iter().next();
        self.manner.among_columns(&self.all_columns(), *random, undrawn, best)
    }

    fn best_of_each(&self, rows: &[u32], threads: usize) -> Vec<Candidate> {
        self.search(rows, &self.all_columns(), threads)
    }

    fn descend(&self, random: Random, branches: &[Branch], _: usize) -> PerBranch<Random> {
        (0..branches.len()).map(|branch| random.fork(branch)).collect()
    }
}
