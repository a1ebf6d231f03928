//! What `show` prints.

use serde_json::{Value, json};
use treecast_testkit::{Shape, random_model};

use crate::support::{Run, Scratch};
use crate::{show, tennis};

#[track_caller]
fn assert_has_lines(text: &str, expected: &[&str]) {
    let lines: Vec<_> =
        text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    for start in expected {
        assert!(lines.iter().any(|line| line.starts_with(start)), "no {start:?} in\n{text}");
    }
}

#[test]
fn a_student_can_follow_the_tennis_example() {
    let text = show(&tennis(), &["--impurity", "--data", "data.csv"]);
    let root = ["outlook 0.694 0.247 ← split", "humidity 0.788 0.152", "wind 0.892 0.048"];
    assert_has_lines(&text, &root);
    // No split reads the temperature.
    assert_has_lines(&text, &["all rows 14 0.940 0.694 0.247", "temperature 0.911 0.029"]);
}

#[test]
fn deeper_nodes_fold_into_a_count_of_leaves() {
    let text = show(&tennis(), &["--depth", "1"]);
    assert_has_lines(&text, &["├─ outlook = overcast → yes 4", "└─ outlook = sunny … 2 leaves 5"]);
    assert!(!text.contains("humidity"), "{text}");
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let scratch = tennis();
    let has_colour = |force: &str| {
        let mut command = scratch.command(env!("CARGO_BIN_EXE_treecast"));
        command.args(["show", "model.json"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", force);
        Run::of(&mut command).succeeds().stdout.contains('\u{1b}')
    };
    assert_eq!([has_colour(""), has_colour("1")], [false, true]);
}

#[test]
fn rules_are_scored_on_the_training_rows_or_on_given_ones() {
    let scratch = tennis();
    let expected = ["9 64% 100% play = yes", "4 29% 100% if outlook = overcast"];
    assert_has_lines(&show(&scratch, &["--rules"]), &expected);

    let days =
        "outlook,humidity,wind,went\novercast,,,yes\novercast,,,no\nsunny,high,,no\n,,,maybe\n";
    scratch.write("days.csv", days);
    let text = show(&scratch, &["--rules", "--data", "days.csv", "--target", "went"]);
    assert_has_lines(&text, &["3 75% 33% play = yes", "2 50% 50% if outlook = overcast"]);
}

#[test]
fn the_summary_names_the_features_and_their_levels() {
    let summary: Value = serde_json::from_str(&show(&tennis(), &["--json"])).unwrap();
    let figures = ["task", "classes", "trees", "leaves", "depth"].map(|key| &summary[key]);
    assert_eq!(json!(figures), json!(["classification", ["no", "yes"], 1, 5, 2]));
    let outlook = ["name", "type", "levels"].map(|key| &summary["features"][0][key]);
    assert_eq!(json!(outlook), json!(["outlook", "category", ["overcast", "rain", "sunny"]]));
}

#[test]
fn an_ensemble_shows_its_importances_or_any_one_tree() {
    let scratch = Scratch::default();
    scratch.write("model.json", random_model(1, Shape { trees: 6, ..Shape::default() }).to_json());
    assert_has_lines(&show(&scratch, &[]), &["feature splits share of"]);
    assert_has_lines(&show(&scratch, &["--tree", "5"]), &["Tree 5 of 6", "all rows"]);
    scratch.treecast(&["show", "model.json", "--tree", "6"]).fails(2, &["from 0 to 5"]);
}
