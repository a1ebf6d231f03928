//! Files to typed columns.

mod dataset;

pub use dataset::{Column, Dataset, Labels};
