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
