//! A model in brief: one line for people, and JSON for programs.

use serde::Serialize;
use treecast_model::{FeatureKind, Model, Origin};

use crate::View;
use crate::figures::counted;
use crate::importance::Importances;
use crate::label::label;

/// Such as `Classification tree for play`.
pub(crate) fn title(model: &Model) -> String {
    let task = if model.target.is_classification() { "Classification" } else { "Regression" };
    let kind = if model.single_tree().is_some() { "tree" } else { "ensemble" };
    format!("{task} {kind} for {}", label(&model.target.name))
}

/// Such as `5 leaves, depth 2`.
pub(crate) fn size(model: &Model) -> String {
    let shape =
        format!("{}, depth {}", counted(model.leaf_count(), "leaf", "leaves"), model.depth());
    match model.trees.len() {
        1 => shape,
        trees => format!("{}, {shape}", counted(trees, "tree", "trees")),
    }
}

/// Such as `xgboost, gbtree, binary:logistic`.
pub(crate) fn origin(model: &Model) -> String {
    let Origin { library, learner, criterion } = &model.origin;
    let parts = [library, learner, criterion].into_iter().flatten();
    parts.map(|part| label(part)).collect::<Vec<_>>().join(", ")
}

/// For an ensemble, a line such as `Tree 3 of 100, which adds to the score of Gentoo`.
pub(crate) fn which_tree(view: View<'_>) -> Option<String> {
    let (model, tree) = (view.model, view.tree());
    let classes = &model.target.classes;
    // Two classes that share one score count it towards the second.
    let class = classes.get(tree.first_score() + usize::from(model.score_count() < classes.len()));
    let role = match class.filter(|_| tree.width() == 1) {
        Some(class) => format!(", which adds to the score of {}", label(class)),
        None => String::new(),
    };
    let count = model.trees.len();
    (count > 1).then(|| format!("Tree {} of {count}{role}", view.tree))
}

/// The size, the origin and which tree is shown, on one line.
pub(crate) fn subtitle(view: View<'_>) -> String {
    let parts = [size(view.model), origin(view.model), which_tree(view).unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

#[derive(Serialize)]
struct Summary<'a> {
    task: &'a str,
    target: &'a str,
    classes: &'a [String],
    trees: usize,
    leaves: usize,
    depth: usize,
    origin: &'a Origin,
    fingerprint: String,
    importance_basis: &'a str,
    features: Vec<FeatureSummary<'a>>,
}

#[derive(Serialize)]
struct FeatureSummary<'a> {
    name: &'a str,
    r#type: &'a str,
    levels: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<&'a str>,
    splits: usize,
    importance: f64,
}

/// What the model reads and predicts, and its size. The features are in slot order.
pub fn summary_json(model: &Model) -> String {
    let mut features: Vec<_> = (model.features.iter())
        .map(|feature| FeatureSummary {
            name: &feature.name,
            r#type: feature.type_name(),
            levels: feature.level_names().collect(),
            range: match feature.kind {
                FeatureKind::Number { range, .. } => range.map(|range| [range.low, range.high]),
                _ => None,
            },
            left_out: feature.left_out.as_deref(),
            splits: 0,
            importance: 0.0,
        })
        .collect();
    let importances = Importances::of(model);
    for importance in &importances.ranked {
        let feature = &mut features[importance.feature.index()];
        (feature.splits, feature.importance) = (importance.splits, importance.share);
    }
    pretty_json(&Summary {
        task: model.target.task_name(),
        target: &model.target.name,
        classes: &model.target.classes,
        trees: model.trees.len(),
        leaves: model.leaf_count(),
        depth: model.depth(),
        origin: &model.origin,
        fingerprint: model.fingerprint(),
        importance_basis: importances.basis,
        features,
    })
}

pub(crate) fn pretty_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("records with text for keys are valid JSON") + "\n"
}
