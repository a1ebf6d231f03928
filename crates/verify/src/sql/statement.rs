//! One SELECT that runs the file's query on some rows, and prints how they fared.

use askama::Template;
use treecast_codegen::sql::{self, Column, Dialect};

use super::cells::{Cell, Expected};
use super::engine::Engine;
use crate::{Error, Subject};

/// Stands for the rows until the statement is written. No generated file holds it.
const ROWS: &str = "\0";
/// Wide enough that row numbers sort as texts.
const LABEL_DIGITS: usize = 9;

/// Everything in a statement but its rows.
pub(super) struct Frame {
    dialect: Dialect,
    engine: Engine,
    text: String,
}

#[derive(Template)]
#[template(path = "verify/statement.sql")]
struct Statement {
    verdict: String,
    /// For each column, a test that it is wrong, and what to say then.
    faults: Vec<(String, String)>,
    query: String,
}

/// A column of the table of rows.
struct Field {
    name: String,
    kind: &'static str,
}

impl Frame {
    /// `sample` is what some row expects, and shows each column's type.
    pub fn new(subject: &Subject, columns: &[Column], sample: &[Expected]) -> Result<Self, Error> {
        let dialect = subject.options.sql.dialect()?;
        let engine = Engine::of(dialect);
        let kind = |is_number| if is_number { engine.double } else { engine.text };
        let as_text = |value: &str| format!("CAST({value} AS {})", engine.text);

        let mut fields = vec![Field { name: "treecast_row".into(), kind: engine.text }];
        for feature in subject.model.used_features().into_iter().map(|id| subject.model.feature(id))
        {
            fields.push(Field {
                name: dialect.quoted(&feature.name)?,
                kind: kind(feature.is_number()),
            });
        }
        let mut faults = Vec::new();
        for (at, (column, expected)) in columns.iter().zip(sample).enumerate() {
            let (found, wanted) = (dialect.quoted(&column.name)?, format!("treecast_wanted_{at}"));
            let is_number = matches!(expected.cell, Cell::Number(_));
            fields.push(Field { name: wanted.clone(), kind: kind(is_number) });
            let is_right = if is_number {
                fields.push(Field { name: format!("treecast_slack_{at}"), kind: engine.double });
                format!("{found} = {wanted} OR ABS({found} - {wanted}) <= treecast_slack_{at}")
            } else {
                format!("{} = {}", dialect.bytewise(&found), dialect.bytewise(&wanted))
            };
            let shown = format!("COALESCE({}, 'NULL')", as_text(&found));
            let place = format!("', where new column {} is <'", at + 1);
            let fault = dialect.concat(&["treecast_row".into(), place, shown, "'>'".into()]);
            faults.push((format!("{found} IS NULL OR NOT ({is_right})"), fault));
        }

        let relation = relation(engine, &fields);
        let query = sql::select_from(&subject.text, &subject.options.sql, &relation)?;
        let verdict = dialect.concat(&[
            "'treecast checked '".into(),
            as_text("COUNT(*)"),
            "' rows, and '".into(),
            as_text("COUNT(fault)"),
            "' differ'".into(),
            "CASE WHEN COUNT(fault) = 0 THEN '' ELSE ', first row ' END".into(),
            "COALESCE(MIN(fault), '')".into(),
        ]);
        let statement = Statement { verdict, faults, query: query.ok_or(Error::NoTable)? };
        let text = statement.render().map_err(treecast_codegen::Error::from)?;
        Ok(Self { dialect, engine, text })
    }

    /// A row of the table, unless the engine cannot hold one of its numbers.
    pub fn row(&self, number: usize, inputs: Vec<Cell>, expected: Vec<Expected>) -> Option<String> {
        let label = Cell::Text(format!("{number:0LABEL_DIGITS$}"));
        let answers = expected.into_iter().flat_map(|Expected { cell, slack }| {
            let slack = matches!(cell, Cell::Number(_)).then_some(Cell::Number(slack));
            [cell].into_iter().chain(slack)
        });
        let spell = |cell: Cell| match cell {
            Cell::Null => Some("NULL".into()),
            Cell::Text(text) => Some(self.dialect.text(&text)),
            Cell::Number(x) => self.dialect.double(x).or(x.is_nan().then(|| "NULL".into())),
        };
        let cells = [label].into_iter().chain(inputs).chain(answers).map(spell);
        let [open, close, _] = self.engine.row;
        Some(format!("{open}{}{close}", cells.collect::<Option<Vec<_>>>()?.join(", ")))
    }

    /// Statements that check all these rows. Each holds enough to be worth its planning.
    pub fn statements(&self, rows: &[String]) -> Vec<String> {
        const FEWEST_BYTES: usize = 20_000;
        const USUAL_BYTES: usize = 1_000_000;
        let (own, between) = (self.text.len(), self.engine.row[2]);
        let room = self.engine.most_bytes.saturating_sub(own).max(FEWEST_BYTES);
        let longest = rows.iter().map(|row| row.len() + between.len()).max().unwrap_or(1);
        let count = (USUAL_BYTES.max(4 * own).min(room) / longest).max(1);
        rows.chunks(count).map(|rows| self.text.replacen(ROWS, &rows.join(between), 1)).collect()
    }
}

fn relation(engine: Engine, fields: &[Field]) -> String {
    let list = |spell: fn(usize, &Field) -> String| {
        Vec::from_iter(fields.iter().enumerate().map(|(at, field)| spell(at, field))).join(", ")
    };
    let rows = engine.rows.replace("{rows}", ROWS);
    let rows = rows.replace("{names}", &list(|at, _| format!("treecast_{at}")));
    let rows = rows.replace("{typed}", &list(|at, field| format!("treecast_{at} {}", field.kind)));
    let named = list(|at, Field { name, kind }| format!("CAST(treecast_{at} AS {kind}) AS {name}"));
    format!("(SELECT {named} FROM ({rows}) AS written)")
}
