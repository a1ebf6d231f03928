//! The search of one node across its columns.

use std::ops::Range;

use rayon::prelude::*;

use super::cut::{
    Cut, Entrant, Leader, Shape, chance_share, has_many_levels, heaviest, level_split,
};
use super::histogram::Histogram;
use super::numbers::{Inquiry, Thresholds};
use super::sweep::Judge;
use super::table::{Bins, Table};
use super::{Candidate, Manner, SHARED_WORK};
use crate::columns::{Columns, PerBranch, Values, level_bin};
use crate::measure::{Measure, Tally};

/// Far above what rounding can do to a loss, as a share of the node's.
const MARGIN: f64 = 1e-8;

/// One node's rows, and what is known of them.
pub(super) struct NodeSearch<'a, M: Measure> {
    pub columns: &'a Columns<'a>,
    pub manner: Manner,
    pub measure: &'a M,
    pub rows: &'a [u32],
    pub total: &'a M::Tally,
    /// The loss of `total`.
    pub loss: f64,
    pub histogram: Option<&'a Histogram>,
    /// One per row, if some column is not in the histogram.
    pub amounts: &'a [M::Amount],
    pub max_branches: usize,
    pub threads: usize,
}

/// The best cut between bins or of levels, and the bins that might still beat it.
type Findings<T> = (Leader<T>, Vec<Inquiry<T>>);

impl<'a, M: Measure> NodeSearch<'a, M> {
    /// The best cut of any of `columns`, with ties going to the earliest.
    pub fn best(&self, columns: &[usize], table: &mut Table) -> Option<Cut<M::Tally>> {
        let threads = self.threads_for(columns.len());
        if threads == 1 {
            return self.best_of(columns, 0..columns.len(), table);
        }
        let share =
            |thread| columns.len() * thread / threads..columns.len() * (thread + 1) / threads;
        let survey = |thread| self.survey(columns, share(thread), &mut Table::default());
        let findings: Vec<Findings<M::Tally>> = (0..threads).into_par_iter().map(survey).collect();
        let (mut leader, mut inquiries) = (Leader(None), Vec::new());
        for (Leader(cut), more) in findings {
            cut.into_iter().for_each(|cut| leader.offer(cut));
            inquiries.extend(more);
        }
        let bar = leader.bar();
        inquiries.retain(|inquiry| inquiry.floor() <= bar + self.loss * MARGIN);
        let settle = |table: &mut Table, inquiry: Inquiry<M::Tally>| {
            let mut leader = Leader(None);
            self.thresholds(inquiry.entrant)?.try_inside(inquiry, bar, &mut leader, table);
            leader.0
        };
        let inside = inquiries.into_par_iter().map_init(Table::default, settle).flatten();
        inside.min_by(Cut::rank).into_iter().for_each(|cut| leader.offer(cut));
        leader.0
    }

    /// The best cut of each of `columns` that has one.
    pub fn best_of_each(&self, columns: &[usize], table: &mut Table) -> Vec<Cut<M::Tally>> {
        let best = |table: &mut Table, turn: usize| self.best_of(columns, turn..turn + 1, table);
        if self.threads_for(columns.len()) == 1 {
            return (0..columns.len()).filter_map(|turn| best(table, turn)).collect();
        }
        (0..columns.len()).into_par_iter().map_init(Table::default, best).flatten().collect()
    }

