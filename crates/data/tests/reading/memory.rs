//! Columns in memory go through the same typing and matching as files.

use treecast_data::{ReadOptions, Roles, Table, Values};

use crate::support::*;

fn plants() -> Table<'static> {
    let texts = |texts: &[&str], codes: [u32; 6]| Values::Texts {
        texts: texts.iter().map(|&text| text.into()).collect(),
        codes: codes.into(),
    };
    let (yes, no) = (Some(true), Some(false));
    let soils = ["unused", "clay", "sand", "loam, wet", "tourbière"];
    let columns = [
        ("height", Values::Numbers(vec![1.5, 2.25, f64::NAN, 0.125, -3.5, 10.0])),
        ("leaves", texts(&["4", "7", "3", "1200", "5", "6"], [0, 1, 2, 3, 4, 5])),
        ("soil", texts(&soils, [1, 2, 3, u32::MAX, 1, 4])),
        ("shade", Values::Booleans(vec![yes, no, yes, no, None, yes])),
        ("sown", texts(&["2024-03-01", "2024-03-02"], [0, 1, 1, 0, 1, 0])),
        ("grew", texts(&["yes", "no"], [0, 1, 0, 1, 0, 1])),
    ];
    let columns = columns.map(|(name, values)| (name.to_owned(), values));
    Table::from_columns(columns.into(), &ReadOptions::default()).unwrap()
}

#[test]
fn they_train_and_predict_as_their_csv_does() {
    let (dataset, _) = plants().into_dataset(&Roles::new("grew")).unwrap();
    assert_same(&dataset, read(PLANTS, "grew").unwrap().0);
    let model = model_reading(dataset.features, &[0, 1, 2, 3]);
    let from_memory = stream_table(plants(), &model, &[]).unwrap();
    assert_same(from_memory.slots, stream(PLANTS, &model, &[]).unwrap().slots);
}

#[test]
fn their_lengths_must_agree() {
    let column = |name: &str, rows| (name.to_owned(), Values::Numbers(vec![0.0; rows]));
    let table = Table::from_columns(vec![column("a", 2), column("b", 3)], &ReadOptions::default());
    assert_fails(table, &["\"b\" has 3 rows"]);
}
