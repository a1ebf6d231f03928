//! Reads a table as `train` would, and prints what each column became.
//!
//! ```sh
//! cargo run -p treecast-data --example columns -- examples/data/penguins.csv species
//! ```

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use treecast_data::{ReadOptions, Roles, Table};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, target] = &arguments[..] else { return Err("expected FILE and TARGET".into()) };
    let table = Table::open(path, &ReadOptions::default())?;
    let (dataset, notes) = table.into_dataset(&Roles::new(target))?;

    notes.iter().for_each(|note| eprintln!("note: {note}"));
    let mut out = BufWriter::new(stdout());
    writeln!(out, "{} rows", dataset.row_count())?;
    for feature in &dataset.features {
        let kind = feature.left_out.as_deref().unwrap_or(feature.type_name());
        writeln!(out, "{}: {kind}", feature.name)?;
    }
    Ok(out.flush()?)
}
