//! The one way out: what a result prints, and the exit status that it gives.

use std::cell::RefCell;
use std::fmt::Display;
use std::io;

use anstream::eprintln;

/// An error in how the command was called, rather than in what it was given to read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error that exits with status 2, as clap's own do.
pub fn usage(message: impl Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

thread_local! {
    /// Holds this thread's notes while it is inside [`with_notes`].
    static HELD_NOTES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Tells the user something that is not a result.
pub fn note(message: impl Display) {
    HELD_NOTES.with_borrow_mut(|held| match held {
        Some(notes) => notes.push(message.to_string()),
        None => eprintln!("note: {message}"),
    });
}

/// Does `work`, and returns its notes instead of printing them.
pub fn with_notes<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    HELD_NOTES.set(Some(Vec::new()));
    (work(), HELD_NOTES.take().unwrap_or_default())
}

pub fn status(result: anyhow::Result<()>) -> u8 {
    let Err(error) = result else { return 0 };
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    // The reader has seen enough, as `head` does.
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    eprintln!("error: {error:#}");
    if error.is::<Usage>() { 2 } else { 1 }
}
