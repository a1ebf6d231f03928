//! Imported models give their libraries' answers: in the evaluator, and in generated Rust and C.

use rayon::prelude::*;
use treecast_codegen::{Language, Options, Style, generate};
use treecast_model::{Model, Prediction};
use treecast_verify::{Program, Subject, Toolchain};

use crate::case::{Answer, Case};

/// For what passes through `exp`, which some libraries work out roughly, in f32.
const TOLERANCE: f64 = 2e-6;

#[test]
fn the_evaluator_agrees_with_the_fixtures() {
    assert_evaluator_agrees(&Case::fixtures());
}

#[test]
fn generated_rust_agrees_with_the_fixtures() {
    assert_generated_code_agrees(&Case::fixtures(), Language::Rust);
}

#[test]
fn generated_c_agrees_with_the_fixtures() {
    assert_generated_code_agrees(&Case::fixtures(), Language::CHeader);
}

#[test]
#[ignore = "needs the cases that .ci/checks/import.sh makes with the real libraries"]
fn everything_agrees_with_the_installed_libraries() {
    let folder = std::env::var_os("TREECAST_IMPORT_CASES").expect("a folder of cases");
    let cases = Case::all_in(folder.as_ref());
    assert!(cases.len() >= 200, "only {} cases", cases.len());
    assert_evaluator_agrees(&cases);
    [Language::Rust, Language::CHeader]
        .into_par_iter()
        .for_each(|language| assert_generated_code_agrees(&cases, language));
}

/// The code must give the evaluator's bits on each case's rows, where those are the library's.
fn assert_generated_code_agrees(cases: &[Case], language: Language) {
    let subjects = cases.iter().enumerate().map(|(index, Case { model, .. })| {
        // Tables bring their kernels with them, and take several times as long to build.
        let style = if index % 8 == 0 { Style::Tables } else { Style::Branches };
        let options = Options { name: Some(format!("case{index}")), style, ..Options::default() };
        Subject::new(model, language, generate(model, language, &options).unwrap().text).unwrap()
    });
    let subjects: Vec<Subject<'_>> = subjects.collect();
    let mut toolchain = Toolchain::from_env();
    toolchain.cc.push("-O0".into());
    toolchain.rustc.push("-Copt-level=0".into());
    let program = Program::build(&subjects, &toolchain).unwrap_or_else(|error| panic!("{error}"));
    for (index, case) in cases.iter().enumerate() {
        let report = program.check(index, &case.rows).unwrap();
        assert!(report.passed(), "{} in {language}: {report}", case.path.display());
    }
}

fn assert_evaluator_agrees(cases: &[Case]) {
    let faults = cases.iter().filter_map(|case| {
        let fault = wrong_levels(case).or_else(|| {
            let mut rows = case.rows.iter().zip(&case.answers);
            rows.find_map(|(row, answer)| {
                Some(format!("{} on {row:?}", wrong_answer(case, row, answer)?))
            })
        });
        Some(format!("{}: {}", case.path.display(), fault?))
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{} of {} cases:\n{}", faults.len(), cases.len(), faults.join("\n"));
}

/// Each category has the names that its file holds, or else its codes.
fn wrong_levels(Case { model, levels, .. }: &Case) -> Option<String> {
    model.features.iter().enumerate().find_map(|(slot, feature)| {
        let found: Vec<&str> = feature.level_names().collect();
        let codes = (0..found.len()).map(|code| code.to_string()).collect();
        let expected = levels.get(&slot).unwrap_or(&codes);
        (found != *expected).then(|| format!("levels {found:?}, not {expected:?}"))
    })
}

fn wrong_answer(case: &Case, row: &[f64], answer: &Answer) -> Option<String> {
    let model: &Model = &case.model;
    let bits = |scores: &[f64]| -> Vec<u64> {
        scores.iter().map(|&score| case.precision.round(score).to_bits()).collect()
    };
    let margin = model.margin(row);
    if !answer.margin.is_empty() && bits(&margin) != bits(&answer.margin) {
        return Some(format!("raw scores {margin:?}, not {:?}", answer.margin));
    }
    let outputs = match model.predict(row) {
        Prediction::Value(value) if answer.label.is_empty() => vec![value],
        Prediction::Value(_) => return Some("a value, not a class".into()),
        Prediction::Class(class) => {
            let classes = &model.target.classes;
            // Among many classes, a library compares probabilities, which may tie where scores do not.
            let ties = |other| {
                classes.len() > 2
                    && margin[class] > margin[other]
                    && answer.outputs[class] == answer.outputs[other]
            };
            let expected = classes.iter().position(|name| *name == answer.label);
            if !expected.is_some_and(|expected| expected == class || ties(expected)) {
                return Some(format!("class {:?}, not {:?}", classes[class], answer.label));
            }
            model.proba(row)
        }
    };
    let is_near = |(&found, &expected): (&f64, &f64)| {
        case.precision.round(found) == expected
            || (found - expected).abs() <= TOLERANCE * expected.abs().max(1.0)
    };
    let agrees =
        outputs.len() == answer.outputs.len() && outputs.iter().zip(&answer.outputs).all(is_near);
    (!agrees).then(|| format!("outputs {outputs:?}, not {:?}", answer.outputs))
}
