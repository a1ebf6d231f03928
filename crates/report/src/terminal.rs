//! A tree or an ensemble, drawn in text.

use treecast_model::{Condition, Model, Prediction, quoted_if_needed};

use crate::figures::{amount, comparison, counted, impurity_text, percent, rounded};
use crate::gains::gain_tables;
use crate::grid::Align::{Left, Right};
use crate::grid::{grid, titled};
use crate::importance::Importances;
use crate::outline::{Entry, Outline};
use crate::palette::{bold, dim, in_class_colour};
use crate::{View, summary};

const BAR_CELLS: usize = 10;
const OVERVIEW_LINES: usize = 40;

/// A model on about one screen: the top of a single tree, or an ensemble's main features.
pub fn overview_text(model: &Model) -> String {
    let body = if model.single_tree().is_some() {
        let depth = Some(Outline::new(View::of(model)).depth_within(OVERVIEW_LINES));
        drawing(&Outline::new(View { depth, ..View::of(model) }), false)
    } else {
        importance_table(model, OVERVIEW_LINES / 2)
    };
    format!("{}\n\n{body}", heading(model))
}

/// Every feature that the model reads, the most important first.
pub fn importances_text(model: &Model) -> String {
    format!("{}\n\n{}", heading(model), importance_table(model, usize::MAX))
}

/// A line per node. `impurity` adds its impurity, what its split leaves of that, and the gain.
///
/// If the view's survey has every feature's gain, a table of those follows for each split.
pub fn tree_text(view: View<'_>, impurity: bool) -> String {
    let which = summary::which_tree(view).map(|which| which + "\n").unwrap_or_default();
    let drawing = drawing(&Outline::new(view), impurity);
    format!("{}\n{which}\n{drawing}{}", heading(view.model), gain_tables(view))
}

fn heading(model: &Model) -> String {
    let line = format!("{}: {}", bold(&summary::title(model)), summary::size(model));
    match summary::origin(model).as_str() {
        "" => line,
        origin => format!("{line} {}", dim(&format!("({origin})"))),
    }
}

fn importance_table(model: &Model, limit: usize) -> String {
    let Importances { basis, ranked } = Importances::of(model);
    let Some(greatest) = ranked.first().map(|first| first.share) else {
        return "The model reads no feature.\n".into();
    };
    let mut rows = vec![["feature", "splits", &format!("share of {basis}")].map(dim).to_vec()];
    rows.extend(ranked.iter().take(limit).map(|importance| {
        let cells = (importance.share / greatest * (2 * BAR_CELLS) as f64).round() as usize;
        vec![
            quoted_if_needed(&model.feature(importance.feature).name).into(),
            amount(importance.splits as f64),
            format!("{:.1}%", 100.0 * importance.share),
            in_class_colour(0, &"█".repeat(cells)),
        ]
    }));
    if let Some(rest) = ranked.get(limit..).filter(|rest| !rest.is_empty()) {
        let share = percent(rest.iter().map(|importance| importance.share).sum());
        rows.push(vec![dim(&format!("… {} more", rest.len())), String::new(), dim(&share)]);
    }
    grid(&[Left, Right, Right, Left], &rows)
}

fn drawing(outline: &Outline<'_>, with_impurity: bool) -> String {
    let mut rows = Vec::new();
    // For each ancestor below the root, what continues its line downwards.
    let mut trunks: Vec<&str> = Vec::new();
    for (position, entry) in outline.entries.iter().enumerate() {
        let mut label = String::new();
        if let Some(parent) = entry.parent {
            let is_last = outline.entries[parent].children.last() == Some(&position);
            trunks.truncate(entry.depth - 1);
            label = dim(&(trunks.concat() + if is_last { "└─ " } else { "├─ " }));
            trunks.push(if is_last { "   " } else { "│  " });
        }
        label += &node_label(outline, entry);
        let [impurity, after, gain] =
            if with_impurity { impurity_cells(outline, entry) } else { Default::default() };
        let size = entry.size_text().unwrap_or_default();
        rows.push(vec![label, size, impurity, after, gain, outcome_cell(outline, entry)]);
    }

    let outcome =
        if outline.view.model.target.is_classification() { "class shares" } else { "mean ± sd" };
    let titles = ["", outline.entries[0].size_noun(), "impurity", "after", "gain", outcome];
    grid(&[Left, Right, Right, Right, Right, Left], &titled(&titles, rows))
}

fn node_label(outline: &Outline<'_>, entry: &Entry<'_>) -> String {
    let condition = entry.way_in.as_ref().map_or("all rows".into(), |(feature, region)| {
        let Condition { mut test, also, .. } = Condition::new(feature, region);
        if let Some(comparison) = comparison(&region.present) {
            test = format!("{} {comparison}", quoted_if_needed(&feature.name));
        }
        if also.is_empty() { test } else { format!("{test} {}", dim(also)) }
    });
    if entry.node.leaf().is_some() {
        format!("{condition} → {}", styled_answer(entry.answer, &outline.answer_text(entry.answer)))
    } else if entry.is_folded() {
        format!("{condition} {}", dim(&format!("… {}", counted(entry.leaves, "leaf", "leaves"))))
    } else {
        condition
    }
}

pub(crate) fn styled_answer(answer: Prediction, text: &str) -> String {
    match answer {
        Prediction::Class(class) => in_class_colour(class, &bold(text)),
        Prediction::Value(_) => bold(text),
    }
}

/// The node's impurity, the weighted mean of its children's, and the difference.
fn impurity_cells(outline: &Outline<'_>, entry: &Entry<'_>) -> [String; 3] {
    let own = entry.stats.and_then(|stats| stats.impurity);
    let parts = entry.children.iter().map(|&child| {
        let stats = outline.entries[child].stats?;
        let impurity = if stats.weight == 0.0 { 0.0 } else { stats.impurity? };
        Some(impurity * stats.weight / entry.stats?.weight)
    });
    let after =
        parts.sum::<Option<f64>>().filter(|after| after.is_finite() && !entry.children.is_empty());
    let gain = own.zip(after).map(|(own, after)| own - after);
    let text = |value| impurity_text(outline.view.model, value);
    [own, after, gain].map(|value| value.map(text).unwrap_or_default())
}

fn outcome_cell(outline: &Outline<'_>, entry: &Entry<'_>) -> String {
    if let Some((mean, deviation)) = entry.spread() {
        return format!("{} {}", rounded(mean), dim(&format!("± {}", rounded(deviation))));
    }
    if entry.shares.is_empty() {
        return String::new();
    }
    let leading = outline.leading_shares(entry);
    let names: Vec<_> = leading.iter().map(|(class, text)| in_class_colour(*class, text)).collect();
    format!("{} {}", share_bar(entry), names.join(", "))
}

/// The commonest class is solid and the others shaded, so that the bar also reads without colour.
fn share_bar(entry: &Entry<'_>) -> String {
    let (mut bar, mut share, mut drawn) = (String::new(), 0.0, 0);
    for (rank, class) in entry.ranked_classes().into_iter().enumerate() {
        share += entry.shares[class];
        let end = ((share * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
        bar += &in_class_colour(class, &["█", "▒", "░"][rank.min(2)].repeat(end - drawn));
        drawn = end;
    }
    bar
}
