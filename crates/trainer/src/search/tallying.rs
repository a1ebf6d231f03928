//! The splitter for every criterion that is a [`Measure`].

use super::histogram::Histogram;
use super::node::NodeSearch;
use super::table::Table;
use super::{Branch, Candidate, Manner, Splitter};
use crate::columns::{Columns, PerBranch};
use crate::measure::Measure;
use crate::random::Random;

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
    branches: PerBranch<M::Tally>,
    /// Chooses its columns. It follows from the path to the node, and not from the order of growth.
    random: Random,
}

/// Space that one thread uses for node after node.
pub(crate) struct Workspace<M: Measure> {
    amounts: Vec<M::Amount>,
    table: Table,
    undrawn: Vec<usize>,
}

impl<M: Measure> Default for Workspace<M> {
    fn default() -> Self {
        Self { amounts: Vec::new(), table: Table::default(), undrawn: Vec::new() }
    }
}

impl<M: Measure> Tallied<M> {
    fn new(measure: M, total: M::Tally, random: Random) -> Self {
        Self { measure, total, histogram: None, branches: PerBranch::new(), random }
    }
}

impl<'a, M: Measure> Tallying<'a, M> {
    /// `measure` must suit the rows that will be grown on.
    pub fn new(columns: &'a Columns<'a>, measure: M, manner: Manner) -> Self {
        Self { columns, measure, manner, all: (0..columns.all().len()).collect() }
    }

    /// Whether a histogram of all columns would be full enough to beat a pass for each column.
    fn suits_histogram(&self, measure: &M, rows: usize) -> bool {
        /// With subtraction, a histogram tallies about this many columns for the cost of one pass.
        const COLUMNS_PER_PASS: usize = 6;
        let length = self.columns.row_length();
        let tried = self.manner.draw.map_or(length, |draw| draw.count.min(length));
        tried * COLUMNS_PER_PASS >= length
            && rows * tried * 4 > Histogram::size(self.columns, measure)
    }

    /// A node about which nothing is known yet.
    fn survey(&self, measure: M, rows: &[u32], random: Random, threads: usize) -> Tallied<M> {
        if !self.suits_histogram(&measure, rows.len()) {
            let total = measure.tally(rows);
            return Tallied::new(measure, total, random);
        }
        let histogram = Histogram::new(self.columns, &measure, rows, threads);
        let total = histogram.total(self.columns, &measure);
        Tallied { histogram: Some(histogram), ..Tallied::new(measure, total, random) }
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
            *node = self.survey(measure, rows, node.random, threads);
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

    fn root(&self, rows: &[u32], threads: usize) -> Tallied<M> {
        self.survey(self.measure.clone(), rows, self.manner.random(), threads)
    }

    fn best(
        &self,
        node: &mut Tallied<M>,
        rows: &[u32],
        max_branches: usize,
        threads: usize,
        Workspace { amounts, table, undrawn }: &mut Workspace<M>,
    ) -> Option<Candidate> {
        let random = node.random;
        let search = self.prepare(node, rows, max_branches, threads, amounts)?;
        let best_of = |columns: &[usize]| match self.manner.gain_ratio {
            true => search.best_ratio(columns, table),
            false => search.best(columns, table),
        };
        let cut = self.manner.among_columns(&self.all, random, undrawn, best_of);
        let (candidate, branches) = search.finish(cut?);
        node.branches = branches;
        Some(candidate)
    }

    fn best_of_each(&self, rows: &[u32], threads: usize) -> Vec<Candidate> {
        let (mut node, Workspace { mut amounts, mut table, .. }) =
            (self.root(rows, threads), Workspace::<M>::default());
        let search = self.prepare(&mut node, rows, usize::MAX, threads, &mut amounts);
        let Some(search) = search else { return Vec::new() };
        let mut cuts = search.best_of_each(&self.all, &mut table);
        cuts.sort_by(|a, b| a.rank(b));
        cuts.into_iter().map(|cut| search.finish(cut).0).collect()
    }

    fn descend(
        &self,
        node: Tallied<M>,
        branches: &[Branch],
        threads: usize,
    ) -> PerBranch<Tallied<M>> {
        let Tallied { measure, histogram, branches: totals, random, .. } = node;
        let child = |(branch, total)| Tallied::new(measure.clone(), total, random.fork(branch));
        let mut children: PerBranch<Tallied<M>> =
            totals.into_iter().enumerate().map(child).collect();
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

    fn step(&self, node: &Tallied<M>) -> f64 {
        node.measure.step(node.total.as_ref())
    }

    fn set_aside(&self, node: &mut Tallied<M>, rows: usize, waiting: usize) {
        let bytes = Histogram::size(self.columns, &node.measure) * size_of::<i64>();
        if bytes * waiting > WAITING_BYTES && bytes > rows * self.columns.row_length() {
            node.histogram = None;
        }
    }
}
