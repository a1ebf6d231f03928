//! Why a generated file differs from what would be generated now.

use std::fmt;

use super::{Stamp, comment_json};

/// The first difference between a file and its fresh text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Staleness {
    /// The file has no stamp.
    Foreign,
    /// Its model had another fingerprint.
    Model,
    /// It was made with these other options, as its stamp spells them.
    Options(String),
    /// It was made by this other release.
    Version(String),
    /// The stamps agree, and the rest does not.
    Edited,
}

impl Staleness {
    /// `None` if `file` is up to date. Line endings do not count, since git may change them.
    pub fn of(file: &str, fresh: &str) -> Option<Self> {
        if file.lines().eq(fresh.lines()) {
            return None;
        }
        Some(match Stamp::read(file).zip(Stamp::read(fresh)) {
            None => Self::Foreign,
            Some((old, new)) if old.fingerprint != new.fingerprint => Self::Model,
            Some((old, new)) if old.options != new.options => {
                Self::Options(comment_json(&old.options))
            }
            Some((old, new)) if old.version != new.version => Self::Version(old.version),
            Some(_) => Self::Edited,
        })
    }
}

impl fmt::Display for Staleness {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => write!(formatter, "treecast did not write it"),
            Self::Model => write!(formatter, "it was made from another model"),
            Self::Options(options) => {
                write!(formatter, "it was made with other options, {options}")
            }
            Self::Version(version) => write!(formatter, "it was made by treecast {version}"),
            Self::Edited => write!(formatter, "it has been edited"),
        }
    }
}
