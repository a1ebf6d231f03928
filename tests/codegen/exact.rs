//! Every function gives the evaluator's answer, on and beside every threshold.

use treecast_codegen::Language;
use treecast_testkit::boundary_rows;
use treecast_verify::{Program, Subject, Toolchain};

use crate::builds::STRICT_C;
use crate::cases::{self, Case};

/// Builds all the cases into one program, and checks each.
fn check(cases: &[Case], language: Language, flags: &[&str]) {
    let mut toolchain = Toolchain::from_env();
    let compiler = if language.is_c() { &mut toolchain.cc } else { &mut toolchain.rustc };
    compiler.extend(flags.iter().map(|&flag| flag.into()));
    let subjects: Vec<Subject<'_>> = (cases.iter().enumerate())
        .map(|(index, case)| Subject::new(&case.model, language, case.source(index, language)))
        .collect::<Result<_, _>>()
        .unwrap();
    let program = Program::build(&subjects, &toolchain).unwrap_or_else(|error| panic!("{error}"));
    for (index, case) in cases.iter().enumerate() {
        let (witnessed, _) = program.check_witnesses(index, |_| {}).unwrap();
        let report =
            witnessed.and(program.check(index, &boundary_rows(&case.model, 1, 200)).unwrap());
        assert!(report.passed(), "{}: {report}", case.label);
    }
}

const STRICT_RUST: [&str; 2] = ["-Dwarnings", "-Copt-level=0"];

#[test]
fn rust_is_exact_on_random_models() {
    check(&cases::random(60), Language::Rust, &STRICT_RUST);
}

#[test]
fn rust_is_exact_on_awkward_models() {
    check(&cases::awkward(), Language::Rust, &STRICT_RUST);
}

#[test]
fn c_is_exact_on_random_models() {
    check(&cases::random(60), Language::CHeader, &[&STRICT_C[..], &["-std=c99", "-O0"]].concat());
}

#[test]
fn c_is_exact_on_awkward_models() {
    check(&cases::awkward(), Language::CSource, &[&STRICT_C[..], &["-std=c99", "-O0"]].concat());
}

#[test]
fn rust_for_small_targets_keeps_its_stated_bounds() {
    check(&cases::small_targets(50), Language::Rust, &STRICT_RUST);
}

#[test]
fn c_for_small_targets_keeps_its_stated_bounds() {
    let flags = [&STRICT_C[..], &["-std=c99", "-O0"]].concat();
    check(&cases::small_targets(50), Language::CHeader, &flags);
    check(&cases::awkward_packed(), Language::CSource, &flags);
}

#[test]
#[ignore = "needs the runtime of the sanitizers"]
fn code_for_small_targets_never_overflows() {
    let mut cases = cases::small_targets(200);
    cases.extend(cases::awkward_packed());
    check(&cases, Language::Rust, &STRICT_RUST);
    let flags = ["-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
    check(&cases, Language::CHeader, &[&STRICT_C[..], &flags].concat());
}

#[test]
#[ignore = "optimising many models is slow"]
fn optimised_code_is_exact_even_where_the_compiler_fuses_operations() {
    let mut cases = cases::random(40);
    cases.extend(cases::awkward().into_iter().filter(|case| case.model.depth() < 1000));
    check(&cases, Language::Rust, &["-Ctarget-cpu=native"]);
    let flags = [&STRICT_C[..], &["-march=native", "-ffp-contract=fast"]].concat();
    check(&cases, Language::CHeader, &flags);
}