    /// C4.5's choice: of the cuts with at least the average gain, the one that gains most for the
    /// information in its branch sizes.
    pub fn best_ratio(&self, columns: &[usize], table: &mut Table) -> Option<Cut<M::Tally>> {
        let cuts = self.best_of_each(columns, table);
        let (weight, rows) = (self.measure.weight(self.total.as_ref()), self.rows.len());
        let gain = |cut: &Cut<M::Tally>| {
            // A threshold pays for being named among the others, as from C4.5's eighth release.
            let choices = match &self.columns.all()[cut.entrant.column].values {
                Values::Numbers(_, bins) if bins.any_mixed() => rows - 1,
                Values::Numbers(_, bins) => bins.len().saturating_sub(2).clamp(1, rows - 1),
                Values::Levels(..) => 1,
            };
            self.loss - cut.score() - libm::log2(choices as f64) * weight / rows as f64
        };
        let information = |cut: &Cut<M::Tally>| {
            let shares =
                self.tallies(cut).into_iter().map(|t| self.measure.weight(t.as_ref()) / weight);
            shares.map(|share| -share * libm::log2(share)).sum::<f64>()
        };
        let gains: Vec<f64> = cuts.iter().map(gain).collect();
        let useful = || gains.iter().filter(|&&gain| gain > self.loss * MARGIN);
        if useful().next().is_none() {
            return cuts.into_iter().min_by(Cut::rank);
        }
        let least = useful().sum::<f64>() / useful().count() as f64 * (1.0 - MARGIN);
        let worthy = cuts.into_iter().zip(&gains).filter(|&(_, &gain)| gain >= least);
        let rated = worthy.map(|(cut, gain)| (gain / information(&cut), cut));
        rated.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, cut)| cut)
    }

    /// The split that `cut` stands for, and the tally of each branch.
    pub fn finish(&self, cut: Cut<M::Tally>) -> (Candidate, PerBranch<M::Tally>) {
        let tallies = self.tallies(&cut);
        let heaviest = heaviest(tallies.iter().map(|tally| self.measure.weight(tally.as_ref())));
        let split = match (cut.shape, self.thresholds(cut.entrant)) {
            (Shape::Threshold(place, _), Some(thresholds)) => thresholds.split(place, heaviest),
            (Shape::Levels(groups, _), _) => {
                level_split(self.judge(cut.entrant).feature, &groups, heaviest)
            }
            (Shape::Threshold(..), None) => unreachable!("only numbers have thresholds"),
        };
        let gain = self.measure.natural((self.loss - cut.loss).max(0.0));
        (Candidate { split, gain }, tallies)
    }

    fn tallies(&self, cut: &Cut<M::Tally>) -> PerBranch<M::Tally> {
        match &cut.shape {
            Shape::Threshold(_, left) => [left.clone(), self.total.minus(left.as_ref())].into(),
            Shape::Levels(_, tallies) => tallies.iter().cloned().collect(),
        }
    }

    fn threads_for(&self, column_count: usize) -> usize {
        self.threads.min(column_count).min(self.rows.len() * column_count / SHARED_WORK).max(1)
    }

    fn best_of(
        &self,
        columns: &[usize],
        turns: Range<usize>,
        table: &mut Table,
    ) -> Option<Cut<M::Tally>> {
        let (mut leader, mut inquiries) = self.survey(columns, turns, table);
        inquiries.sort_by(|a, b| a.floor().total_cmp(&b.floor()));
        for inquiry in inquiries {
            self.thresholds(inquiry.entrant)?.try_inside(inquiry, leader.bar(), &mut leader, table);
        }
        leader.0
    }

    fn survey(
        &self,
        columns: &[usize],
        turns: Range<usize>,
        table: &mut Table,
    ) -> Findings<M::Tally> {
        let (mut leader, mut inquiries) = (Leader(None), Vec::new());
        for turn in turns {
            let entrant = Entrant { turn, column: columns[turn] };
            self.with_bins(entrant, table, |bins| match self.thresholds(entrant) {
                Some(thresholds) => thresholds.try_bins(bins, &mut leader, &mut inquiries),
                None => self.try_levels(entrant, bins, &mut leader),
            });
        }
        (leader, inquiries)
    }

    fn with_bins(&self, entrant: Entrant, table: &mut Table, mut visit: impl FnMut(Bins)) {
        let (measure, column) = (self.measure, &self.columns.all()[entrant.column]);
        let rows = self.rows.iter().zip(self.amounts);
        if let (Some(histogram), Some(place)) = (self.histogram, column.place) {
            visit(table.view(measure, histogram.column(self.columns, measure.width(), place)));
        } else if let Some(bytes) = self.columns.bytes(column, self.rows.len()) {
            let rows = rows.map(|(&row, &amount)| (bytes.bin(row).into(), amount));
            table.with_rows(measure, column.bin_count(), rows, visit);
        } else if let Values::Levels(codes, _) = column.values {
            let rows = rows.map(|(&row, &amount)| (level_bin(codes[row as usize]), amount));
            table.with_rows(measure, column.bin_count(), rows, visit);
        }
    }

    fn try_levels(&self, entrant: Entrant, bins: Bins, leader: &mut Leader<M::Tally>) {
        let (measure, judge) = (self.measure, self.judge(entrant));
        let grouping = match self.manner.branch_per_level {
            true => judge.branch_per_level(bins, self.max_branches),
            false => judge.best_sets(bins, leader.bar()),
        };
        let Some(grouping) = grouping else { return };
        let levels = self.columns.all()[entrant.column].bin_count() - 1;
        let mut handicap = 0.0;
        if has_many_levels(levels, self.columns.data().row_count()) {
            let cells = bins.occupied.iter().map(|&bin| measure.cell(bins.cells, bin as usize));
            let apart = self.loss - cells.map(|cell| measure.loss(cell)).sum::<f64>();
            let noise = measure.noise(self.loss, self.rows.len());
            let gain = (self.loss - grouping.loss).max(0.0);
            handicap = gain * chance_share(bins.occupied.len(), noise, apart);
        }
        let (groups, tallies) = grouping.branches.into_iter().unzip();
        let shape = Shape::Levels(groups, tallies);
        leader.offer(Cut { loss: grouping.loss, handicap, entrant, shape });
    }

    fn judge(&self, entrant: Entrant) -> Judge<'a, M> {
        let Self { measure, total, .. } = *self;
        let feature = self.columns.all()[entrant.column].feature;
        Judge { measure, total, min_leaf: self.manner.min_leaf, feature }
    }

    #[inline]
    fn thresholds(&self, entrant: Entrant) -> Option<Thresholds<'a, M>> {
        let column = &self.columns.all()[entrant.column];
        let Values::Numbers(numbers, bins) = &column.values else { return None };
        Some(Thresholds {
            judge: self.judge(entrant),
            entrant,
            numbers,
            bins,
            bytes: self.columns.bytes(column, self.rows.len())?,
            rows: self.rows,
            margin: (!self.manner.binned).then_some(self.loss * MARGIN),
        })
    }
}
