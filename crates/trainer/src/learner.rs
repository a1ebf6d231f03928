//! Grows single trees on any subset of a prepared table's rows.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use treecast_data::{Dataset, Labels};
use treecast_model::{DecisionRule, Draft, Link, Model, Origin, Split, Stats, Tree};

use crate::columns::Columns;
use crate::grow::Growth;
use crate::measure::{Classes, Impurity, Squares};
use crate::sapling::Sapling;
use crate::search::{Candidate, Manner, Medians, Splitter, Tallying};
use crate::summary::Summarizer;
use crate::{Algorithm, Criterion, Error, Limits, ModelKind, Options, weights};

/// Rows are counted in half of a 62-bit sum.
pub(crate) const MAX_ROWS: usize = (1 << 31) - 1;

/// A prepared table with the criterion and weights by which its rows are judged.
///
/// Rows are named by their index in the table, and are quickest to read in ascending order.
pub struct Learner<'a> {
    columns: &'a Columns<'a>,
    options: &'a Options,
    criterion: Criterion,
    weights: Option<Cow<'a, [f64]>>,
    total_weight: f64,
}

/// A splitter of any type.
trait AnySplitter {
    fn grow(&self, growth: &Growth, rows: Vec<u32>) -> Sapling;

    fn candidates(&self, rows: &[u32]) -> Vec<Candidate>;
}

impl<S: Splitter> AnySplitter for S {
    fn grow(&self, growth: &Growth, rows: Vec<u32>) -> Sapling {
        growth.run(self, rows)
    }

    fn candidates(&self, rows: &[u32]) -> Vec<Candidate> {
        self.best_of_each(rows, rayon::current_num_threads())
    }
}

impl<'a> Learner<'a> {
    /// Checks that `options` suit the table.
    pub fn new(columns: &'a Columns<'a>, options: &'a Options) -> Result<Self, Error> {
        let data = columns.data();
        match data.row_count() {
            0 => return Err(Error::NoRows),
            rows if rows > MAX_ROWS => return Err(Error::TooManyRows(rows)),
            _ => {}
        }
        let criterion = options.criterion_for(&data.target)?;
        options.limits.check()?;
        options.check_kind()?;
        if let Some(cutoff) = &options.cutoff {
            let classes = &data.target.classes;
            let rule = DecisionRule::Cutoff(cutoff.clone());
            let is_softmax = options.model == ModelKind::Boost && classes.len() > 2;
            let link = if is_softmax { Link::Softmax } else { Link::Identity };
            rule.resolve(classes, classes.len(), link).map_err(Error::Options)?;
        }
        let weights = weights::combined(data, options.class_weight.as_ref())?;
        let total_weight = weights.as_ref().map_or(data.row_count() as f64, |all| all.iter().sum());
        Ok(Self { columns, options, criterion, weights, total_weight })
    }

