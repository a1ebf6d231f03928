//! How a table meets an existing model.

use treecast_data::{Column, Header, Labels, Matching, ReadOptions, Table};
use treecast_model::{Feature, Model};

use crate::support::*;

const NAN: f64 = f64::NAN;
const UNSEEN: f64 = Column::UNSEEN as f64;

fn model() -> Model {
    let colour = Feature::category("colour", ["red", "NA", "2"]);
    let features = vec![Feature::number("shoe_size"), colour, Feature::number("unused")];
    model_reading(features, &[0, 1])
}

fn numbered(names: &[&str], used: &[usize]) -> Model {
    model_reading(names.iter().map(|&name| Feature::number(name)).collect(), used)
}

#[test]
fn columns_match_in_any_order_and_case_and_others_are_ignored() {
    let found = stream("id,COLOUR,Shoe Size\n007,red,41.5\n008,?,\n", &model(), &["id"]).unwrap();
    assert_same(found.slots, [41.5, 0.0, NAN, NAN, NAN, NAN]);
    assert_eq!((found.kept, found.notes), (strings(["007", "008"]), String::new()));
}

#[test]
fn an_absent_column_suggests_the_nearest() {
    let result = stream("color,shoe_size\nred,41\n", &model(), &[]);
    assert_fails(result, &["no column \"colour\"", "did you mean \"color\""]);
}

#[test]
fn a_level_is_found_however_it_was_resaved_and_unseen_ones_are_counted() {
    let found = stream("shoe_size,colour\n1,NA\n1,2.0\n1,teal\n1,Red\n", &model(), &[]).unwrap();
    assert_same(
        Vec::from_iter(found.slots.chunks(3).map(|row| row[1])),
        [1.0, 2.0, UNSEEN, UNSEEN],
    );
    assert_says(&found.notes, &["2 rows", "\"teal\" on line 4"]);
}

#[test]
fn text_in_a_number_column_is_refused() {
    let result = stream("shoe_size,colour\n41,red\n42 EU,red\n", &model(), &[]);
    assert_fails(result, &["line 3", "42 EU", "--numeric shoe_size"]);
    assert_fails(stream("a\n12 kg\n1\n2\n3\n4\n", &numbered(&["a"], &[0]), &[]), &["line 2"]);
}

#[test]
fn a_row_of_missing_values_is_a_row_and_padding_is_not() {
    let rows =
        |file: &str| stream(file, &numbered(&["a", "b"], &[0]), &[]).unwrap().slots.len() / 2;
    assert_eq!(rows("a,b\n1,2\n,\n3,4\n,\n"), 4);
    assert_eq!(rows("a,b\n1,2\n\n3,4\n,\n,\n,\n"), 2);
    assert_eq!(rows(&format!("a,b\n1,2\n3,4\n{}", ",\n".repeat(200_000))), 2);
    assert_eq!(rows("a,b\n"), 0);
}

#[test]
fn with_one_column_a_blank_line_is_a_missing_value() {
    let found = stream("a\r\n1\r\n\r\n\"\"\r\n3\r\n\r\n", &numbered(&["a"], &[0]), &[]).unwrap();
    assert_same(found.slots, [1.0, NAN, NAN, 3.0]);
    assert_same(
        stream("a\n1\n\n3\n", &numbered(&["a"], &[0]), &[]).unwrap().slots,
        [1.0, NAN, 3.0],
    );
}

#[test]
fn a_model_without_names_is_matched_by_position() {
    let model = numbered(&["Column_0", "Column_1"], &[1]);
    for file in ["p,q\n5,6\n", ",p,q\n0,5,6\n", "p,y,q\n5,0,6\n"] {
        let found = stream(file, &model, &[]).unwrap();
        assert_same(found.slots, [NAN, 6.0]);
        assert_says(&found.notes, &["by position"]);
    }
    assert_fails(stream("p,q,r\n5,6,7\n", &model, &[]), &["by position", "--ignore"]);
}

#[test]
fn columns_without_a_header_never_shift() {
    let options = ReadOptions { header: Header::Absent, ..Default::default() };
    let slots = |file: &str, model: &Model| {
        let table = Table::from_reader(file.as_bytes(), &options).unwrap();
        stream_table(table, model, &[]).unwrap().slots
    };
    let target_was_first = numbered(&["column_2", "column_3"], &[0]);
    assert_same(slots("0,5,6\n", &target_was_first), [5.0, NAN]);
    assert_same(slots("5,6\n", &target_was_first), [5.0, NAN]);
    assert_same(slots("5,6\n", &numbered(&["Column_0", "Column_1"], &[1])), [NAN, 6.0]);
}

#[test]
fn labelled_rows_have_the_slots_of_streamed_ones() {
    let (file, model) = ("y,colour,shoe_size\n1.5,teal,40\n,red,41\n2,NA,?\n", model());
    let table = Table::from_reader(file.as_bytes(), &ReadOptions::default()).unwrap();
    let (dataset, _) = table.into_labelled(&model, None, &Matching::default()).unwrap();
    let slots = stream(file, &model, &[]).unwrap().slots;
    assert_same([dataset.flat_row(0), dataset.flat_row(1)], [&slots[..3], &slots[6..]]);
    assert_eq!(dataset.labels, Labels::Values(vec![1.5, 2.0]));
    let unlabelled = Table::from_reader(&b"shoe_size,colour\n40,red"[..], &ReadOptions::default());
    assert_fails(
        unlabelled.unwrap().into_labelled(&model, None, &Matching::default()),
        &["--target"],
    );
}

#[test]
fn rows_that_look_like_units_or_averages_are_predicted() {
    let gappy = |name| Feature { missing: strings(["unknown"]), ..Feature::number(name) };
    let model = model_reading(vec![gappy("a"), gappy("b")], &[0, 1]);
    let found = stream("a,b\nunknown,unknown\n1,2\n3,4\n5,6\n7,8\n", &model, &[]).unwrap();
    assert_same(&found.slots[..4], [NAN, NAN, 1.0, 2.0]);

    let quality = Feature::category("quality", ["good", "poor", "average"]);
    let model = model_reading(vec![quality, Feature::number("size")], &[0, 1]);
    let found = stream("quality,size\ngood,1\npoor,2\naverage,\n", &model, &[]).unwrap();
    assert_same(found.slots, [0.0, 1.0, 1.0, 2.0, 2.0, NAN]);
}

#[test]
fn a_point_that_could_part_thousands_among_semicolons_is_asked_about() {
    let model = numbered(&["a", "b"], &[0, 1]);
    assert_fails(stream("a;b\n7.250;3\n", &model, &[]), &["line 2", "7.250", "--decimal comma"]);
    assert_eq!(stream("a;b\n7.250;3,5\n", &model, &[]).unwrap().slots, [7250.0, 3.5]);
    assert_eq!(stream("a;b\n7.250;3.5\n", &model, &[]).unwrap().slots, [7.25, 3.5]);
}
