//! Gives each function that the kernels leave its form: if/else, or a packed table.

use std::collections::HashMap;

use treecast_model::{Leaf, NodeId, Output, Sum, Tree};

use super::{
    Answer, AnswerKind, Branches, Footprint, LineKind, Source, Speller, Syntax, Term, Totals, terms,
};
use crate::kernels::Kernels;
use crate::narrow::with_leaves;
use crate::packed::{Request, Role, Table};
use crate::{Accuracy, Error, Number, Optimize, Options, Style};

/// With more leaves, if/else outgrows the flash of most microcontrollers and strains a compiler.
const MOST_LEAVES_AS_BRANCHES: usize = 1 << 15;
/// A deeper tree makes a chain of `else if` that a compiler may not survive.
const MOST_DEPTH_AS_BRANCHES: usize = 1000;

pub(super) struct Planner<'a, S> {
    pub speller: Speller<'a, S>,
    pub options: &'a Options,
    pub accuracy: Option<Accuracy>,
    pub kernels: &'a Kernels,
    /// In code for a microcontroller, what the prediction's trees take once they are planned.
    pub footprint: Option<Footprint>,
}

/// Some trees, and what their function does with the values in their leaves.
pub(super) struct Job<'a> {
    pub name: &'static str,
    pub role: Role,
    pub trees: &'a [Tree],
    pub value: Number,
    pub keeps_zeros: bool,
}

