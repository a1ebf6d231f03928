//! The options of forests and boosting.

use strum::{Display, EnumString, VariantNames};

use crate::{Algorithm, Criterion, Error, Options, Prune, Search};

/// What is learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum ModelKind {
    /// One tree.
    #[default]
    Tree,
    /// The average of deep trees, each grown on its own sample of rows and features.
    Forest,
    /// The sum of shallow trees, each of which corrects those before it.
    Boost,
}

/// What only an ensemble can be told. Whatever is not given is chosen to suit the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnsembleOptions {
    /// The trees of a forest, or the rounds of boosting, which otherwise stops by validation.
    pub trees: Option<usize>,
    /// The share of the rows drawn for each tree: with replacement in a forest.
    pub row_share: Option<f64>,
    /// The share of the features that each node tries.
    pub feature_share: Option<f64>,
    /// Multiplies each boosted leaf.
    pub learning_rate: Option<f64>,
    /// The penalty on the square of each boosted leaf.
    pub l2: Option<f64>,
    /// Features whose growth must never lower the boosted score.
    pub increasing: Vec<String>,
    /// Features whose growth must never raise it.
    pub decreasing: Vec<String>,
}

impl Options {
    /// Checks that every option suits the kind of model.
    pub(crate) fn check_kind(&self) -> Result<(), Error> {
        use ModelKind::{Boost, Forest, Tree};
        let EnsembleOptions {
            trees,
            row_share,
            feature_share,
            learning_rate,
            l2,
            increasing,
            decreasing,
        } = &self.ensemble;
        let by_impurity = !matches!(self.criterion, None | Some(Criterion::Mse | Criterion::Mae));
        let uses: [(&str, bool, &[ModelKind]); _] = [
            ("--trees", trees.is_some(), &[Forest, Boost]),
            ("--row-share", row_share.is_some(), &[Forest, Boost]),
            ("--feature-share", feature_share.is_some(), &[Forest, Boost]),
            ("--learning-rate", learning_rate.is_some(), &[Boost]),
            ("--l2", l2.is_some(), &[Boost]),
            ("--increasing", !increasing.is_empty(), &[Boost]),
            ("--decreasing", !decreasing.is_empty(), &[Boost]),
            ("--time-limit", self.time_limit.is_some(), &[Tree]),
            ("this --criterion", by_impurity, &[Tree, Forest]),
            ("this --algorithm", self.algorithm != Algorithm::Cart, &[Tree, Forest]),
            ("this --search", ![Search::default(), Search::Greedy].contains(&self.search), &[Tree]),
            ("--ccp-alpha", self.ccp_alpha.is_some(), &[Tree]),
            ("this --prune", ![Prune::default(), Prune::None].contains(&self.prune), &[Tree]),
        ];
        for (option, is_given, kinds) in uses {
            if is_given && !kinds.contains(&self.model) {
                let kinds = Vec::from_iter(kinds.iter().map(ModelKind::to_string)).join(" or ");
                return Err(Error::options(format!("{option} needs --model {kinds}")));
            }
        }
        if self.time_limit.is_some() && self.search != Search::Optimal {
            return Err(Error::options("--time-limit needs --search optimal"));
        }
        let shares = [
            ("--row-share", row_share),
            ("--feature-share", feature_share),
            ("--learning-rate", learning_rate),
        ];
        for (option, share) in shares {
            if share.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
                return Err(Error::options(format!("{option} must be above 0, and at most 1")));
            }
        }
        if l2.is_some_and(|l2| !(0.0..f64::INFINITY).contains(&l2)) {
            return Err(Error::options("--l2 must be a finite number, and at least 0"));
        }
        if trees.is_some_and(|trees| !(1..=MAX_TREES).contains(&trees)) {
            return Err(Error::options(format!("--trees must be from 1 to {MAX_TREES}")));
        }
        Ok(())
    }
}

/// Far more than ever helps, so that a slip of the finger is refused before it fills memory.
const MAX_TREES: usize = 100_000;
