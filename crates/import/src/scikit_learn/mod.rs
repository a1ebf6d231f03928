//! A fitted scikit-learn estimator, as its attributes describe it.
//!
//! Raw scores match, on one thread, `decision_function` for boosted classifiers, `predict_proba`
//! for other classifiers, and `predict` before any link for regressors.

mod nodes;

use treecast_model::{Codes, DecisionRule, Draft, Feature, FeatureId, Link, Sum};

use crate::reading::{self, Reading};
use crate::{Error, levels};
pub use nodes::{CategorySplits, Nodes};

/// The library in the origin of a converted estimator, or of any pipeline.
pub const LIBRARY: &str = "scikit-learn";

/// A fitted tree, forest or boosted model of scikit-learn, with one output.
#[derive(Clone, Debug)]
pub struct Estimator {
    /// Its class's name, such as `RandomForestClassifier`.
    pub name: String,
    /// How its trees work together.
    pub ensemble: Ensemble,
    /// Its `criterion`, or its `loss` if it is boosted.
    pub criterion: String,
    /// A name for each column that the trees read.
    pub feature_names: Vec<String>,
    /// The number of classes. A regressor has none.
    pub class_count: usize,
    /// Round by round, and within a round class by class.
    pub trees: Vec<Nodes>,
}

/// How an estimator's trees work together.
#[derive(Clone, Debug)]
pub enum Ensemble {
    /// One tree, or the mean of many.
    Mean,
    /// `GradientBoostingClassifier` and `GradientBoostingRegressor`.
    Boosting {
        /// The raw scores before any tree.
        base: Vec<f64>,
        /// The factor on every leaf.
        learning_rate: f64,
    },
    /// `HistGradientBoostingClassifier` and `HistGradientBoostingRegressor`, which compare doubles.
    Histogram {
        /// The raw scores before any tree.
        base: Vec<f64>,
        /// The number of levels of each column that is a category. These columns come first.
        level_counts: Vec<usize>,
    },
}

pub(crate) fn read(estimator: Estimator) -> Result<Reading, Error> {
    let Estimator { name, ensemble, criterion, class_count, .. } = &estimator;
    let (sum, link) = match ensemble {
        Ensemble::Mean => {
            let divisor = estimator.trees.len() as f64;
            (Sum { divisor, ..Sum::plain(*class_count.max(&1)) }, Link::Identity)
        }
        Ensemble::Boosting { base, .. } | Ensemble::Histogram { base, .. } => {
            (Sum { base: base.clone(), ..Sum::plain(0) }, link(criterion, *class_count)?)
        }
    };
    // Its test is `score >= 0`, where histogram boosting's is `score > 0`.
    let ties_go_second = matches!(ensemble, Ensemble::Boosting { .. }) && *class_count == 2;
    let scores_in_turn = if let Ensemble::Mean = ensemble { 1 } else { sum.base.len().max(1) };
    let trees = estimator.trees.iter().enumerate().map(|(index, nodes)| {
        Ok(nodes.translate(index, &estimator)?.adding_to(index % scores_in_turn))
    });
    let mut reading = Reading::new(Draft {
        origin: reading::origin(LIBRARY, name, Some(criterion)),
        target: reading::numbered_target(*class_count),
        features: estimator.feature_names.iter().map(Feature::number).collect(),
        trees: trees.collect::<Result<_, Error>>()?,
        sum,
        link,
        rule: match ties_go_second {
            true => DecisionRule::Above(0_f64.next_down()),
            false => DecisionRule::Greatest,
        },
    });
    if let Ensemble::Histogram { level_counts, .. } = ensemble {
        let slots = (0..estimator.feature_names.len() as u32).map(FeatureId);
        levels::number(&mut reading, slots.zip(level_counts.iter().copied()), Codes::Exact)?;
    }
    Ok(reading)
}

fn link(loss: &str, class_count: usize) -> Result<Link, Error> {
    Ok(match loss {
        "log_loss" if class_count > 2 => Link::Softmax,
        "log_loss" => Link::Sigmoid(1.0),
        "exponential" => Link::Sigmoid(2.0),
        "poisson" | "gamma" => Link::Exp,
        "squared_error" | "absolute_error" | "huber" | "quantile" => Link::Identity,
        unknown => {
            let what = format!("scikit-learn's loss {unknown:?}");
            return Err(Error::unsupported(what, "train with one of the named losses"));
        }
    })
}
