//! A tree or an ensemble, drawn in text.

use treecast_model::{Model, Prediction, Tree, quoted_if_needed};

use crate::figures::{amount, counted, percent, rounded};
use crate::grid::Align::{Left, Right};
use crate::grid::grid;
use crate::importance::Importances;
use crate::outline::{Entry, Outline};
use crate::palette::{bold, dim, in_class_colour};
use crate::summary;

const BAR_CELLS: usize = 10;
const OVERVIEW_LINES: usize = 40;

/// What to draw of a tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct TreeOptions {
    /// Folds away whatever is deeper.
    pub depth: Option<usize>,
    /// Adds each node's impurity, and at a split what is left after it and the gain.
    pub impurity: bool,
}

/// A model on about one screen: the top of a single tree, or an ensemble's main features.
pub fn overview_text(model: &Model) -> String {
    let body = match model.single_tree() {
        Some(tree) => {
            let outline = Outline::new(model, tree);
            let depth = Some(outline.depth_within(OVERVIEW_LINES));
            drawing(&outline, TreeOptions { depth, ..TreeOptions::default() })
        }
        None => importances_text(model, OVERVIEW_LINES / 2),
    };
    format!("{}\n\n{body}", heading(model))
}

/// One of the model's trees, with a line per node.
pub fn tree_text(model: &Model, tree: &Tree, options: TreeOptions) -> String {
    format!("{}\n\n{}", heading(model), drawing(&Outline::new(model, tree), options))
}

fn heading(model: &Model) -> String {
    let line = format!("{}: {}", bold(&summary::title(model)), summary::size(model));
    match summary::origin(model).as_str() {
        "" => line,
        origin => format!("{line} {}", dim(&format!("({origin})"))),
    }
}

fn importances_text(model: &Model, limit: usize) -> String {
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

fn drawing(outline: &Outline<'_>, options: TreeOptions) -> String {
    let last_depth = options.depth.unwrap_or(usize::MAX);
    let mut rows = Vec::new();
    // For each ancestor below the root, what continues its line downwards.
    let mut trunks: Vec<&str> = Vec::new();
    for (position, entry) in outline.entries.iter().enumerate() {
        if entry.depth > last_depth {
            continue;
        }
        let mut label = String::new();
        if let Some(parent) = entry.parent {
            let is_last = outline.entries[parent].children.last() == Some(&position);
            trunks.truncate(entry.depth - 1);
            label = dim(&(trunks.concat() + if is_last { "└─ " } else { "├─ " }));
            trunks.push(if is_last { "   " } else { "│  " });
        }
        label += &node_label(outline, entry, entry.depth == last_depth);
        let [impurity, after, gain] =
            if options.impurity { impurity_cells(outline, entry) } else { Default::default() };
        let size = entry.size_text().unwrap_or_default();
        rows.push(vec![label, size, impurity, after, gain, outcome_cell(outline, entry)]);
    }

    let outcome =
        if outline.model.target.is_classification() { "class shares" } else { "mean ± sd" };
    let titles = ["", outline.entries[0].size_noun(), "impurity", "after", "gain", outcome];
    let is_used = |column: usize| rows.iter().any(|row| !row[column].is_empty());
    let header: Vec<String> = (titles.iter().enumerate())
        .map(|(column, title)| if is_used(column) { dim(title) } else { String::new() })
        .collect();
    if header.iter().any(|title| !title.is_empty()) {
        rows.insert(0, header);
    }
    grid(&[Left, Right, Right, Right, Right, Left], &rows)
}

fn node_label(outline: &Outline<'_>, entry: &Entry<'_>, is_folded: bool) -> String {
    let condition = match &entry.condition {
        None => "all rows".into(),
        Some(condition) if condition.also.is_empty() => condition.test.clone(),
        Some(condition) => format!("{} {}", condition.test, dim(condition.also)),
    };
    if entry.node.leaf().is_some() {
        let answer = bold(&outline.answer_text(entry.answer));
        match entry.answer {
            Prediction::Class(class) => {
                format!("{condition} → {}", in_class_colour(class, &answer))
            }
            Prediction::Value(_) => format!("{condition} → {answer}"),
        }
    } else if is_folded {
        format!("{condition} {}", dim(&format!("… {}", counted(entry.leaves, "leaf", "leaves"))))
    } else {
        condition
    }
}

/// The node's impurity, the weighted mean of its children's, and the difference.
fn impurity_cells(outline: &Outline<'_>, entry: &Entry<'_>) -> [String; 3] {
    let own = entry.stats().and_then(|stats| stats.impurity);
    let parts = entry.children.iter().map(|&child| {
        let stats = outline.entries[child].stats()?;
        Some(stats.impurity? * stats.weight / entry.node.weight()?)
    });
    let after =
        parts.sum::<Option<f64>>().filter(|after| after.is_finite() && !entry.children.is_empty());
    let gain = own.zip(after).map(|(own, after)| own - after);
    [own, after, gain]
        .map(|value| value.map(|value| impurity_text(outline, value)).unwrap_or_default())
}

/// Three decimals, as in the textbooks, unless the target's own scale decides.
fn impurity_text(outline: &Outline<'_>, value: f64) -> String {
    if outline.model.target.is_classification() {
        format!("{:.3}", value.max(0.0) + 0.0)
    } else {
        rounded(value)
    }
}

fn outcome_cell(outline: &Outline<'_>, entry: &Entry<'_>) -> String {
    if let Some((mean, deviation)) = entry.spread() {
        return format!("{} {}", rounded(mean), dim(&format!("± {}", rounded(deviation))));
    }
    let is_bare_label = entry.stats().is_none() && entry.ranked_classes().len() == 1;
    if entry.shares.is_empty() || is_bare_label {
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
