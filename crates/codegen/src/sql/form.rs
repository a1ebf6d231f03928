//! What surrounds the expressions: nothing, a SELECT, a view or a dbt model.

use askama::Template;

use super::SqlOptions;
use super::grammar::{Grammar, Staging};
use super::input::Refusal;
use super::literal::release_line_breaks;
use super::stages::{Named, Stage};
use super::writer::TABLE_ALIAS;
use crate::Error;

/// What opens a tag in dbt's templates.
const JINJA_OPENERS: [&str; 3] = ["{{", "{%", "{#"];

#[derive(Template)]
#[template(path = "sql/select.sql")]
pub(super) struct Select<'a> {
    pub staging: Staging,
    pub table: &'a str,
    pub stages: &'a [Stage],
    pub columns: &'a [Named],
    pub refusals: &'a [&'a Refusal],
}

/// How a file names its table, and what makes its SELECT a view.
pub(super) struct Form {
    /// What follows FROM. A bare expression has none.
    pub table: Option<String>,
    create_view: Option<String>,
    is_dbt: bool,
}

impl Form {
    pub fn new(grammar: &Grammar, options: &SqlOptions) -> Result<Self, Error> {
        let table = |name: &String| {
            let is_word = name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
            match options.dbt {
                false => grammar.table(name),
                true if is_word => Ok(format!("{{{{ ref('{name}') }}}}")),
                true => Err(Error::Usage(format!("{name:?} cannot be the name of a dbt model"))),
            }
        };
        let view = options.view.as_ref().map(|name| grammar.table(name)).transpose()?;
        Ok(Self {
            table: options.table.as_ref().map(table).transpose()?,
            create_view: view.map(|name| format!("CREATE VIEW {name} AS\n")),
            is_dbt: options.dbt,
        })
    }

    /// The finished text of an expression or a SELECT.
    pub fn wrap(&self, body: &str) -> String {
        let text = match (&self.create_view, &self.table) {
            (Some(create_view), _) => format!("{create_view}{body};\n"),
            (None, Some(reference)) if self.is_dbt => {
                // Only a column's name can hold an opener, since texts escape theirs.
                let from = format!("FROM {reference}");
                let parts = body.split(&from).map(|part| {
                    JINJA_OPENERS.iter().fold(part.to_owned(), |it, opener| escaped(&it, opener))
                });
                Vec::from_iter(parts).join(&from) + "\n"
            }
            _ => format!("{body}\n"),
        };
        release_line_breaks(&text)
    }
}

fn escaped(text: &str, opener: &str) -> String {
    text.replace(opener, &as_jinja(opener))
}

/// A tag that prints `opener`, and does not itself hold any of the later ones.
fn as_jinja(opener: &str) -> String {
    format!("{{{{ '{{' ~ '{}' }}}}", &opener[1..])
}

/// Turns a generated file into a SELECT that reads `relation` in place of its table. There is none
/// if the file no longer names its table as it did.
pub fn select_from(
    text: &str,
    options: &SqlOptions,
    relation: &str,
) -> Result<Option<String>, Error> {
    let grammar = options.dialect()?.grammar();
    let form = Form::new(grammar, options)?;
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let body =
        String::from_iter(lines.skip_while(|it| it.starts_with("--") || it.trim().is_empty()));
    let body = body.trim_end().trim_end_matches(';');
    let Some(table) = &form.table else {
        let name = grammar.name("prediction")?;
        return Ok(Some(format!(
            "SELECT {TABLE_ALIAS}.*, {body}\nAS {name} FROM {relation} AS {TABLE_ALIAS}"
        )));
    };
    let opening = release_line_breaks(form.create_view.as_deref().unwrap_or_default().trim_end());
    let from = release_line_breaks(&format!("FROM {table}"));
    let select = body.strip_prefix(&opening).and_then(|select| select.split_once(&from));
    Ok(select.map(|(before, after)| {
        let openers = JINJA_OPENERS.iter().filter(|_| form.is_dbt);
        let plain = |part: &str| {
            openers
                .clone()
                .fold(part.to_owned(), |it, opener| it.replace(&as_jinja(opener), opener))
        };
        format!("{}FROM {relation}{}", plain(before), plain(after))
    }))
}
