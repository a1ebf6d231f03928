//! How well a model did on labelled rows. The trainer measures these, and reports show them.

use serde::Serialize;

/// A model's scores on some rows. Every figure but `rows` counts a row by its weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// The number of rows.
    pub rows: usize,
    /// Their total weight.
    pub weight: f64,
    /// The figures that suit the task.
    #[serde(flatten)]
    pub detail: ScoreDetail,
}

/// The figures of one task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "task")]
pub enum ScoreDetail {
    /// For a classification.
    #[serde(rename = "classification")]
    Classes(ClassScores),
    /// For a regression.
    #[serde(rename = "regression")]
    Values(ValueScores),
}

/// The scores of a classification.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassScores {
    /// The share of rows that got their class.
    pub accuracy: f64,
    /// The commonest class among these rows.
    pub baseline_class: String,
    /// The accuracy of always guessing that class.
    pub baseline_accuracy: f64,
    /// The area under the ROC curve: the mean over classes, each against the rest. It needs rows
    /// of two classes.
    pub auc: Option<f64>,
    /// The mean of `-ln p`, where `p` is the probability of the row's class, and at least 2⁻⁵².
    pub log_loss: f64,
    /// The log loss of always giving the class shares of these rows.
    pub baseline_log_loss: f64,
    /// What the errors cost, if the model has a cut-off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// The model's classes, then those that only the rows have.
    pub classes: Vec<ClassScore>,
    /// The weight of rows, by their class and then by the class predicted.
    pub confusion: Vec<Vec<f64>>,
}

/// How one class fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassScore {
    /// The class's name.
    pub name: String,
    /// The weight of its rows.
    pub weight: f64,
    /// The share of its predictions that were right, unless it was never predicted.
    pub precision: Option<f64>,
    /// The share of its rows that were found, unless it has none.
    pub recall: Option<f64>,
}

/// The price of errors that a cut-off implies: `P` suits a miss that costs `(1 - P) / P`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cost {
    /// The class that the cut-off names.
    pub class: String,
    /// What missing a row of that class costs. Any other error costs 1.
    pub miss: f64,
    /// The mean cost of a row.
    pub mean: f64,
    /// The mean cost of always guessing the cheapest class.
    pub baseline: f64,
}

/// The scores of a regression.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ValueScores {
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The share of the target's variance that is explained, unless it has none.
    pub r2: Option<f64>,
    /// The mean target of these rows.
    pub baseline_value: f64,
    /// The RMSE of always guessing that mean.
    pub baseline_rmse: f64,
    /// The MAE of always guessing that mean.
    pub baseline_mae: f64,
}

/// One line of a table of size against score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SizeScore {
    /// The tree's number of leaves.
    pub leaves: usize,
    /// Its error rate or RMSE on rows that it was not grown from.
    pub loss: f64,
    /// The standard error of that loss.
    pub standard_error: f64,
    /// Whether training kept this size.
    pub chosen: bool,
}
