//! Compiles a model to SQL.
//!
//! There is one generator. A [`Dialect`] only describes what its engine does differently.

mod case;
mod columns;
mod dialect;
mod ensemble;
mod form;
mod grammar;
mod input;
mod literal;
mod options;
mod preface;
mod reasons;
mod rule;
mod single;
mod stages;
mod walk;
mod writer;

use std::borrow::Cow;

use askama::Template;
use treecast_model::{Model, Output, Precision};

use crate::header::comment;
use crate::{Error, Generated, Options};
pub use columns::{Column, Meaning, columns};
pub use dialect::Dialect;
pub use form::select_from;
use form::{Form, Select};
use grammar::{Grammar, Staging};
pub use options::SqlOptions;
pub use rule::where_clause;
use stages::{Named, Stages};
use writer::Writer;

/// Everything after the stamp. The cut-off is already in `model`.
pub(crate) fn generate(model: &Model, options: &Options) -> Result<Generated, Error> {
    let dialect = options.sql.dialect()?;
    let grammar = dialect.grammar();
    let form = Form::new(grammar, &options.sql)?;
    if form.table.is_none() {
        require_one_expression(model, options)?;
    }
    let computed = as_computed(model, dialect)?;
    let columns = columns(model, options)?;
    let trees = computed.simplified(finest_output(&columns));

    let stages = form.table.as_ref().map(|_| {
        let features = model.features.iter().map(|feature| feature.name.as_str());
        Stages::new(grammar, features.chain(columns.iter().map(|column| column.name.as_str())))
    });
    let mut writer = Writer::new(grammar, &computed, &trees, stages)?;
    let values = match trees.as_slice() {
        [tree] => single::values(&mut writer, dialect, tree, &columns)?,
        _ => ensemble::values(&mut writer, &trees, &columns)?,
    };
    let body = form.wrap(&match &form.table {
        None => values.concat(),
        Some(table) => select(&writer, table, &columns, values)?,
    });
    require_within_limits(&writer, model.features.len() + columns.len(), body.len())?;

    let mut notes = Vec::from_iter(renamings(model, options, &columns));
    notes.extend(cautions(grammar, model, &computed, body.len()));
    let added = if form.table.is_some() { columns.as_slice() } else { &[] };
    let preface = comment("--", &[preface::lines(&writer, added), notes.clone()].concat());
    Ok(Generated { text: preface + &body, notes })
}

/// The model whose answers the SQL gives exactly: on an engine that cannot add in f32, an
/// ensemble's sum is kept in doubles.
pub fn as_computed(model: &Model, dialect: Dialect) -> Result<Cow<'_, Model>, Error> {
    let adds_singles = model.sum.precision == Precision::F32 && model.single_tree().is_none();
    if !adds_singles || dialect.grammar().to_single.is_some() {
        return Ok(Cow::Borrowed(model));
    }
    let mut draft = model.clone().into_draft();
    draft.sum.precision = Precision::F64;
    Ok(Cow::Owned(Model::new(draft)?))
}

fn require_one_expression(model: &Model, options: &Options) -> Result<(), Error> {
    let ensemble = model.single_tree().is_none().then_some("an ensemble");
    match options.sql.needing_a_table().or(options.explain.then_some("--explain")).or(ensemble) {
        Some(cause) => Err(Error::Usage(format!(
            "{cause} takes a whole SELECT in SQL; add --table with the name of the table to read"
        ))),
        None => Ok(()),
    }
}

/// What the trees must still tell apart, to give all these columns.
fn finest_output(columns: &[Column]) -> Output {
    let by_leaf = |column: &Column| matches!(column.meaning, Meaning::Reason | Meaning::Leaf(_));
    match columns {
        [_] => Output::Prediction,
        _ if columns.iter().any(by_leaf) => Output::Leaf,
        _ => Output::Scores,
    }
}

fn select(
    writer: &Writer<'_>,
    table: &str,
    columns: &[Column],
    values: Vec<String>,
) -> Result<String, Error> {
    let grammar = writer.grammar;
    let named =
        |(column, value): (&Column, _)| Ok(Named { name: grammar.name(&column.name)?, value });
    let columns = &columns.iter().zip(values).map(named).collect::<Result<Vec<_>, Error>>()?;
    let (stages, refusals) = (&writer.stages.list, &writer.refusals());
    let select = Select { staging: grammar.staging, table, stages, columns, refusals };
    Ok(select.render()?.trim().to_owned())
}

fn require_within_limits(writer: &Writer<'_>, columns: usize, bytes: usize) -> Result<(), Error> {
    let Grammar { title, limits, staging, .. } = writer.grammar;
    let staged = match staging {
        Staging::LateralCtes => writer.stages.list.iter().map(|stage| stage.columns.len()).sum(),
        _ => 0,
    };
    let needs = [
        (writer.stages.list.len(), limits.stages, "joined stages"),
        (columns.max(staged), limits.columns, "columns"),
        (bytes, limits.bytes, "bytes"),
    ];
    match needs.into_iter().find(|(needed, most, _)| needed > most) {
        Some((needed, most, what)) => Err(Error::Unsupported(format!(
            "{title} takes at most {most} {what} in a query, and this one needs {needed}; ask for \
             fewer columns, use fewer or smaller trees (--trees, --max-depth), or compile to C \
             and score outside the database"
        ))),
        None => Ok(()),
    }
}

fn renamings(model: &Model, options: &Options, columns: &[Column]) -> impl Iterator<Item = String> {
    let pairs = columns::wanted(model, options).into_iter().zip(columns);
    pairs.filter(|((usual, _), column)| *usual != column.name).map(|((usual, _), column)| {
        let [usual, name] = [&usual, &column.name].map(crate::header::comment_json);
        format!("The column name {usual} is taken, so it is {name}.")
    })
}

fn cautions(grammar: &Grammar, model: &Model, computed: &Model, bytes: usize) -> Vec<String> {
    let title = grammar.title;
    let not_run = (!grammar.is_run).then(|| {
        format!("This dialect is not tested on {title} itself; `treecast verify` confirms a file.")
    });
    let widened = (computed.sum.precision != model.sum.precision).then(|| {
        format!(
            "The model adds in f32, and {title} in doubles, so a raw score can differ by up to \
             {:.1e}, and a class where scores are that close to a tie.",
            // Rounds up, whatever the two digits shown.
            preface::rounding_bound(model) * 1.05
        )
    });
    let advice = grammar.advice.filter(|&(from, _)| bytes > from).map(|(_, text)| text.to_owned());
    not_run.into_iter().chain(widened).chain(advice).collect()
}
