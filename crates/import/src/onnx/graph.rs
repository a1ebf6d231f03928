//! Finds the one ensemble in a graph, and accounts for every operator around it.

use std::collections::HashMap;

use treecast_model::Precision;

use super::proto::{DOUBLE, FLOAT, Graph, Input, Node};
use crate::Error;

pub(super) const CLASSIFIER: &str = "TreeEnsembleClassifier";
const REGRESSOR: &str = "TreeEnsembleRegressor";

/// A graph that does nothing but run an ensemble.
pub(super) struct Pipeline<'a> {
    pub ensemble: Node<'a>,
    /// What the ensemble reads.
    pub columns: Columns<'a>,
    /// Set if a regressor's output goes through `Exp`: the factor on the result.
    pub exp_factor: Option<f64>,
}

/// A tensor made of the graph's inputs.
pub(super) struct Columns<'a> {
    /// The inputs' names, if each is one column.
    pub names: Vec<&'a str>,
    pub width: Option<usize>,
    /// The type in which an ensemble compares and adds.
    pub precision: Precision,
}

fn refuse(node: &Node<'_>) -> Error {
    let instead = match node.operator {
        "TreeEnsemble" => "export with `target_opset={\"ai.onnx.ml\": 3}`",
        CLASSIFIER | REGRESSOR => "export the trees as one ensemble that reads the inputs",
        _ => "export the trees alone, or give XGBoost's or LightGBM's own file",
    };
    Error::unsupported(format!("the ONNX operator {:?} in this graph", node.operator), instead)
}

impl<'a> Pipeline<'a> {
    pub fn of(graph: &Graph<'a>) -> Result<Self, Error> {
        let inputs = graph.inputs.iter();
        let mut tensors: HashMap<_, _> =
            inputs.map(|(&name, &input)| (name, Columns::of(name, input))).collect();
        let mut nodes = graph.nodes();
        let mut pipeline = loop {
            let node =
                nodes.next().ok_or_else(|| Error::damaged("ONNX", "it holds no trees"))??;
            // A tensor is taken by its one reader, so that no graph can multiply its columns.
            let read: Option<Vec<_>> =
                node.inputs.iter().map(|name| tensors.remove(name)).collect();
            let columns =
                read.and_then(|read| Columns::through(&node, read)).ok_or_else(|| refuse(&node))?;
            if matches!(node.operator, CLASSIFIER | REGRESSOR) {
                break Self { ensemble: node, columns, exp_factor: None };
            }
            tensors.insert(node.outputs.first().copied().unwrap_or_default(), columns);
        };

        let mut scores = pipeline.ensemble.outputs.last().copied();
        for node in nodes {
            let node = node?;
            let reads_scores = node.inputs.first().copied() == scores;
            if !pipeline.absorb(graph, &node, reads_scores)? {
                return Err(refuse(&node));
            }
            if reads_scores {
                scores = node.outputs.first().copied();
            }
        }
        Ok(pipeline)
    }

    /// Takes in an operator that follows the ensemble, if a model can express it.
    fn absorb(
        &mut self,
        graph: &Graph<'_>,
        node: &Node<'_>,
        reads_scores: bool,
    ) -> Result<bool, Error> {
        let factor = node.inputs.get(1).and_then(|name| graph.scalar(name));
        match (node.operator, factor, self.exp_factor) {
            ("Identity" | "ZipMap", ..) | ("Mul", Some(1.0), _) => {}
            ("Cast", ..) if reads_scores => {
                return Ok(matches!(node.integer("to")?, Some(FLOAT | DOUBLE)));
            }
            ("Cast", ..) => return Ok(self.ensemble.operator == CLASSIFIER),
            ("Exp", _, None) if reads_scores && self.ensemble.operator == REGRESSOR => {
                self.exp_factor = Some(1.0);
            }
            ("Mul", Some(factor), Some(earlier)) if reads_scores && factor > 0.0 => {
                self.exp_factor = Some(earlier * factor);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl<'a> Columns<'a> {
    fn of(name: &'a str, Input { element_type, width }: Input) -> Self {
        let precision = if element_type == DOUBLE { Precision::F64 } else { Precision::F32 };
        Self { names: if width == Some(1) { vec![name] } else { Vec::new() }, width, precision }
    }

    /// What an operator makes of the tensors that it reads, if it leaves their values alone.
    fn through(node: &Node<'_>, mut read: Vec<Self>) -> Option<Self> {
        let setting = |name: &str| node.integer(name).ok().flatten();
        match node.operator {
            "Identity" | CLASSIFIER | REGRESSOR => read.pop(),
            "Cast" if setting("to") == Some(FLOAT) => {
                Some(Self { precision: Precision::F32, ..read.pop()? })
            }
            "Concat" if matches!(setting("axis"), Some(1 | -1)) => {
                let mut parts = read.into_iter();
                let first = parts.next()?;
                parts.try_fold(first, |mut joined, part| {
                    joined.width = Some(joined.width?.checked_add(part.width?)?);
                    joined.names.extend(part.names);
                    Some(joined)
                })
            }
            _ => None,
        }
    }
}
