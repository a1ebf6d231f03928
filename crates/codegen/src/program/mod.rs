//! What a Rust or C file computes and how: the plan that both languages' templates follow.
//!
//! A single tree's answers are worked out here for each leaf, so its code does no arithmetic. An
//! ensemble's code adds up totals, and derives every answer from them.

mod answer;
mod branches;
mod explainer;
mod fields;
pub(crate) mod footprint;
mod links;
mod planner;
mod scoring;

use treecast_model::{Model, Output};

use crate::interface::Enum;
use crate::kernels::{self, Kernels, Request};
use crate::lower::Order;
use crate::narrow::Arithmetic;
use crate::packed::Table;
use crate::{Accuracy, Error, Inputs, Interface, Language, Number, Options, Style, header};
pub(crate) use answer::{Answer, AnswerKind, Source};
use branches::Speller;
pub(crate) use branches::{Branches, LineKind, Spelling};
pub(crate) use explainer::Explainer;
pub(crate) use fields::{Category, Input, missing_code, unseen_code};
pub use footprint::Footprint;
pub use links::LINK_ULPS;
use planner::Planner;
pub(crate) use scoring::{Choice, Scoring};

/// What Rust and C spell differently in an answer.
pub(crate) trait Syntax: Spelling {
    /// `value` as a constant of the type `number`.
    fn literal(&self, value: f64, number: Number) -> String;
    /// One variant of the classes' enum.
    fn class(&self, classes: &Enum, code: usize) -> String;
}

/// The functions of one file.
pub(crate) struct Program {
    /// The model, with its cuts exact in the input type.
    pub model: Model,
    pub inputs: Inputs,
    /// The type of an ensemble's totals.
    pub total: Number,
    /// The type of a value, probability or raw score.
    pub output: Number,
    pub accuracy: Option<Accuracy>,
    /// The prediction first. A regression has no probabilities.
    pub answers: Vec<Answer>,
    /// A single tree as `leaf_row`, if an answer needs that and no kernel gives it.
    pub leaf_finder: Option<Branches>,
    pub totals: Totals,
    /// Present for an ensemble.
    pub scoring: Option<Scoring>,
    pub kernels: Kernels,
    pub explainer: Option<Explainer>,
    /// Present in code for a microcontroller.
    pub footprint: Option<Footprint>,
}

/// How `totals_row` adds up an ensemble's trees.
pub(crate) enum Totals {
    /// A kernel defines it, or there is a single tree.
    Elsewhere,
    Branches(Vec<Term>),
    Packed(Box<Table>),
}

/// One tree of an ensemble.
pub(crate) struct Term {
    pub branches: Branches,
    /// The score whose value it returns, unless it adds to several by itself.
    pub score: Option<usize>,
}

impl Program {
    pub fn new<S: Syntax>(
        wide: &Model,
        interface: &Interface,
        language: Language,
        options: &Options,
        syntax: &mut S,
    ) -> Result<Self, Error> {
        crate::sentinels::refuse_outside_band(wide)?;
        let inputs = Inputs::new(wide, options)?;
        let model = inputs.restate(wide)?;
        let arithmetic = Arithmetic::new(wide, options)?;
        let summed = arithmetic.summed.as_ref().map(|summed| inputs.restate(summed)).transpose()?;
        let summed = summed.as_ref().unwrap_or(&model);
        let trees = summed.simplified(Output::Scores);
        let kernels = if options.style == Style::Branches || options.is_for_small_target() {
            Kernels::default()
        } else {
            let prefix = &interface.prefix;
            kernels::render(&Request { model: &model, trees: &trees, language, options, prefix })?
        };
        let scoring = (trees.len() > 1).then(|| Scoring::new(&model, &arithmetic, syntax));
        let mut planner = Planner {
            speller: Speller {
                model: &model,
                input: inputs.number,
                order: Order::of(model.leaf_count()),
                interface,
                spelling: syntax,
            },
            options,
            accuracy: arithmetic.accuracy,
            kernels: &kernels,
            footprint: None,
        };
        let (answers, leaf_finder, totals);
        if let [tree] = trees.as_slice() {
            answers = planner.answers_of_tree(tree)?;
            leaf_finder = planner.leaf_finder(tree, &answers)?;
            totals = Totals::Elsewhere;
        } else {
            let derived = |kind| Answer { kind, row: Source::Derived, table: None };
            answers = AnswerKind::all(&model).map(derived).collect();
            totals = planner.totals(&trees, &summed.sum, arithmetic.total)?;
            leaf_finder = None;
        }
        let output = options.output_type().number();
        let numbers = [arithmetic.total, arithmetic.linked, output];
        let linking = scoring.iter().map(|scoring| Footprint::of_scoring(&model, scoring, numbers));
        let footprint = planner.footprint.map(|trees| linking.chain([trees]).sum());
        let explainer = options.explain.then(|| Explainer::new(wide, &inputs, &mut planner));
        Ok(Self {
            explainer: explainer.transpose()?,
            total: arithmetic.total,
            accuracy: arithmetic.accuracy,
            model,
            inputs,
            output,
            answers,
            leaf_finder,
            totals,
            scoring,
            kernels,
            footprint,
        })
    }