    /// The table.
    pub fn data(&self) -> &'a Dataset {
        self.columns.data()
    }

    pub(crate) fn columns(&self) -> &'a Columns<'a> {
        self.columns
    }

    /// The criterion that was asked for, or the algorithm's own.
    pub fn criterion(&self) -> Criterion {
        self.criterion
    }

    /// Each row's weight times its class's. Without them, every row weighs 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The greedy tree on `rows`, of which there must be at least one.
    pub fn grow(&self, rows: Vec<u32>, limits: Limits) -> Tree {
        self.grow_reporting(rows, limits, &|_| {})
    }

    /// Like [`Self::grow`], and now and then tells `progress` roughly what share is done.
    pub fn grow_reporting(
        &self,
        rows: Vec<u32>,
        limits: Limits,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Tree {
        /// Smaller nodes are too many to report, and are counted with the ancestor of this size.
        const REPORTED_ROWS: usize = 1 << 10;
        let balanced = limits.max_leaves.unwrap_or(rows.len()).max(2).ilog2() as usize;
        let levels = limits.max_depth.unwrap_or(usize::MAX).min(2 * balanced);
        let (work, done) = ((rows.len() * levels) as f64, AtomicUsize::new(0));
        let on_rows = |count: usize, passed: Range<usize>| {
            if count >= REPORTED_ROWS {
                let end = if count < 2 * REPORTED_ROWS { levels } else { passed.end.min(levels) };
                let more = count * end.saturating_sub(passed.start);
                progress(((done.fetch_add(more, Ordering::Relaxed) + more) as f64 / work).min(1.0));
            }
        };
        let growth = Growth { on_rows: &on_rows, ..self.growth(limits) };
        self.grow_with(&growth, rows, self.weights(), self.manner(limits))
    }

    /// The best split of `rows` on each feature that has one, best first. Pure rows have none.
    pub fn candidates(&self, rows: &[u32], limits: Limits) -> Vec<Candidate> {
        let splitter = self.splitter(rows, self.weights(), self.manner(limits));
        let mut candidates = splitter.candidates(rows);
        let min_gain = self.growth(limits).limits.min_gain;
        candidates.retain(|candidate| candidate.gain >= min_gain);
        candidates
    }

    /// The rows that take each branch of `split`, in their order.
    pub fn partition(&self, split: &Split, rows: &[u32]) -> Vec<Vec<u32>> {
        let mut grouped = rows.to_vec();
        let sizes = self.columns.partition(split, &mut grouped, &mut vec![0; rows.len()], 1);
        let mut grouped = grouped.into_iter();
        sizes.into_iter().map(|size| grouped.by_ref().take(size).collect()).collect()
    }

    /// The values and statistics of a leaf that holds `rows`, of which there must be at least one.
    pub fn summarize(&self, rows: &[u32]) -> (Vec<f64>, Stats) {
        let summarizer = self.summarizer(self.weights());
        let stats = summarizer.stats(rows);
        (summarizer.values(rows, &stats), stats)
    }

    pub(crate) fn tree_of(&self, sapling: Sapling) -> Tree {
        self.summarizer(self.weights()).tree(sapling)
    }

    pub(crate) fn options(&self) -> &'a Options {
        self.options
    }

    /// The model whose only tree is `tree`.
    pub fn model(&self, tree: Tree) -> Result<Model, Error> {
        Ok(Model::new(self.draft(&self.options.algorithm.to_string(), vec![tree]))?)
    }

    pub(crate) fn draft(&self, learner: &str, trees: Vec<Tree>) -> Draft {
        let Dataset { target, features, .. } = self.data();
        let (learner, criterion) = (Some(learner.into()), Some(self.criterion.to_string()));
        Draft {
            origin: Origin { library: None, learner, criterion },
            rule: self.options.cutoff.clone().map(DecisionRule::Cutoff).unwrap_or_default(),
            ..Draft::new(target.clone(), features.clone(), trees)
        }
    }

    pub(crate) fn manner(&self, limits: Limits) -> Manner {
        Manner {
            min_leaf: limits.min_leaf.max(1),
            branch_per_level: self.options.algorithm != Algorithm::Cart,
            gain_ratio: self.criterion == Criterion::GainRatio,
            binned: false,
            draw: None,
        }
    }

    /// Growth within `limits`, on all threads and in silence.
    pub(crate) fn growth(&self, limits: Limits) -> Growth<'a> {
        /// A gain that equals the limit must not miss it by rounding.
        const SLACK: f64 = 1.0 - 1e-12;
        Growth {
            columns: self.columns,
            limits: Limits { min_gain: limits.min_gain * self.total_weight * SLACK, ..limits },
            threads: rayon::current_num_threads(),
            on_rows: &|_, _| {},
        }
    }

    pub(crate) fn grow_with(
        &self,
        growth: &Growth,
        rows: Vec<u32>,
        weights: Option<&[f64]>,
        manner: Manner,
    ) -> Tree {
        self.summarizer(weights).tree(self.sapling(growth, rows, weights, manner))
    }

    pub(crate) fn sapling(
        &self,
        growth: &Growth,
        rows: Vec<u32>,
        weights: Option<&[f64]>,
        manner: Manner,
    ) -> Sapling {
        self.splitter(&rows, weights, manner).grow(growth, rows)
    }

    fn splitter<'s>(
        &'s self,
        rows: &[u32],
        weights: Option<&'s [f64]>,
        manner: Manner,
    ) -> Box<dyn AnySplitter + 's> {
        let columns = self.columns;
        let impurity = match self.criterion {
            Criterion::Entropy | Criterion::GainRatio => Impurity::Entropy,
            Criterion::Error => Impurity::Error,
            _ => Impurity::Gini,
        };
        match (&self.data().labels, self.data().target.classes.len()) {
            (Labels::Values(labels), _) if self.criterion == Criterion::Mae => {
                Box::new(Medians { columns, labels, weights, manner })
            }
            (Labels::Values(labels), _) => {
                Box::new(Tallying::new(columns, Squares::new(labels, weights, rows), manner))
            }
            (Labels::Classes(labels), count @ ..=2) => {
                let measure = Classes::<[i64; 2]>::new(impurity, labels, count, weights, rows);
                Box::new(Tallying::new(columns, measure, manner))
            }
            (Labels::Classes(labels), count) => {
                let measure = Classes::<Vec<i64>>::new(impurity, labels, count, weights, rows);
                Box::new(Tallying::new(columns, measure, manner))
            }
        }
    }

    pub(crate) fn summarizer<'s>(&'s self, weights: Option<&'s [f64]>) -> Summarizer<'s> {
        Summarizer { data: self.data(), weights, criterion: self.criterion }
    }
}
