//! `treecast._native`, the compiled half of the Python package.
//!
//! The Python half only takes objects apart into arrays and texts. `_native.pyi` declares what is
//! exported here.

mod convert;
mod fault;
mod frame;
mod model;
mod predict;
mod runner;
mod threads;
mod train;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        convert::{convert_estimator, convert_file},
        fault::{Error, Note},
        model::Model,
        runner::Answer,
        train::train,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `treecast` command, and returns its exit status.
    #[pyfunction]
    fn main(arguments: Vec<OsString>) -> u8 {
        treecast::main(arguments)
    }
}
