//! Past a stated limit, a table is refused without being read to its end.

use std::io::{Read, repeat};

use treecast_data::{ReadOptions, Roles, Table};

use crate::support::*;

#[test]
fn columns_and_cells() {
    assert_fails(read(",".repeat(100_002), "y"), &["100000 columns"]);
    assert_fails(
        read(format!("x,y\n{},a\n", "w".repeat((1 << 20) + 1)), "y"),
        &["line 2", "1 MiB"],
    );
}

#[test]
fn a_row_without_end() {
    let table = Table::from_reader(b"x,y\n1,a\n".chain(repeat(b'w')), &ReadOptions::default());
    assert_fails(table.and_then(|t| t.into_dataset(&Roles::new("y"))), &["line 3", "16 MiB"]);
}

#[test]
fn levels_and_classes() {
    let rows =
        |count: u32| (0..count).map(|row| format!("k{row},{}\n", row % 2)).collect::<String>();
    assert_fails(read(format!("y,x\n{}", rows(2_001)), "y"), &["2000 classes"]);
    let roles = Roles { categorical: strings(["x"]), ..Roles::new("y") };
    let result = read_with(format!("x,y\n{}", rows(100_001)), &ReadOptions::default(), &roles);
    assert_fails(result, &["\"x\"", "100000 different texts"]);
}

#[test]
fn gzip_that_expands_absurdly() {
    let megabyte = gzip(format!("{},a\n", "w".repeat(1 << 12)).repeat(1 << 8).as_bytes());
    let file = [gzip(b"x,y\n"), megabyte.repeat(10_000)].concat();
    assert_fails(read(file, "y"), &["expands to more than 200 times"]);
}
