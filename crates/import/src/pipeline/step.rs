//! The steps of a scikit-learn pipeline, and the columns that each makes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde::Deserialize;

use super::column::{Cell, Column, Encoding, Operation};
use crate::Error;

/// A fitted transformer. Its lists have an entry for each column that it reads.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are scikit-learn's attributes")]
pub enum Step {
    /// A `Pipeline`. With no steps it passes its columns through.
    Chain(Vec<Step>),
    /// A `ColumnTransformer` or `FeatureUnion`: steps side by side, each on some columns.
    Join { parts: Vec<(Vec<usize>, Step)>, sparse: Option<bool> },
    /// Part of a scaler. A column that had no values has no figure.
    Add(Vec<Cell>),
    /// Part of a scaler.
    Subtract(Vec<Cell>),
    /// Part of a scaler.
    Multiply(Vec<Cell>),
    /// Part of a scaler.
    Divide(Vec<Cell>),
    /// Part of a scaler.
    Clip(f64, f64),
    /// A `SimpleImputer`, which drops a column that has no fill.
    Impute { missing: Cell, fills: Vec<Cell>, indicated: Vec<usize> },
    /// A `OneHotEncoder`.
    OneHot { columns: Vec<Categories>, unknown_is_infrequent: bool, sparse: bool, narrow: bool },
    /// An `OrdinalEncoder`.
    Ordinal { columns: Vec<Categories>, unknown: Cell, missing: Cell, narrow: bool },
}

/// What an encoder learned of one column.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Categories {
    /// Every category, in order.
    pub all: Vec<Cell>,
    /// Whether Python holds them as booleans.
    pub booleans: bool,
    /// Whether the last is NaN. To an encoder, `None` is a category like any other.
    pub ends_with_nan: bool,
    /// The positions of those that share the last code.
    pub infrequent: HashSet<usize>,
    /// The position of the one that gets no column.
    pub dropped: Option<usize>,
}

/// What passes from one step to the next.
#[derive(Clone, Default)]
pub(super) struct Table {
    pub columns: Vec<Column>,
    /// Whether it is a sparse matrix, which stores no zeros.
    pub sparse: bool,
    /// Whether some of it has less precision than doubles.
    narrow: bool,
}

fn refuse(what: &str, instead: &str) -> Error {
    Error::unsupported(format!("a pipeline that {what}"), instead)
}

fn misfit() -> Error {
    Error::damaged("pipeline", "a step was fitted on other columns than it is given")
}

impl Table {
    pub fn raw(width: usize) -> Self {
        let columns = (0..width).map(|source| Column { source, operations: Vec::new() });
        Self { columns: columns.collect(), ..Self::default() }
    }

    fn column(&self, index: usize) -> Result<Column, Error> {
        self.columns.get(index).cloned().ok_or_else(misfit)
    }

    /// Each column beside its entry in one of a step's lists.
    fn beside<'a, T>(&self, list: &'a [T]) -> Result<impl Iterator<Item = (Column, &'a T)>, Error> {
        let fits = list.len() == self.columns.len();
        fits.then(|| self.columns.iter().cloned().zip(list)).ok_or_else(misfit)
    }

    fn scale(self, figures: &[Cell], operation: impl Fn(f64) -> Operation) -> Result<Self, Error> {
        if self.narrow {
            return Err(refuse("scales an encoder's f32 output", "give the encoder `dtype=float`"));
        }
        let scaled = |(column, figure): (Column, &Cell)| column.then(operation(figure.slot()));
        let columns = self.beside(figures)?.map(scaled).collect();
        Ok(Self { columns, ..self })
    }
}

impl Step {
    pub(super) fn transform(&self, table: Table) -> Result<Table, Error> {
        match self {
            Self::Chain(steps) => steps.iter().try_fold(table, |table, step| step.transform(table)),
            Self::Join { parts, sparse } => join(&table, parts, *sparse),
            Self::Add(terms) => table.scale(terms, Operation::Add),
            Self::Subtract(terms) => table.scale(terms, |term| Operation::Add(-term)),
            Self::Multiply(factors) => table.scale(factors, Operation::Multiply),
            // On a sparse matrix the scalers take the reciprocal, which rounds differently.
            Self::Divide(divisors) if table.sparse => {
                table.scale(divisors, |divisor| Operation::Multiply(1.0 / divisor))
            }
            Self::Divide(divisors) => table.scale(divisors, Operation::Divide),
            Self::Clip(low, high) => {
                let clipped = |column: Column| column.then(Operation::Clip(*low, high.max(*low)));
                Ok(Table { columns: table.columns.into_iter().map(clipped).collect(), ..table })
            }
            Self::Impute { missing, fills, indicated } => impute(table, missing, fills, indicated),
            Self::OneHot { columns: lists, unknown_is_infrequent, sparse, narrow } => {
                let mut columns = Vec::new();
                for (column, categories) in table.beside(lists)? {
                    columns.extend(one_hot(column, categories, *unknown_is_infrequent)?);
                }
                Ok(Table { columns, sparse: *sparse, narrow: *narrow })
            }
            Self::Ordinal { columns, unknown, missing, narrow } => {
                let columns = table.beside(columns)?.map(|(column, categories)| {
                    let mut codes = categories.codes(categories.ends_with_nan.into());
                    codes.resize(categories.all.len(), missing.clone());
                    categories.encode(column, codes, unknown.clone())
                });
                let columns = columns.collect::<Result<_, _>>()?;
                Ok(Table { columns, sparse: false, narrow: *narrow })
            }
        }
    }
}

