//! The engines, each as what it does differently.

use serde::{Deserialize, Serialize};

use super::grammar::{BadText, Double, Escape, Failure, Grammar, Limits, NameCase, Nan, Staging};

/// An engine's kind of SQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum), value(rename_all = "lower"))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the engines' names")]
pub enum Dialect {
    Sqlite,
    DuckDb,
    Postgres,
    MySql,
    ClickHouse,
    Spark,
    BigQuery,
    Snowflake,
    SqlServer,
    Trino,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: [Self; 10] = [
        Self::Sqlite,
        Self::DuckDb,
        Self::Postgres,
        Self::MySql,
        Self::ClickHouse,
        Self::Spark,
        Self::BigQuery,
        Self::Snowflake,
        Self::SqlServer,
        Self::Trino,
    ];

    /// Its name after `--dialect`.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn grammar(self) -> &'static Grammar {
        match self {
            Self::Sqlite => &SQLITE,
            Self::DuckDb => &DUCKDB,
            Self::Postgres => &POSTGRES,
            Self::MySql => &MYSQL,
            Self::ClickHouse => &CLICKHOUSE,
            Self::Spark => &SPARK,
            Self::BigQuery => &BIGQUERY,
            Self::Snowflake => &SNOWFLAKE,
            Self::SqlServer => &SQLSERVER,
            Self::Trino => &TRINO,
        }
    }
}

const USUAL: Grammar = Grammar {
    title: "",
    is_run: true,
    name_quotes: ['"', '"'],
    backslash_in_names: false,
    dollar_brace: "${",
    name_case: NameCase::Ignored,
    escape: Escape::Call { pattern: "CHR({})", prefix: "" },
    double: Double::Exponent,
    infinity: Some("CAST('Infinity' AS DOUBLE)"),
    to_double: "CAST({} AS DOUBLE)",
    to_single: None,
    nan: Some(Nan { is: "ISNAN({})", is_not: "NOT ISNAN({})", is_greatest: true }),
    bad_text: BadText::Fails,
    failure: Failure::Value("ERROR({})"),
    exp_fails: false,
    greatest: "GREATEST",
    to_text: "TRIM(CAST({} AS VARCHAR), ' ')",
    without_zero_fraction: "REGEXP_REPLACE({}, '[.]0+$', '')",
    without_padding: Some(
        "CASE WHEN {} LIKE '%.%0' THEN REGEXP_REPLACE({}, '[.]?0+$', '') ELSE {} END",
    ),
    bytewise: "{}",
    type_name: None,
    concat: Some("||"),
    staging: Staging::Ctes { exclude: "EXCLUDE" },
    fence: "{}",
    most_nesting: 32,
    trees_per_stage: 200,
    column_per_tree: false,
    most_leaves_as_case: None,
    limits: Limits::NONE,
    advice: None,
};

const NAN_BY_EQUALITY: Nan = Nan { is: "{} = 'NaN'", is_not: "{} <> 'NaN'", is_greatest: true };

const SQLITE: Grammar = Grammar {
    title: "SQLite",
    // A misspelt name in double quotes would be taken for a text.
    name_quotes: ['`', '`'],
    escape: Escape::Call { pattern: "CHAR({})", prefix: "" },
    double: Double::Plain,
    infinity: Some("9e999"),
    to_double: "CAST({} AS REAL)",
    nan: Some(Nan {
        is: "{} <> CAST({} AS NUMERIC)",
        is_not: "{} = CAST({} AS NUMERIC)",
        is_greatest: true,
    }),
    bad_text: BadText::ActsAsNan,
    // Outside triggers, a bad JSON path is the one error that quotes a text of our choice.
    failure: Failure::Value("JSON_EXTRACT('0', {})"),
    greatest: "MAX",
    to_text: "TRIM({})",
    without_zero_fraction: "TRIM(REPLACE({} || ' ', '.0 ', ' '))",
    without_padding: None,
    staging: Staging::JsonEach,
    // Before 3.46, the CASEs share a parser stack of 100 entries with the query around them.
    most_nesting: 7,
    trees_per_stage: 500,
    limits: Limits { stages: 63, columns: 2000, ..Limits::NONE },
    ..USUAL
};

const DUCKDB: Grammar = Grammar {
    title: "DuckDB",
    to_single: Some("CAST({} AS FLOAT)"),
    bad_text: BadText::FailsOrNull { lenient: "TRY_CAST({} AS DOUBLE)" },
    // Without it, a filter or an aggregate over the query multiplies its size at every stage.
    fence: "UNNEST([{}])",
    type_name: Some("TYPEOF({})"),
    // Its optimiser takes more than a minute over a plain sum of 500 trees.
    column_per_tree: true,
    ..USUAL
};

const POSTGRES: Grammar = Grammar {
    title: "PostgreSQL",
    name_case: NameCase::FoldsLower,
    double: Double::Cast("{}::float8"),
    infinity: Some("'Infinity'::float8"),
    to_double: "{}::float8",
    to_single: Some("CAST({} AS float4)"),
    nan: Some(NAN_BY_EQUALITY),
    exp_fails: true,
    to_text: "TRIM({}::text)",
    // With a join for each stage, it would cache rows by every mention of an earlier stage.
    staging: Staging::LateralCtes,
    limits: Limits { columns: 1664, ..Limits::NONE },
    advice: Some((
        20_000,
        "Run `SET jit = off` first: PostgreSQL takes longer to compile a query this large than \
         to run it.",
    )),
    ..USUAL
};

