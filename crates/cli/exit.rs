//! The one way out: what a result prints, and the exit status that it gives.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use anstream::eprintln;

/// An error in how the command was called, rather than in what it was given to read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error that exits with status 2, as clap's own do.
pub fn usage(message: impl Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// Tells the user something that is not a result.
pub fn note(message: impl Display) {
    eprintln!("note: {message}");
}

pub fn status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    // The reader has seen enough, as `head` does.
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}
