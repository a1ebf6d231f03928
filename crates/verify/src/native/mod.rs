//! Builds generated Rust or C into a program, and compares what it answers with the model.

mod driver;
mod toolchain;

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;

use rayon::prelude::*;
use tempfile::TempDir;
use treecast_codegen::LINK_ULPS;
use treecast_model::Precision;

use crate::report::describe_row;
use crate::{Error, Mismatch, Report, Subject, Witness};
use driver::Call;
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
        let (model, input) = (&self.subjects[subject].model, self.subjects[subject].input());
        let largest = model.trees.iter().map(|tree| tree.nodes().len()).max().unwrap_or(1);
        let (mut report, mut leaves_covered) = (Report::default(), 0);
        for trees in model.trees.chunks(NODES_PER_PART.div_ceil(largest)) {
            let witness = Witness::of_trees(model, trees, input);
            report = report.and(self.check(subject, &witness.rows)?);
            leaves_covered += witness.leaves_covered;
            progress(trees.len());
        }
        Ok((report, leaves_covered))
    }

    /// Checks every function of a subject on these flat rows, rounded to its input type.
    pub fn check(&self, subject: usize, rows: &[Vec<f64>]) -> Result<Report, Error> {
        let checked = &self.subjects[subject];
        let round = |row: &Vec<f64>| row.iter().map(|&slot| checked.input().round(slot)).collect();
        let rows: Vec<Vec<f64>> = rows.iter().map(round).collect();
        let results = self.results(subject, &rows)?;

        let calls = Call::all(&checked.model);
        let widths = calls.iter().map(|call| call.answer.width(&checked.model));
        if results.len() != rows.len() * widths.clone().sum::<usize>() {
            return Err(Error::Results(results.len()));
        }
        let mut rest = results.as_slice();
        let columns = widths.map(|width| rest.split_off(..width * rows.len()).unwrap_or_default());
        let columns: Vec<(Call, &[f64])> = calls.iter().copied().zip(columns).collect();

        let compare = |mut report: Report, (index, row): (usize, &Vec<f64>)| {
            compare_row(checked, &columns, index, row, &mut report);
            report
        };
        let reports = rows.par_iter().enumerate().fold(Report::default, compare);
        Ok(reports.reduce(Report::default, Report::and))
    }

    fn results(&self, subject: usize, rows: &[Vec<f64>]) -> Result<Vec<f64>, Error> {
        let features = &self.subjects[subject].model.features;
        let typed = rows.iter().flat_map(|row| features.iter().zip(row));
        let typed = typed.map(|(feature, &slot)| driver::typed_slot(feature, slot));
        let slots = rows.iter().flatten().copied().chain(typed);
        let input = tempfile::NamedTempFile::new_in(&self.folder)?;
        std::fs::write(&input, slots.flat_map(f64::to_ne_bytes).collect::<Vec<u8>>())?;

        let arguments = [subject, rows.len()].map(|number| number.to_string());
        let output = run(command(&self.start).args(arguments).stdin(File::open(&input)?))?;
        Ok(output.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect())
    }
}

fn compare_row(
    subject: &Subject<'_>,
    columns: &[(Call, &[f64])],
    index: usize,
    row: &[f64],
    report: &mut Report,
) {
    let model = &*subject.model;
    let output = subject.options.output_type().precision();
    let totals = model.totals(row);
    for calls in columns.chunk_by(|a, b| a.0.answer == b.0.answer) {
        let answer = calls[0].0.answer;
        let expected = answer.of(model, &totals);
        let slack = answer.slack(model, &expected, Precision::F64, LINK_ULPS);
        let agrees = |((found, expected), slack): ((&f64, &f64), &f64)| match slack {
            0.0 => found.to_bits() == output.round(*expected).to_bits(),
            _ => (output.round(expected - slack)..=output.round(expected + slack)).contains(found),
        };
        for (call, results) in calls.iter().filter(|(call, _)| call.can_take(model, row)) {
            let found = &results[index * expected.len()..][..expected.len()];
            if !found.iter().zip(&expected).zip(&slack).all(agrees) {
                return report.fail(|| Mismatch {
                    source: call.function(),
                    found: answer.describe(model, found),
                    expected: answer.describe(model, &expected),
                    row: describe_row(model, row),
                });
            }
        }
    }
    report.pass();
}
