//! What the search lowers: the loss of a leaf, from sums over its rows.

use std::array::from_fn;

use super::subset::Entry;
use crate::summary::weight_of;

/// One sum for each of `N` sets of rows.
pub(super) type Lanes<const N: usize> = [f64; N];
/// The sums of one set of rows.
pub(super) type Tally = Vec<Lanes<1>>;

/// A loss that never falls when a row is added, which is what every bound rests on.
pub(super) trait Objective: Sync {
    /// The number of sums.
    fn width(&self) -> usize;

    /// Adds a row to one lane.
    fn add<const N: usize>(&self, sums: &mut [Lanes<N>], lane: usize, entry: Entry);

    /// The loss of each lane as a leaf, given a way to read each sum.
    fn losses<const N: usize>(&self, sum: impl Fn(usize) -> Lanes<N>) -> Lanes<N>;

    /// The most that one row can add to the loss of the best tree.
    fn step(&self) -> f64;

    /// The least loss of two leaves that share these levels, and which levels the first takes.
    fn best_sets(&self, levels: &[Tally]) -> (f64, Vec<bool>);

    /// Adds each row to its own lane.
    #[inline]
    fn add_all<const N: usize>(
        &self,
        sums: &mut [Lanes<N>],
        mut entries: &[Entry],
        lane: impl Fn(Entry) -> usize,
    ) {
        const COPIES: usize = 4;
        // Neighbours tend to add to the same sum, and would each wait for the one before.
        if entries.len() > COPIES * N * sums.len() {
            let mut copies: [_; COPIES] = from_fn(|_| vec![[0.0; N]; sums.len()]);
            let groups;
            (groups, entries) = entries.as_chunks::<COPIES>();
            for group in groups {
                copies.iter_mut().zip(group).for_each(|(copy, &it)| self.add(copy, lane(it), it));
            }
            for copy in copies {
                let pairs = sums.as_flattened_mut().iter_mut().zip(copy.as_flattened());
                pairs.for_each(|(sum, more)| *sum += more);
            }
        }
        entries.iter().for_each(|&entry| self.add(sums, lane(entry), entry));
    }

    fn tally(&self, entries: impl IntoIterator<Item = Entry>) -> Tally {
        let mut tally = vec![[0.0]; self.width()];
        entries.into_iter().for_each(|entry| self.add(&mut tally, 0, entry));
        tally
    }

    fn loss(&self, tally: &[Lanes<1>]) -> f64 {
        self.losses(|sum| tally[sum])[0]
    }

    /// The loss of `part` as one leaf, and the rest of `whole` as another.
    #[inline]
    fn split_loss(&self, part: &[Lanes<1>], whole: &[Lanes<1>]) -> f64 {
        self.loss(part) + self.losses(|sum| [whole[sum][0] - part[sum][0]])[0]
    }
}

/// The weight of the rows outside the heaviest class.
pub(super) struct Errors<'a> {
    classes: usize,
    weights: Option<&'a [f64]>,
    heaviest_row: f64,
}

/// The squared error around the mean.
pub(super) struct Squares<'a> {
    labels: &'a [f64],
    weights: Option<&'a [f64]>,
    /// Labels are shifted and scaled to near 1, so that their squares neither cancel nor overflow.
    centre: f64,
    scale: f64,
    /// What subtraction leaves of an empty leaf's weight is less than this.
    least_weight: f64,
}

impl<'a> Errors<'a> {
    pub fn new(classes: usize, weights: Option<&'a [f64]>) -> Self {
        let heaviest_row = weights.map_or(1.0, |all| all.iter().copied().fold(0.0, f64::max));
        Self { classes, weights, heaviest_row }
    }
}