const MYSQL: Grammar = Grammar {
    title: "MySQL and MariaDB",
    name_quotes: ['`', '`'],
    escape: Escape::Hexadecimal,
    infinity: None,
    nan: None,
    bad_text: BadText::Misread {
        is_text: "CHARSET({}) <> 'binary'",
        is_bad: "{} NOT REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'",
    },
    // An overflow is the one error that quotes its expression.
    failure: Failure::Value("EXP(999 + LENGTH({}))"),
    exp_fails: true,
    to_text: "TRIM(CONVERT({} USING utf8mb4))",
    bytewise: "CAST({} AS BINARY)",
    concat: None,
    staging: Staging::JsonTable,
    limits: Limits { stages: 60, columns: 4096, bytes: 1 << 30, ..Limits::NONE },
    advice: Some((16 << 20, "Raise max_allowed_packet above this file's size, on both ends.")),
    ..USUAL
};

const CLICKHOUSE: Grammar = Grammar {
    title: "ClickHouse",
    name_quotes: ['`', '`'],
    backslash_in_names: true,
    name_case: NameCase::Exact,
    escape: Escape::Bytes,
    infinity: Some("inf"),
    to_double: "toFloat64({})",
    nan: Some(Nan { is: "isNaN({})", is_not: "NOT isNaN({})", is_greatest: false }),
    // From a text that may be NULL, the cast gives NULL where it would fail.
    bad_text: BadText::Misread {
        is_text: "toTypeName({}) LIKE '%String%'",
        is_bad: "toFloat64({}) IS NULL",
    },
    failure: Failure::Test("throwIf"),
    to_text: "trimBoth(toString({}))",
    staging: Staging::Ctes { exclude: "EXCEPT" },
    advice: Some((
        50_000,
        "Run `SET max_query_size = 1000000000, max_ast_elements = 100000000, \
         max_expanded_ast_elements = 100000000` first: the default limits are too low.",
    )),
    ..USUAL
};

const SPARK: Grammar = Grammar {
    title: "Spark",
    name_quotes: ['`', '`'],
    // Spark replaces variables once, even in quotes, and an unset one by nothing.
    dollar_brace: "$${treecast.unset}{",
    escape: Escape::Unicode,
    to_single: Some("CAST({} AS FLOAT)"),
    bad_text: BadText::FailsOrNull { lenient: "TRY_CAST({} AS DOUBLE)" },
    failure: Failure::Value("RAISE_ERROR({})"),
    to_text: "TRIM(CAST({} AS STRING))",
    staging: Staging::LateralView,
    // A CASE costs each row time in proportion to its size, and a walk a fixed amount.
    most_leaves_as_case: Some((2000, 256)),
    ..USUAL
};

const BIGQUERY: Grammar = Grammar {
    title: "BigQuery",
    is_run: false,
    name_quotes: ['`', '`'],
    backslash_in_names: true,
    escape: Escape::Unicode,
    infinity: Some("CAST('inf' AS FLOAT64)"),
    to_double: "CAST({} AS FLOAT64)",
    nan: Some(Nan { is: "IS_NAN({})", is_not: "NOT IS_NAN({})", is_greatest: false }),
    exp_fails: true,
    to_text: "TRIM(CAST({} AS STRING), ' ')",
    staging: Staging::Ctes { exclude: "EXCEPT" },
    limits: Limits { columns: 10_000, bytes: 1_000_000, ..Limits::NONE },
    ..USUAL
};

const SNOWFLAKE: Grammar = Grammar {
    title: "Snowflake",
    is_run: false,
    name_case: NameCase::FoldsUpper,
    escape: Escape::Unicode,
    // Even with an exponent, a literal is a decimal of at most 38 digits.
    double: Double::Cast("'{}'::DOUBLE"),
    infinity: Some("'inf'::DOUBLE"),
    nan: Some(NAN_BY_EQUALITY),
    exp_fails: true,
    advice: Some((1_000_000, "Snowflake runs a statement over 1 MB, but cannot retry it.")),
    ..USUAL
};

const SQLSERVER: Grammar = Grammar {
    title: "SQL Server",
    is_run: false,
    name_quotes: ['[', ']'],
    escape: Escape::Call { pattern: "NCHAR({})", prefix: "N" },
    infinity: None,
    to_double: "CAST({} AS FLOAT)",
    nan: None,
    exp_fails: true,
    to_text: "TRIM(CAST({} AS NVARCHAR(4000)))",
    without_zero_fraction: "TRIM(REPLACE({} + ' ', '.0 ', ' '))",
    without_padding: None,
    bytewise: "{} COLLATE Latin1_General_100_BIN2",
    concat: Some("+"),
    staging: Staging::Lateral { join: "CROSS APPLY" },
    // Of its ten levels, reading a column takes up to two.
    most_nesting: 8,
    // An expression holds 65,535 names and constants, and a leaf with its test takes three.
    limits: Limits { columns: 4096, leaves_per_case: 21_845, ..Limits::NONE },
    ..USUAL
};

const TRINO: Grammar = Grammar {
    title: "Trino",
    is_run: false,
    infinity: Some("INFINITY()"),
    nan: Some(Nan { is: "IS_NAN({})", is_not: "NOT IS_NAN({})", is_greatest: false }),
    to_text: "TRIM(BOTH ' ' FROM CAST({} AS VARCHAR))",
    staging: Staging::Lateral { join: "CROSS JOIN LATERAL" },
    // Each column becomes a Java method, whose size is limited.
    column_per_tree: true,
    advice: Some((1_000_000, "Raise the server's query.max-length above this file's size.")),
    ..USUAL
};
