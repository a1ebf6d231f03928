//! One module per command.

pub mod show;
