//! How each engine takes a table that is written out inside a query.

use treecast_codegen::sql::Dialect;

#[derive(Clone, Copy)]
pub(super) struct Engine {
    pub double: &'static str,
    pub text: &'static str,
    /// A query for `{rows}`, whose columns have these `{names}`, or these `{typed}` names.
    pub rows: &'static str,
    /// What goes before a row's cells, after them, and between rows.
    pub row: [&'static str; 3],
    /// What the script runs first.
    pub settings: Option<&'static str>,
    /// The longest statement that the engine takes by default.
    pub most_bytes: usize,
}

const USUAL: Engine = Engine {
    double: "DOUBLE",
    text: "VARCHAR",
    rows: "SELECT * FROM (VALUES\n{rows}\n) AS cells ({names})",
    row: ["(", ")", ",\n"],
    settings: None,
    most_bytes: usize::MAX,
};

impl Engine {
    pub fn of(dialect: Dialect) -> Self {
        match dialect {
            Dialect::DuckDb | Dialect::Snowflake => USUAL,
            Dialect::Sqlite => Self {
                double: "REAL",
                text: "TEXT",
                rows: "WITH cells ({names}) AS (VALUES\n{rows}\n) SELECT * FROM cells",
                ..USUAL
            },
            Dialect::Postgres => {
                Self { double: "float8", text: "text", settings: Some("SET jit = off"), ..USUAL }
            }
            // MySQL and MariaDB spell VALUES in different ways.
            Dialect::MySql => Self {
                text: "CHAR CHARACTER SET utf8mb4",
                rows: "WITH cells ({names}) AS (\n{rows}\n) SELECT * FROM cells",
                row: ["SELECT ", "", " UNION ALL\n"],
                settings: Some("SET NAMES utf8mb4"),
                most_bytes: 16_000_000,
                ..USUAL
            },
            Dialect::ClickHouse => Self {
                double: "Nullable(Float64)",
                text: "Nullable(String)",
                rows: "SELECT * FROM values('{typed}',\n{rows}\n)",
                settings: Some(
                    "SET max_query_size = 1000000000, max_ast_elements = 100000000, \
                     max_expanded_ast_elements = 100000000",
                ),
                ..USUAL
            },
            Dialect::Spark => Self { text: "STRING", ..USUAL },
            Dialect::BigQuery => Self {
                double: "FLOAT64",
                text: "STRING",
                rows: "SELECT * FROM UNNEST(ARRAY<STRUCT<{typed}>>[\n{rows}\n])",
                most_bytes: 1_000_000,
                ..USUAL
            },
            Dialect::SqlServer => Self { double: "FLOAT", text: "NVARCHAR(4000)", ..USUAL },
            Dialect::Trino => Self { most_bytes: 1_000_000, ..USUAL },
        }
    }
}