    /// What the names of the functions that every derived answer starts from begin with.
    pub fn core(&self) -> &'static str {
        if self.scoring.is_some() { "totals" } else { "leaf" }
    }

    /// Whether `answer` is derived anywhere, for one row or for a block.
    pub fn derives(&self, answer: &Answer) -> bool {
        self.kernels.block.is_some() || matches!(answer.row, Source::Derived)
    }

    /// Every packed table.
    pub fn tables(&self) -> Vec<&Table> {
        let mut sources: Vec<&Source> = self.answers.iter().map(|answer| &answer.row).collect();
        let mut tables = Vec::new();
        if let Totals::Packed(table) = &self.totals {
            tables.push(&**table);
        }
        match &self.explainer {
            Some(Explainer::Rules { leaf, .. }) => sources.push(leaf),
            Some(Explainer::Contributions { steps, .. }) => tables.extend(steps.as_deref()),
            None => {}
        }
        tables.extend(sources.into_iter().filter_map(|source| match source {
            Source::Packed(table) => Some(&**table),
            _ => None,
        }));
        tables
    }

    /// In fixed point, the constant that counts each kind of result's bits after the point.
    pub fn fraction_bits(&self) -> Vec<(&'static str, &'static str, i32)> {
        let accuracy = self.accuracy.filter(|_| !self.output.is_float());
        let linked = match self.model.target.is_classification() {
            true => ("PROBA_BITS", "probability"),
            false => ("VALUE_BITS", "value"),
        };
        let constants =
            accuracy.into_iter().flat_map(|Accuracy { linked: of_link, margin, .. }| {
                [
                    (linked.0, linked.1, of_link.fraction_bits),
                    ("SCORE_BITS", "raw score", margin.fraction_bits),
                ]
            });
        constants.collect()
    }

    /// What the user should be told: the bounds on errors, and what the code costs.
    pub fn notes(&self) -> Vec<String> {
        /// Few microcontrollers have room for more, and the kernels would be far faster.
        const LARGE_LEAVES: usize = 5000;

        let mut notes = Vec::from_iter(self.accuracy.map(|_| self.bounds().join(". ")));
        notes.extend(self.footprint.map(|footprint| footprint.to_string()));
        if [self.inputs.number, self.output] == [Number::F32; 2]
            && self.model.leaf_count() > LARGE_LEAVES
        {
            notes.push(
                "f32 for both types gives code for microcontrollers; on a server, the output type \
                 f64 gives vector code, which is several times faster"
                    .into(),
            );
        }
        notes
    }

    fn bounds(&self) -> Vec<String> {
        self.accuracy.map(|accuracy| accuracy.sentences(&self.model)).unwrap_or_default()
    }

    /// The last lines of the header: where results may differ from the model's own, and what the
    /// code costs.
    pub fn header(&self) -> String {
        let mut sentences = self.bounds();
        sentences.extend(self.footprint.map(|footprint| footprint.to_string()));
        if self.accuracy.is_none() && self.scoring.as_ref().is_some_and(Scoring::uses_exp) {
            sentences.push(format!(
                "Classes and raw scores are exact. Results that pass through exp are within \
                 {LINK_ULPS} units in the last place of a double"
            ));
        }
        if self.accuracy.is_none() && self.output == Number::F32 {
            sentences.push(
                "Each result is rounded to f32 once, at the end: by half a unit at most".into(),
            );
        }
        if let Some(bytes) = self.kernels.stack_bytes {
            let size = bytes.div_ceil(1024);
            sentences.push(format!("A batch call keeps at most {size} KiB of arrays on the stack"));
        }
        header::paragraph("//", &sentences)
    }
}

/// Each score to which a leaf adds, with the value. There is at least one, and no zero beside it
/// unless `keeps_zeros`.
pub(crate) fn terms(values: &[f64], first_score: usize, keeps_zeros: bool) -> Vec<(usize, f64)> {
    let all = (first_score..).zip(values.iter().copied());
    let terms: Vec<_> = all.filter(|(_, value)| keeps_zeros || value.to_bits() != 0).collect();
    if terms.is_empty() { vec![(first_score, values[0])] } else { terms }
}
