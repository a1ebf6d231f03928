//! Seeded random models in every form, on their witness rows.

use std::ops::Range;

use treecast_codegen::sql::Dialect;
use treecast_model::{Model, Output, Precision};
use treecast_testkit::{AWKWARD_NAMES, Shape, boundary_rows, random_model};
use treecast_verify::Witness;

use crate::session::Session;

pub fn random(session: &mut Session, seeds: Range<u64>) {
    for seed in seeds {
        let varied = Shape::varied(seed);
        let trees = [1, 2, 1, 7][seed as usize % 4];
        let model = random_model(seed, Shape { trees, depth: varied.depth.min(5), ..varied });
        let is_bare = trees == 1 && seed % 4 == 0;
        let mut options = session.options((!is_bare).then_some("loans"));
        if !is_bare {
            options.sql.proba = model.target.is_classification() && seed % 5 != 0;
            options.sql.margin = seed % 5 != 0;
            options.sql.leaf_id = seed % 7 == 1;
            options.explain = seed % 3 == 0;
            options.sql.view = (seed % 5 == 1).then(|| "scored".into());
            options.sql.dbt = seed % 5 == 2;
        }
        let (model, title) = (with_distinct_columns(model), format!("seed {seed}"));
        let rows = [witnesses(&model, session.dialect), boundary_rows(&model, seed, 30)].concat();
        session.matches(&title, model, &options, rows);
    }
    awkward_names(session);

    // Spark walks arrays only for a model of this size.
    let shape = Shape { trees: 12, depth: 7, features: 4, reading_rules: true, ..Shape::default() };
    let simplified = |model: &Model| model.simplified(Output::Scores).into_iter();
    let is_large = |model: &Model| simplified(model).map(|it| it.leaf_count()).sum::<usize>() > 256;
    let model = (0..).map(|seed| random_model(seed, shape)).find(is_large).unwrap();
    let mut options = session.options(Some("loans"));
    (options.sql.proba, options.sql.margin) = (true, true);
    let rows = witnesses(&model, session.dialect);
    session.matches("walked ensemble", model, &options, rows);
}

/// Every awkward name as a column, a level and a class.
fn awkward_names(session: &mut Session) {
    let count = AWKWARD_NAMES.len();
    let shape = Shape { features: count, levels: count, classes: count, ..Shape::default() };
    let model = random_model(1, Shape { depth: 8, awkward_names: true, ..shape });
    let model = with_distinct_columns(model);
    let mut options = session.options(Some("loans"));
    (options.sql.proba, options.sql.dbt) = (true, true);
    let rows = sample(Witness::of(&model, Precision::F64).rows, 60);
    session.matches("awkward names", model, &options, rows);
}

fn witnesses(model: &Model, dialect: Dialect) -> Vec<Vec<f64>> {
    let most = if dialect == Dialect::Spark { 150 } else { 400 };
    sample(Witness::of(model, Precision::F64).rows, most)
}

/// At most this many rows, evenly spread.
pub fn sample(rows: Vec<Vec<f64>>, most: usize) -> Vec<Vec<f64>> {
    let step = rows.len().div_ceil(most);
    rows.into_iter().step_by(step).collect()
}

/// Most engines cannot hold both `self` and `Self` in a table.
fn with_distinct_columns(model: Model) -> Model {
    let mut draft = model.into_draft();
    for feature in draft.features.iter_mut().filter(|feature| feature.name == "Self") {
        feature.name = "Other Self".into();
    }
    Model::new(draft).unwrap()
}
