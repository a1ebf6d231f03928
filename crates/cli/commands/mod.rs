//! One module per command.

pub mod compile;
pub mod eval;
pub mod import;
pub mod predict;
pub mod shell;
pub mod show;
pub mod train;
pub mod verify;
