//! The splitter for every criterion that is a [`Measure`].

use super::histogram::Histogram;
use super::node::NodeSearch;
use super::table::Table;
use super::{Branch, Candidate, Manner, Splitter};
use crate::columns::Columns;
use crate::measure::Measure;

/// The most that histograms may take while their nodes wait, beyond a share of those nodes' rows.
const WAITING_BYTES: usize = 32 << 20;

/// Finds splits by tallying rows by bin.
pub(crate) struct Tallying<'a, M> {
    columns: &'a Columns<'a>,
    measure: M,
    manner: Manner,
    /// The index of every column.
    all: Vec<usize>,
}

/// What is known of a node's rows.
pub(crate) struct Tallied<M: Measure> {
    measure: M,
    total: M::Tally,
    histogram: Option<Histogram>,
    /// The tally of each branch of the best split.
    branches: Vec<M::Tally>,
}

/// Space that one thread uses for node after node.
pub(crate) struct Workspace<M: Measure> {
    amounts: Vec<M::Amount>,
    table: Table,
}

impl<M: Measure> Default for Workspace<M> {
    fn default() -> Self {
        Self { amounts: Vec::new(), table: Table::default() }
    }
}

impl<M: Measure> Tallied<M> {
    fn new(measure: M, total: M::Tally) -> Self {
        Self { measure, total, histogram: None, branches: Vec::new() }
    }
}

impl<'a, M: Measure> Tallying<'a, M> {
    /// `measure` must suit the rows that will be grown on.
    pub fn new(columns: &'a Columns<'a>, measure: M, manner: Manner) -> Self {
        Self { columns, measure, manner, all: (0..columns.all().len()).collect() }
    }

    /// Whether a histogram of all columns would be full enough to beat a pass for each column.
    fn suits_histogram(&self, measure: &M, rows: usize) -> bool {
        rows * self.columns.row_length() * 4 > Histogram::size(self.columns, measure)
    }

    /// Makes ready to search a node, unless it is pure.
    fn prepare<'s>(
        &'s self,
        node: &'s mut Tallied<M>,
        rows: &'s [u32],
        max_branches: usize,
        threads: usize,
        amounts: &'s mut Vec<M::Amount>,
    ) -> Option<NodeSearch<'s, M>> {
        if node.measure.is_pure(node.total.as_ref(), rows) {
            return None;
        }
        if let Some(measure) = node.measure.refit(node.total.as_ref(), rows) {
            let total = measure.tally(rows);
            *node = Tallied::new(measure, total);
        }
        let Tallied { measure, total, histogram, .. } = node;
        if histogram.is_none() && self.suits_histogram(measure, rows.len()) {
            *histogram = Some(Histogram::new(self.columns, measure, rows, threads));
        }
        amounts.clear();
        if histogram.is_none() || self.columns.row_length() < self.all.len() {
            amounts.extend(rows.iter().map(|&row| measure.amount(row)));
        }
        Some(NodeSearch {
            columns: self.columns,
            manner: self.manner,
            loss: measure.loss(total.as_ref()),
            measure,
            rows,
            total,
            histogram: histogram.as_ref(),
            amounts,
            max_branches,
            threads,
        })
    }
}

impl<M: Measure> Splitter for Tallying<'_, M> {
    type Node = Tallied<M>;
    type Workspace = Workspace<M>;

    fn root(&self, rows: &[u32]) -> Tallied<M> {
        Tallied::new(self.measure.clone(), self.measure.tally(rows))
    }

    fn best(
        &self,
        node: &mut Tallied<M>,
        rows: &[u32],
        max_branches: usize,
        threads: usize,
        Workspace { amounts, table }: &mut Workspace<M>,
    ) -> Option<Candidate> {
        let search = self.prepare(node, rows, max_branches, threads, amounts)?;
        let cut = match self.manner.gain_ratio {
            true => search.best_ratio(&self.all, table),
            false => search.best(&self.all, table),
        };
        let (candidate, branches) = search.finish(cut?);
        node.branches = branches;
        Some(candidate)
    }

    fn best_of_each(&self, rows: &[u32], threads: usize) -> Vec<Candidate> {
        let (mut node, Workspace { mut amounts, mut table }) =
            (self.root(rows), Workspace::<M>::default());
        let search = self.prepare(&mut node, rows, usize::MAX, threads, &mut amounts);
        let Some(search) = search else { return Vec::new() };
        let mut cuts = search.best_of_each(&self.all, &mut table);
        cuts.sort_by(|a, b| a.rank(b));
        cuts.into_iter().map(|cut| search.finish(cut).0).collect()
    }

    fn descend(&self, node: Tallied<M>, branches: &[Branch], threads: usize) -> Vec<Tallied<M>> {
        let Tallied { measure, histogram, branches: totals, .. } = node;
        let child = |total| Tallied::new(measure.clone(), total);
        let mut children: Vec<Tallied<M>> = totals.into_iter().map(child).collect();
        if let (Some(mut histogram), [left, right]) = (histogram, branches) {
            let large = usize::from(right.rows.len() > left.rows.len());
            let (small, Branch { rows, open }) = (1 - large, branches[large]);
            if open
                && self.suits_histogram(&measure, rows.len())
                && !measure.is_pure(children[large].total.as_ref(), rows)
            {
                let part = Histogram::new(self.columns, &measure, branches[small].rows, threads);
                histogram.subtract(&part);
                children[large].histogram = Some(histogram);
                children[small].histogram = Some(part);
            }
        }
        children
    }

    fn set_aside(&self, node: &mut Tallied<M>, rows: usize, waiting: usize) {
        let bytes = Histogram::size(self.columns, &node.measure) * size_of::<i64>();
        if bytes * waiting > WAITING_BYTES && bytes > rows * self.columns.row_length() {
            node.histogram = None;
        }
    }
}
