//! The ways in which delimited text is saved.

use std::fmt::Write;

use treecast_data::{Column, DecimalMark, Header, Labels, ReadOptions, Roles};

use crate::support::*;

fn with_delimiter(delimiter: &str) -> String {
    PLANTS.replace(", ", "\0").replace(',', delimiter).replace('\0', ", ")
}

#[test]
fn the_clean_table_has_the_values_that_it_spells() {
    let (plants, _) = read(PLANTS, "grew").unwrap();
    let nan = f64::NAN;
    assert_same(&plants.columns[0], Column::Numbers(vec![1.5, 2.25, nan, 0.125, -3.5, 10.0]));
    assert_eq!(plants.columns[2], Column::Codes(vec![0, 2, 1, Column::MISSING, 0, 3]));
    assert_eq!(plants.columns[3], Column::Codes(vec![1, 0, 1, 0, Column::MISSING, 1]));
    assert_eq!(plants.columns[4], Column::LeftOut);
    assert_eq!(plants.labels, Labels::Classes(vec![1, 0, 1, 0, 1, 0]));
}

#[test]
fn any_delimiter_with_or_without_spaces() {
    for delimiter in [";", "\t", "|", ", ", " ; "] {
        assert_plants(with_delimiter(delimiter));
    }
    assert_plants(format!("sep=;\n{}", with_delimiter(";")));
}

#[test]
fn any_line_ends_empty_rows_and_trailing_separators() {
    for end in ["\r\n", "\r", "\r\r\n", "\n\n", ",\n", "\n,,,,,\n", "\n  \n"] {
        assert_plants(PLANTS.replace('\n', end));
    }
    assert_plants(PLANTS.trim_end());
}

#[test]
fn byte_order_marks_decomposed_accents_and_gzip() {
    let marked = format!("\u{feff}{PLANTS}");
    assert_plants(&marked);
    assert_plants(Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_plants(Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes)));
    assert_plants(PLANTS.replace('è', "e\u{300}"));
    let (start, end) = PLANTS.as_bytes().split_at(50);
    assert_plants([gzip(start), gzip(end)].concat());
    assert_fails(read(&gzip(PLANTS.as_bytes())[..90], "grew"), &["cut short"]);
}

#[test]
fn other_encodings_must_be_named() {
    let latin: Vec<u8> = PLANTS.chars().map(|c| c as u8).collect();
    assert_fails(read(&latin, "grew"), &["line 7", "--encoding"]);
    let unmarked = Vec::from_iter(PLANTS.encode_utf16().flat_map(u16::to_le_bytes));
    assert_fails(read(unmarked, "grew"), &["--encoding"]);
    let options = ReadOptions { encoding: "latin-1".parse().ok(), ..Default::default() };
    let (named, _) = read_with(latin, &options, &Roles::new("grew")).unwrap();
    assert_same(named, read(PLANTS, "grew").unwrap().0);
}

#[test]
fn decimal_commas_and_thousands_marks() {
    let german = with_delimiter(";").replace('.', ",").replace("1200", "1.200");
    assert_says(&assert_plants(german), &["decimal commas", "height"]);
    assert_plants(PLANTS.replace("1200", "\"1,200\""));
}

#[test]
fn a_comma_that_could_be_either_mark_is_asked_about() {
    let file = "x;y\n1,234;a\n2,500;b\n";
    assert_fails(read(file, "y"), &["line 2", "--decimal point if it is 1234", "1.234"]);
    let options = ReadOptions { decimal: Some(DecimalMark::Comma), ..Default::default() };
    let (dataset, _) = read_with(file, &options, &Roles::new("y")).unwrap();
    assert_eq!(dataset.columns[0], Column::Numbers(vec![1.234, 2.5]));
}

#[test]
fn titles_units_and_repeated_headers_are_skipped_with_a_note() {
    let (header, rows) = PLANTS.split_once('\n').unwrap();
    let (first, later) = rows.split_once('\n').unwrap();
    for title in ["Seedlings\n\n", "Seedlings,,,,,\n,,,,,\n", "Exported,2024\nBy,me\n", "# A, B\n"]
    {
        assert_says(&assert_plants(format!("{title}{PLANTS}")), &["titles", "line 1"]);
    }
    assert_says(&assert_plants(format!("{header}\ncm,count,,,,\n{rows}")), &["units", "line 2"]);
    for title in ["", "\nSecond bed\n", ",,,,,\nSecond bed,,,,,\n"] {
        let notes = assert_plants(format!("{header}\n{first}\n{title}{header}\n{later}"));
        assert_says(&notes, &["1 row repeating the column names"]);
    }
}

#[test]
fn totals_and_footnotes_are_skipped_with_a_note() {
    for totals in ["Total,1225,,,,\n", ",,,,,\nSum,1225,,,,\nAverage,204.2,,,,\n"] {
        assert_says(&assert_plants(format!("{PLANTS}{totals}")), &["of totals"]);
    }
    for footnote in ["\nSource: the garden\n", ",,,,,\nSource: the garden,,,,,\n"] {
        assert_says(&assert_plants(format!("{PLANTS}{footnote}")), &["line 9"]);
    }
    let (classes, _) = read("y,x\na,1\nb,2\n,\nSource: the garden,\n", "y").unwrap();
    assert_eq!(classes.target.classes, ["a", "b"]);
}

