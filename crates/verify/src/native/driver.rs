//! The source of the program that calls generated code.
//!
//! Its arguments are a subject's index and a row count. It reads that many rows of doubles, twice:
//! as they are, for the flat interface, and with each level as its [`typed_slot`]. It then makes
//! each of [`Call::all`] in turn, and writes the results as doubles. If the file explains, each
//! flat row's explanation follows, and then each typed row's.

use askama::Template;
use treecast_codegen::Number;
use treecast_codegen::interface::{FieldKind, Interface};
use treecast_model::{Feature, FeatureKind, MAX_REASONS, Model, Value};

use crate::answer::Answer;
use crate::{Error, Subject};

/// Batch sizes on and around every likely block boundary. They are used in a cycle.
const PIECES: &[usize] = &[
    0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511,
    512, 513, 1023, 1024, 1025,
];

/// One way of asking generated code for one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Call {
    pub answer: Answer,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// One flat row at a time.
    Row,
    /// All rows in one batch.
    Batch,
    /// Batches of the sizes in [`PIECES`].
    Pieces,
    /// One row at a time, through the typed interface.
    Typed,
}

impl Call {
    pub fn all(model: &Model) -> Vec<Self> {
        let answers = [Answer::Prediction, Answer::Probabilities, Answer::Margin];
        let forms = [Form::Row, Form::Batch, Form::Pieces, Form::Typed];
        let calls = answers.into_iter().flat_map(|answer| forms.map(|form| Self { answer, form }));
        let typed_margin = Self { answer: Answer::Margin, form: Form::Typed };
        calls.filter(|&call| call.answer.width(model) > 0 && call != typed_margin).collect()
    }

    /// Whether this call can be given `row`. A typed boolean has no way to be unseen.
    pub fn can_take(&self, model: &Model, row: &[f64]) -> bool {
        let is_unseen_boolean = |(feature, &slot): (&Feature, &f64)| {
            matches!(feature.kind, FeatureKind::Boolean { .. })
                && feature.read(slot) == Value::Unseen
        };
        self.form != Form::Typed || !model.features.iter().zip(row).any(is_unseen_boolean)
    }

    /// The generated function's name, without C's prefix.
    pub fn function(&self) -> String {
        let stem = match self.answer {
            Answer::Prediction => "predict",
            Answer::Probabilities => "proba",
            Answer::Margin => "margin",
        };
        match (self.form, self.answer) {
            (Form::Row, _) => format!("{stem}_row"),
            (Form::Batch | Form::Pieces, _) => format!("{stem}_batch"),
            (Form::Typed, Answer::Prediction) => stem.into(),
            (Form::Typed, _) => format!("predict_{stem}"),
        }
    }
}

/// What the driver gives the typed interface: a number as it is, and otherwise an index into the
/// feature's levels followed by missing and unseen.
///
/// `value` is what `slot` stands for.
pub(super) fn typed_slot(feature: &Feature, slot: f64, value: f64) -> f64 {
    match feature.read(value) {
        _ if feature.is_number() => slot,
        Value::Level(code) => code.into(),
        Value::Missing => feature.level_count().into(),
        Value::Unseen | Value::Number(_) => (feature.level_count() + 1).into(),
    }
}

struct View<'a> {
    file: String,
    model: &'a Model,
    names: Interface,
    input: Number,
    output: Number,
    explains: bool,
}

impl View<'_> {
    fn c_result(&self, call: &Call) -> &'static str {
        if call.answer.is_class(self.model) { "int32_t" } else { self.output.c() }
    }
}

#[derive(Template)]
#[template(path = "verify/driver.rs")]
struct RustDriver<'a> {
    subjects: Vec<View<'a>>,
}

#[derive(Template)]
#[template(path = "verify/driver.c")]
struct CDriver<'a> {
    subjects: Vec<View<'a>>,
}

/// The name under which the driver includes a subject.
pub(super) fn file_name(index: usize, subject: &Subject<'_>) -> String {
    format!("generated{index}.{}", subject.language.extension())
}

pub(super) fn render(subjects: &[Subject<'_>], in_c: bool) -> Result<String, Error> {
    let views = subjects.iter().enumerate().map(|(index, subject)| {
        Ok(View {
            file: file_name(index, subject),
            model: &subject.model,
            names: Interface::new(&subject.model, subject.language, &subject.options)?,
            input: subject.inputs.number,
            output: subject.options.output_type().number(),
            explains: subject.options.explain,
        })
    });
    let subjects = views.collect::<Result<_, Error>>()?;
    let text = if in_c { CDriver { subjects }.render() } else { RustDriver { subjects }.render() };
    Ok(text.expect("the drivers' templates only print"))
}
