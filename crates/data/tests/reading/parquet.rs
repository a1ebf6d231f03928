//! Parquet as pandas, DuckDB and polars write it. `fixtures/make.py` made the files.

use treecast_model::Feature;

use crate::support::*;

#[test]
fn every_writer_and_codec_gives_the_table_that_csv_gives() {
    for name in ["pandas-snappy", "pandas-lz4", "spark-gzip", "polars-zstd", "duckdb-snappy"] {
        assert_plants(fixture(&format!("{name}.parquet")));
    }
}

#[test]
fn kept_values_of_every_type_lose_nothing() {
    let model = model_reading(vec![Feature::number("price"), Feature::number("single")], &[0, 1]);
    let cells = [
        ("price", "12.5"),
        ("wide", "-123456789012345678901.5"),
        ("moment", "2024-01-31 10:00:00.500"),
        ("clock", "18:00:00"),
        ("uuid", "550e8400-e29b-41d4-a716-446655440000"),
        ("big", "18446744073709551615"),
        ("single", "0.1"),
        ("address.town", "Ely"),
    ];
    let found = stream(fixture("types.parquet"), &model, &cells.map(|cell| cell.0)).unwrap();
    assert_eq!(found.kept, cells.map(|cell| cell.1));
    assert_eq!(found.slots, [12.5, f64::from(0.1f32)]);
    assert_fails(read(fixture("types.parquet"), "height"), &["lists", "--ignore tags"]);
}

#[test]
fn damage_anywhere_never_panics() {
    let file = fixture("duckdb-snappy.parquet");
    assert_fails(read(&file[..file.len() - 9], "grew"), &["damaged or cut short"]);
    let is_refused = |&at: &usize| {
        let mut damaged = file.clone();
        damaged[at] ^= 0x55;
        read(damaged, "grew").is_err()
    };
    assert!((0..file.len()).filter(is_refused).count() > file.len() / 10);
}
