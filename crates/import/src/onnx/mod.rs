//! ONNX-ML's `TreeEnsembleClassifier` and `TreeEnsembleRegressor`.
//!
//! Raw scores match ONNX Runtime on one thread: a sum in the input's type, with the base last.

mod graph;
mod leaves;
mod proto;
mod scoring;
mod tree;
mod wire;

use treecast_model::{BaseOrder, Codes, Draft, Feature, Precision, Sum, Target};

use crate::reading::{self, Reading};
use crate::{Error, levels, limits};
use graph::{Columns, Pipeline};
use leaves::Leaves;
use proto::Graph;
use scoring::Scoring;
use tree::Nodes;

pub(crate) fn read(bytes: &[u8]) -> Result<Reading, Error> {
    let graph = Graph::parse(bytes)?;
    let pipeline = Pipeline::of(&graph)?;
    let Pipeline { ensemble, columns, .. } = &pipeline;
    let precision = columns.precision;
    let nodes = Nodes::read(ensemble, precision)?;
    let mut leaves = Leaves::read(ensemble, precision)?;
    let Scoring { classes, base, link, rule, averages, note } =
        Scoring::of(&pipeline, &mut leaves)?;
    let features = features(columns, &nodes)?;
    let trees = nodes.trees(&leaves, features.len(), base.len())?;

    // Zero gives the same bits at either end, and simpler code at the start.
    let has_base = base.iter().any(|&base| base != 0.0);
    let sum = Sum {
        base_order: if has_base { BaseOrder::Last } else { BaseOrder::First },
        base,
        precision,
        divisor: if averages { trees.len() as f64 } else { 1.0 },
        undivided_margin: false,
    };
    let mut reading = Reading::new(Draft {
        origin: reading::origin("onnx", graph.producer, None),
        target: Target { classes, ..reading::numbered_target(0) },
        features,
        trees,
        sum,
        link,
        rule,
    });
    reading.notes.extend(note.map(Into::into));
    reading.rounds_input = precision == Precision::F32;
    levels::number(&mut reading, [], Codes::Exact)?;
    Ok(reading)
}

fn features(columns: &Columns<'_>, nodes: &Nodes<'_>) -> Result<Vec<Feature>, Error> {
    let count = limits::FEATURES.admit(columns.width.unwrap_or_else(|| nodes.feature_count()))?;
    Ok(if columns.names.len() == count {
        columns.names.iter().copied().map(Feature::number).collect()
    } else {
        (0..count).map(|slot| Feature::number(format!("f{slot}"))).collect()
    })
}
