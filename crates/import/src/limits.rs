//! Bounds on what a few bytes of a file can ask for. Everything else is bounded by the file's size.

use crate::Error;

/// The most of something that a model may have.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    most: usize,
    noun: &'static str,
    instead: &'static str,
}

pub(crate) const FEATURES: Limit =
    Limit { most: 1 << 20, noun: "features", instead: "train on the columns that matter" };

pub(crate) const CLASSES: Limit =
    Limit { most: 1 << 16, noun: "classes", instead: "train on fewer classes" };

pub(crate) const CODES: Limit = Limit {
    most: 1 << 20,
    noun: "category codes",
    instead: "number each column's categories from 0, without gaps",
};

/// For lists that a file implies and does not store.
pub(crate) const ENTRIES: Limit = Limit {
    most: 1 << 25,
    noun: "entries in its leaves or sets",
    instead: "train a smaller model",
};

impl Limit {
    /// Passes on a count that is within the limit.
    pub fn admit(self, count: usize) -> Result<usize, Error> {
        let Self { most, noun, instead } = self;
        if count > most {
            let what = format!("a model with {count} {noun} (the limit is {most})");
            return Err(Error::unsupported(what, instead));
        }
        Ok(count)
    }
}
