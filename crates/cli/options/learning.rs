//! What `train` learns, and how.

use std::fmt::Debug;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;
use treecast_model::Cutoff;
use treecast_trainer::{
    Algorithm, ClassWeight, Criterion, Limits, ModelKind, Options, Prune, Search,
};

use super::ensemble::EnsembleArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Learner", about = None)]
pub struct LearningArgs {
    /// One readable tree, a random forest, or gradient-boosted trees [default: tree]
    #[arg(long, value_parser = named::<ModelKind>())]
    pub model: Option<ModelKind>,

    /// cart makes two branches at each split; id3 and c45 make one per level
    #[arg(long, value_parser = named::<Algorithm>(), default_value_t)]
    algorithm: Algorithm,

    /// What a split should lower [default: gini for cart, entropy for id3, gain-ratio for c45, and
    /// mse for a regression]
    #[arg(long, value_parser = named::<Criterion>())]
    criterion: Option<Criterion>,

    /// How hard to look for a good tree
    #[arg(long, value_parser = named::<Search>(), default_value_t)]
    search: Search,

    /// Stop --search optimal after this long, with its best tree so far, as Ctrl-C also does
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// Multiply the rows' weights by class: `balanced`, or such as `bad=5,good=1`
    #[arg(long, value_name = "CLASS=W,…", allow_hyphen_values = true)]
    class_weight: Option<ClassWeight>,

    /// Starts every random choice
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,

    #[command(flatten)]
    size: SizeArgs,

    #[command(flatten)]
    ensemble: EnsembleArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Size", about = None)]
struct SizeArgs {
    /// The most splits on a path; a stump has depth 1
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,

    /// The most leaves in a tree; the splits that gain most are made first
    #[arg(long, value_name = "N")]
    max_leaves: Option<usize>,

    /// The fewest rows in a leaf [default: 1, or 5 in a regression tree with --prune auto]
    #[arg(long, value_name = "N")]
    min_leaf: Option<usize>,

    /// The fewest rows in a node that is split
    #[arg(long, value_name = "N", default_value_t = Limits::default().min_split)]
    min_split: usize,

    /// The least that a split must lower the impurity, times its share of the table's weight
    #[arg(long, value_name = "GAIN", default_value_t, allow_negative_numbers = true)]
    min_gain: f64,

    /// How to cut the grown tree back
    #[arg(long, value_parser = named::<Prune>(), default_value_t)]
    prune: Prune,

    /// Prune by cost and complexity at this price per leaf, as scikit-learn's ccp_alpha does
    #[arg(long, value_name = "ALPHA", allow_negative_numbers = true)]
    ccp_alpha: Option<f64>,
}

impl LearningArgs {
    pub fn options(self, cutoff: Option<Cutoff>) -> Options {
        let Self {
            model,
            ensemble,
            algorithm,
            criterion,
            search,
            time_limit,
            class_weight,
            seed,
            size,
        } = self;
        let SizeArgs { max_depth, max_leaves, min_leaf, min_split, min_gain, prune, ccp_alpha } =
            size;
        let keeps_min_leaf = min_leaf.is_some();
        let min_leaf = min_leaf.unwrap_or(Limits::default().min_leaf);
        let limits = Limits { max_depth, max_leaves, min_leaf, min_split, min_gain };
        Options {
            model: model.unwrap_or_default(),
            ensemble: ensemble.into(),
            algorithm,
            criterion,
            search,
            time_limit,
            interrupt: Default::default(),
            prune,
            ccp_alpha,
            limits,
            keeps_min_leaf,
            class_weight,
            cutoff,
            seed,
        }
    }
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// Reads one of an enum's names, and lists them in the help.
fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err: Debug> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).map(|name| name.parse().expect("a listed name"))
}
