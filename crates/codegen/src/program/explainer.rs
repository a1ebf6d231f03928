//! The constants with which generated code gives the reasons that `predict --explain` gives.

use treecast_model::{
    Attribution, Draft, MAX_REASONS, Model, NodeId, Output, REASON_SEPARATOR, Target,
    quoted_if_needed,
};

use super::planner::{Job, Planner};
use super::{Source, Syntax};
use crate::narrow::with_leaves;
use crate::packed::{Role, Table};
use crate::{Error, Inputs, Number};

/// What `explain_row` is made of.
pub(crate) enum Explainer {
    /// For a single tree.
    Rules {
        /// Finds the leaf's number.
        leaf: Source,
        /// By the leaf's number.
        rules: Vec<String>,
    },
    /// For an ensemble. Steps are added as whole numbers of `unit`, so reasons rank exactly.
    Contributions {
        /// Absent if no tree has a split.
        steps: Option<Box<Table>>,
        unit: String,
        /// For each score.
        baseline: Vec<String>,
        /// Each feature as a reason names it.
        names: Vec<String>,
        /// The most bytes in the text of a row's reasons.
        longest_text: usize,
    },
}

impl Explainer {
    /// `wide` is the model before its cuts were restated, since rules are in the data's own units.
    pub(super) fn new<S: Syntax>(
        wide: &Model,
        inputs: &Inputs,
        planner: &mut Planner<'_, S>,
    ) -> Result<Self, Error> {
        let Some((tree, rules)) = wide.single_tree().zip(wide.leaf_rules()) else {
            return Self::contributions(planner);
        };
        let numbered = with_leaves(tree, |leaf| vec![leaf.number.into()]).adding_to(0);
        let numbered =
            Model::new(Draft::new(Target::default(), wide.features.clone(), vec![numbered]))?;
        let trees = inputs.restate(&numbered)?.simplified(Output::Scores);
        let job = Job {
            name: "leaf",
            role: Role::Value,
            trees: &trees,
            value: Number::I32,
            keeps_zeros: false,
        };
        let packed = planner.table(&job)?;
        Ok(Self::Rules {
            leaf: planner.source(&job, packed, |_, number| number.to_string())?,
            rules,
        })
    }

    fn contributions<S: Syntax>(planner: &Planner<'_, S>) -> Result<Self, Error> {
        let (model, output) = (planner.speller.model, planner.options.output_type().number());
        let attribution = Attribution::new(model);
        let unit = attribution.unit();
        let step = |tree, node: NodeId| {
            attribution.step(tree, node).iter().map(|step| step / unit).collect()
        };
        let job = Job {
            name: "steps",
            role: Role::Steps,
            trees: &model.trees,
            value: Number::I64,
            keeps_zeros: false,
        };
        if !output.is_float() || (output == Number::F32 && !(unit as f32).is_normal()) {
            return Err(Error::Unsupported(format!(
                "this ensemble's contributions cannot be given in {}; use the output type {}",
                if output.is_float() { "f32" } else { "fixed point" },
                if output.is_float() { "f64" } else { "f32 or f64" },
            )));
        }
        let literal = |value: &f64| planner.speller.spelling.literal(*value, output);
        let names: Vec<String> =
            model.features.iter().map(|each| quoted_if_needed(&each.name).into()).collect();
        let mut lengths: Vec<usize> =
            names.iter().map(|name| name.len() + REASON_SEPARATOR.len()).collect();
        lengths.sort_unstable();
        Ok(Self::Contributions {
            steps: planner.pack(&job, &step)?.map(Box::new),
            unit: literal(&unit),
            baseline: attribution.baseline().iter().map(literal).collect(),
            longest_text: lengths.iter().rev().take(MAX_REASONS).sum(),
            names,
        })
    }
}
