//! The kinds of file that a model compiles to.

use std::fmt;
use std::path::Path;

/// A kind of generated file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A module's items.
    Rust,
    /// C with `static inline` functions, to include.
    CHeader,
    /// C with external functions, to link.
    CSource,
    /// An expression or a query.
    Sql,
}

impl Language {
    /// Every language.
    pub const ALL: [Self; 4] = [Self::Rust, Self::CHeader, Self::CSource, Self::Sql];

    /// The language that a file's extension names, in any case.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|language| extension.eq_ignore_ascii_case(language.extension()))
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::CHeader => "h",
            Self::CSource => "c",
            Self::Sql => "sql",
        }
    }

    /// Whether it is either form of C.
    pub fn is_c(self) -> bool {
        matches!(self, Self::CHeader | Self::CSource)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Rust => "Rust",
            Self::CHeader | Self::CSource => "C",
            Self::Sql => "SQL",
        })
    }
}
