//! What `predict --explain` and `--shap` print.

use std::collections::HashMap;

use treecast_model::{Attribution, Shap};
use treecast_testkit::{Shape, boundary_rows, random_model};

use crate::support::Scratch;
use crate::tennis;

fn predict(scratch: &Scratch, options: &[&str]) -> Vec<HashMap<String, String>> {
    let run = scratch.treecast(&[&["predict", "model.json", "data.csv"], options].concat());
    let text = run.succeeds().stdout;
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_single_tree_gives_the_rule_that_a_row_met_and_its_leaf() {
    let scratch = tennis();
    scratch.write("data.csv", "outlook,humidity,wind\nsunny,normal,weak\nfog,high,strong\n");
    let rows = predict(&scratch, &["--explain"]);
    let cells = |row: usize| ["prediction", "leaf", "reason"].map(|column| &rows[row][column]);
    assert_eq!(cells(0), ["yes", "4", "outlook = sunny and humidity = normal"]);
    assert_eq!(cells(1), ["no", "1", "(outlook = rain or missing or unseen) and wind = strong"]);
}

#[test]
fn each_number_of_an_ensemble_is_printed_in_its_own_row_and_column() {
    for classes in [0, 3] {
        let shape = Shape { trees: 6, levels: 0, classes, ..Shape::default() };
        let model = random_model(3, shape);
        // More rows than one thread takes at a time.
        let rows = boundary_rows(&model, 3, 2 * Shap::BATCH_ROWS + 5);
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(model.features.iter().map(|feature| &feature.name)).unwrap();
        rows.iter().for_each(|row| table.serialize(row).unwrap());
        let scratch = Scratch::default();
        scratch.write("model.json", model.to_json());
        scratch.write("data.csv", table.into_inner().unwrap());

        let printed = predict(&scratch, &["--explain", "--shap"]);
        assert_eq!(printed.len(), rows.len());
        let (attribution, shap) = (Attribution::new(&model), Shap::new(&model));
        let last_class = model.target.classes.last().map(|class| format!("_{class}"));
        let last_class = last_class.unwrap_or_default();
        for (row, cells) in rows.iter().zip(printed).step_by(13) {
            let number = |column: String| cells[&column].parse::<f64>().unwrap();
            let explanation = attribution.explain(row, model.predict(row));
            assert_eq!(cells["reason"], attribution.reason_text(&explanation.reasons));
            assert_eq!(number("baseline".into()), explanation.baseline);
            let values = shap.values(row, 1);
            let values = &values[values.len() - row.len() - 1..];
            assert_eq!(number(format!("expected{last_class}")), values[row.len()]);
            for id in model.used_features() {
                let name = &model.feature(id).name;
                assert_eq!(number(format!("c_{name}")), explanation.contributions[id.index()]);
                assert_eq!(number(format!("shap{last_class}_{name}")), values[id.index()]);
            }
        }
    }
}
