//! SQL through the command line: how it reads, and what is refused.

use rusqlite::Connection;
use treecast_testkit::{Shape, chain, random_model};

use crate::support::{PLAIN_TREE, Run, Scratch, repo};

fn compile(model: &str, options: &[&str]) -> Run {
    Scratch::default().treecast(&[&["compile", model, "--lang", "sql"], options].concat())
}

fn without_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with("--")).collect()
}

#[test]
fn a_small_tree_reads_as_an_analyst_would_write_it() {
    let scratch = Scratch::default();
    let train = ["train", &repo("examples/data/tennis.csv"), "--target", "play"];
    let options = ["--algorithm", "id3", "-o", "tennis.sql", "--dialect", "sqlite"];
    scratch.treecast(&[&train[..], &PLAIN_TREE, &options].concat()).succeeds();
    assert_eq!(without_comments(&scratch.read("tennis.sql")), include_str!("tennis.sql"));
}

#[test]
fn a_csv_file_loaded_as_text_gets_the_answers_of_predict() {
    let (scratch, data) = (Scratch::default(), repo("examples/data/penguins.csv"));
    let train = ["train", &data, "--target", "species", "-o", "m.json", "-o", "m.sql"];
    let options = ["--dialect", "sqlite", "--table", "penguins"];
    scratch.treecast(&[&train[..], &PLAIN_TREE, &options].concat()).succeeds();

    let database = Connection::open_in_memory().unwrap();
    let csv = std::fs::read_to_string(&data).unwrap();
    let (header, rows) = csv.split_once('\n').unwrap();
    let rows = Vec::from_iter(rows.lines().map(|row| format!("('{}')", row.replace(',', "','"))));
    let (columns, rows) = (header.replace(',', " TEXT, "), rows.join(","));
    let load =
        format!("CREATE TABLE penguins ({columns} TEXT); INSERT INTO penguins VALUES {rows}");
    database.execute_batch(&load).unwrap();

    let mut query = database.prepare(&scratch.read("m.sql")).unwrap();
    assert_eq!(Vec::from_iter(query.column_names()).join(","), format!("{header},prediction"));
    let answers = query.query_map([], |row| row.get::<_, String>("prediction")).unwrap();
    let predicted = scratch.treecast(&["predict", "m.json", &data]).succeeds().stdout;
    assert!(answers.map(Result::unwrap).eq(predicted.lines().skip(1)));
}

#[test]
fn wrong_options_say_what_would_work() {
    let loan = repo("examples/models/loan.json");
    compile(&loan, &[]).fails(2, &["--dialect", "duckdb"]);
    compile(&loan, &["--dialect", "duckdb", "--proba"]).fails(2, &["--proba", "--table"]);
    compile(&loan, &["--dialect", "duckdb", "--explain"]).fails(2, &["--explain", "--table"]);
    let clash = ["--dialect", "duckdb", "--table", "t", "--as", "Income"];
    compile(&loan, &clash).fails(2, &["Income", "name of a feature"]);
    let jinja = ["--dialect", "duckdb", "--dbt", "--table", "t') }}"];
    compile(&loan, &jinja).fails(2, &["dbt model"]);
}

#[test]
fn a_dbt_model_reads_its_table_through_ref() {
    let options = ["--dialect", "postgres", "--table", "stg_loans", "--dbt"];
    let model = compile(&repo("examples/models/loan.json"), &options).succeeds().stdout;
    assert!(model.ends_with("FROM {{ ref('stg_loans') }} AS t\n"), "{model}");
}

#[test]
fn limits_and_settings_are_stated_by_the_command_and_the_file() {
    let scratch = Scratch::default();
    let forest = random_model(1, Shape { trees: 3, ..Shape::default() });
    for (name, model) in [("deep", chain(3000)), ("deeper", chain(22_000)), ("forest", forest)] {
        scratch.write(name, model.to_json());
    }
    let compile =
        |name, dialect| compile(scratch.path(name).to_str().unwrap(), &["--dialect", dialect]);
    compile("forest", "sqlite").fails(2, &["an ensemble", "--table"]);
    compile("deeper", "sqlserver").fails(1, &["21845 leaves", "--max-leaves"]);
    compile("deeper", "bigquery").fails(1, &["1000000 bytes", "smaller trees"]);
    let advice =
        [("postgres", "jit = off"), ("clickhouse", "max_query_size"), ("trino", "not tested")];
    for (dialect, words) in advice {
        let run = compile("deep", dialect).succeeds();
        assert!(run.stderr.contains(words) && run.stdout.contains(words), "{}", run.stderr);
    }
}
