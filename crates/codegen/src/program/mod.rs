//! What a Rust or C file computes and how: the plan that both languages' templates follow.
//!
//! A single tree's answers are worked out here for each leaf, so its code does no arithmetic. An
//! ensemble's code adds up totals, and derives every answer from them.

mod branches;
mod fields;
mod narrow;
mod scoring;

use std::collections::HashMap;

use treecast_model::{Leaf, Model, Output, Precision, Prediction, Tree};

use crate::interface::Enum;
use crate::kernels::{self, Kernels, Request};
use crate::{Error, Interface, Language, Options, Style, header};
use branches::Speller;
pub(crate) use branches::{Branches, LineKind, Spelling};
pub(crate) use fields::{Category, Input};
pub use scoring::LINK_ULPS;
pub(crate) use scoring::{Choice, Exp, Scoring};

/// What Rust and C spell differently in an answer.
pub(crate) trait Syntax: Spelling {
    /// `value`, rounded to `precision`.
    fn float(&self, value: f64, precision: Precision) -> String;
    /// One variant of the classes' enum.
    fn class(&self, classes: &Enum, code: usize) -> String;
}

/// The functions of one file.
pub(crate) struct Program {
    /// The model, with its cuts exact in the input type.
    pub model: Model,
    /// The prediction first. A regression has no probabilities.
    pub answers: Vec<Answer>,
    /// A single tree as `leaf_row`, if an answer needs that and no kernel gives it.
    pub leaf_finder: Option<Branches>,
    /// An ensemble's trees, unless a kernel gives `totals_row`.
    pub terms: Vec<Term>,
    /// Present for an ensemble.
    pub scoring: Option<Scoring>,
    pub kernels: Kernels,
}

/// One of the results of the flat interface, which has a `_row` and a `_batch` function.
pub(crate) struct Answer {
    pub kind: AnswerKind,
    pub row: Source,
    /// A single tree's answer at each leaf, if some function looks it up.
    pub table: Option<Vec<Vec<String>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnswerKind {
    Prediction,
    Proba,
    Margin,
}

/// How one row's answer is found.
pub(crate) enum Source {
    /// By a tree of its own, simplified for this answer.
    Branches(Branches),
    /// From the leaf's index or the totals.
    Derived,
    /// It is the answer listed just before: raw scores are often the probabilities or the value.
    Previous,
}

/// One tree of an ensemble.
pub(crate) struct Term {
    pub branches: Branches,
    /// The score that it adds to, unless it adds to all of several.
    pub score: Option<usize>,
}

impl AnswerKind {
    /// What the names of its public functions start with.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Prediction => "predict",
            Self::Proba => "proba",
            Self::Margin => "margin",
        }
    }

    /// The private function that derives it from a leaf's index or from totals.
    pub fn deriver(self) -> &'static str {
        match self {
            Self::Prediction => "prediction_from",
            Self::Proba => "proba_from",
            Self::Margin => "margin_from",
        }
    }

    /// The constant that counts its values, unless it is a single one.
    pub fn count(self) -> Option<&'static str> {
        match self {
            Self::Prediction => None,
            Self::Proba => Some("CLASS_COUNT"),
            Self::Margin => Some("SCORE_COUNT"),
        }
    }

    /// What it is, for a comment.
    pub fn noun(self, model: &Model) -> &'static str {
        match self {
            Self::Prediction if model.target.is_classification() => "code of the predicted class",
            Self::Prediction => "predicted value",
            Self::Proba => "probability of each class",
            Self::Margin => "raw scores",
        }
    }

    /// Its values at one leaf of a single tree. A class is its code.
    fn at(self, model: &Model, leaf: &Leaf) -> Vec<f64> {
        let totals = model.totals_of([leaf]);
        match self {
            Self::Prediction => match model.prediction_from(&totals) {
                Prediction::Class(class) => vec![class as f64],
                Prediction::Value(value) => vec![value],
            },
            Self::Proba => model.proba_from(&totals),
            Self::Margin => model.margin_from(&totals),
        }
    }
}

impl Program {
    pub fn new<S: Syntax>(
        model: &Model,
        interface: &Interface,
        language: Language,
        options: &Options,
        syntax: &mut S,
    ) -> Result<Self, Error> {
        let model = narrow::model(model, options.input_type)?.into_owned();
        let trees = model.simplified(Output::Scores);
        let prefix = &interface.prefix;
        let kernels = match options.style {
            Style::Branches => Kernels::default(),
            _ => kernels::render(&Request {
                model: &model,
                trees: &trees,
                language,
                options,
                prefix,
            })?,
        };
        let mut planner = Planner {
            speller: Speller { model: &model, interface, spelling: syntax },
            output: options.output_type().precision(),
            kernels: &kernels,
        };
        let (answers, leaf_finder, terms, scoring);
        if let [tree] = trees.as_slice() {
            answers = planner.answers_of_tree(tree)?;
            leaf_finder = planner.leaf_finder(tree, &answers)?;
            (terms, scoring) = (Vec::new(), None);
        } else {
            let derived = |kind| Answer { kind, row: Source::Derived, table: None };
            answers = answer_kinds(&model).map(derived).collect();
            terms = planner.terms(&trees)?;
            (leaf_finder, scoring) = (None, Some(Scoring::new(&model, syntax)));
        }
        Ok(Self { model, answers, leaf_finder, terms, scoring, kernels })
    }

