//! `treecast compile`, as a user meets it.

use treecast_model::{Bounds, Feature, FeatureKind, Test};
use treecast_testkit::chain;

use crate::cases::stump;
use crate::support::{Run, Scratch, repo};

/// A folder that holds the loan model as `loan.json`.
fn with_loan() -> Scratch {
    let scratch = Scratch::default();
    std::fs::copy(repo("examples/models/loan.json"), scratch.path("loan.json")).unwrap();
    scratch
}

fn compile(scratch: &Scratch, args: &str) -> Run {
    scratch.treecast(&["compile"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

fn edit(scratch: &Scratch, name: &str, from: &str, to: &str) {
    let text = scratch.read(name);
    assert!(text.contains(from), "no {from:?} in {name}");
    scratch.write(name, text.replace(from, to));
}

#[test]
fn each_output_is_written_in_the_language_of_its_extension() {
    let scratch = with_loan();
    compile(&scratch, "loan.json -o loan.rs -o loan.h -o 2nd-try.c").succeeds();
    assert_eq!(scratch.read("loan.rs"), compile(&scratch, "loan.json --lang rust").stdout);
    assert_eq!(scratch.read("loan.h"), compile(&scratch, "loan.json --lang c --name loan").stdout);
    assert!(scratch.read("loan.h").contains("\nstatic inline int32_t loan_predict_row("));
    assert!(scratch.read("2nd-try.c").contains("\nint32_t model_2nd_try_predict_row("));
}

#[test]
fn check_says_why_a_file_is_out_of_date_and_writes_nothing() {
    let scratch = with_loan();
    let check = || compile(&scratch, "loan.json -o loan.rs --check");
    check().fails(1, &["loan.rs does not exist"]);
    assert!(!scratch.path("loan.rs").exists());

    compile(&scratch, "loan.json -o loan.rs --input-type f32").succeeds();
    check().fails(1, &["other options", "f32"]);
    compile(&scratch, "loan.json -o loan.rs -o loan.h --name other").succeeds();
    check().succeeds();
    edit(&scratch, "loan.rs", "\n", "\r\n");
    check().succeeds();
    edit(&scratch, "loan.rs", "700.0", "701.0");
    check().fails(1, &["it has been edited"]);
    edit(&scratch, "loan.json", "700", "650");
    check().fails(1, &["another model"]);
    assert!(scratch.read("loan.rs").contains("701.0"));
}

#[test]
fn only_force_replaces_a_file_that_someone_else_wrote() {
    let scratch = with_loan();
    scratch.write("main.rs", "fn main() {}");
    compile(&scratch, "loan.json -o loan.h -o main.rs").fails(1, &["main.rs", "--force"]);
    assert!(!scratch.path("loan.h").exists());
    compile(&scratch, "loan.json -o main.rs --force").succeeds();
    compile(&scratch, "loan.json -o loan.json --lang c --force").fails(1, &["is an input"]);
}

#[test]
fn wrong_usage_names_the_cause_and_writes_nothing() {
    let scratch = with_loan();
    for (args, cause) in [
        ("-o loan.py", "loan.py does not end in"),
        ("-o loan.h --lang rust", "--lang asks for Rust"),
        ("-o loan.h --name my-model", "\"my_model\""),
        ("--cutoff maybe=0.5", "the classes are"),
        ("--cutoff approve=2", "from 0 to 1"),
    ] {
        compile(&scratch, &format!("loan.json -o loan.rs {args}")).fails(2, &[cause]);
        assert!(!scratch.path("loan.rs").exists());
    }
    compile(&scratch, "loan.json").fails(2, &["--output"]);
}

#[test]
fn replacing_a_file_whose_codes_differ_is_noted() {
    let scratch = with_loan();
    compile(&scratch, "loan.json -o loan.h").succeeds();
    edit(&scratch, "loan.json", r#"["approve", "refuse"]"#, r#"["approve", "refuse", "defer"]"#);
    assert_eq!(compile(&scratch, "loan.json -o loan.h").succeeds().stderr, "");
    edit(&scratch, "loan.json", r#""refuse", "defer""#, r#""defer", "refuse""#);
    let note = r#"class 1 was "refuse" and is now "defer""#;
    compile(&scratch, "loan.json -o loan.h").fails(0, &["loan.h", note]);
}

#[test]
fn all_features_adds_the_fields_that_the_model_does_not_read() {
    let scratch = with_loan();
    edit(
        &scratch,
        "loan.json",
        r#""features": ["#,
        r#""features": [{"name": "age", "type": "number"},"#,
    );
    assert!(!compile(&scratch, "loan.json --lang rust").succeeds().stdout.contains("pub age:"));
    assert!(compile(&scratch, "loan.json --lang rust --all-features").stdout.contains("pub age:"));
}

#[test]
fn label_code_keeps_no_test_between_leaves_of_one_class() {
    let scratch = with_loan();
    edit(&scratch, "loan.json", r#"5, "class": "refuse""#, r#"5, "values": [0.6, 0.4]"#);
    let source = compile(&scratch, "loan.json --lang rust").succeeds().stdout;
    let (labels, shares) = source.split_once("pub fn proba_row").unwrap();
    assert!(!labels.contains("700.0") && shares.contains("700.0"), "{source}");
}

/// A stump on a column that ranged from -10.5 to 40 in training.
fn with_temperature(cut: f64) -> Scratch {
    let (scratch, range) = (Scratch::default(), Some(Bounds { low: -10.5, high: 40.0 }));
    let feature = Feature::new("air temp", FeatureKind::Number { range, integers: false });
    scratch.write("m.json", stump(feature, Test::Threshold(cut)).to_json());
    scratch
}

#[test]
fn an_integer_cut_is_the_last_slot_on_the_left() {
    // In doubles, 0.29 * 100 is below 29, and 1.1 * 100 above 110.
    for (cut, slot) in [(0.29, "29"), (1.1, "110"), (-0.005, "-1"), (21.505, "2150")] {
        let run = compile(&with_temperature(cut), "m.json --lang c --input-type i16 --scale 100");
        let run = run.fails(0, &["is exact", "bytes of flash", "stack and 1 comparison"]);
        assert!(run.stdout.contains(&format!("_TEMP] <= {slot}) ")), "{}", run.stdout);
        assert!(!run.stdout.contains("float") && !run.stdout.contains("double"));
    }
}

#[test]
fn what_an_integer_cannot_hold_is_refused_with_the_way_out() {
    let (scratch, loan) = (with_temperature(-0.5), with_loan());
    for (args, status, cause) in [
        ("i16", 1, "held fractions, which i16 holds only when scaled; try --scale 'air temp=10'"),
        ("u8 --scale 1", 1, "a cut at -0.5, and u8 holds only 0 to 255"),
        ("i16 --scale 1e5", 1, "or -50000 when scaled"),
        ("i16 --scale 0", 2, "cannot take the scale 0"),
        ("i16 --scale wind=2", 2, r#"the model's features are ["air temp"]"#),
        ("i16 --scale 1 --scale 2", 2, "given twice"),
        ("i16 --scale 2 --missing-code 40000", 2, "it is no i16"),
        ("i16 --scale 2 --leaf-bits 1", 2, "from 2 to 32 bits"),
        ("f32 --scale 2", 2, "needs an integer input type"),
    ] {
        compile(&scratch, &format!("m.json --lang c --input-type {args}")).fails(status, &[cause]);
    }
    let args = "loan.json --lang c --input-type i32 --missing-code 0";
    compile(&loan, args).fails(2, &["\"employed\"", "the code of \"false\""]);
}

#[test]
fn verify_holds_a_file_to_its_bound_and_its_reasons() {
    let scratch = with_loan();
    compile(&scratch, "loan.json -o loan.h --input-type i32 --explain").succeeds();
    let (good, verify) = (scratch.read("loan.h"), ["verify", "loan.json", "loan.h"]);
    scratch.treecast(&verify).succeeds();
    for (from, to, function) in [
        ("out[0] = 1073741824", "out[0] = 1073741823", "proba_row"),
        ("] <= 700", "] <= 701", "predict_row"),
        ("income > 30000", "income > 30001", "explain_row"),
    ] {
        scratch.write("loan.h", &good);
        edit(&scratch, "loan.h", from, to);
        let report = scratch.treecast(&verify).fails(1, &[]).stdout;
        assert!(report.contains(function), "{report}");
    }
}

#[test]
fn what_cannot_be_exact_is_refused_with_the_way_out() {
    let scratch = Scratch::default();
    let range = Some(Bounds { low: 1.6e12, high: 1.7e12 });
    let time = Feature::new("time", FeatureKind::Number { range, integers: true });
    scratch.write("time.json", stump(time, Test::Threshold(1.65e12)).to_json());
    compile(&scratch, "time.json --lang c --input-type f32").fails(1, &["\"time\"", "f64"]);
    scratch.write("deep.json", chain(4001).to_json());
    compile(&scratch, "deep.json --lang rust --style branches").fails(1, &["too long", "tables"]);
}
