//! A data frame, as Python hands it over.

use std::collections::HashMap;

use numpy::PyReadonlyArray1;
use numpy::ndarray::ArrayView1;
use pyo3::prelude::*;
use treecast_data::Values;
use treecast_model::{FeatureId, Model};

/// Named columns.
pub type Frame<'py> = Vec<(String, Column<'py>)>;

#[derive(FromPyObject)]
pub enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    /// Distinct texts, and an index into them per row. One that is out of range is missing.
    Texts(Vec<String>, PyReadonlyArray1<'py, u32>),
}

/// The column for each of the `used` slots, if all are plain numbers under their exact names. Such
/// a frame needs no matching or typing, and can be read in place.
pub fn as_slots<'a>(
    frame: &'a Frame<'_>,
    model: &Model,
    used: &[FeatureId],
) -> Option<Vec<(usize, ArrayView1<'a, f64>)>> {
    let by_name: HashMap<&str, _> = frame.iter().map(|(name, column)| (&**name, column)).collect();
    let slots = used.iter().map(|&id| {
        let feature = model.feature(id);
        let is_plain = feature.is_number() && feature.missing.is_empty();
        match by_name.get(&*feature.name)? {
            Column::Numbers(numbers) if is_plain => Some((id.index(), numbers.as_array())),
            _ => None,
        }
    });
    slots.collect::<Option<_>>().filter(|_| by_name.len() == frame.len() && !used.is_empty())
}

pub fn columns(frame: &Frame<'_>) -> Vec<(String, Values)> {
    let values = |column: &Column<'_>| match column {
        Column::Numbers(numbers) => Values::Numbers(numbers.as_array().to_vec()),
        Column::Texts(texts, codes) => {
            Values::Texts { texts: texts.clone(), codes: codes.as_array().to_vec() }
        }
    };
    frame.iter().map(|(name, column)| (name.clone(), values(column))).collect()
}
