//! The choice at each split: what every feature would have gained.

use treecast_model::{NodeGains, quoted_if_needed, rule_text};

use crate::View;
use crate::figures::counted;
use crate::grid::Align::{Left, Right};
use crate::grid::grid;
use crate::palette::{bold, dim};
use crate::terminal::impurity_text;

/// A table for each split above the view's depth. `gains` has an entry per node of its tree.
pub fn gains_text(view: View<'_>, gains: &[NodeGains]) -> String {
    let (model, tree) = (view.model, view.tree());
    let mut tables = Vec::new();
    tree.visit_reachable(&model.features, |id, path| {
        let is_shown = view.depth.is_none_or(|limit| path.depth() < limit);
        let Some(split) = tree[id].split().filter(|_| is_shown) else { return };
        let NodeGains { rows, impurity, gains } = &gains[id.index()];
        let place = match path.depth() {
            0 => "all rows".into(),
            _ => rule_text(&model.features, path.conditions()),
        };
        let mut lines = vec![["  feature", "after", "gain"].map(dim).to_vec()];
        lines.extend(gains.iter().map(|&(feature, gain)| {
            vec![
                format!("  {}", quoted_if_needed(&model.feature(feature).name)),
                impurity_text(model, impurity - gain),
                impurity_text(model, gain),
                if feature == split.feature { bold("← split") } else { String::new() },
            ]
        }));
        let table = if gains.is_empty() {
            String::new()
        } else {
            grid(&[Left, Right, Right, Left], &lines)
        };
        let (rows, impurity) = (counted(*rows, "row", "rows"), impurity_text(model, *impurity));
        tables.push(format!("\n{}: {rows}, impurity {impurity}\n{table}", bold(&place)));
    });
    tables.concat()
}
