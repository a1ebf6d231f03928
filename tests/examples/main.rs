//! Runs the examples as their notes say. That of the macro has its test in its own file.

#[path = "../support/mod.rs"]
pub mod support;

use rusqlite::{Connection, params_from_iter};
use support::{Run, Scratch, repo};

fn read(path: &str) -> String {
    std::fs::read_to_string(repo(path)).unwrap()
}

/// The arguments of each `treecast` command in a file, with paths that hold from any folder.
fn commands_in(path: &str) -> Vec<Vec<String>> {
    let absolute =
        |word: &str| if word.starts_with("examples/") { repo(word) } else { word.into() };
    let text = read(path);
    let commands = text
        .lines()
        .filter_map(|line| line.trim_start_matches(['-', ' ']).strip_prefix("treecast "));
    commands.map(|command| command.split(' ').map(absolute).collect()).collect()
}

fn treecast(scratch: &Scratch, args: &[String], more: &[&str]) {
    scratch
        .treecast(&Vec::from_iter(args.iter().map(String::as_str).chain(more.iter().copied())))
        .succeeds();
}

#[test]
fn the_generated_files_are_current() {
    let commands = commands_in("examples/README.md");
    assert_eq!(commands.len(), 2);
    commands.iter().for_each(|command| treecast(&Scratch::default(), command, &["--check"]));
}

#[test]
fn the_standalone_programs_build_with_a_compiler_alone() {
    let scratch = Scratch::default();
    let rust = ["rustc", "--edition=2021", &repo("examples/standalone/main.rs")];
    for [compiler, flag, source] in [rust, ["cc", "-std=c99", &repo("examples/standalone/main.c")]]
    {
        Run::of(scratch.command(compiler).args([flag, source, "-o", "tennis"])).succeeds();
        let run = Run::of(&mut scratch.command(scratch.path("tennis").to_str().unwrap()));
        assert_eq!(run.succeeds().stdout, "sunny: no\novercast: yes\nunseen: no\n");
    }
}

#[test]
fn the_view_predicts_in_sqlite_as_the_command_does() {
    let (scratch, database) = (Scratch::default(), Connection::open_in_memory().unwrap());
    treecast(&scratch, &commands_in("examples/sql/report.sql")[0], &[]);
    database.execute_batch(&read("examples/sql/schema.sql")).unwrap();
    for line in read("examples/data/penguins.csv").lines().skip(1) {
        let insert = "INSERT INTO penguins VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        database.execute(insert, params_from_iter(line.split(','))).unwrap();
    }
    database.execute_batch(&scratch.read("penguins.sql")).unwrap();

    let [model, data] = ["examples/models/penguins.json", "examples/data/penguins.csv"].map(repo);
    let predicted =
        scratch.treecast(&["predict", &model, &data, "--keep", "species"]).succeeds().stdout;
    let mut report = database.prepare(&read("examples/sql/report.sql")).unwrap();
    let counts = report.query_map([], |row| <(String, String, u32)>::try_from(row)).unwrap();
    let mut total = 0;
    for (species, prediction, birds) in counts.map(Result::unwrap) {
        let pair = format!("{species},{prediction}");
        assert_eq!(
            predicted.lines().filter(|&line| line == pair).count(),
            birds as usize,
            "{pair}"
        );
        total += birds;
    }
    assert_eq!(total, 344);
}
