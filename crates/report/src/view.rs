//! What is being looked at.

use treecast_model::{Model, NodeId, Stats, Survey, Tree};

/// One tree of a model, and the rows by which it is described.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// The model.
    pub model: &'a Model,
    /// The index of one of its trees.
    pub tree: usize,
    /// Folds away whatever is deeper.
    pub depth: Option<usize>,
    /// Rows sent down that tree. Its statistics take the place of those from training.
    pub survey: Option<&'a Survey>,
}

impl<'a> View<'a> {
    /// All of the model's first tree, with the statistics from training.
    pub fn of(model: &'a Model) -> Self {
        Self { model, tree: 0, depth: None, survey: None }
    }

    pub(crate) fn tree(&self) -> &'a Tree {
        &self.model.trees[self.tree]
    }

    pub(crate) fn stats(&self, id: NodeId) -> Option<&'a Stats> {
        let surveyed = self.survey.and_then(|survey| survey.stats.get(id.index()));
        surveyed.or(self.tree()[id].stats.as_deref())
    }
}
