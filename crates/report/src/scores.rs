//! Scores as text for a terminal.

use treecast_model::{
    ClassScores, DecisionRule, Model, Prediction, ScoreDetail, Scores, SizeScore, ValueScores,
    quoted_if_needed,
};

use crate::figures::{amount, counted, rounded};
use crate::grid::{Align, grid};
use crate::palette::{bold, dim, in_class_colour};

/// With more classes, a confusion matrix would not fit a terminal.
const MOST_MATRIX_CLASSES: usize = 12;

/// The scores beside those of a constant guess, and then how each class fared. `source` names the
/// rows, as `test.csv` would.
pub fn scores_text(scores: &Scores, source: &str) -> String {
    let heading = format!("Scores on {source}: {}", counted(scores.rows, "row", "rows"));
    let figures = match &scores.detail {
        ScoreDetail::Classes(scores) => format!("{}\n{}", class_figures(scores), by_class(scores)),
        ScoreDetail::Values(scores) => value_figures(scores),
    };
    format!("{}\n{figures}", bold(&heading))
}

/// A table of tree size against validation loss, if there are sizes to choose from.
pub fn sizes_text(model: &Model, sizes: &[SizeScore]) -> String {
    if sizes.len() < 2 {
        return String::new();
    }
    let lines = sizes.iter().map(|size| {
        let mark = if size.chosen { bold("chosen") } else { String::new() };
        vec![amount(size.leaves as f64), rounded(size.loss), rounded(size.standard_error), mark]
    });
    let header = ["leaves", loss_name(model), "standard error"].map(dim).into();
    let lines: Vec<_> = std::iter::once(header).chain(lines).collect();
    let table = grid(&[Align::Right, Align::Right, Align::Right, Align::Left], &lines);
    format!("{} {}\n{table}", bold("Size against validation loss"), dim("(pick with --max-leaves)"))
}

/// What a [`SizeScore`] of this model measures.
pub(crate) fn loss_name(model: &Model) -> &'static str {
    match (model.target.is_classification(), &model.rule) {
        (true, DecisionRule::Cutoff(_)) => "cost per row",
        (true, _) => "error rate",
        _ if model.origin.criterion.as_deref() == Some("mae") => "MAE",
        _ => "RMSE",
    }
}

/// A line that names the classes that are never predicted, if there are any: by no leaf of a single
/// tree, or for no row in the `scores` of an ensemble.
pub fn unpredicted_text(model: &Model, scores: &Scores) -> String {
    let ScoreDetail::Classes(ClassScores { classes, .. }) = &scores.detail else {
        return String::new();
    };
    let mut is_predicted = Vec::from_iter(classes.iter().map(|class| class.precision.is_some()));
    if let Some(tree) = model.single_tree() {
        is_predicted.fill(false);
        for leaf in tree.leaves() {
            if let Prediction::Class(class) = model.prediction_from(&model.totals_of([leaf])) {
                is_predicted[class] = true;
            }
        }
    }
    let lost = classes.iter().zip(is_predicted).filter(|(_, is_predicted)| !is_predicted);
    let names = Vec::from_iter(lost.map(|(class, _)| quoted_if_needed(&class.name)));
    if names.is_empty() {
        return String::new();
    }
    let advice = "--class-weight or --cutoff can favour a class";
    format!("{} {}. {advice}.\n", bold("Never predicted:"), names.join(", "))
}

fn class_figures(scores: &ClassScores) -> String {
    let mut lines = vec![figure("accuracy", scores.accuracy, scores.baseline_accuracy)];
    lines[0].push(dim(&format!("always {}", quoted_if_needed(&scores.baseline_class))));
    lines.extend(scores.auc.map(|auc| figure("AUC", auc, 0.5)));
    lines.push(figure("log loss", scores.log_loss, scores.baseline_log_loss));
    if let Some(cost) = &scores.cost {
        let mut line = figure("cost per row", cost.mean, cost.baseline);
        let (class, miss) = (quoted_if_needed(&cost.class), rounded(cost.miss));
        line.push(dim(&format!("missing {class} costs {miss}, any other error 1")));
        lines.push(line);
    }
    beside_baseline(lines)
}

fn value_figures(scores: &ValueScores) -> String {
    let mut lines = vec![
        figure("RMSE", scores.rmse, scores.baseline_rmse),
        figure("MAE", scores.mae, scores.baseline_mae),
    ];
    lines[0].push(dim(&format!("always {}", rounded(scores.baseline_value))));
    lines.extend(scores.r2.map(|r2| figure("R²", r2, 0.0)));
    beside_baseline(lines)
}

fn figure(name: &str, model: f64, baseline: f64) -> Vec<String> {
    vec![name.into(), bold(&rounded(model)), rounded(baseline)]
}

fn beside_baseline(mut lines: Vec<Vec<String>>) -> String {
    lines.insert(0, ["", "model", "baseline"].map(dim).into());
    grid(&[Align::Left, Align::Right, Align::Right, Align::Left], &lines)
}

/// A line per actual class, with what its rows were taken for.
fn by_class(scores: &ClassScores) -> String {
    let count = scores.classes.len();
    let name =
        |class: usize| in_class_colour(class, &quoted_if_needed(&scores.classes[class].name));
    let whole_matrix = count <= MOST_MATRIX_CLASSES;
    let mut lines = vec![if whole_matrix {
        std::iter::once(dim("actual \\ predicted")).chain((0..count).map(name)).collect()
    } else {
        Vec::from(["class", "rows", "most often taken for"].map(dim))
    }];
    lines[0].extend(["precision", "recall"].map(dim));

    for (class, (score, row)) in scores.classes.iter().zip(&scores.confusion).enumerate() {
        let mut line = vec![name(class)];
        if whole_matrix {
            line.extend(row.iter().map(|&weight| amount(weight)));
            line[1 + class] = bold(&line[1 + class]);
        } else {
            let mistakes = (0..count).rev().filter(|&other| other != class && row[other] > 0.0);
            let commonest = mistakes.max_by(|&a, &b| row[a].total_cmp(&row[b]));
            let mistake =
                commonest.map(|other| format!("{} ({})", name(other), amount(row[other])));
            line.extend([amount(score.weight), mistake.unwrap_or_default()]);
        }
        let share = |share: Option<f64>| share.map_or("-".into(), |share| format!("{share:.4}"));
        line.extend([score.precision, score.recall].map(share));
        lines.push(line);
    }
    let mut aligns = vec![Align::Right; lines[0].len()];
    aligns[0] = Align::Left;
    grid(&aligns, &lines)
}
