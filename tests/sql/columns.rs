//! Columns of every type, bad text, misspelt names, and a view over a real table.

use treecast_codegen::sql::{Dialect, select_from};
use treecast_codegen::{Language, Options, generate};
use treecast_model::{Draft, Feature, FeatureId, Model, Split, Sprout, Target, Test, Tree};

use crate::session::Session;

/// A type's name in SQLite, DuckDB, PostgreSQL, MariaDB, ClickHouse and Spark.
type Type = [&'static str; 6];

const REAL: Type = ["REAL", "REAL", "real", "FLOAT", "Float32", "FLOAT"];
const DOUBLE: Type = ["REAL", "DOUBLE", "float8", "DOUBLE", "Float64", "DOUBLE"];
const INTEGER: Type = ["INTEGER", "BIGINT", "bigint", "SIGNED", "Int64", "BIGINT"];
const DECIMAL: Type = ["DECIMAL(9, 2)"; 6];
const BOOLEAN: Type = ["INTEGER", "BOOLEAN", "boolean", "SIGNED", "Bool", "BOOLEAN"];
const TEXT: Type = ["TEXT", "VARCHAR", "text", "CHAR", "String", "STRING"];

/// A literal, and the answer for it.
type Cells<'a> = &'a [(&'a str, &'a str)];

pub fn all(session: &mut Session) {
    let number = |cut| stump(Feature::number("x"), Test::Threshold(cut));
    let spelled = Feature { missing: vec!["?".into(), "-999".into()], ..Feature::number("x") };
    let spelled = stump(spelled, Test::Threshold(9.5));
    let by_level =
        || Test::Levels { groups: [[0], [1]].map(FromIterator::from_iter).into(), unseen: 1 };
    let boolean = stump(Feature::boolean("x"), by_level());
    let coded = stump(Feature::category("x", ["10", "2"]), by_level());
    let worded = stump(Feature::category("x", ["no", "yes"]), by_level());
    let capital = stump(Feature::category("x", ["False", "True"]), by_level());
    let padded = stump(Feature::category("x", ["1.50", "2"]), by_level());
    let halves = stump(Feature::category("x", ["1.5", "2"]), by_level());
    let tens = stump(Feature::category("x", ["10", "0.5"]), by_level());
    let whole = stump(Feature::category("x", ["4.00", "2"]), by_level());
    let alike = stump(Feature::category("x", ["1.50", "1.5"]), by_level());
    let missing = ["NULL", "NaN", "null"].map(String::from).into();
    let gappy = stump(Feature { missing, ..Feature::boolean("x") }, by_level());

    let two_to_53 = 9_007_199_254_740_992.0;
    let texts: Cells = &[("'10'", "right"), ("'9.5'", "left"), ("' ?'", "gap"), ("''", "gap")];
    let mut cases: Vec<(Model, Type, Cells)> = vec![
        (
            number(two_to_53),
            INTEGER,
            &[("9007199254740993", "left"), ("9007199254740995", "right")],
        ),
        (number(-0.5), INTEGER, &[("-1", "left"), ("0", "right"), ("NULL", "gap")]),
        (number(0.1), DECIMAL, &[("0.10", "left"), ("0.11", "right"), ("NULL", "gap")]),
        (spelled.clone(), TEXT, texts),
        (spelled.clone(), DOUBLE, &[("9.5", "left"), ("10", "right"), ("-999", "gap")]),
        (boolean.clone(), BOOLEAN, &[("FALSE", "left"), ("TRUE", "right"), ("NULL", "gap")]),
        (boolean.clone(), INTEGER, &[("0", "left"), ("1", "right")]),
        (boolean, TEXT, &[("'FALSE'", "left"), ("'true '", "right"), ("''", "gap")]),
        (coded.clone(), INTEGER, &[("10", "left"), ("1", "right"), ("NULL", "gap")]),
        (coded.clone(), DOUBLE, &[("10", "left"), ("100", "right"), ("10.5", "right")]),
        (coded, DECIMAL, &[("10.00", "left"), ("1.00", "right")]),
        (worded.clone(), TEXT, &[("'no'", "left"), ("'NO'", "right"), ("'false'", "right")]),
        (capital, BOOLEAN, &[("FALSE", "left"), ("TRUE", "right"), ("NULL", "gap")]),
        (padded, DOUBLE, &[("1.5", "left"), ("15", "right")]),
        (halves, DECIMAL, &[("1.5", "left"), ("15", "right")]),
        (tens, DECIMAL, &[("10", "left"), ("1", "right"), ("100", "right")]),
        (whole, TEXT, &[("'4.00'", "left"), ("'4'", "left"), ("'40'", "right")]),
        (alike, TEXT, &[("'1.50'", "left"), ("'1.5'", "right")]),
        (gappy, TEXT, &[("'FALSE'", "left"), ("'NULL'", "gap"), ("'null'", "gap")]),
    ];
    if session.dialect != Dialect::Sqlite {
        // The f32 nearest to 0.1 is above it.
        cases.push((number(0.1), REAL, &[("0.1", "right"), ("0.09", "left")]));
    }
    if session.dialect != Dialect::Postgres {
        cases.push((number(0.5), BOOLEAN, &[("FALSE", "left"), ("TRUE", "right")]));
    }
    if session.dialect == Dialect::DuckDb {
        cases.push((worded, BOOLEAN, &[("FALSE", "left"), ("TRUE", "right"), ("NULL", "gap")]));
    }
    for options in [session.options(None), session.options(Some("t"))] {
        for (model, kind, cells) in &cases {
            let answers = cells.iter().enumerate().map(|(at, cell)| format!("row {at} {}", cell.1));
            let script = query(model, &options, &relation(session.dialect, *kind, cells, "x"));
            session.prints(&format!("{kind:?} {cells:?}"), &script, answers.collect());
        }
        for model in [&spelled, &number(2.5)] {
            let relation = relation(session.dialect, TEXT, &[("'2,6'", "")], "x");
            fails(session, "a decimal comma", query(model, &options, &relation));
        }
        let relation = relation(session.dialect, DOUBLE, &[("1", "")], "y");
        fails(session, "a misspelt column", query(&number(0.5), &options, &relation));
    }
    view(session, &number(0.5));
    if session.dialect == Dialect::Spark {
        let named =
            format!("SELECT TO_JSON(STRUCT(1 AS {}))", Dialect::Spark.quoted("${x}").unwrap());
        session.prints("a name like a variable", &named, vec!["${x}".into()]);
    }
}

/// Answers `gap` for a missing value, and else `left` or `right` by the test.
fn stump(feature: Feature, test: Test) -> Model {
    let present = match test {
        Test::Threshold(_) => Test::Threshold(f64::INFINITY),
        _ => Test::Levels { groups: vec![Default::default(); 2], unseen: 0 },
    };
    let split = |test: &Test, missing| Split { feature: FeatureId(0), test: test.clone(), missing };
    let tree = Tree::unfold(4, |seed| {
        let sprout = match seed {
            4 => Sprout::Split(split(&present, 1), vec![3, 2]),
            3 => Sprout::Split(split(&test, 0), vec![0, 1]),
            class => Sprout::Leaf((0..3).map(|at| f64::from(at == class)).collect()),
        };
        (sprout, None)
    });
    let classes = ["left", "right", "gap"].map(String::from).into();
    Model::new(Draft::new(Target { name: "y".into(), classes }, vec![feature], vec![tree])).unwrap()
}

fn relation(dialect: Dialect, kind: Type, cells: Cells, name: &str) -> String {
    let kind = kind[Dialect::ALL.iter().position(|&each| each == dialect).unwrap()];
    let kind = if dialect == Dialect::ClickHouse { &format!("Nullable({kind})") } else { kind };
    let row = |(at, (cell, _)): (usize, &(&str, &str))| {
        format!("SELECT 'row {at} ' AS label, CAST({cell} AS {kind}) AS {name}")
    };
    format!("({})", Vec::from_iter(cells.iter().enumerate().map(row)).join(" UNION ALL "))
}

/// Prints each row's label and answer.
fn query(model: &Model, options: &Options, relation: &str) -> String {
    let text = generate(model, Language::Sql, options).unwrap().text;
    let select = select_from(&text, &options.sql, relation).unwrap().unwrap();
    let line = options.sql.dialect.unwrap().concat(&["label".into(), "prediction".into()]);
    format!("SELECT {line} FROM ({select}) AS scored")
}

fn fails(session: &mut Session, title: &str, script: String) {
    session.add(title, script + ";\n", |output| {
        let answers = ["left", "right", "gap"].map(|answer| format!("row 0 {answer}"));
        let has_answer = answers.iter().any(|answer| output.contains(answer));
        (has_answer || !output.to_lowercase().contains("error")).then(|| "no error".into())
    });
}

/// The view of an ensemble has its table's columns and the answer, and none of its own stages.
fn view(session: &mut Session, model: &Model) {
    let mut draft = model.clone().into_draft();
    draft.trees = vec![draft.trees[0].clone(); 20];
    let mut options = session.options(Some("order"));
    options.sql.view = Some("scored rows".into());
    let view = generate(&Model::new(draft).unwrap(), Language::Sql, &options).unwrap().text;

    let dialect = session.dialect;
    let [table, name] = ["order", "scored rows"].map(|name| dialect.quoted(name).unwrap());
    let rows = relation(dialect, DOUBLE, &[("1", "")], "x");
    // Spark's catalogue takes only plain names.
    let create = if dialect == Dialect::Spark { "CREATE TEMPORARY VIEW" } else { "CREATE VIEW" };
    let script = format!(
        "{create} {table} AS SELECT * FROM {rows} AS written;\n{}\n\
         SELECT prediction FROM (SELECT * FROM {name} UNION ALL SELECT '', 0, 'third') AS both_rows;\n\
         DROP VIEW {name};\nDROP VIEW {table}",
        view.replace("CREATE VIEW", create)
    );
    session.prints("a view", &script, vec!["right".into(), "third".into()]);
}