/// Unless `sparse` says otherwise, the result is sparse if any part is.
fn join(table: &Table, parts: &[(Vec<usize>, Step)], sparse: Option<bool>) -> Result<Table, Error> {
    let mut joined = Table::default();
    for (indices, step) in parts {
        let columns = indices.iter().map(|&index| table.column(index));
        let part =
            step.transform(Table { columns: columns.collect::<Result<_, _>>()?, ..*table })?;
        joined.columns.extend(part.columns);
        joined.sparse |= part.sparse;
        joined.narrow |= part.narrow;
    }
    Ok(Table { sparse: sparse.unwrap_or(joined.sparse), ..joined })
}

fn impute(
    table: Table,
    missing: &Cell,
    fills: &[Cell],
    indicated: &[usize],
) -> Result<Table, Error> {
    if table.sparse {
        return Err(refuse("imputes in a sparse matrix", "impute before encoding"));
    }
    let kept = table.beside(fills)?.filter(|(_, fill)| **fill != Cell::Missing);
    let filled = kept
        .map(|(column, fill)| Ok(column.then(Operation::Replace(missing.clone(), fill.clone()))));
    let indicators = indicated
        .iter()
        .map(|&index| Ok(table.column(index)?.then(Operation::Indicate(missing.clone()))));
    let columns = filled.chain(indicators).collect::<Result<_, Error>>()?;
    Ok(Table { columns, ..table })
}

fn one_hot(
    column: Column,
    categories: &Categories,
    unknown_is_infrequent: bool,
) -> Result<impl Iterator<Item = Column> + use<>, Error> {
    let codes = categories.codes(0);
    let dropped = categories.dropped.and_then(|position| codes.get(position)).cloned();
    let frequent = codes.len().saturating_sub(categories.infrequent.len());
    let has_infrequent = !categories.infrequent.is_empty();
    let unknown = match unknown_is_infrequent && has_infrequent {
        true => Cell::Number(frequent as f64),
        false => Cell::Unseen,
    };
    let encoded = categories.encode(column, codes, unknown)?;
    let codes = (0..frequent + usize::from(has_infrequent)).map(|code| Cell::Number(code as f64));
    let kept = codes.filter(move |code| Some(code) != dropped.as_ref());
    Ok(kept.map(move |code| encoded.clone().then(Operation::Indicate(code))))
}

impl Categories {
    /// The codes of all but the last `skipped` categories.
    fn codes(&self, skipped: usize) -> Vec<Cell> {
        let count = self.all.len().saturating_sub(skipped);
        let frequent = (0..count).filter(|position| !self.infrequent.contains(position));
        let mut codes = vec![Cell::Number(frequent.clone().count() as f64); count];
        frequent
            .zip(0_u32..)
            .for_each(|(position, code)| codes[position] = Cell::Number(code.into()));
        codes
    }

    fn encode(&self, column: Column, codes: Vec<Cell>, unknown: Cell) -> Result<Column, Error> {
        let codes: HashMap<Cell, Cell> = self.all.iter().cloned().zip(codes).collect();
        // An imputer that looks for NaN lets `None` and blank texts through.
        let parts_gaps = codes.contains_key(&Cell::Missing)
            && column
                .operations
                .iter()
                .any(|done| matches!(done, Operation::Replace(Cell::Missing, _)));
        if codes.len() < self.all.len() || parts_gaps {
            return Err(refuse(
                "tells NaN, None and blank texts apart, or texts that differ only by outer spaces",
                "strip the texts and make every gap NaN before fitting",
            ));
        }
        let encoding =
            Encoding { categories: self.all.clone(), booleans: self.booleans, codes, unknown };
        Ok(column.then(Operation::Encode(Rc::new(encoding))))
    }
}
