//! Groups of options that several commands share.

pub mod source;
