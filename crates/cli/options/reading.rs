//! How a table is written, for every command that takes `DATA`.

use std::path::Path;

use anyhow::Context;
use clap::value_parser;
use treecast_data::{DecimalMark, Encoding, Error, Header, ReadOptions, Table};

use crate::exit::usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the table", about = None)]
pub struct ReadingArgs {
    /// The character between cells, or `tab` [default: whichever of , ; | and tab fits]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,

    /// The mark before a fraction: `point` or `comma` [default: whichever fits]
    #[arg(long, value_name = "MARK", value_parser = decimal_mark)]
    decimal: Option<DecimalMark>,

    /// The encoding of text that is neither UTF-8 nor marked UTF-16, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// The first row is data; name the columns column_1, column_2 and so on
    #[arg(long)]
    no_header: bool,

    /// The line or sheet row that holds the column names, counted from 1
    #[arg(long, value_name = "N", conflicts_with = "no_header")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    header_line: Option<u64>,

    /// The texts that mean missing, in place of NA, N/A, NaN, null, ? and spreadsheet errors
    #[arg(long, value_name = "TEXT,…", value_delimiter = ',', allow_hyphen_values = true)]
    na: Option<Vec<String>>,

    /// More texts that mean missing, such as -999 or unknown, beside the usual ones
    #[arg(long, value_name = "TEXT,…", value_delimiter = ',', allow_hyphen_values = true)]
    na_also: Vec<String>,

    /// Let a row stop short; its last cells are then missing
    #[arg(long)]
    pad: bool,

    /// A workbook's sheet, by name or by number from 1 [default: the first that holds a table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl ReadingArgs {
    /// Opens the table at `path` and gives it to `read`. An error names the file.
    pub fn read<'a, T>(
        &self,
        path: &Path,
        read: impl FnOnce(Table<'a>) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        Table::open(path, &self.options()).and_then(read).or_else(|error| fail(path, error))
    }

    pub fn options(&self) -> ReadOptions {
        let unnamed = if self.no_header { Header::Absent } else { Header::Find };
        ReadOptions {
            delimiter: self.delimiter,
            decimal: self.decimal,
            encoding: self.encoding,
            header: self.header_line.map_or(unnamed, Header::At),
            missing: self.na.clone(),
            also_missing: self.na_also.clone(),
            pad: self.pad,
            sheet: self.sheet.clone(),
        }
    }
}

/// Fails with an error from reading the table at `path`.
pub fn fail<T>(path: &Path, error: Error) -> anyhow::Result<T> {
    let error = if error.is_usage() { usage(error) } else { error.into() };
    let name = if path == "-" { Path::new("standard input") } else { path };
    Err(error).context(name.display().to_string())
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote, or `tab`"),
    }
}

fn decimal_mark(text: &str) -> Result<DecimalMark, &'static str> {
    match text {
        "point" | "." => Ok(DecimalMark::Point),
        "comma" | "," => Ok(DecimalMark::Comma),
        _ => Err("expected `point` or `comma`"),
    }
}