impl<S: Syntax> Planner<'_, S> {
    pub fn answers_of_tree(&mut self, tree: &Tree) -> Result<Vec<Answer>, Error> {
        let model = self.speller.model;
        let bits = |kind: AnswerKind| {
            tree.leaves().flat_map(move |leaf| kind.at(model, leaf)).map(f64::to_bits)
        };
        let mut answers: Vec<Answer> = Vec::new();
        for kind in AnswerKind::all(model) {
            let repeats = |previous: &Answer| bits(previous.kind).eq(bits(kind));
            answers.push(if kind == AnswerKind::Margin && answers.last().is_some_and(repeats) {
                Answer { kind, row: Source::Previous, table: None }
            } else {
                self.answer_of_tree(tree, kind)?
            });
        }
        Ok(answers)
    }

    fn answer_of_tree(&mut self, tree: &Tree, kind: AnswerKind) -> Result<Answer, Error> {
        let model = self.speller.model;
        let is_prediction = kind == AnswerKind::Prediction;
        let classes = self.speller.interface.classes.as_ref().filter(|_| is_prediction);
        let value =
            if classes.is_some() { Number::I32 } else { self.options.output_type().number() };
        let accuracy = self.accuracy.filter(|_| classes.is_none());
        let tolerance =
            accuracy.map(|of| if kind == AnswerKind::Margin { of.margin } else { of.linked });
        let values = |leaf: &Leaf| {
            let fixed = |answer: f64| match tolerance {
                Some(tolerance) => (answer * 2f64.powi(tolerance.fraction_bits)).round() + 0.0,
                None => answer,
            };
            kind.at(model, leaf).into_iter().map(fixed).collect::<Vec<f64>>()
        };

        let has_table = self.kernels.row || self.kernels.block.is_some();
        let spell = |answer| self.speller.spelling.literal(answer, value);
        let spelled = |leaf| values(leaf).into_iter().map(spell).collect();
        let table = has_table.then(|| tree.leaves().map(spelled).collect());
        // A prediction keeps its own tree, which merges more leaves and saves the look-up.
        if self.kernels.row || (has_table && !is_prediction) {
            return Ok(Answer { kind, row: Source::Derived, table });
        }
        let merged = classes.map(|_| model.simplified(Output::Prediction).remove(0));
        let trees = [with_leaves(merged.as_ref().unwrap_or(tree), values).adding_to(0)];
        let role = if is_prediction { Role::Value } else { Role::Array };
        let job = Job { name: kind.stem(), role, trees: &trees, value, keeps_zeros: false };
        let packed = self.table_for_small_target(&job, is_prediction)?;
        let row = self.source(&job, packed, |syntax, answer| match classes {
            Some(classes) => syntax.class(classes, answer as usize),
            None => syntax.literal(answer, value),
        })?;
        Ok(Answer { kind, row, table })
    }

    /// A job's one tree: `packed`, or else as if/else with each value spelled by `spell`.
    pub fn source(
        &mut self,
        job: &Job<'_>,
        packed: Option<Table>,
        spell: impl Fn(&S, f64) -> String,
    ) -> Result<Source, Error> {
        let leaf = |syntax: &S, leaf: &Leaf| {
            LineKind::Leaf(leaf.values.iter().map(|&value| spell(syntax, value)).collect())
        };
        Ok(match packed {
            Some(table) => Source::Packed(Box::new(table)),
            None => Source::Branches(self.speller.branches(&job.trees[0], leaf)?),
        })
    }

    pub fn leaf_finder(
        &mut self,
        tree: &Tree,
        answers: &[Answer],
    ) -> Result<Option<Branches>, Error> {
        if self.kernels.row || !answers.iter().any(|answer| matches!(answer.row, Source::Derived)) {
            return Ok(None);
        }
        let indices: HashMap<u32, usize> = tree.leaves().map(|leaf| leaf.number).zip(0..).collect();
        let index = |_: &S, leaf: &Leaf| LineKind::Leaf(vec![indices[&leaf.number].to_string()]);
        self.speller.branches(tree, index).map(Some)
    }

    /// An ensemble's `trees`, whose leaves are added as the type `value`.
    pub fn totals(&mut self, trees: &[Tree], sum: &Sum, value: Number) -> Result<Totals, Error> {
        if self.kernels.row {
            return Ok(Totals::Elsewhere);
        }
        // Only a total of -0 is changed by adding 0.
        let keeps_zeros = sum.start().iter().any(|start| start.to_bits() == (-0f64).to_bits());
        let job = Job { name: "totals", role: Role::Sum, trees, value, keeps_zeros };
        if let Some(table) = self.table_for_small_target(&job, true)? {
            return Ok(Totals::Packed(Box::new(table)));
        }
        let term = |tree: &Tree| {
            let score = (tree.width() == 1).then(|| tree.first_score());
            let branches = self.speller.branches(tree, |syntax, leaf| match score {
                Some(_) => LineKind::Leaf(vec![syntax.literal(leaf.values[0], value)]),
                None => {
                    let terms = terms(&leaf.values, tree.first_score(), keeps_zeros).into_iter();
                    LineKind::Add(
                        terms.map(|(at, each)| (at, syntax.literal(each, value))).collect(),
                    )
                }
            })?;
            Ok(Term { branches, score })
        };
        trees.iter().map(term).collect::<Result<_, _>>().map(Totals::Branches)
    }

    /// Elsewhere, what is too large for if/else is the kernels' work.
    fn table_for_small_target(
        &mut self,
        job: &Job<'_>,
        predicts: bool,
    ) -> Result<Option<Table>, Error> {
        if !self.options.is_for_small_target() {
            return Ok(None);
        }
        let table = self.table(job)?;
        if predicts {
            let packed = table.as_ref().map(|table| table.footprint(self.speller.input));
            self.footprint = Some(packed.unwrap_or_else(|| self.footprint_as_branches(job)));
        }
        Ok(table)
    }

    /// The job as a packed table, if that serves the options better than if/else.
    pub fn table(&self, job: &Job<'_>) -> Result<Option<Table>, Error> {
        let leaves: usize = job.trees.iter().map(Tree::leaf_count).sum();
        let is_large = leaves > MOST_LEAVES_AS_BRANCHES
            || job.trees.iter().any(|tree| tree.depth() > MOST_DEPTH_AS_BRANCHES);
        let values =
            |tree: usize, id: NodeId| job.trees[tree][id].leaf().expect("a leaf").values.clone();
        match (self.options.style, self.options.optimize) {
            (Style::Branches, _) => Ok(None),
            (Style::Tables, _) => self.pack(job, &values),
            _ if is_large => self.pack(job, &values),
            (Style::Auto, Optimize::Speed) => Ok(None),
            (Style::Auto, Optimize::Size) => {
                let (input, branches) = (self.speller.input, self.footprint_as_branches(job));
                Ok(self
                    .pack(job, &values)?
                    .filter(|table| table.footprint(input).flash() < branches.flash()))
            }
        }
    }

    pub fn pack(
        &self,
        job: &Job<'_>,
        values: &dyn Fn(usize, NodeId) -> Vec<f64>,
    ) -> Result<Option<Table>, Error> {
        let &Job { name, role, trees, value, keeps_zeros } = job;
        let (features, input) = (&self.speller.model.features, self.speller.input);
        let has_wide_leaves = trees.iter().any(|tree| tree.width() > 1);
        Table::new(&Request {
            name,
            role,
            features,
            input,
            trees,
            values,
            value,
            has_wide_leaves,
            keeps_zeros,
        })
    }

    fn footprint_as_branches(&self, job: &Job<'_>) -> Footprint {
        Footprint::of_branches(
            job.trees,
            &self.speller.model.features,
            self.speller.input,
            job.value,
        )
    }
}
