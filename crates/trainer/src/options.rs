//! What to learn, and how.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use strum::{Display, EnumString, VariantNames};
use treecast_model::{Cutoff, Target};

use crate::{ClassWeight, EnsembleOptions, Error, ModelKind};

/// Everything that training can be told. The default suits most tables.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A tree, or an ensemble.
    pub model: ModelKind,
    /// What only an ensemble can be told.
    pub ensemble: EnsembleOptions,
    /// How categories are split, and the default criterion.
    pub algorithm: Algorithm,
    /// What a split should lower. The default follows from the algorithm and the task.
    pub criterion: Option<Criterion>,
    /// How hard a single tree is searched for.
    pub search: Search,
    /// Stops the optimal search after this long, with its best tree so far.
    pub time_limit: Option<Duration>,
    /// Stops it likewise, at any time.
    pub interrupt: Interrupt,
    /// How a single tree is cut back.
    pub prune: Prune,
    /// Prunes at this price per leaf, in impurity per unit of the table's weight.
    pub ccp_alpha: Option<f64>,
    /// When growth stops.
    pub limits: Limits,
    /// Stops the default pruning from raising `limits.min_leaf` for a regression.
    pub keeps_min_leaf: bool,
    /// Multiplies the weights of the rows.
    pub class_weight: Option<ClassWeight>,
    /// Is stored in the model, and decides its class.
    pub cutoff: Option<Cutoff>,
    /// Starts every random choice.
    pub seed: u64,
}

/// A flag that another thread, or a signal handler, can raise.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(pub Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A classical way to grow a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    /// Two branches at every split, by Gini impurity.
    #[default]
    Cart,
    /// A branch per level, by information gain.
    Id3,
    /// A branch per level, by gain ratio.
    C45,
}

/// What a split should lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Criterion {
    /// The chance that two rows differ in class.
    Gini,
    /// The entropy of the classes, in bits.
    Entropy,
    /// Entropy, with each feature's gain divided by the entropy of its branch sizes.
    GainRatio,
    /// The share of rows outside the heaviest class.
    Error,
    /// The squared error around the mean.
    Mse,
    /// The absolute error around the median.
    Mae,
}

/// How hard a single tree is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Search {
    /// As much lookahead as the size of the table allows, where that does better than greedy.
    #[default]
    Auto,
    /// Each node takes the split that gains most at once.
    Greedy,
    /// Splits are judged by the subtrees that they lead to, and refined afterwards.
    Lookahead,
    /// The fewest errors, or least squared error, of all trees within the limits.
    Optimal,
}

/// How a single tree is cut back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Prune {
    /// To the size that validation finds best, leaning to the smaller and sparing rare classes.
    #[default]
    Auto,
    /// It stays as it grew.
    None,
    /// By cost and complexity, to the least cross-validated error.
    Cv,
    /// Likewise, to the smallest tree within one standard error of that.
    #[strum(serialize = "cv-1se")]
    Cv1se,
    /// By C4.5's upper bound on each leaf's errors.
    Pessimistic,
    /// By the errors on a third of the rows, which growth does not see.
    Holdout,
}

/// When growth stops. By default it does only where rows are pure or cannot be told apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The most splits on a path.
    pub max_depth: Option<usize>,
    /// The most leaves. The splits that gain most are made first.
    pub max_leaves: Option<usize>,
    /// The fewest rows in a leaf.
    pub min_leaf: usize,
    /// The fewest rows in a node that is split.
    pub min_split: usize,
    /// The least fall in impurity, times the node's share of the whole table's weight.
    pub min_gain: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_depth: None, max_leaves: None, min_leaf: 1, min_split: 2, min_gain: 0.0 }
    }
}

impl Limits {
    pub(crate) fn check(self) -> Result<(), Error> {
        if self.max_leaves == Some(0) {
            return Err(Error::options("--max-leaves must be at least 1"));
        }
        if self.min_leaf == 0 {
            return Err(Error::options("--min-leaf must be at least 1"));
        }
        if !(0.0..f64::INFINITY).contains(&self.min_gain) {
            return Err(Error::options("--min-gain must be a finite number, and at least 0"));
        }
        Ok(())
    }
}

impl Options {
    pub(crate) fn criterion_for(&self, target: &Target) -> Result<Criterion, Error> {
        let criterion = self.criterion.unwrap_or(match self.algorithm {
            _ if !target.is_classification() => Criterion::Mse,
            Algorithm::Cart => Criterion::Gini,
            Algorithm::Id3 => Criterion::Entropy,
            Algorithm::C45 => Criterion::GainRatio,
        });
        let is_for_numbers = matches!(criterion, Criterion::Mse | Criterion::Mae);
        if is_for_numbers == target.is_classification() {
            let suitable =
                if is_for_numbers { "gini, entropy, gain-ratio or error" } else { "mse or mae" };
            return Err(Error::options(format!(
                "--criterion {criterion} does not suit the {} of {:?}; use {suitable}, or another \
                 --task",
                target.task_name(),
                target.name
            )));
        }
        if criterion == Criterion::Mae && self.algorithm != Algorithm::Cart {
            return Err(Error::options("--criterion mae needs --algorithm cart"));
        }
        Ok(criterion)
    }
}
