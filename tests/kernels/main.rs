//! Builds tables and kernels in Rust and C, and compares what they answer with the evaluator.
//!
//! `CC` and `CFLAGS` choose the C compiler, and `RUNNER` an emulator, so that CI can repeat the C
//! tests under sanitizers and for other processors.

use treecast_codegen::{InputType, Language, Options, Style, generate};
use treecast_model::{Bounds, Draft, Feature, FeatureId, Model, Split, Sprout, Target, Test, Tree};
use treecast_testkit::{Random, Shape, boundary_rows, chain, random_model};
use treecast_verify::{Program, Subject, Toolchain};

/// More rows than the largest block holds.
const SOME_ROWS: usize = 1100;
/// Enough for the harness to try batches that end on both sides of every block's size.
const MANY_ROWS: usize = 6200;

/// A model for each way of planning.
fn cases() -> Vec<(Model, InputType)> {
    use InputType::{F32, F64};
    let mixed = Shape { trees: 12, classes: 0, reading_rules: true, ..Shape::default() };
    let numbers = Shape { levels: 0, reading_rules: false, ..mixed };
    let find = |shape, wanted: fn(&Model) -> bool| {
        (0..).map(|seed| random_model(seed, shape)).find(wanted).expect("an endless search")
    };
    let any = |_: &Model| true;
    let singles = |model: &Model| model.sum.precision == treecast_model::Precision::F32;
    let doubles = |model: &Model| model.sum.precision == treecast_model::Precision::F64;
    let shares = |model: &Model| model.trees[0].width() > 1;
    vec![
        (find(Shape { trees: 70, depth: 6, features: 20, ..numbers }, doubles), F64),
        (find(Shape { trees: 140, depth: 4, classes: 3, ..mixed }, singles), F32),
        (find(Shape { trees: 16, depth: 12, features: 5, ..numbers }, any), F64),
        (find(Shape { depth: 9, classes: 3, levels: 300, ..mixed }, shares), F64),
        (find(Shape { features: 400, ..mixed }, any), F32),
        (find(Shape { trees: 1, depth: 9, features: 28, ..numbers }, any), F64),
        (find(Shape { trees: 1, depth: 7, classes: 3, ..mixed }, any), F32),
        (find(Shape { trees: 2, depth: 0, ..numbers }, any), F64),
        (chain(300), F64),
        (dense_forest(), F64),
    ]
}

/// Full trees with thousands of thresholds on each feature, and no test that simplifying drops.
fn dense_forest() -> Model {
    let mut random = Random::new(1);
    let mut grow = |(depth, ranges): (usize, [[f64; 2]; 2])| {
        if depth == 12 {
            return (Sprout::Leaf(vec![random.unit()]), None);
        }
        let slot = random.below(2);
        let [low, high] = ranges[slot];
        let threshold = low + (high - low) * (0.25 + random.unit() / 2.0);
        let mut sides = [(depth + 1, ranges); 2];
        (sides[0].1[slot][1], sides[1].1[slot][0]) = (threshold, threshold);
        let (feature, test) = (FeatureId(slot as u32), Test::Threshold(threshold));
        (
            Sprout::Split(Split { feature, test, missing: random.below(1 + slot) }, sides.to_vec()),
            None,
        )
    };
    let trees = (0..12).map(|_| Tree::unfold((0, [[-3.0, 3.0]; 2]), &mut grow)).collect();
    let missing_band = Some(Bounds { low: 0.75, high: 0.7501 });
    let features = vec![Feature::number("x"), Feature { missing_band, ..Feature::number("y") }];
    let target = Target { name: "z".into(), classes: Vec::new() };
    Model::new(Draft::new(target, features, trees)).unwrap()
}

fn text(model: &Model, language: Language, options: &Options) -> String {
    generate(model, language, options).unwrap().text
}

fn assert_exact(language: Language, path: &Options, rows: usize) {
    let cases = cases();
    let mut subjects = Vec::new();
    for (index, (model, input_type)) in cases.iter().enumerate() {
        let (name, input_type) = (Some(format!("m{index}")), *input_type);
        let options = Options { name, input_type, style: Style::Tables, ..path.clone() };
        subjects.push(Subject::new(model, language, text(model, language, &options)).unwrap());
    }

    let mut toolchain = Toolchain::from_env();
    toolchain.cc.extend(["-Wall", "-Wextra", "-pedantic", "-Werror"].map(String::from));
    toolchain.rustc.extend(["-Copt-level=1", "-Dwarnings"].map(String::from));
    toolchain.runner.extend(std::env::var("RUNNER").ok());
    let program = Program::build(&subjects, &toolchain).unwrap_or_else(|error| panic!("{error}"));
    for (index, (model, ..)) in cases.iter().enumerate() {
        let report = program.check(index, &boundary_rows(model, 7, rows)).unwrap();
        assert!(report.passed(), "case {index}: {report}");
    }
}

#[test]
fn the_cases_need_every_kernel() {
    let options = Options { style: Style::Tables, ..Options::default() };
    let texts: Vec<_> =
        cases().iter().map(|(model, _)| text(model, Language::CHeader, &options)).collect();
    let marks =
        ["_sets", "_twigs", "_search_below", "_chunks", "_verdicts", "vectors[]", "below == 2"];
    let unused = marks.iter().filter(|&mark| !texts.iter().any(|text| text.contains(mark)));
    assert_eq!(unused.collect::<Vec<_>>(), [] as [&&str; 0]);
}

#[test]
fn c_is_exact_with_the_widest_vectors() {
    assert_exact(Language::CHeader, &Options::default(), SOME_ROWS);
}

#[test]
fn rust_is_exact_with_the_widest_vectors() {
    assert_exact(Language::Rust, &Options::default(), SOME_ROWS);
}

#[test]
#[ignore = "builds every case three times"]
fn c_is_exact_on_every_path() {
    paths().iter().for_each(|path| assert_exact(Language::CHeader, path, MANY_ROWS));
}

#[test]
#[ignore = "builds every case three times"]
fn rust_is_exact_on_every_path() {
    paths().iter().for_each(|path| assert_exact(Language::Rust, path, MANY_ROWS));
}

fn paths() -> [Options; 3] {
    let widest = Options::default;
    [widest(), Options { no_avx512: true, ..widest() }, Options { portable: true, ..widest() }]
}

#[test]
fn portable_files_have_no_unsafe_or_vector_code() {
    let model = random_model(1, Shape { trees: 50, ..Shape::default() });
    let portable = Options { portable: true, ..Options::default() };
    for (language, mark) in [(Language::Rust, "unsafe"), (Language::CSource, "__asm__")] {
        assert!(text(&model, language, &Options::default()).contains(mark));
        assert!(!text(&model, language, &portable).contains(mark));
    }
}

#[test]
fn only_a_tree_that_gains_gets_tables() {
    let shape = Shape { features: 28, levels: 0, classes: 0, ..Shape::default() };
    let has_tables =
        |model| text(&model, Language::Rust, &Options::default()).contains("mod kernel");
    assert!(has_tables(random_model(1, Shape { depth: 10, ..shape })));
    assert!(!has_tables(random_model(1, Shape { depth: 4, ..shape })));
    assert!(has_tables(chain(5000)));
}
