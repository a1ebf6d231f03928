//! What each feature could have gained at each node of a finished tree.

use treecast_data::{Column, Dataset};
use treecast_model::{FeatureId, Model, Tree};

use crate::{Columns, Error, Learner, Options};

/// The choice that the rows at one node offer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeGains {
    /// The number of rows that reach the node.
    pub rows: usize,
    /// Their impurity.
    pub impurity: f64,
    /// How far each feature's best split would lower it, greatest first.
    pub gains: Vec<(FeatureId, f64)>,
}

/// The gains at each node of one of `model`'s trees, on data with the model's features and codes.
///
/// They are by the algorithm and criterion that made the model, or else by CART's.
pub fn gains(model: &Model, tree: &Tree, data: &Dataset) -> Result<Vec<NodeGains>, Error> {
    let mut reaching = vec![Vec::new(); tree.nodes().len()];
    for row in 0..data.row_count() {
        let flat = data.flat_row(row);
        tree.route(&model.features, &flat).for_each(|id| reaching[id.index()].push(row as u32));
    }
    // The search has no bin for an unseen level, and has one for a missing value.
    let mut data = data.clone();
    for column in &mut data.columns {
        if let Column::Codes(codes) = column {
            codes
                .iter_mut()
                .filter(|code| **code == Column::UNSEEN)
                .for_each(|code| *code = Column::MISSING);
        }
    }
    let origin = &model.origin;
    let options = Options {
        algorithm: origin.learner.as_ref().and_then(|name| name.parse().ok()).unwrap_or_default(),
        criterion: origin.criterion.as_ref().and_then(|name| name.parse().ok()),
        ..Options::default()
    };
    let columns = Columns::new(&data);
    let learner = Learner::new(&columns, &options)?;
    let at_node = |rows: Vec<u32>| {
        if rows.is_empty() {
            return NodeGains::default();
        }
        let (_, stats) = learner.summarize(&rows);
        let candidates = learner.candidates(&rows, options.limits).into_iter();
        let mut gains: Vec<_> =
            candidates.map(|best| (best.split.feature, best.gain / stats.weight)).collect();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        NodeGains { rows: rows.len(), impurity: stats.impurity.unwrap_or(0.0), gains }
    };
    Ok(reaching.into_iter().map(at_node).collect())
}
