//! Runs generated SQL in real engines.
//!
//! Bundled SQLite needs nothing installed. `.ci/checks/sql.sh` starts the other engines, and runs
//! the ignored tests.

mod columns;
mod command;
mod models;
mod readings;
mod rules;
mod session;
mod sizes;
#[path = "../support/mod.rs"]
pub mod support;
mod verify;

use session::{Client, Session};
use treecast_codegen::sql::Dialect;

#[test]
fn bundled_sqlite_gives_the_answers_of_random_models() {
    Session::new(Dialect::Sqlite).with(|it| models::random(it, 0..40)).run(Client::Bundled);
}

#[test]
fn bundled_sqlite_reads_every_type_of_column_and_selects_by_rules() {
    Session::new(Dialect::Sqlite).with(columns::all).with(rules::all).run(Client::Bundled);
}

#[test]
fn bundled_sqlite_takes_deep_trees() {
    Session::new(Dialect::Sqlite).with(sizes::deep_trees).run(Client::Bundled);
}

/// One session for everything, since starting an engine can take longer than using it.
fn gives_the_models_answers(dialect: Dialect, models: u64) {
    let session = Session::new(dialect).with(|it| models::random(it, 0..models));
    let session = session.with(columns::all).with(rules::all);
    session.with(sizes::deep_trees).with(sizes::many_trees).run(Client::Installed);
}

macro_rules! engines {
    ($($name:ident: $dialect:ident, $models:literal;)*) => {$(
        #[test]
        #[ignore = "needs the engine; .ci/checks/sql.sh runs it"]
        fn $name() {
            gives_the_models_answers(Dialect::$dialect, $models);
        }
    )*};
}

engines! {
    on_sqlite: Sqlite, 40;
    on_duckdb: DuckDb, 30;
    on_postgres: Postgres, 40;
    on_mariadb: MySql, 40;
    on_clickhouse: ClickHouse, 20;
    on_spark: Spark, 14;
}

#[test]
#[ignore = "needs sqlglot; .ci/checks/sql.sh runs it"]
fn the_dialects_that_are_not_run_parse() {
    for dialect in [Dialect::BigQuery, Dialect::Snowflake, Dialect::SqlServer, Dialect::Trino] {
        Session::new(dialect).with(|it| models::random(it, 0..14)).parse();
    }
}
