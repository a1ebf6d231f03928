//! A whole model, before and after it is checked.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{
    Cutoff, Decision, DecisionRule, Error, Feature, FeatureId, Link, Split, Sum, Tree, check,
};

/// The parts of a model, free to edit and not yet checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// What made the model.
    pub origin: Origin,
    /// What it predicts.
    pub target: Target,
    /// What it reads, in slot order.
    pub features: Vec<Feature>,
    /// At least one tree, in the order of the sum.
    pub trees: Vec<Tree>,
    /// How leaves become scores.
    pub sum: Sum,
    /// How scores become a value or probabilities.
    pub link: Link,
    /// How scores become a class.
    pub rule: DecisionRule,
}

/// What made a model. It changes no answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    /// The other library, such as `xgboost`, for an import.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The method, such as `cart` or `gbtree`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learner: Option<String>,
    /// The impurity or loss, such as `gini` or `binary:logistic`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
}

/// The column that a model predicts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The column's name.
    pub name: String,
    /// The class names in code order. A regression has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
}

impl Target {
    /// Whether the answer is a class rather than a number.
    pub fn is_classification(&self) -> bool {
        !self.classes.is_empty()
    }

    /// `classification` or `regression`.
    pub fn task_name(&self) -> &'static str {
        if self.is_classification() { "classification" } else { "regression" }
    }
}

impl Draft {
    /// A model whose leaves hold a value or a share per class, added up as they are.
    pub fn new(target: Target, features: Vec<Feature>, trees: Vec<Tree>) -> Self {
        Self {
            origin: Origin::default(),
            sum: Sum::plain(target.classes.len().max(1)),
            link: Link::Identity,
            rule: DecisionRule::Greatest,
            target,
            features,
            trees,
        }
    }
}

/// A checked model. Its parts are read through [`Draft`].
///
/// It has one score, or one per class. Every score of every row is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    draft: Draft,
    decision: Decision,
}

impl Model {
    /// Checks that the parts fit together.
    pub fn new(draft: Draft) -> Result<Self, Error> {
        check::draft(&draft)?;
        let decision = draft
            .rule
            .resolve(&draft.target.classes, draft.sum.base.len(), draft.link)
            .map_err(|cause| Error::at("decision", cause))?;
        Ok(Self { draft, decision })
    }

    /// Gives the parts back for editing.
    pub fn into_draft(self) -> Draft {
        self.draft
    }

    /// The same model, choosing its class by `cutoff`.
    pub fn with_cutoff(self, cutoff: Cutoff) -> Result<Self, Error> {
        Self::new(Draft { rule: DecisionRule::Cutoff(cutoff), ..self.draft })
    }

    /// How scores become a class. It has no meaning in a regression.
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// The number of raw scores per row.
    pub fn score_count(&self) -> usize {
        self.sum.base.len()
    }

    /// The feature in slot `id`.
    pub fn feature(&self, id: FeatureId) -> &Feature {
        &self.features[id.index()]
    }

    /// The only tree, unless this is an ensemble.
    pub fn single_tree(&self) -> Option<&Tree> {
        self.trees.first().filter(|_| self.trees.len() == 1)
    }

    /// Every split of every tree.
    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.trees.iter().flat_map(Tree::splits)
    }

    /// The features that some split reads, in slot order.
    pub fn used_features(&self) -> Vec<FeatureId> {
        let mut used = vec![false; self.features.len()];
        self.splits().for_each(|split| used[split.feature.index()] = true);
        (0..).map(FeatureId).zip(used).filter_map(|(id, used)| used.then_some(id)).collect()
    }

    /// The number of leaves in all trees.
    pub fn leaf_count(&self) -> usize {
        self.trees.iter().map(Tree::leaf_count).sum()
    }

    /// The depth of the deepest tree.
    pub fn depth(&self) -> usize {
        self.trees.iter().map(Tree::depth).max().unwrap_or(0)
    }
}

impl Deref for Model {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        &self.draft
    }
}
