//! The best tree at each size below that of a trained one.

use treecast_model::Model;

use super::grower::closer_fit;
use super::prune;
use super::sketch::{Sketch, leaf_count, to_tree};
use super::workshop::Workshop;
use crate::{Columns, Error, Learner, Limits, Options, Search};

/// The work of each refinement, as a share of a default run's. Callers try several sizes.
const EFFORT: f64 = 0.125;

/// Gives smaller versions of a trained tree, as when it must fit a number of bytes.
pub struct Sizes<'a> {
    learner: Learner<'a>,
    model: &'a Model,
    rows: Vec<u32>,
    sketch: Sketch,
}

impl<'a> Sizes<'a> {
    /// `model` must have been trained on this table with these options.
    pub fn new(
        columns: &'a Columns<'a>,
        options: &'a Options,
        model: &'a Model,
    ) -> Result<Self, Error> {
        let tree = model
            .single_tree()
            .ok_or_else(|| Error::options("only a single tree can be cut to size"))?;
        let learner = Learner::new(columns, options)?;
        let rows = Vec::from_iter(0..columns.data().row_count() as u32);
        let sketch = Workshop::new(&learner, options.limits).sketch(tree, &rows);
        Ok(Self { learner, model, rows, sketch })
    }

    /// The leaves of the trained tree.
    pub fn most_leaves(&self) -> usize {
        leaf_count(&self.sketch)
    }

    /// The best tree found with at most `leaves` leaves, and at least one. It is the best subtree of
    /// the trained one, improved by lookahead unless the search is greedy.
    pub fn model(&self, leaves: usize) -> Result<Model, Error> {
        if leaves >= self.most_leaves() {
            return Ok(self.model.clone());
        }
        let (options, room) = (self.learner.options(), leaves.max(1));
        let shop =
            Workshop::new(&self.learner, Limits { max_leaves: Some(room), ..options.limits });
        let budget =
            if options.search == Search::Greedy { 0.0 } else { shop.tariff.budget() * EFFORT };
        let subtree = prune::within(&self.sketch, 0.0, room);
        self.learner.model(to_tree(&closer_fit(&shop, subtree, &self.rows, budget, &|_| {})))
    }
}
