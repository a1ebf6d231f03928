//! xlsx workbooks. `fixtures/make.py` made the file.

use std::io::{Cursor, Write, copy};

use treecast_data::{Column, DecimalMark, ReadOptions, Roles};
use zip::write::SimpleFileOptions;

use crate::support::*;

fn sheet(name: &str) -> ReadOptions {
    ReadOptions { sheet: Some(name.into()), ..Default::default() }
}

/// The fixture, with these rows in its first sheet.
fn with_rows(rows: &str) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(fixture("plants.xlsx"))).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut part = old.by_index(index).unwrap();
        let name = String::from_utf8(part.name_raw().into()).unwrap();
        new.start_file(&name, SimpleFileOptions::default()).unwrap();
        if name.ends_with("sheet1.xml") {
            write!(new, "<worksheet><sheetData>{rows}</sheetData></worksheet>").unwrap();
        } else {
            copy(&mut part, &mut new).unwrap();
        }
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn the_first_sheet_with_a_table_gives_the_table_that_csv_gives() {
    let (mut dataset, notes) = read(fixture("plants.xlsx"), "grew").unwrap();
    assert_eq!(std::mem::take(&mut dataset.features[0].missing), ["#DIV/0!"]);
    assert_same(dataset, read(PLANTS, "grew").unwrap().0);
    assert_says(
        &notes,
        &["the sheet \"Plants\"", "\"About\", \"Other\"", "titles or comments (row 1)"],
    );
}

#[test]
fn a_sheet_is_chosen_by_name_or_number() {
    let read = |options| read_with(fixture("plants.xlsx"), &options, &Roles::new("grew"));
    assert_eq!(read(sheet("plants")).unwrap().0.row_count(), 6);
    assert_fails(read(sheet("Beds")), &["no sheet \"Beds\"", "\"Plants\""]);
    assert_fails(read(sheet("3")), &["row 3", "2,5", "--decimal comma"]);
    let (dataset, _) =
        read(ReadOptions { decimal: Some(DecimalMark::Comma), ..sheet("3") }).unwrap();
    assert_eq!(dataset.columns, [Column::Numbers(vec![1.234, 2.5])]);
}

#[test]
fn a_workbook_that_expands_absurdly_is_refused() {
    let read = |rows: &str| read_with(with_rows(rows), &sheet("1"), &Roles::new("1"));
    assert_fails(read(&" ".repeat(17 << 20)), &["expands"]);
    let corners = r#"<row r="1"><c t="str"><v>x</v></c><c r="XFD1" t="str"><v>y</v></c></row>
        <row r="1048576"><c r="A1048576"><v>1</v></c></row>"#;
    assert_fails(read(corners), &["expands"]);
}

#[test]
fn a_formula_gives_its_saved_result_and_must_have_one() {
    let read = |formula: &str| {
        let text = |text| format!(r#"<c t="str"><v>{text}</v></c>"#);
        let rows =
            format!("<row>{}{}</row><row>{formula}{}</row>", text("x"), text("y"), text("a"));
        read_with(with_rows(&rows), &sheet("1"), &Roles::new("y"))
    };
    assert_eq!(read("<c><f>1+1</f><v>2</v></c>").unwrap().0.columns, [Column::Numbers(vec![2.0])]);
    assert_eq!(read(r#"<c t="str"><f>""</f><v></v></c>"#).unwrap().0.columns, [Column::LeftOut]);
    assert_fails(read("<c><f>1+1</f><v></v></c>"), &["row 2", "no saved result"]);
}

#[test]
fn a_damaged_workbook_says_so() {
    assert_fails(read(&fixture("plants.xlsx")[..900], "grew"), &["damaged or cut short"]);
}
