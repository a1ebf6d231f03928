//! Many cases as one script, run by one client.

use std::io::{Seek, Write};
use std::process::Command;

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use treecast_codegen::sql::{Dialect, SqlOptions};
use treecast_codegen::{Language, Options, generate};
use treecast_model::Model;
use treecast_verify::{Script, Subject};

use crate::support::Run;

const MARKER: &str = "next case";

pub enum Client {
    /// The SQLite inside rusqlite.
    Bundled,
    /// The shell command in a variable such as `TREECAST_DUCKDB`. It reads a script, prints results
    /// and errors, and goes on after an error.
    Installed,
}

/// Says what is wrong with a case's output, if anything.
type Judge = Box<dyn Fn(&str) -> Option<String>>;

struct Case {
    title: String,
    script: String,
    judge: Judge,
}

pub struct Session {
    pub dialect: Dialect,
    cases: Vec<Case>,
}

impl Session {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, cases: Vec::new() }
    }

    pub fn with(mut self, add_cases: impl FnOnce(&mut Self)) -> Self {
        add_cases(&mut self);
        self
    }

    /// The options for a SELECT over this table, or else for a bare expression.
    pub fn options(&self, table: Option<&str>) -> Options {
        let (dialect, table) = (Some(self.dialect), table.map(String::from));
        Options {
            sql: SqlOptions { dialect, table, ..SqlOptions::default() },
            ..Options::default()
        }
    }

    /// Expects the model's answers for these flat rows.
    pub fn matches(&mut self, title: &str, model: Model, options: &Options, rows: Vec<Vec<f64>>) {
        let generated = generate(&model, Language::Sql, options);
        let text = generated.unwrap_or_else(|error| panic!("{title}: {error}")).text;
        self.file_matches(title, model, text, rows);
    }

    pub fn file_matches(&mut self, title: &str, model: Model, text: String, rows: Vec<Vec<f64>>) {
        let subject = Subject::new(Box::leak(model.into()), Language::Sql, text).unwrap();
        let script = Script::new(Box::leak(subject.into()), rows.leak()).unwrap();
        self.add(title, script.text(), move |output| match script.report(output) {
            Some(report) => (!report.passed() || report.rows == 0).then(|| report.to_string()),
            None => Some("no verdict".into()),
        });
    }

    /// Expects each of these fragments in what the script prints.
    pub fn prints(&mut self, title: &str, script: &str, fragments: Vec<String>) {
        self.add(title, format!("{script};\n"), move |output| {
            let absent = fragments.iter().find(|fragment| !output.contains(*fragment));
            absent.map(|fragment| format!("no {fragment:?}"))
        });
    }

    pub fn add(
        &mut self,
        title: &str,
        script: String,
        judge: impl Fn(&str) -> Option<String> + 'static,
    ) {
        self.cases.push(Case { title: title.into(), script, judge: Box::new(judge) });
    }

    pub fn run(mut self, client: Client) {
        if let Ok(only) = std::env::var("TREECAST_SQL_CASE") {
            self.cases.retain(|case| case.title.contains(&only));
        }
        let marked =
            self.cases.iter().map(|case| format!("{}\nSELECT '{MARKER}' AS m;\n", case.script));
        let script = String::from_iter(marked);
        let output = match client {
            Client::Bundled => in_bundled_sqlite(&script),
            Client::Installed => self.in_installed_client(&script),
        };
        let outputs = Vec::from_iter(output.split(MARKER));
        assert_eq!(outputs.len(), self.cases.len() + 1, "{}", abridged(&output));
        let fault = |(case, output): (&Case, &&str)| {
            (case.judge)(output)
                .map(|fault| format!("{}: {fault}\n{}", case.title, abridged(output)))
        };
        let faults = Vec::from_iter(self.cases.iter().zip(&outputs).filter_map(fault));
        assert!(faults.is_empty(), "{} cases failed:\n{}", faults.len(), faults.join("\n\n"));
    }

    /// Expects a client that only parses to accept every statement.
    pub fn parse(self) {
        let script = String::from_iter(self.cases.iter().map(|case| case.script.as_str()));
        let output = self.in_installed_client(&script);
        assert!(output.lines().all(|line| line == "parsed"), "{}", abridged(&output));
        assert!(output.lines().count() >= self.cases.len(), "{output}");
    }

    fn in_installed_client(&self, script: &str) -> String {
        let variable = format!("TREECAST_{}", self.dialect.name().to_uppercase());
        let client = std::env::var(&variable).unwrap_or_else(|_| panic!("{variable} is not set"));
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(script.as_bytes()).and_then(|()| file.rewind()).unwrap();
        Run::of(Command::new("sh").arg("-c").arg(format!("{client} 2>&1")).stdin(file)).stdout
    }
}

/// Runs each statement, and returns its first column or its error.
pub fn in_bundled_sqlite(script: &str) -> String {
    let database = Connection::open_in_memory().unwrap();
    // rusqlite builds SQLite without the mathematical functions that other builds have.
    let exp = |call: &mut rusqlite::functions::Context| Ok(call.get::<f64>(0)?.exp());
    database.create_scalar_function("exp", 1, FunctionFlags::SQLITE_DETERMINISTIC, exp).unwrap();
    let lines = |statement: &str| -> rusqlite::Result<Vec<String>> {
        database.prepare(statement)?.query_map([], |row| row.get(0))?.collect()
    };
    let statements = script.split(";\n").filter(|statement| !statement.trim().is_empty());
    let outputs =
        statements.flat_map(|it| lines(it).unwrap_or_else(|e| vec![format!("error: {e}")]));
    outputs.map(|line| line + "\n").collect()
}

fn abridged(output: &str) -> String {
    let lines = output.trim().lines().take(6);
    lines.map(|line| String::from_iter(line.chars().take(500)) + "\n").collect()
}