#[test]
fn a_level_that_is_named_like_totals_is_data() {
    for ending in ["average,9\n", "Total,8\nTotal,9\n"] {
        let (dataset, notes) = read(format!("y,x\ngood,2\npoor,3\n{ending}"), "y").unwrap();
        assert_eq!((dataset.target.classes.len(), &*notes), (3, ""));
    }
}

#[test]
fn a_row_of_sums_needs_no_label() {
    let (dataset, notes) = read("k,x,y\na,2,1.5\nb,3,2.5\na,4,2\nb,2,1\n,11,7\n", "y").unwrap();
    assert_eq!(dataset.labels, Labels::Values(vec![1.5, 2.5, 2.0, 1.0]));
    assert_says(&notes, &["1 row of totals (line 6)"]);
}

#[test]
fn a_first_row_of_data_is_never_taken_for_names() {
    let rows = PLANTS.split_once('\n').unwrap().1;
    assert_fails(read(rows, "6"), &["line 1", "--no-header"]);
    assert_fails(read("red,big,yes\nred,small,no\nblue,big,yes\n", "3"), &["--no-header"]);
    let options = ReadOptions { header: Header::Absent, ..Default::default() };
    let (dataset, _) = read_with(rows, &options, &Roles::new("6")).unwrap();
    assert_same(dataset.columns, read(PLANTS, "grew").unwrap().0.columns);
    assert_eq!(read("2019,2020,y\n5,6,a\n7,8,b\n", "y").unwrap().0.features[0].name, "2019");
}

#[test]
fn broken_rows_are_refused_where_they_stand() {
    assert_fails(read("a,b,y\n1,2,x\n1,x\n", "y"), &["line 3", "2 cells", "--pad"]);
    assert_fails(read("a,b,y\n1,2,x\n1,2,x\n1,2,3,x\n", "y"), &["line 4", "4 cells"]);
    assert_fails(read("a,b,y\n1,2,x\n3;4;z\n5,6,x\n", "y"), &["line 3", "1 cell"]);
    assert_fails(read("a,y\n1,\"x\n2,z\n3,\"w\"\n", "y"), &["line 2", "quote"]);
    assert_fails(read("", "y"), &["no rows"]);
    assert_fails(read("a,y\n", "y"), &["no rows"]);
}

#[test]
fn quotes_hold_separators_quotes_and_line_breaks() {
    let file = "x,y\r\n1,\"a,\"\"b\"\"\"\r\n2, \"c\r\nd\" \r\n3,5\" nail\r\n4,\"c\nd\"\r\n";
    assert_eq!(read(file, "y").unwrap().0.target.classes, ["5\" nail", "a,\"b\"", "c\nd"]);
}

#[test]
fn many_rows_keep_every_level_and_number() {
    let level = |row: usize| format!("k{}{}", "é-".repeat(row % 11), row % 13);
    let number = |row: usize| format!("{:.*}", row % 9, (row as f64 - 2_000.0) / 7.0);
    let rows = (0..4_000).map(|row| format!("\"{}\",{}\n", level(row), number(row)));
    let (dataset, _) = read(format!("x,y\n{}", rows.collect::<String>()), "y").unwrap();
    let name = |row| dataset.features[0].level_name(dataset.columns[0].slot(row) as u32);
    assert!((0..4_000).all(|row| name(row) == level(row)));
    let numbers = (0..4_000).map(|row| number(row).parse().unwrap());
    assert!(dataset.labels == Labels::Values(numbers.collect()));
}

#[test]
fn chunks_are_cut_between_rows_on_any_number_of_threads() {
    const ROWS: u32 = 30_000;
    let mut file = String::from("y,remark\n");
    for row in 0..ROWS {
        let remark = ["\"one\n2,two\n\"\"3\"\",\n\"", "5\" nail", "\"\""][row as usize % 3];
        writeln!(file, "{row}.5,{remark}").unwrap();
    }
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (dataset, _) = pool.install(|| read(&file, "y")).unwrap();
        let labels = (0..ROWS).map(|row| f64::from(row) + 0.5).collect();
        let codes = (0..ROWS).map(|row| [1, 0, Column::MISSING][row as usize % 3]).collect();
        assert!(dataset.labels == Labels::Values(labels));
        assert!(dataset.columns == [Column::Codes(codes)]);
    }
    assert_fails(read(file + "1,2,3\n", "y"), &["line 60002"]);
}

#[test]
fn formats_that_are_not_read_are_named() {
    assert_fails(read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "y"), &[".xls"]);
    assert_fails(read(b"\x28\xb5\x2f\xfd\x04", "y"), &["zstd"]);
    assert_eq!(read("PAR1,y\n1,a\n", "y").unwrap().0.features[0].name, "PAR1");
}
