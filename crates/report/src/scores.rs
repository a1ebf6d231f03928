//! Scores as text for a terminal.

use treecast_model::{ClassScores, ScoreDetail, Scores, SizeScore, ValueScores, quoted_if_needed};

use crate::figures::{amount, counted, rounded};
use crate::grid::{Align, grid};
use crate::palette::{bold, dim, in_class_colour};

/// With more classes, a confusion matrix would not fit a terminal.
const MOST_MATRIX_CLASSES: usize = 12;

/// The scores beside those of a constant guess, and then how each class fared. `source` follows the
/// number of rows in the heading, and says where they came from.
pub fn scores_text(scores: &Scores, source: &str) -> String {
    let heading = format!("Scores on {} {source}", counted(scores.rows, "row", "rows"));
    let figures = match &scores.detail {
        ScoreDetail::Classes(scores) => format!("{}\n{}", class_figures(scores), by_class(scores)),
        ScoreDetail::Values(scores) => value_figures(scores),
    };
    format!("{}\n{figures}", bold(heading.trim_end()))
}

/// A table of tree size against the loss named `loss_name`.
pub fn sizes_text(sizes: &[SizeScore], loss_name: &str) -> String {
    let lines = sizes.iter().map(|size| {
        let mark = if size.chosen { bold("chosen") } else { String::new() };
        vec![amount(size.leaves as f64), rounded(size.loss), rounded(size.standard_error), mark]
    });
    let header = ["leaves", loss_name, "standard error"].map(dim).into();
    let lines: Vec<_> = std::iter::once(header).chain(lines).collect();
    grid(&[Align::Right, Align::Right, Align::Right, Align::Left], &lines)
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