impl Objective for Errors<'_> {
    fn width(&self) -> usize {
        self.classes
    }

    #[inline]
    fn add<const N: usize>(&self, sums: &mut [Lanes<N>], lane: usize, entry: Entry) {
        sums[entry.class as usize][lane % N] += weight_of(self.weights, entry.row);
    }

    #[inline]
    fn losses<const N: usize>(&self, sum: impl Fn(usize) -> Lanes<N>) -> Lanes<N> {
        let (mut heaviest, mut errors) = (sum(0), [0.0; N]);
        for class in (1..self.classes).map(sum) {
            for lane in 0..N {
                // Unlike `min` and `max`, these compile to one vector instruction each.
                let (a, b) = (heaviest[lane], class[lane]);
                errors[lane] += if a < b { a } else { b };
                heaviest[lane] = if a > b { a } else { b };
            }
        }
        errors
    }

    fn step(&self) -> f64 {
        self.heaviest_row
    }

    /// Once the two leaves have their classes, each level takes the leaf that suits it better.
    fn best_sets(&self, levels: &[Tally]) -> (f64, Vec<bool>) {
        let right =
            |a: usize, b: usize| levels.iter().map(move |level| level[a][0].max(level[b][0]));
        let pairs = (0..self.classes).flat_map(|a| (a..self.classes).map(move |b| (a, b)));
        let scored = pairs.map(|(a, b)| (right(a, b).sum::<f64>(), a, b));
        let (most, a, b) = scored.max_by(|x, y| x.0.total_cmp(&y.0)).expect("there is a class");
        let weight: f64 = levels.iter().flatten().flatten().sum();
        (weight - most, levels.iter().map(|level| level[a] >= level[b]).collect())
    }
}

impl<'a> Squares<'a> {
    pub fn new(labels: &'a [f64], weights: Option<&'a [f64]>, rows: &[u32]) -> Self {
        let mut sorted = Vec::from_iter(rows.iter().map(|&row| labels[row as usize] / 2.0));
        sorted.sort_unstable_by(f64::total_cmp);
        let range = sorted[sorted.len() - 1] - sorted[0];
        let lightest = rows.iter().map(|&row| weight_of(weights, row)).fold(f64::MAX, f64::min);
        Self {
            labels,
            weights,
            centre: sorted[sorted.len() / 2],
            scale: if range.is_normal() { range.recip() } else { 1.0 },
            least_weight: lightest / 2.0,
        }
    }
}

impl Objective for Squares<'_> {
    fn width(&self) -> usize {
        3
    }

    #[inline]
    fn add<const N: usize>(&self, sums: &mut [Lanes<N>], lane: usize, entry: Entry) {
        let weight = weight_of(self.weights, entry.row);
        let label = (self.labels[entry.row as usize] / 2.0 - self.centre) * self.scale;
        for (sums, amount) in sums.iter_mut().zip([weight, weight * label, weight * label * label])
        {
            sums[lane % N] += amount;
        }
    }

    #[inline]
    fn losses<const N: usize>(&self, sum: impl Fn(usize) -> Lanes<N>) -> Lanes<N> {
        let (weights, sums, squares) = (sum(0), sum(1), sum(2));
        from_fn(|lane| {
            squares[lane] - sums[lane] * (sums[lane] / weights[lane].max(self.least_weight))
        })
    }

    fn step(&self) -> f64 {
        f64::INFINITY
    }

    /// The best sets are a cut of the levels in order of their means.
    fn best_sets(&self, levels: &[Tally]) -> (f64, Vec<bool>) {
        let mean = |level: usize| levels[level][1][0] / levels[level][0][0].max(self.least_weight);
        let mut order = Vec::from_iter(0..levels.len());
        order.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
        let whole: [Lanes<1>; 3] = from_fn(|sum| [levels.iter().map(|level| level[sum][0]).sum()]);
        let (mut part, mut best) = ([[0.0]; 3], (f64::INFINITY, 0));
        for (place, &level) in order.iter().enumerate() {
            part = from_fn(|sum| [part[sum][0] + levels[level][sum][0]]);
            let loss = self.split_loss(&part, &whole);
            if loss < best.0 {
                best = (loss, place);
            }
        }
        let mut first = vec![false; levels.len()];
        order[..=best.1].iter().for_each(|&level| first[level] = true);
        (best.0, first)
    }
}
