//! Splits of a category. A missing value counts as one more level.

use std::cmp::Reverse;

use super::cut::first_level;
use super::sweep::Judge;
use super::table::Bins;
use crate::columns::MISSING_BIN;
use crate::measure::{Measure, Tally, gray_steps};

/// Up to this many levels, trying every set is quick.
const EXHAUSTIVE_LEVELS: usize = 10;
/// How often each level is tried on the other side. Later rounds gain next to nothing.
const IMPROVING_ROUNDS: usize = 4;

/// The bins and the tally of each branch.
pub(super) struct Grouping<T> {
    pub loss: f64,
    pub branches: Vec<(Vec<u32>, T)>,
}

/// The bins that go left.
struct Side<T> {
    loss: f64,
    bins: Vec<u32>,
    tally: T,
}

impl<M: Measure> Judge<'_, M> {
    /// The best two sets of levels, if they lose at most `bar`. With many levels and more than two
    /// classes they are good, and perhaps not the best.
    pub fn best_sets(&self, bins: Bins, bar: f64) -> Option<Grouping<M::Tally>> {
        if bins.occupied.len() < 2 {
            return None;
        }
        let axes = self.measure.axes(self.total.as_ref());
        let side = if let [axis] = axes[..] {
            self.best_along(bins, axis, bar)
        } else if bins.occupied.len() <= EXHAUSTIVE_LEVELS {
            self.best_of_all(bins)
        } else {
            let sides = axes.iter().filter_map(|&axis| self.best_along(bins, axis, f64::INFINITY));
            sides.min_by(|a, b| a.loss.total_cmp(&b.loss)).map(|side| self.improve(bins, side))
        };
        let Side { loss, bins: mut left, tally } = side.filter(|side| side.loss <= bar)?;
        left.sort_unstable();
        let right = bins.occupied.iter().filter(|bin| left.binary_search(bin).is_err());
        let right = (right.copied().collect(), self.total.minus(tally.as_ref()));
        Some(Grouping::new(loss, vec![(left, tally), right]))
    }

    fn best_along(&self, bins: Bins, axis: usize, bar: f64) -> Option<Side<M::Tally>> {
        let measure = self.measure;
        let share = |bin: u32| measure.share(measure.cell(bins.cells, bin as usize), axis);
        let mut keyed: Vec<(u64, u32)> =
            bins.occupied.iter().map(|&bin| (super::numbers::sort_key(share(bin)), bin)).collect();
        keyed.sort_unstable();
        let mut order: Vec<u32> = keyed.into_iter().map(|(_, bin)| bin).collect();
        let best = self.sweep(bins.cells, &order, order.len(), &measure.zero(), bar).0?;
        order.truncate(best.cells);
        Some(Side { loss: best.loss, bins: order, tally: best.left })
    }

    fn best_of_all(&self, Bins { cells, occupied }: Bins) -> Option<Side<M::Tally>> {
        let (mut left, mut right) = (self.measure.zero(), self.total.clone());
        let (mut members, mut best) = (0usize, None::<(f64, usize, M::Tally)>);
        // The last level stays right, since swapping the sides changes nothing.
        for (level, joins) in gray_steps(occupied.len() - 1) {
            let cell = self.measure.cell(cells, occupied[level] as usize);
            transfer(cell, joins, &mut left, &mut right);
            members ^= 1 << level;
            let least = best.as_ref().map_or(f64::INFINITY, |best| best.0);
            if let Some(loss) = self.loss(&left, &right).filter(|&loss| loss < least) {
                best = Some((loss, members, left.clone()));
            }
        }
        let (loss, members, tally) = best?;
        let levels = (0..occupied.len()).filter(|level| members >> level & 1 == 1);
        Some(Side { loss, bins: levels.map(|level| occupied[level]).collect(), tally })
    }

    /// Moves single levels across for as long as that helps.
    fn improve(&self, Bins { cells, occupied }: Bins, side: Side<M::Tally>) -> Side<M::Tally> {
        let Side { mut loss, mut bins, tally: mut left } = side;
        let mut right = self.total.minus(left.as_ref());
        bins.sort_unstable();
        let mut levels: Vec<(u32, bool)> =
            occupied.iter().map(|&bin| (bin, bins.binary_search(&bin).is_ok())).collect();
        for _ in 0..IMPROVING_ROUNDS {
            let before = loss;
            for (bin, is_left) in &mut levels {
                let cell = self.measure.cell(cells, *bin as usize);
                transfer(cell, !*is_left, &mut left, &mut right);
                match self.loss(&left, &right) {
                    Some(moved) if moved < loss => (loss, *is_left) = (moved, !*is_left),
                    _ => transfer(cell, *is_left, &mut left, &mut right),
                }
            }
            if loss == before {
                break;
            }
        }
        let bins = levels.into_iter().filter_map(|(bin, is_left)| is_left.then_some(bin)).collect();
        Side { loss, bins, tally: left }
    }

    /// A branch for each level. Levels share a branch only where one would be too small for a
    /// leaf, or there would be more than `max_branches`.
    pub fn branch_per_level(&self, bins: Bins, max_branches: usize) -> Option<Grouping<M::Tally>> {
        let measure = self.measure;
        let alone =
            |&bin: &u32| (vec![bin], measure.zero().plus(measure.cell(bins.cells, bin as usize)));
        let mut branches: Vec<(Vec<u32>, M::Tally)> = bins.occupied.iter().map(alone).collect();
        // Missing values stand alone only when nothing else would be left to part.
        let has_missing = bins.occupied.first() == Some(&(MISSING_BIN as u32));
        let missing = (has_missing && branches.len() > 2).then(|| branches.remove(0));
        let rows = |branch: &(Vec<u32>, M::Tally)| measure.rows(branch.1.as_ref());
        let merge = |into: &mut (Vec<u32>, M::Tally), (bins, tally): (Vec<u32>, M::Tally)| {
            into.0.extend(bins);
            into.1.add(tally.as_ref());
        };
        branches.sort_by_key(|branch| Reverse(rows(branch)));
        let mut rest = branches.pop()?;
        while let Some(next) = branches.last()
            && (rows(&rest).min(rows(next)) < self.min_leaf || branches.len() >= max_branches)
        {
            merge(&mut rest, branches.pop()?);
        }
        branches.push(rest);
        if branches.len() < 2 {
            return None;
        }
        let loss = |tally: &M::Tally| measure.loss(tally.as_ref());
        if let Some(missing) = missing {
            let cost = |tally: &M::Tally| loss(&tally.plus(missing.1.as_ref())) - loss(tally);
            let home = branches.iter_mut().min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)))?;
            merge(home, missing);
        }
        Some(Grouping::new(branches.iter().map(|branch| loss(&branch.1)).sum(), branches))
    }
}

impl<T> Grouping<T> {
    fn new(loss: f64, mut branches: Vec<(Vec<u32>, T)>) -> Self {
        branches.sort_by_cached_key(|(bins, _)| first_level(bins));
        Self { loss, branches }
    }
}

#[inline]
fn transfer<T: Tally>(cell: &[i64], leftwards: bool, left: &mut T, right: &mut T) {
    let (to, from) = if leftwards { (left, right) } else { (right, left) };
    to.add(cell);
    from.subtract(cell);
}
