//! A data frame, as Python hands it over.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use treecast_data::Values;

/// Named columns.
pub type Frame<'py> = Vec<(String, Column<'py>)>;

#[derive(FromPyObject)]
pub enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    /// Distinct texts, and an index into them per row. One that is out of range is missing.
    Texts(Vec<String>, PyReadonlyArray1<'py, u32>),
}

pub fn columns(frame: Frame<'_>) -> Vec<(String, Values)> {
    let values = |column| match column {
        Column::Numbers(numbers) => Values::Numbers(numbers.as_array().to_vec()),
        Column::Texts(texts, codes) => Values::Texts { texts, codes: codes.as_array().to_vec() },
    };
    frame.into_iter().map(|(name, column)| (name, values(column))).collect()
}
