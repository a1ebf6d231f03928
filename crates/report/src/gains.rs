//! The choice at each split: what every feature would have gained.

use treecast_model::{quoted_if_needed, rule_text};

use crate::View;
use crate::figures::{impurity_text, size_phrase};
use crate::grid::Align::{Left, Right};
use crate::grid::grid;
use crate::palette::{bold, dim};

/// A table for each split that the view shows, if its survey has gains.
pub(crate) fn gain_tables(view: View<'_>) -> String {
    let (model, tree) = (view.model, view.tree());
    let mut tables = String::new();
    tree.visit_reachable(&model.features, |id, path| {
        let is_shown = view.depth.is_none_or(|limit| path.depth() < limit);
        let gains = view.survey.and_then(|survey| survey.gains.get(id.index()));
        let (Some(split), Some(stats), Some(gains @ [_, ..]), true) =
            (tree[id].split(), view.stats(id), gains.map(Vec::as_slice), is_shown)
        else {
            return;
        };
        let impurity = stats.impurity.unwrap_or(0.0);
        let mut lines = vec![["  feature", "after", "gain"].map(dim).to_vec()];
        lines.extend(gains.iter().map(|&(feature, gain)| {
            vec![
                format!("  {}", quoted_if_needed(&model.feature(feature).name)),
                impurity_text(model, impurity - gain),
                impurity_text(model, gain),
                if feature == split.feature { bold("← split") } else { String::new() },
            ]
        }));
        let place = match path.depth() {
            0 => bold("all rows"),
            _ => bold(&rule_text(&model.features, path.conditions())),
        };
        let (size, impurity) = (size_phrase(stats), impurity_text(model, impurity));
        let table = grid(&[Left, Right, Right, Left], &lines);
        tables += &format!("\n{place}: {size}, impurity {impurity}\n{table}");
    });
    tables
}
