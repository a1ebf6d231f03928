//! Builds generated Rust or C into a program, and compares what it answers with the model.

mod driver;
mod judge;
mod reasons;
mod toolchain;

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;

use rayon::prelude::*;
use tempfile::TempDir;

use crate::report::describe_row;
use crate::{Answer, Error, Mismatch, Report, Subject, Witness};
use driver::{Call, Form};
use reasons::Reasons;
pub use toolchain::Toolchain;
pub(crate) use toolchain::{command, run};

/// A large model's witness rows are built and checked for about this many nodes at a time.
const NODES_PER_PART: usize = 20_000;

/// Generated files, built into one program that calls each of their functions.
pub struct Program<'a> {
    subjects: &'a [Subject<'a>],
    folder: TempDir,
    start: Vec<OsString>,
}

impl<'a> Program<'a> {
    /// Builds `subjects` in one run of the compiler. They are all Rust, or all C with distinct names.
    pub fn build(subjects: &'a [Subject<'a>], toolchain: &Toolchain) -> Result<Self, Error> {
        let in_c = subjects.iter().all(|subject| subject.language.is_c());
        let folder = TempDir::with_prefix("treecast-verify-")?;
        for (index, subject) in subjects.iter().enumerate() {
            std::fs::write(folder.path().join(driver::file_name(index, subject)), &subject.text)?;
        }
        let source = folder.path().join(if in_c { "driver.c" } else { "driver.rs" });
        std::fs::write(&source, driver::render(subjects, in_c)?)?;

        let program: PathBuf = source.with_extension(std::env::consts::EXE_EXTENSION);
        let mut compiler = command(if in_c { &toolchain.cc } else { &toolchain.rustc });
        if !in_c && !toolchain.rustc.iter().any(|word| word.starts_with("--edition")) {
            compiler.arg("--edition=2021");
        }
        run(compiler.arg(&source).arg("-o").arg(&program))?;
        let start = toolchain.runner.iter().map(OsString::from).chain([program.into()]).collect();
        Ok(Self { subjects, folder, start })
    }

    /// Checks a subject on its model's witness rows, and also returns how many leaves they cover.
    ///
    /// `progress` hears how many more trees are done.
    pub fn check_witnesses(
        &self,
        subject: usize,
        mut progress: impl FnMut(usize),
    ) -> Result<(Report, usize), Error> {
        let (inputs, input) = (&self.subjects[subject].inputs, self.subjects[subject].input());
        // Integer rows are sought beside the cuts of the code, and judged by those of the model.
        let wide = &*self.subjects[subject].model;
        let restated = (!inputs.number.is_float()).then(|| inputs.restate(wide)).transpose()?;
        let model = restated.as_ref().unwrap_or(wide);
        let largest = model.trees.iter().map(|tree| tree.nodes().len()).max().unwrap_or(1);
        let (mut report, mut leaves_covered) = (Report::default(), 0);
        for trees in model.trees.chunks(NODES_PER_PART.div_ceil(largest)) {
            let witness = Witness::of_trees(model, trees, input);
            let rows = Vec::from_iter(witness.rows.into_iter().map(|row| inputs.fit(row)));
            report = report.and(self.check_slots(subject, &rows)?);
            leaves_covered += witness.leaves_covered;
            progress(trees.len());
        }
        Ok((report, leaves_covered))
    }

    /// Checks every function of a subject on the inputs that are nearest to these rows.
    pub fn check(&self, subject: usize, rows: &[Vec<f64>]) -> Result<Report, Error> {
        let inputs = &self.subjects[subject].inputs;
        self.check_slots(subject, &Vec::from_iter(rows.iter().map(|row| inputs.encode(row))))
    }

    fn check_slots(&self, subject: usize, slots: &[Vec<f64>]) -> Result<Report, Error> {
        let checked = &self.subjects[subject];
        let rows: Vec<Vec<f64>> = slots.iter().map(|slots| checked.inputs.decode(slots)).collect();
        let results = self.results(subject, slots, &rows)?;

        let output = checked.options.output_type().number().precision();
        let reasons = checked.options.explain.then(|| Reasons::new(&checked.model, output));
        let calls = Call::all(&checked.model);
        let widths = calls.iter().map(|call| call.answer.width(&checked.model));
        let explained = 2 * reasons.as_ref().map_or(0, Reasons::width);
        if results.len() != rows.len() * (widths.clone().sum::<usize>() + explained) {
            return Err(Error::Results(results.len()));
        }
        let mut rest = results.as_slice();
        let columns = widths.map(|width| rest.split_off(..width * rows.len()).unwrap_or_default());
        let columns: Vec<(Call, &[f64])> = calls.iter().copied().zip(columns).collect();
        let found = Found { subject: checked, columns, reasons, explanations: rest };

        let compare = |mut report: Report, (index, row): (usize, &Vec<f64>)| {
            match found.wrong_answer(index, row).or_else(|| found.wrong_reason(index, row)) {
                Some([source, found, expected]) => report.fail(|| Mismatch {
                    source,
                    found,
                    expected,
                    row: describe_row(&checked.model, row),
                }),
                None => report.pass(),
            }
            report
        };
        let reports = rows.par_iter().enumerate().fold(Report::default, compare);
        Ok(reports.reduce(Report::default, Report::and))
    }

    /// Runs the program on `slots`, which stand for `rows`.
    fn results(
        &self,
        subject: usize,
        slots: &[Vec<f64>],
        rows: &[Vec<f64>],
    ) -> Result<Vec<f64>, Error> {
        let features = self.subjects[subject].model.features.iter().cycle();
        let typed = features.zip(slots.iter().flatten().zip(rows.iter().flatten()));
        let typed =
            typed.map(|(feature, (&slot, &value))| driver::typed_slot(feature, slot, value));
        let slots = slots.iter().flatten().copied().chain(typed);
        let input = tempfile::NamedTempFile::new_in(&self.folder)?;
        std::fs::write(&input, slots.flat_map(f64::to_ne_bytes).collect::<Vec<u8>>())?;

        let arguments = [subject, rows.len()].map(|number| number.to_string());
        let output = run(command(&self.start).args(arguments).stdin(File::open(&input)?))?;
        Ok(output.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect())
    }
}

