//! Rules as WHERE clauses select the rows that get their answer.

use rusqlite::types::Value as Cell;
use rusqlite::{Connection, params_from_iter};
use treecast_model::{Feature, Model, Prediction, Value};
use treecast_testkit::{Shape, boundary_rows, random_model};

use crate::show;
use crate::support::{PLAIN_TREE, Scratch};

fn table(model: &Model, rows: &[Vec<f64>]) -> Connection {
    let database = Connection::open_in_memory().unwrap();
    let names: Vec<_> =
        model.features.iter().map(|feature| format!("`{}`", feature.name)).collect();
    database.execute(&format!("CREATE TABLE t ({})", names.join(", ")), []).unwrap();
    let cell = |(feature, &slot): (&Feature, &f64)| match feature.read(slot) {
        Value::Missing => Cell::Null,
        Value::Number(number) => Cell::Real(number),
        Value::Level(code) => Cell::Text(feature.level_name(code).into()),
        Value::Unseen => Cell::Text("never met".into()),
    };
    let insert = format!("INSERT INTO t VALUES ({})", vec!["?"; names.len()].join(", "));
    for row in rows {
        database
            .execute(&insert, params_from_iter(model.features.iter().zip(row).map(cell)))
            .unwrap();
    }
    database
}

#[test]
fn the_clause_of_each_class_selects_exactly_its_rows() {
    let scratch = Scratch::default();
    for seed in 0..12 {
        let model = random_model(seed, Shape::default());
        scratch.write("model.json", model.to_json());
        let rows = boundary_rows(&model, seed, 100);
        let database = table(&model, &rows);

        let mut selected = vec![Vec::new(); rows.len()];
        for statement in show(&scratch, &["--rules", "--dialect", "sqlite"]).split("\n\n") {
            let claim = statement.lines().next().unwrap().to_owned();
            let mut query = database.prepare(&format!("SELECT rowid FROM t {statement}")).unwrap();
            for row in query.query_map([], |row| row.get::<_, u32>(0)).unwrap() {
                selected[row.unwrap() as usize - 1].push(claim.clone());
            }
        }
        for (row, claims) in rows.iter().zip(selected) {
            let Prediction::Class(class) = model.predict(row) else { panic!("a classification") };
            let claim = format!("-- target = {}", model.target.classes[class]);
            assert_eq!(claims, [claim], "seed {seed}, row {row:?}");
        }
    }
}

#[test]
fn a_class_of_more_rules_than_sqlite_nests_is_still_one_clause() {
    let scratch = Scratch::default();
    let rows = (0..2400).map(|x| format!("{x},{}\n", ["even", "odd"][x % 2]));
    scratch.write("data.csv", format!("x,parity\n{}", rows.collect::<String>()));
    let train = ["train", "data.csv", "--target", "parity", "-o", "model.json"];
    scratch.treecast(&[&train[..], &PLAIN_TREE].concat()).succeeds();
    let text = show(&scratch, &["--rules", "--dialect", "sqlite"]);
    let (evens, _) = text.split_once("\n\n").unwrap();

    let query =
        format!("SELECT sum(x) FROM (SELECT 1000 AS x UNION SELECT 7 UNION SELECT 2) {evens}");
    let total = Connection::open_in_memory().unwrap().query_row(&query, [], |row| row.get(0));
    assert_eq!(total, Ok(1002));
}
