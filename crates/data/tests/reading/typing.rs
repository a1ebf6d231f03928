//! What each column becomes in training.

use treecast_data::{Column, Dataset, Error, Labels, ReadOptions, Roles, Task};
use treecast_model::Feature;

use crate::support::*;

/// A table with these cells in the column `name`, between another feature and the target `y`.
fn table(name: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let rows = cells.into_iter().enumerate();
    let rows =
        rows.map(|(row, cell)| format!("0.5,\"{}\",{}\n", cell.as_ref(), ["a", "b"][row % 2]));
    format!("other,{name},y\n") + &rows.collect::<String>()
}

fn column(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(Dataset, String), Error> {
    read(table("x", cells), "y")
}

fn with_roles(file: &str, roles: Roles) -> Result<(Dataset, String), Error> {
    read_with(file, &ReadOptions::default(), &roles)
}

fn levels(dataset: &Dataset) -> Vec<&str> {
    dataset.features[1].level_names().collect()
}

#[test]
fn the_usual_spellings_of_missing_leave_a_number_a_number() {
    let cells = ["1.5", "", "NA", "N/A", "NaN", "null", "?", "#DIV/0!", "#N/A", "#WERT!"];
    let (dataset, _) = column(cells).unwrap();
    assert_same(&dataset.columns[1], Column::Numbers([&[1.5], &[f64::NAN; 9][..]].concat()));
    assert!(dataset.features[1].missing.contains(&"?".into()));
}

#[test]
fn none_is_a_level_and_na_is_one_among_codes_like_it() {
    assert_eq!(
        levels(&column(["none", "some", "NA", "None"]).unwrap().0),
        ["None", "none", "some"]
    );
    let (countries, notes) = column(["DE", "NA", "FR", "DE"]).unwrap();
    assert_eq!(levels(&countries), ["DE", "FR", "NA"]);
    assert_says(&notes, &["\"NA\"", "--na-also NA"]);
}

#[test]
fn the_list_of_missing_texts_can_be_replaced_or_extended() {
    let (file, roles) = (table("x", ["?", "unknown", "red"]), Roles::new("y"));
    let replaced = ReadOptions { missing: Some(strings(["unknown"])), ..Default::default() };
    assert_eq!(levels(&read_with(&file, &replaced, &roles).unwrap().0), ["?", "red"]);
    let extended = ReadOptions { also_missing: strings(["unknown"]), ..Default::default() };
    assert_eq!(levels(&read_with(&file, &extended, &roles).unwrap().0), ["red"]);
}

#[test]
fn a_number_that_stands_for_missing_is_pointed_out() {
    let file = table("x", ["2.5", "-200", "7", "-200.0"]);
    assert_says(&read(&file, "y").unwrap().1, &["\"x\"", "--na-also=-200"]);
    let options = ReadOptions { also_missing: strings(["-200"]), ..Default::default() };
    let (dataset, notes) = read_with(file, &options, &Roles::new("y")).unwrap();
    assert_same(&dataset.columns[1], Column::Numbers(vec![2.5, f64::NAN, 7.0, f64::NAN]));
    assert_eq!(notes, "");
    assert_eq!(column(["-200", "-150", "-200", "3"]).unwrap().1, "");
}

#[test]
fn a_stray_cell_never_makes_numbers_a_category() {
    for rows in [30, 30_000] {
        for stray in ["12 kg", "about 5", "1,5", "x"] {
            let cells = (0..rows).map(|row| format!("{}.5", row % 40)).chain([stray.into()]);
            assert_fails(column(cells), &[&format!("line {}", rows + 2), stray, "\"x\"", "--"]);
        }
    }
}

#[test]
fn numeric_drops_units_and_reads_other_text_as_missing() {
    let roles = Roles { numeric: strings(["x"]), ..Roles::new("y") };
    let (dataset, notes) = with_roles(&table("x", ["12 kg", "1,234.5", "lost"]), roles).unwrap();
    assert_same(&dataset.columns[1], Column::Numbers(vec![12.0, 1234.5, f64::NAN]));
    assert_says(&notes, &["1 cell", "lost"]);
    let roles = Roles { numeric: strings(["y"]), ..Roles::new("y") };
    let (dataset, _) = with_roles("x,y\n1,2 kg\n5,lost\n3,4.5\n", roles).unwrap();
    assert_eq!(dataset.labels, Labels::Values(vec![2.0, 4.5]));
}

#[test]
fn a_few_numbers_beside_a_word_are_levels() {
    let (dataset, notes) = column(["2", "4", "5more"].repeat(10)).unwrap();
    assert_eq!(levels(&dataset), ["2", "4", "5more"]);
    assert_says(&notes, &["is a category", "5more"]);
}

#[test]
fn codes_keep_their_leading_zeros() {
    let roles = Roles { categorical: strings(["X"]), ..Roles::new("y") };
    let (dataset, _) = with_roles(&table("x", ["007", "010", "8"]), roles).unwrap();
    assert_eq!(levels(&dataset), ["007", "8", "010"]);
    assert_says(&column(["007", "010"]).unwrap().1, &["as numbers in \"x\"", "--categorical"]);
    assert_eq!(read("x,y\n1,01\n5,02\n", "y").unwrap().0.target.classes, ["01", "02"]);
}

#[test]
fn columns_that_name_or_date_their_rows_are_left_out() {
    type Cell = fn(usize) -> String;
    let cases: [(&str, Cell, &str); 7] = [
        ("index", |row| row.to_string(), "row numbers"),
        ("CustomerId", |row| (row * 7919 % 1000).to_string(), "IDs"),
        ("ticket", |row| format!("T-{row}"), "IDs"),
        ("remark", |row| format!("the {row} of them came back late"), "free text"),
        ("day", |row| format!("{}/01/2024", row % 5 + 1), "dates or times"),
        ("day", |row| format!("{}. März 2024", row % 5 + 1), "dates or times"),
        ("day", |row| (20_240_101 + row % 5).to_string(), "dates"),
    ];
    for (name, cell, reason) in cases {
        let (dataset, notes) = read(table(name, (0..30).map(cell)), "y").unwrap();
        assert_eq!(dataset.features[1].left_out.as_deref(), Some(reason), "{name}");
        assert_says(&notes, &["left out", name]);
    }
}

#[test]
fn row_names_as_pandas_and_r_write_them_are_left_out() {
    let rows: String = (1..=9).map(|row| format!("\"{row}\",{},{}\n", row % 4, row % 2)).collect();
    for header in ["\"\",x,y\n", "x,y\n"] {
        let (dataset, _) = read(format!("{header}{rows}"), "y").unwrap();
        assert_eq!(dataset.features[0].left_out.as_deref(), Some("row numbers"));
        assert_eq!(dataset.features[1].name, "x");
    }
}

#[test]
fn levels_and_classes_that_differ_in_case_are_pointed_out() {
    let (_, notes) = read("x,y\nred,Yes\nRed,yes\nred,no\n", "y").unwrap();
    assert_says(&notes, &["\"Red\" and \"red\"", "\"Yes\" and \"yes\""]);
}

#[test]
fn rows_with_no_target_or_no_weight_are_counted() {
    let roles = || Roles { weight: Some("w".into()), ..Roles::new("y") };
    let (dataset, notes) =
        with_roles("x,w,y\n5,1,a\n6,1,\n7,1,NA\n8,0,a\n9,2.5,b\n", roles()).unwrap();
    assert_eq!(dataset.columns, [Column::Numbers(vec![5.0, 9.0])]);
    assert_eq!(dataset.weights, Some(vec![1.0, 2.5]));
    assert_says(&notes, &["2 rows with no target (first on line 3)", "1 row with a weight of 0"]);
    assert_fails(with_roles("x,w,y\n5,1,a\n6,-1,b\n", roles()), &["line 3", "weight is -1"]);
}

#[test]
fn the_task_is_told_from_the_target_unless_it_could_be_either() {
    let file = |cells: [&str; 3]| format!("x,y\n{}", cells.map(|y| format!("0.5,{y}\n")).concat());
    assert_eq!(read(file(["1", "0", "1.0"]), "y").unwrap().0.target.classes, ["0", "1"]);
    assert!(!read(file(["1", "2.5", "3"]), "y").unwrap().0.target.is_classification());
    assert_fails(read(file(["1", "2", "3"]), "y"), &["--task"]);
    let roles = Roles { task: Some(Task::Classification), ..Roles::new("y") };
    assert_eq!(
        with_roles(&file(["10", "2", "3"]), roles).unwrap().0.target.classes,
        ["2", "3", "10"]
    );
}

#[test]
fn roles_name_columns_that_exist_and_do_not_clash() {
    assert_fails(read(PLANTS, "grwe"), &["did you mean \"grew\""]);
    let ignoring = |list| Roles { ignore: strings([list]), ..Roles::new("grew") };
    assert_eq!(with_roles(PLANTS, ignoring("Soil,1")).unwrap().0.features.len(), 3);
    assert_fails(with_roles(PLANTS, ignoring("grew")), &["both the target and ignored"]);
}

#[test]
fn like_keeps_slots_and_codes_and_appends_new_levels() {
    let features = vec![Feature::number("size"), Feature::category("colour", ["red", "green"])];
    let model = model_reading(features, &[0]);
    let roles = || Roles { like: Some(&model), ..Roles::new("y") };
    let file = "new,y,colour,size\n1,0.5,blue,3\n1,1.5,green,4\n";
    let (dataset, notes) = with_roles(file, roles()).unwrap();
    assert_eq!(levels(&dataset), ["red", "green", "blue"]);
    assert_eq!(dataset.columns, [Column::Numbers(vec![3.0, 4.0]), Column::Codes(vec![2, 1])]);
    assert_says(&notes, &["ignored \"new\""]);
    assert_fails(with_roles("y,size\n0.5,3\n", roles()), &["no column \"colour\""]);
}

#[test]
fn an_id_with_a_gap_and_a_counter_from_1000_are_left_out() {
    let id = |row: u32| if row == 7 { String::new() } else { (row * 37 % 101).to_string() };
    let rows = (0..40).map(|row| format!("{},{},{},{}\n", 1000 + row, id(row), row % 5, row % 2));
    let (dataset, _) =
        read(format!("sample_number,Id,x,y\n{}", String::from_iter(rows)), "y").unwrap();
    let reasons =
        Vec::from_iter(dataset.features.iter().map(|feature| feature.left_out.as_deref()));
    assert_eq!(reasons, [Some("row numbers"), Some("IDs"), None]);
}

#[test]
fn a_measure_that_is_mostly_one_word_is_not_silently_a_category() {
    let cell = |row: u32| if row % 10 == 1 { format!("{row}.5") } else { "unknown".into() };
    let rows = (0..300).map(|row| format!("{},{},{}\n", cell(row), row % 7, row % 2));
    assert_fails(read(format!("v,x,y\n{}", String::from_iter(rows)), "y"), &["--na-also=unknown"]);
}
