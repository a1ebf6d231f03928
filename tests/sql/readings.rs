//! Generated code reads a cell as `predict` does, or the user is told.

use rusqlite::Connection;
use treecast_model::Model;

use crate::support::{PLAIN_TREE, Run, Scratch, repo};

const SPLIT_AT_ONE: &str = r#""threshold": 1, "left": 1, "right": 2, "missing": 2"#;

fn run(scratch: &Scratch, command: &str) -> Run {
    scratch.treecast(&Vec::from_iter(command.split(' ')))
}

/// Trains `m.json` on these rows of `x,y`.
fn trained(rows: &str, options: &[&str]) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("data.csv", format!("x,y\n{}", rows.repeat(8)));
    let train = ["train", "data.csv", "--target", "y", "--task", "regression", "-o", "m.json"];
    scratch.treecast(&[&train[..], &PLAIN_TREE, options].concat()).succeeds();
    scratch
}

/// Writes `m.json`: copies of a stump on `x`, whose leaves are `value` and 0.
fn written(feature: &str, split: &str, value: f64, trees: usize) -> Scratch {
    let tree = format!(
        r#"{{"nodes": [{{"id": 0, "feature": "x", {split}}},
            {{"id": 1, "value": {value:?}}}, {{"id": 2, "value": 0}}]}}"#
    );
    let (scratch, trees) = (Scratch::default(), vec![tree; trees].join(","));
    let model = format!(
        r#"{{"treecast_format": 1, "target": {{"name": "y"}},
            "features": [{{"name": "x", {feature}}}], "trees": [{trees}]}}"#
    );
    scratch.write("m.json", model);
    scratch
}

fn recorded(scratch: &Scratch) -> Vec<String> {
    Model::from_json(scratch.read("m.json").as_bytes()).unwrap().features[0].missing.clone()
}

/// Asserts that SQLite and `predict` give `expected` for these texts in `x`.
#[track_caller]
fn assert_answers(scratch: &Scratch, cells: &[&str], expected: f64) {
    let sql =
        run(scratch, "compile m.json --lang sql --dialect sqlite --table t").succeeds().stdout;
    for cell in cells {
        let database = Connection::open_in_memory().unwrap();
        database.execute_batch(&format!("CREATE TABLE t AS SELECT '{cell}' AS x")).unwrap();
        let answer = database.query_row(&sql, [], |row| row.get::<_, f64>("prediction"));
        assert_eq!(answer.unwrap(), expected, "{cell}");
    }
    scratch.write("new.csv", format!("id,x\n1,{}\n", cells.join("\n1,")));
    let predicted = run(scratch, "predict m.json new.csv").succeeds();
    let answers = predicted.stdout.lines().skip(1).map(|line| line.parse::<f64>().unwrap());
    assert_eq!(Vec::from_iter(answers), vec![expected; cells.len()]);
    assert!(!predicted.stderr.contains("does not record"), "{}", predicted.stderr);
}

#[test]
fn levels_with_gaps_know_the_commonest_spellings_of_missing() {
    for rows in ["a,1.5\na,1.5\nb,2.5\n,9.5\n", "true,1.5\ntrue,1.5\nfalse,2.5\n,9.5\n"] {
        assert_answers(&trained(rows, &[]), &["NA", "N/A", "NaN", "null", "NULL", "?"], 9.5);
    }
    let countries = trained("DE,1.5\nFR,2.5\nNA,3.5\n,9.5\n", &[]);
    assert_eq!(recorded(&countries), ["?", "N/A", "NULL", "NaN", "null"]);
    assert_eq!(recorded(&trained("a,1.5\nb,2.5\n", &[])), [""; 0]);
    assert_eq!(recorded(&trained("a,1.5\nb,2.5\nlost,9.5\n", &["--na", "lost"])), ["lost"]);
}

