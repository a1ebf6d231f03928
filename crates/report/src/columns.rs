//! What training took each column for.

use treecast_model::{Feature, FeatureKind, Model, quoted_if_needed};

use crate::figures::{amount, counted};
use crate::grid::Align::Left;
use crate::grid::grid;
use crate::palette::dim;

/// The task, and the columns by type, of a model that was learned from this many rows.
pub fn columns_text(model: &Model, rows: usize) -> String {
    let target = &model.target;
    let mut task = format!("{} of {}", target.task_name(), quoted_if_needed(&target.name));
    if target.is_classification() {
        let classes = target.classes.iter().map(|class| quoted_if_needed(class).into());
        task += &format!(" into {}", listed(classes.collect()));
    }
    let mut lines = vec![vec![dim("rows"), amount(rows as f64)], vec![dim("task"), task]];
    for title in ["numbers", "booleans", "categories", "left out"] {
        let members = model.features.iter().filter(|feature| group(feature) == title);
        let members: Vec<String> = members.map(described).collect();
        if !members.is_empty() {
            lines.push(vec![dim(title), listed(members)]);
        }
    }
    grid(&[Left, Left], &lines)
}

fn group(feature: &Feature) -> &'static str {
    match feature.kind {
        _ if feature.left_out.is_some() => "left out",
        FeatureKind::Number { .. } => "numbers",
        FeatureKind::Boolean { .. } => "booleans",
        FeatureKind::Category { .. } => "categories",
    }
}

fn described(feature: &Feature) -> String {
    let name = quoted_if_needed(&feature.name);
    match (&feature.left_out, &feature.kind) {
        (Some(reason), _) => format!("{name} ({reason})"),
        (None, FeatureKind::Category { levels, .. }) => {
            format!("{name} ({})", counted(levels.len(), "level", "levels"))
        }
        (None, _) => name.into(),
    }
}

fn listed(names: Vec<String>) -> String {
    const SHOWN: usize = 16;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), amount(rest.len() as f64))
        }
        _ => names.join(", "),
    }
}
