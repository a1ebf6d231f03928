//! The interactive report: one page that needs no other file and no network.

mod explorer;
mod plot;
mod pruning;

use askama::Template;
use treecast_model::{ClassScores, Feature, FeatureKind, ScoreDetail, Scores, SizeScore};

use crate::figures::{amount, counted, percent, rounded};
use crate::importance::Importances;
use crate::label::label;
use crate::outline::Outline;
use crate::picture::{Deck, Swatch};
use crate::{View, summary};
use plot::Plot;

/// With more classes, a page lists only how each fared.
const MOST_MATRIX_CLASSES: usize = 40;

/// What was measured of a model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence<'a> {
    /// Scores, after a phrase for the rows that they are of, such as `test.csv`.
    pub scores: Option<(&'a str, &'a Scores)>,
    /// The validation loss of each size that training considered.
    pub sizes: &'a [SizeScore],
}

#[derive(Template)]
#[template(path = "html/report.html")]
struct Page<'a> {
    title: String,
    subtitle: String,
    is_ensemble: bool,
    legend: Vec<Swatch>,
    fields: Vec<Field<'a>>,
    /// For the scripts.
    explorer: String,
    importance_basis: &'static str,
    importances: Vec<Bar>,
    sizes: Option<Plot>,
    scores: Option<(&'a str, &'a Scores)>,
    residuals: Option<Plot>,
}

/// An input of the form that traces a row.
struct Field<'a> {
    slot: usize,
    feature: &'a Feature,
    hint: String,
}

struct Bar {
    name: String,
    share: f64,
    /// As a share of the longest.
    length: f64,
}

pub(crate) fn render(view: View<'_>, evidence: Evidence<'_>) -> askama::Result<String> {
    let model = view.model;
    let outline = Outline::new(View { depth: None, ..view });
    let Deck { cards, legend } = Deck::new(&outline);
    let Importances { basis, ranked } = Importances::of(model);
    let bars = ranked.iter().map(|importance| Bar {
        name: label(&model.feature(importance.feature).name),
        share: importance.share,
        length: importance.share / ranked[0].share,
    });
    Page {
        title: summary::title(model),
        subtitle: summary::subtitle(view),
        is_ensemble: model.single_tree().is_none(),
        legend,
        fields: fields(view),
        explorer: explorer::json(&outline, &cards, view.depth)?,
        importance_basis: basis,
        importances: bars.collect(),
        sizes: pruning::plot(view, evidence.sizes),
        scores: evidence.scores,
        residuals: view.survey.and_then(|survey| Plot::of_residuals(&survey.fits)),
    }
    .render()
}

/// A field for each feature that the tree reads.
fn fields(view: View<'_>) -> Vec<Field<'_>> {
    let mut slots: Vec<usize> = view.tree().splits().map(|split| split.feature.index()).collect();
    slots.sort_unstable();
    slots.dedup();
    let field = |slot: usize| {
        let feature = &view.model.features[slot];
        let hint = match feature.kind {
            FeatureKind::Number { range: Some(range), .. } => {
                format!("{} to {}", rounded(range.low), rounded(range.high))
            }
            _ => "missing".into(),
        };
        Field { slot, feature, hint }
    };
    slots.into_iter().map(field).collect()
}

/// The headline figures: each with its name, and what a constant guess would score.
fn figures(scores: &Scores) -> Vec<(&'static str, String, String)> {
    let figure = |name, value, baseline| (name, rounded(value), rounded(baseline));
    let figures = match &scores.detail {
        ScoreDetail::Classes(scores) => vec![
            Some(figure("accuracy", scores.accuracy, scores.baseline_accuracy)),
            scores.auc.map(|auc| figure("AUC", auc, 0.5)),
            Some(figure("log loss", scores.log_loss, scores.baseline_log_loss)),
            scores.cost.as_ref().map(|cost| figure("cost per row", cost.mean, cost.baseline)),
        ],
        ScoreDetail::Values(scores) => vec![
            Some(figure("RMSE", scores.rmse, scores.baseline_rmse)),
            Some(figure("MAE", scores.mae, scores.baseline_mae)),
            scores.r2.map(|r2| figure("R²", r2, 0.0)),
        ],
    };
    figures.into_iter().flatten().collect()
}

/// A row of the confusion matrix: each cell's text, its share of the row, and whether it is right.
fn confusion_row(scores: &ClassScores, class: usize) -> Vec<(String, f64, bool)> {
    let total = scores.classes[class].weight.max(f64::MIN_POSITIVE);
    let cell = |(predicted, &weight)| (amount(weight), weight / total, predicted == class);
    scores.confusion[class].iter().enumerate().map(cell).collect()
}

fn percent_or_dash(share: &Option<f64>) -> String {
    share.map_or("–".into(), percent)
}
