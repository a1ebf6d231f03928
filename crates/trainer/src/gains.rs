//! What each feature could have gained at each node of a finished tree.

use treecast_data::{Column, Dataset};
use treecast_model::{Model, Survey, Tree};

use crate::survey::{at_each_node, survey};
use crate::{Columns, Error, Learner, Options};

/// A [`survey`] that also has each node's impurity and every feature's gain there.
///
/// They are by the algorithm and criterion that made the model, or else by CART's.
pub fn survey_with_gains(model: &Model, tree: &Tree, data: &Dataset) -> Result<Survey, Error> {
    // The search has no bin for an unseen level, and has one for a missing value.
    let mut searched = data.clone();
    for column in &mut searched.columns {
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
    let columns = Columns::new(&searched);
    let learner = Learner::new(&columns, &options)?;
    let at_node = |_, rows: &[u32]| {
        if rows.is_empty() {
            return (None, Vec::new());
        }
        let (_, stats) = learner.summarize(rows);
        let candidates = learner.candidates(rows, options.limits).into_iter();
        let mut gains: Vec<_> =
            candidates.map(|best| (best.split.feature, best.gain / stats.weight)).collect();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        (stats.impurity, gains)
    };
    let (impurities, gains): (Vec<_>, _) =
        at_each_node(model, tree, data, at_node).into_iter().unzip();
    let mut survey = Survey { gains, ..survey(model, tree, data) };
    for (stats, impurity) in survey.stats.iter_mut().zip(impurities) {
        stats.impurity = impurity;
    }
    Ok(survey)
}
