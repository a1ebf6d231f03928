//! The columns of `--explain` and `--shap`.

use rayon::prelude::*;
use treecast_data::{Block, Fields};
use treecast_model::{Attribution, Model, Shap};

use super::Columns;

/// A block's rows are shared among the threads, because a small table is all one block.
const SHARED_ROWS: usize = Shap::BATCH_ROWS;

/// The rule and the leaf of a single tree, or an ensemble's reasons and contributions.
pub(super) fn explanations(model: &Model) -> Columns<'_> {
    match model.leaf_rules() {
        Some(rules) => leaf_columns(model, rules),
        None => contribution_columns(model),
    }
}

fn leaf_columns(model: &Model, rules: Vec<String>) -> Columns<'_> {
    Columns::mixed(vec!["reason".into(), "leaf".into()], move |block, _| {
        let leaf = |row| model.trees[0].leaf_for(&model.features, block.row(row)).number as usize;
        let leaves: Vec<usize> = (0..block.row_count()).map(leaf).collect();
        let reasons = Fields::texts(leaves.iter().map(|&leaf| rules[leaf].clone()));
        vec![reasons, Fields::Integers(leaves)]
    })
}

fn contribution_columns(model: &Model) -> Columns<'_> {
    let (attribution, used) = (Attribution::new(model), model.used_features());
    let mut names = vec!["reason".into(), "baseline".into()];
    names.extend(used.iter().map(|&id| format!("c_{}", model.feature(id).name)));
    Columns::mixed(names, move |block, answers| {
        let predictions = answers.predictions();
        let explained =
            shared(block, |rows, range| attribution.explain_all(rows, &predictions[range]));
        let (mut reasons, mut numbers) = (Vec::new(), Vec::new());
        for explanation in explained {
            reasons.push(attribution.reason_text(&explanation.reasons));
            numbers.push(explanation.baseline);
            numbers.extend(used.iter().map(|id| explanation.contributions[id.index()]));
        }
        vec![Fields::texts(reasons), Fields::Numbers(numbers)]
    })
}

/// For each score, every feature's SHAP value and then the score's expected value.
pub(super) fn shap_values(model: &Model) -> Columns<'_> {
    let suffixes = match model.score_count() {
        1 => vec![String::new()],
        _ => model.target.classes.iter().map(|class| format!("_{class}")).collect(),
    };
    let mut names = Vec::new();
    for suffix in suffixes {
        names.extend(model.features.iter().map(|feature| format!("shap{suffix}_{}", feature.name)));
        names.push(format!("expected{suffix}"));
    }
    let shap = Shap::new(model);
    Columns::new(names, move |block, _| {
        Fields::Numbers(shared(block, |rows, range| shap.values(rows, range.len())))
    })
}

/// Joins what `work` makes of each part of a block, given its flat rows and their positions.
fn shared<T: Send>(
    block: &Block,
    work: impl Fn(&[f64], std::ops::Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    let (slots, count) = (block.slots(), block.row_count());
    let width = slots.len() / count;
    let part = |start: usize| {
        let end = count.min(start + SHARED_ROWS);
        work(&slots[start * width..end * width], start..end)
    };
    (0..count).into_par_iter().step_by(SHARED_ROWS).flat_map_iter(part).collect()
}
