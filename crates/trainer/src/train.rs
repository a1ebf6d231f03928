//! From a table and options to a model.

use treecast_data::Dataset;
use treecast_model::Model;

use crate::{Columns, Error, Learner, Options};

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
}

/// Learns a model of `data`. The same data and options give the same model on any number of
/// threads.
pub fn train(data: &Dataset, options: &Options, observer: Observer) -> Result<Trained, Error> {
    observer(Progress { stage: "binning", done: 0.0 });
    let columns = Columns::new(data);
    let learner = Learner::new(&columns, options)?;
    let rows = (0..data.row_count() as u32).collect();
    let progress = |done| observer(Progress { stage: "growing", done });
    let tree = learner.grow_reporting(rows, options.limits, &progress);
    Ok(Trained { model: learner.model(tree)? })
}
