//! From a table and options to a model.

use treecast_data::Dataset;
use treecast_model::{Model, Scores, SizeScore};

use crate::score::{score_from_leaves, score_sample};
use crate::{Columns, Error, Learner, ModelKind, Options, ensemble, select};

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
    /// After validation, how trees of other sizes did.
    pub sizes: Vec<SizeScore>,
    /// Sentences on what training decided.
    pub remarks: Vec<String>,
}

impl Trained {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, proven: None, held_out: None, sizes: Vec::new(), remarks: Vec::new() }
    }

    /// The scores on the table that was learned from, with these options. They flatter the model.
    /// Where they need a pass over a large table, they are of a sample.
    pub fn training_scores(&self, data: &Dataset, options: &Options) -> Scores {
        // The leaves' counts include the classes' weights, which scores do not.
        let counted = options.class_weight.is_none().then(|| score_from_leaves(&self.model));
        counted.flatten().unwrap_or_else(|| score_sample(&self.model, data))
    }
}

/// Learns a model of `data`. The same data and options give the same model on any number of
/// threads.
pub fn train(data: &Dataset, options: &Options, observer: Observer) -> Result<Trained, Error> {
    observer(Progress { stage: "binning", done: 0.0 });
    let columns = Columns::new(data);
    let learner = Learner::new(&columns, options)?;
    // Work that is shared out from inside the pool need not wake the caller each time it ends.
    rayon::scope(|_| match options.model {
        ModelKind::Tree => select::single_tree(&learner, observer),
        ModelKind::Forest => ensemble::forest(&learner, options, observer),
        ModelKind::Boost => ensemble::boost(&learner, options, observer),
    })
}