    /// What the names of the functions that every derived answer starts from begin with.
    pub fn core(&self) -> &'static str {
        if self.scoring.is_some() { "totals" } else { "leaf" }
    }

    /// Whether `answer` is derived anywhere, for one row or for a block.
    pub fn derives(&self, answer: &Answer) -> bool {
        self.kernels.block.is_some() || matches!(answer.row, Source::Derived)
    }

    /// Whether some tree adds to several scores at once.
    pub fn adds_arrays(&self) -> bool {
        self.terms.iter().any(|term| term.score.is_none())
    }

    /// The last lines of the header: where results may differ from the model's own.
    pub fn tolerances(&self, options: &Options) -> String {
        let mut lines = Vec::new();
        if self.scoring.as_ref().is_some_and(Scoring::uses_exp) {
            lines
                .push("Classes and raw scores are exact. Results that pass through exp are".into());
            lines.push(format!("within {LINK_ULPS} units in the last place of a double."));
        }
        if options.output_type().precision() == Precision::F32 {
            lines.push(
                "Each result is rounded to f32 once, at the end: by half a unit at most.".into(),
            );
        }
        if let Some(bytes) = self.kernels.stack_bytes {
            lines.push(format!(
                "A batch call keeps at most {} KiB of arrays on the stack.",
                bytes.div_ceil(1024)
            ));
        }
        if !lines.is_empty() {
            lines.insert(0, String::new());
        }
        header::comment("//", &lines)
    }
}

fn answer_kinds(model: &Model) -> impl Iterator<Item = AnswerKind> {
    let proba = model.target.is_classification().then_some(AnswerKind::Proba);
    [AnswerKind::Prediction].into_iter().chain(proba).chain([AnswerKind::Margin])
}

/// Writes as if/else whatever the kernels leave.
struct Planner<'a, S> {
    speller: Speller<'a, S>,
    output: Precision,
    kernels: &'a Kernels,
}

impl<S: Syntax> Planner<'_, S> {
    fn answers_of_tree(&mut self, tree: &Tree) -> Result<Vec<Answer>, Error> {
        let model = self.speller.model;
        let bits = |kind: AnswerKind| {
            tree.leaves().flat_map(move |leaf| kind.at(model, leaf)).map(f64::to_bits)
        };
        let mut answers: Vec<Answer> = Vec::new();
        for kind in answer_kinds(model) {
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
        let (model, output) = (self.speller.model, self.output);
        let is_prediction = kind == AnswerKind::Prediction;
        let classes = self.speller.interface.classes.as_ref().filter(|_| is_prediction);
        let has_table = self.kernels.row || self.kernels.block.is_some();
        let table = has_table.then(|| {
            let spell = |value: f64| match classes {
                Some(_) => value.to_string(),
                None => self.speller.spelling.float(value, output),
            };
            tree.leaves()
                .map(|leaf| kind.at(model, leaf).into_iter().map(spell).collect())
                .collect()
        });
        // A prediction keeps its own tree, which merges more leaves and saves the look-up.
        let row = if self.kernels.row || (has_table && !is_prediction) {
            Source::Derived
        } else {
            let merged = classes.map(|_| model.simplified(Output::Prediction).remove(0));
            Source::Branches(self.speller.branches(
                merged.as_ref().unwrap_or(tree),
                |syntax, leaf| {
                    let spell = |value: f64| match classes {
                        Some(classes) => syntax.class(classes, value as usize),
                        None => syntax.float(value, output),
                    };
                    kind.at(model, leaf).into_iter().map(spell).collect()
                },
            )?)
        };
        Ok(Answer { kind, row, table })
    }

    fn leaf_finder(&mut self, tree: &Tree, answers: &[Answer]) -> Result<Option<Branches>, Error> {
        if self.kernels.row || !answers.iter().any(|answer| matches!(answer.row, Source::Derived)) {
            return Ok(None);
        }
        let indices: HashMap<u32, usize> = tree.leaves().map(|leaf| leaf.number).zip(0..).collect();
        self.speller.branches(tree, |_, leaf| vec![indices[&leaf.number].to_string()]).map(Some)
    }

    fn terms(&mut self, trees: &[Tree]) -> Result<Vec<Term>, Error> {
        if self.kernels.row {
            return Ok(Vec::new());
        }
        let precision = self.speller.model.sum.precision;
        let term = |tree: &Tree| {
            let branches = self.speller.branches(tree, |syntax, leaf| {
                leaf.values.iter().map(|&value| syntax.float(value, precision)).collect()
            })?;
            Ok(Term { branches, score: (tree.width() == 1).then(|| tree.first_score()) })
        };
        trees.iter().map(term).collect()
    }
}
