//! `verify` passes right code, and names what is wrong with any other.

use crate::support::Run;
use crate::with_loan;

const APPLICANTS: &str = "employed,income,credit_score,saved,wrong\n\
    true,30001,500,approve,approve\n\
    false,90000,700,refuse,approve\n";

#[test]
fn fresh_code_passes_in_every_native_language() {
    let scratch = with_loan();
    scratch.write("rows.csv", APPLICANTS);
    for file in ["loan.rs", "loan.h", "loan.c"] {
        let options = ["--input-type", "f32", "--cutoff", "refuse=0.25"];
        scratch
            .treecast(&[&["compile", "loan.json", "-o", file], &options[..]].concat())
            .succeeds();
        let run = scratch.treecast(&["verify", "loan.json", file, "--data", "rows.csv"]).succeeds();
        assert!(run.stdout.contains("4 of 4 leaves"), "{}", run.stdout);
        assert!(run.stdout.contains("ok: the code, on rows.csv: 2 rows"), "{}", run.stdout);
    }
}

#[test]
fn a_threshold_moved_by_one_unit_in_the_last_place_is_shown_with_its_row() {
    let scratch = with_loan();
    scratch.treecast(&["compile", "loan.json", "-o", "loan.h"]).succeeds();
    let moved = format!("{:?}", 700f64.next_up());
    scratch.write("loan.h", scratch.read("loan.h").replace("700.0", &moved));
    let run = scratch.treecast(&["verify", "loan.json", "loan.h"]).fails(1, &["not the model's"]);
    assert!(run.stdout.starts_with("FAILED"), "{}", run.stdout);
    assert!(run.stdout.contains(&format!("credit_score = {moved}")), "{}", run.stdout);
}

#[test]
fn a_stale_or_foreign_file_is_named() {
    let scratch = with_loan();
    scratch.treecast(&["compile", "loan.json", "-o", "loan.h"]).succeeds();
    scratch.write("loan.json", scratch.read("loan.json").replace("700", "650"));
    scratch.treecast(&["verify", "loan.json", "loan.h"]).fails(1, &["loan.h", "stale"]);
    scratch.write("mine.c", "int main(void) { return 0; }");
    scratch.treecast(&["verify", "loan.json", "mine.c"]).fails(1, &["mine.c", "compile the model"]);
    scratch.treecast(&["verify", "loan.json", "loan.py"]).fails(2, &["loan.py", ".rs, .h"]);
}

#[test]
fn the_users_compiler_flags_and_runner_are_used() {
    let scratch = with_loan();
    scratch.treecast(&["compile", "loan.json", "-o", "loan.h"]).succeeds();
    let verify = |name: &str, value: &str| {
        let mut command = scratch.command(env!("CARGO_BIN_EXE_treecast"));
        Run::of(command.args(["verify", "loan.json", "loan.h"]).env(name, value))
    };
    verify("CC", "no-such-cc").fails(1, &["cannot start `no-such-cc`"]);
    verify("CFLAGS", "--no-such-flag").fails(1, &["no-such-flag"]);
    let through = |runner| scratch.treecast(&["verify", "loan.json", "loan.h", "--run", runner]);
    through("env 'A=b c'").succeeds();
    through("true").fails(1, &["gave 0 results"]);
    through("'").fails(2, &["unclosed quote"]);
}

#[test]
fn saved_predictions_are_compared_with_the_model() {
    let scratch = with_loan();
    scratch.write("rows.csv", APPLICANTS);
    let expect = |column| {
        scratch.treecast(&["verify", "loan.json", "--data", "rows.csv", "--expect", column])
    };
    assert!(expect("saved").succeeds().stdout.contains("against the class in rows.csv: 2 rows"));
    let report = expect("wrong").fails(1, &[]).stdout;
    assert!(report.contains("1 with a mismatch") && report.contains("line 3"), "{report}");
    expect("absent").fails(1, &["absent"]);
}
