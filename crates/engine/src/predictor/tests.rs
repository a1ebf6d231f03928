use treecast_model::{Draft, Model, Target};
use treecast_testkit::{Shape, boundary_rows, chain, random_model};

use super::*;

/// The widest vectors, those without AVX-512, and none.
fn predictors(model: &Model) -> [Predictor<'_>; 3] {
    [(true, true), (true, false), (false, false)].map(|(vector_code, avx512)| Predictor {
        model,
        plan: Plan::totals(model, &model.trees, vector_code),
        avx512,
    })
}

fn assert_exact(model: &Model, counts: &[usize], case: &str) {
    let rows = boundary_rows(model, 1, counts.iter().copied().max().unwrap());
    let bits = |totals: Vec<f64>| totals.into_iter().map(f64::to_bits).collect::<Vec<_>>();
    let expected = bits(rows.iter().flat_map(|row| model.totals(row)).collect());
    for (path, predictor) in predictors(model).iter().enumerate() {
        for &count in counts {
            let totals = bits(predictor.answer(&rows[..count].concat(), count).totals);
            let expected = &expected[..count * model.score_count()];
            assert!(totals == expected, "{case}, path {path}, {count} rows");
        }
    }
}

fn is_swept(model: &Model) -> bool {
    Predictor::new(model).plan.sweep().is_some()
}

#[test]
fn models_of_every_kind_give_the_evaluators_bits() {
    let mut swept = 0;
    for seed in 0..200 {
        let model = random_model(seed, Shape::varied(seed));
        swept += usize::from(is_swept(&model));
        assert_exact(&model, &[3, 100], &format!("seed {seed}"));
    }
    assert!((20..180).contains(&swept), "{swept} were swept");
}

#[test]
fn batches_may_end_anywhere_in_a_block() {
    let counts = [0, 1, 7, 8, 9, 63, 64, 65, 127, 129, 255, 256, 257, 511, 512, 513, 1023, 1025];
    for (seed, classes) in [(1, 0), (2, 2), (3, 3), (4, 3)] {
        let model = random_model(seed, Shape { trees: 9, classes, ..Shape::default() });
        assert!(is_swept(&model));
        assert_exact(&model, &counts, &format!("seed {seed}"));
    }
}

#[test]
fn large_shapes_give_the_evaluators_bits() {
    let base = Shape { trees: 12, classes: 0, reading_rules: true, ..Shape::default() };
    let shapes = [
        ("deep", Shape { depth: 11, ..base }),
        ("deep numbers", Shape { depth: 11, levels: 0, ..base }),
        ("deep with shares", Shape { depth: 10, classes: 4, ..base }),
        ("many thresholds", Shape { trees: 40, depth: 7, features: 2, levels: 0, ..base }),
        ("many levels", Shape { levels: 700, ..base }),
        ("many trees", Shape { trees: 600, depth: 2, ..base }),
        ("many features", Shape { trees: 60, features: 1500, ..base }),
        ("many classes", Shape { trees: 300, depth: 2, classes: 150, ..base }),
    ];
    for (name, shape) in shapes {
        for seed in 0..3 {
            assert_exact(&random_model(seed, shape), &[2, 150], &format!("{name}, seed {seed}"));
        }
    }
}

#[test]
fn a_long_chain_is_walked_to_its_end() {
    assert_exact(&chain(2000), &[1, 300], "chain");
}

#[test]
fn a_model_may_have_no_features() {
    let target = Target { name: "y".into(), classes: Vec::new() };
    let model = Model::new(Draft::new(target, Vec::new(), chain(0).into_draft().trees)).unwrap();
    assert_exact(&model, &[0, 1, 100], "no features");
}

#[test]
fn each_kind_of_answer_is_the_evaluators() {
    for seed in 0..30 {
        let model = random_model(seed, Shape::varied(seed));
        let rows = boundary_rows(&model, seed, 20);
        let answers = Predictor::new(&model).answer(&rows.concat(), rows.len());
        assert!(rows.iter().map(|row| model.predict(row)).eq(answers.predictions()));
        assert!(rows.iter().flat_map(|row| model.proba(row)).eq(answers.probabilities()));
        assert!(rows.iter().flat_map(|row| model.margin(row)).eq(answers.margins()));
    }
}