#[test]
fn predict_points_out_a_spelling_that_generated_code_would_take_for_unseen() {
    let with_missing_to = |missing: u8| {
        let branches = r#""branches": [{"levels": ["a"], "to": 1}, {"levels": ["b"], "to": 2}]"#;
        let split = format!(r#"{branches}, "unseen": 2, "missing": {missing}"#);
        let scratch = written(r#""type": "category", "levels": ["a", "b"]"#, &split, 1.5, 1);
        scratch.write("new.csv", "id,x\n1,a\n2,NA\n3,c\n");
        scratch
    };
    let notes = |scratch| run(scratch, "predict m.json new.csv").succeeds().stderr;
    let (apart, together) = (with_missing_to(1), with_missing_to(2));
    for words in ["treecast import --missing NA", "1 row, such as \"c\" on line 4"] {
        assert!(notes(&apart).contains(words), "{}", notes(&apart));
    }
    assert!(!notes(&together).contains("--missing"));
    apart.write("m.json", run(&apart, "import m.json --missing NA").succeeds().stdout);
    assert_answers(&apart, &["NA"], 1.5);
}

#[test]
fn a_spelling_in_rows_with_no_target_is_recorded() {
    let scratch = trained("1,1.5\n1,1.5\n2,2.5\nNA,NA\n", &[]);
    assert_eq!(recorded(&scratch), ["NA"]);
    assert_answers(&scratch, &["NA"], 1.5);
}

#[test]
fn rust_and_c_refuse_sentinels_that_they_would_read_as_numbers() {
    let two = trained("1,1.5\n2,2.5\n-999,9.5\n-200,9.5\n", &["--na-also=-999,-200"]);
    assert_answers(&two, &["-999", "-200"], 9.5);
    let spelled = r#""type": "number", "missing": ["-999", "-200"]"#;
    let by_hand = written(spelled, SPLIT_AT_ONE, 1.5, 1);
    let banded =
        written(&format!(r#"{spelled}, "missing_band": [-999, -200]"#), SPLIT_AT_ONE, 1.5, 1);
    for command in ["compile m.json --lang rust", "compile m.json --lang c"] {
        run(&two, command).fails(1, &["means missing in \"x\"", "missing_band"]);
        run(&by_hand, command).fails(1, &["-999 means missing in \"x\""]);
        run(&banded, command).succeeds();
    }
}

#[test]
fn f32_inputs_refuse_a_sentinel_that_no_f32_equals() {
    let compile = |band: &str| {
        let feature = format!(r#""type": "number", "missing_band": {band}"#);
        run(&written(&feature, SPLIT_AT_ONE, 1.5, 1), "compile m.json --lang c --input-type f32")
    };
    let widened = "[-99.9000015258789, -99.9]";
    compile("[-99.9, -99.9]").fails(1, &["-99.9 means missing", "f64", widened]);
    for band in [widened, "[-999, -999]", "[-1e-35, 1e-35]"] {
        compile(band).succeeds();
    }
}

#[test]
fn f32_outputs_refuse_results_that_would_be_infinite() {
    for inputs in ["f64", "f32"] {
        let command = format!("compile m.json --lang c --input-type {inputs} --output-type f32");
        let compile = |value, trees| {
            run(&written(r#""type": "number""#, SPLIT_AT_ONE, value, trees), &command)
        };
        compile(-1e300, 1).fails(1, &["overflow", "output type f64"]);
        compile(3e38, 2).fails(1, &["overflow", "output type f64"]);
        compile(3e38, 1).succeeds();
    }
}

#[test]
fn the_query_says_what_it_needs_of_its_table() {
    let (scratch, model) = (Scratch::default(), repo("examples/models/penguins.json"));
    let compile = |more: &[&str]| {
        scratch.treecast(
            &[&["compile", &model, "--lang", "sql", "--dialect", "sqlite"], more].concat(),
        )
    };
    compile(&["--table", "t", "--as", "Species"]).fails(2, &["name of the target"]);
    let query = compile(&["--table", "t", "--as", "guess"]).succeeds().stdout;
    assert!(
        query.contains("must not already have a column that the query adds, such as \"guess\"")
    );
    assert!(query.contains("numbers as text with a decimal point and no grouping"));
    assert!(!compile(&[]).succeeds().stdout.contains("must not already have"));
}
