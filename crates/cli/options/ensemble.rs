//! The options of `train` that only forests and boosting take.

use treecast_trainer::EnsembleOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Forests and boosting", about = None)]
pub struct EnsembleArgs {
    /// The trees of a forest [default: 100], or the rounds of boosting [default: as many as help
    /// held-out rows]
    #[arg(long, value_name = "N")]
    trees: Option<usize>,

    /// The share of the rows drawn for each tree; a forest draws with replacement [default: 1]
    #[arg(long, value_name = "SHARE")]
    row_share: Option<f64>,

    /// The share of the features that each node tries [default: by the model and task]
    #[arg(long, value_name = "SHARE")]
    feature_share: Option<f64>,

    /// Multiplies each boosted leaf [default: 0.1]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,

    /// The penalty on the square of each boosted leaf [default: 1]
    #[arg(long, value_name = "PENALTY")]
    l2: Option<f64>,

    /// Numbers whose growth must never lower the boosted value, or the second class's probability
    #[arg(long, value_name = "COL,…")]
    increasing: Vec<String>,

    /// Numbers whose growth must never raise it
    #[arg(long, value_name = "COL,…")]
    decreasing: Vec<String>,
}

impl From<EnsembleArgs> for EnsembleOptions {
    fn from(args: EnsembleArgs) -> Self {
        let EnsembleArgs {
            trees,
            row_share,
            feature_share,
            learning_rate,
            l2,
            increasing,
            decreasing,
        } = args;
        Self { trees, row_share, feature_share, learning_rate, l2, increasing, decreasing }
    }
}
