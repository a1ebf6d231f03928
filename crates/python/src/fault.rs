//! Errors become exceptions, and notes become warnings.

use std::ffi::CString;
use std::fmt::Display;

use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(treecast, Error, PyValueError, "A model, table or option was refused.");
pyo3::create_exception!(treecast, Note, PyUserWarning, "Something to know about a result.");

pub fn raise(error: impl Into<anyhow::Error>) -> PyErr {
    Error::new_err(format!("{:#}", error.into()))
}

pub fn warn(py: Python<'_>, notes: impl IntoIterator<Item = impl Display>) -> PyResult<()> {
    // The caller of the package's function is one frame further out.
    const STACK_LEVEL: i32 = 2;
    notes.into_iter().try_for_each(|note| {
        let text = CString::new(note.to_string().replace('\0', "\\0"))?;
        PyErr::warn(py, &py.get_type::<Note>(), &text, STACK_LEVEL)
    })
}

/// The result of some work that the command shares, with its notes as warnings.
pub fn report<T>(py: Python<'_>, (result, notes): (anyhow::Result<T>, Vec<String>)) -> PyResult<T> {
    warn(py, notes)?;
    result.map_err(raise)
}