/// What the program wrote for some rows.
struct Found<'a> {
    subject: &'a Subject<'a>,
    columns: Vec<(Call, &'a [f64])>,
    reasons: Option<Reasons<'a>>,
    explanations: &'a [f64],
}

/// A function, what it gave, and what the model gives.
type Fault = [String; 3];

impl Found<'_> {
    fn wrong_answer(&self, index: usize, row: &[f64]) -> Option<Fault> {
        let model = &*self.subject.model;
        let totals = model.totals(row);
        let mut accepted: Option<(Answer, &[f64])> = None;
        for (call, results) in self.columns.iter().filter(|(call, _)| call.can_take(model, row)) {
            let (answer, width) = (call.answer, call.answer.width(model));
            let found = &results[index * width..][..width];
            // Most calls repeat the bits of the one before, which spares working the answer out.
            let same_bits =
                |other: &[f64]| other.iter().zip(found).all(|(a, b)| a.to_bits() == b.to_bits());
            let repeats = accepted.is_some_and(|(of, other)| of == answer && same_bits(other));
            if !repeats && !self.subject.accepts(answer, &totals, found) {
                let found = answer.describe(model, &self.subject.meaning(answer, found));
                return Some([
                    call.function(),
                    found,
                    answer.describe(model, &answer.of(model, &totals)),
                ]);
            }
            accepted = Some((answer, found));
        }
        None
    }

    fn wrong_reason(&self, index: usize, row: &[f64]) -> Option<Fault> {
        let (_, predictions) = self.columns[0];
        let (expected, text) = self.reasons.as_ref()?.of(row, predictions[index]);
        let (flat, typed) = self.explanations.split_at(self.explanations.len() / 2);
        let takes_typed = Call { answer: Answer::Prediction, form: Form::Typed }
            .can_take(&self.subject.model, row);
        let calls =
            [("explain_row", flat)].into_iter().chain(takes_typed.then_some(("explain", typed)));
        let (function, found) = calls
            .map(|(function, all)| (function, &all[index * expected.len()..][..expected.len()]))
            .find(|(_, found)| *found != expected)?;
        let (hash, numbers) = expected.split_last()?;
        let other_text = if found.last() == Some(hash) { "" } else { " with another text" };
        let found = format!("{:?}{other_text}", &found[..numbers.len()]);
        Some([function.into(), found, format!("{numbers:?} with {text:?}")])
    }
}
