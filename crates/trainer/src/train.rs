//! From a table and options to a model.

use treecast_data::Dataset;
use treecast_model::{Model, Scores};

use crate::optimal::Optimal;
use crate::{Columns, Error, Learner, ModelKind, Options, Search, ensemble};

/// How far training has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// What is being done, such as `growing`.
    pub stage: &'static str,
    /// Roughly what share of that is done, from 0 to 1.
    pub done: f64,
}

/// Is told of progress, from any thread.
pub type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

/// A model, and what was found out while learning it.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// After an optimal search, whether it ran to its end.
    pub proven: Option<bool>,
    /// After validation, the scores on rows that neither growth nor tuning saw.
    pub held_out: Option<Scores>,
    /// Sentences on what training decided.
    pub remarks: Vec<String>,
}

impl Trained {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, proven: None, held_out: None, remarks: Vec::new() }
    }
}

/// Learns a model of `data`. The same data and options give the same model on any number of
/// threads.
pub fn train(data: &Dataset, options: &Options, observer: Observer) -> Result<Trained, Error> {
    observer(Progress { stage: "binning", done: 0.0 });
    let columns = Columns::new(data);
    let learner = Learner::new(&columns, options)?;
    // Work that is shared out from inside the pool need not wake the caller each time it ends.
    match options.model {
        ModelKind::Tree => {}
        ModelKind::Forest => {
            return rayon::scope(|_| ensemble::forest(&learner, options, observer));
        }
        ModelKind::Boost => return rayon::scope(|_| ensemble::boost(&learner, options, observer)),
    }
    let is_optimal = options.search == Search::Optimal;
    let optimal = is_optimal.then(|| Optimal::new(&learner, options)).transpose()?;
    let rows: Vec<u32> = (0..data.row_count() as u32).collect();
    let progress = |done| observer(Progress { stage: "growing", done });
    let mut tree = learner.grow_reporting(rows.clone(), options.limits, &progress);
    if let Some(optimal) = &optimal {
        tree = optimal.tree(rows, &tree, &|done| observer(Progress { stage: "searching", done }));
    }
    Ok(Trained {
        proven: optimal.as_ref().map(Optimal::proven),
        ..Trained::new(learner.model(tree)?)
    })
}
