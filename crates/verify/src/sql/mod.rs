//! A script that checks generated SQL inside the user's own engine.
//!
//! It is a few SELECTs. Each holds rows, the model's answers for them and the file's query, and
//! prints one line. So it needs no driver and no right to write, and reads none of the user's tables.

mod cells;
mod engine;
mod statement;
mod verdict;

use std::borrow::Cow;
use std::io::{Seek, Write};

use askama::Template;
use rayon::prelude::*;
use treecast_codegen::sql::{self, Column};
use treecast_model::Model;

use crate::native::command;
use crate::report::describe_row;
use crate::{Error, Mismatch, Report, Subject};
use cells::{Cell, Oracle};
use engine::Engine;
use statement::Frame;
use verdict::{Fault, verdicts};

/// A self-checking script, and what it takes to read its output.
pub struct Script<'a> {
    model: Cow<'a, Model>,
    columns: Vec<Column>,
    rows: &'a [Vec<f64>],
    /// How many of the rows the engine can hold.
    held: usize,
    settings: Option<&'static str>,
    statements: Vec<String>,
}

#[derive(Template)]
#[template(path = "verify/script.sql")]
struct File<'a> {
    settings: Option<&'a str>,
    statements: &'a [String],
}

impl<'a> Script<'a> {
    /// Checks a SQL subject on these flat rows, less those with an infinity that its engine lacks.
    pub fn new(subject: &'a Subject, rows: &'a [Vec<f64>]) -> Result<Self, Error> {
        let dialect = subject.options.sql.dialect()?;
        let model = sql::as_computed(&subject.model, dialect)?;
        let columns = sql::columns(&model, &subject.options)?;
        let oracle = Oracle::new(&model, &columns);
        let sample = oracle.expected(&vec![f64::NAN; model.features.len()]);
        let frame = Frame::new(subject, &columns, &sample)?;

        let used = model.used_features();
        let spell = |(number, row): (usize, &Vec<f64>)| {
            let cell = |&id| cells::input(model.feature(id), row[id.index()], number + id.index());
            frame.row(number, used.iter().map(cell).collect(), oracle.expected(row))
        };
        let written: Vec<String> = rows.par_iter().enumerate().filter_map(spell).collect();
        let (held, statements) = (written.len(), frame.statements(&written));
        Ok(Self { model, columns, rows, held, settings: Engine::of(dialect).settings, statements })
    }

    /// The script, for any client.
    pub fn text(&self) -> String {
        File { settings: self.settings, statements: &self.statements }.to_string()
    }

    /// Gives the script to `client` on its standard input.
    pub fn run(&self, client: &[String]) -> Result<Report, Error> {
        let mut script = tempfile::tempfile()?;
        script.write_all(self.text().as_bytes())?;
        script.rewind()?;
        let program = client[0].clone();
        let output = command(client).stdin(script).output();
        let output = output.map_err(|cause| Error::Start { program: program.clone(), cause })?;
        // The verdicts decide, since some clients report success after an error.
        let [printed, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        self.report(&printed).ok_or_else(|| Error::Unanswered {
            program,
            output: complaints(&format!("{errors}\n{printed}")),
        })
    }

    /// What a client's output says. There is no report unless it accounts for every row.
    pub fn report(&self, output: &str) -> Option<Report> {
        let mut report = Report::default();
        for verdict in verdicts(output) {
            let first_mismatches = Vec::from_iter(verdict.first.and_then(|it| self.describe(&it)));
            let (rows, mismatched_rows) = (verdict.rows, verdict.differing);
            report = report.and(Report { rows, mismatched_rows, first_mismatches });
        }
        (report.rows == self.held).then_some(report)
    }

    fn describe(&self, fault: &Fault<'_>) -> Option<Mismatch> {
        let (row, column) = (self.rows.get(fault.row)?, self.columns.get(fault.column)?);
        let expected = Oracle::new(&self.model, &self.columns).expected(row);
        let (found, expected) = match &expected[fault.column].cell {
            Cell::Number(number) => (fault.found.into(), format!("{number:?}")),
            Cell::Text(text) => (format!("{:?}", fault.found), format!("{text:?}")),
            Cell::Null => unreachable!("the model always answers"),
        };
        let source = column.name.escape_debug().to_string();
        Some(Mismatch { source, found, expected, row: describe_row(&self.model, row) })
    }
}

/// The lines that say what went wrong. A client may quote a whole statement around them.
fn complaints(output: &str) -> String {
    const LINES: usize = 5;
    const CHARACTERS: usize = 400;
    let is_error = |line: &&str| {
        let line = line.to_lowercase();
        (line.contains("error") || line.contains("exception")) && !line.contains("not a number in")
    };
    let has_errors = output.lines().any(|line| is_error(&line));
    let lines = output.trim().lines().filter(|line| !has_errors || is_error(line)).take(LINES);
    Vec::from_iter(lines.map(|line| String::from_iter(line.chars().take(CHARACTERS)))).join("\n")
}
