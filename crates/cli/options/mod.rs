//! Groups of options that several commands share.

pub mod columns;
pub mod ensemble;
pub mod learning;
pub mod matching;
pub mod reading;
pub mod source;
