//! The options that only SQL uses.

use serde::{Deserialize, Serialize};

use super::Dialect;
use crate::Error;
use crate::options::is_default;

/// The options that only SQL uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
pub struct SqlOptions {
    /// The engine that will run the SQL
    #[cfg_attr(feature = "clap", arg(long, value_enum))]
    #[serde(skip_serializing_if = "is_default")]
    pub dialect: Option<Dialect>,

    /// Write a whole SELECT over this table, not one CASE expression
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    #[serde(skip_serializing_if = "is_default")]
    pub table: Option<String>,

    /// The name of the SQL column with the answer [default: prediction]
    #[cfg_attr(feature = "clap", arg(long = "as", value_name = "NAME", requires = "table"))]
    #[serde(rename = "as", skip_serializing_if = "is_default")]
    pub column: Option<String>,

    /// Add a SQL column `p_<class>` with each class's probability
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub proba: bool,

    /// Add SQL columns with the raw scores
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub margin: bool,

    /// Add a SQL column with the number of the leaf reached in each tree
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub leaf_id: bool,

    /// Make the SELECT a view of this name
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", requires = "table"))]
    #[serde(skip_serializing_if = "is_default")]
    pub view: Option<String>,

    /// Make the SELECT a dbt model, which reads --table through `ref`
    #[cfg_attr(feature = "clap", arg(long, requires = "table", conflicts_with = "view"))]
    #[serde(skip_serializing_if = "is_default")]
    pub dbt: bool,
}

impl SqlOptions {
    /// The dialect, which must have been given.
    pub fn dialect(&self) -> Result<Dialect, Error> {
        self.dialect.ok_or_else(|| {
            let names = Dialect::ALL.map(Dialect::name).join(", ");
            Error::Usage(format!(
                "SQL needs --dialect, because no spelling is right on every engine: one of {names}"
            ))
        })
    }

    /// The first option given that has no meaning in a bare expression.
    pub(super) fn needing_a_table(&self) -> Option<&'static str> {
        let options = [
            (self.column.is_some(), "--as"),
            (self.proba, "--proba"),
            (self.margin, "--margin"),
            (self.leaf_id, "--leaf-id"),
            (self.view.is_some(), "--view"),
            (self.dbt, "--dbt"),
        ];
        options.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }
}
