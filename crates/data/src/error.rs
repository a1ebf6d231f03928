//! Why a table cannot be read, and what would settle it.

use std::io;

use crate::note::{Quoted, argument, plural};
use crate::{Place, limits};

/// Why a table cannot be read. Messages name the options of the `treecast` command.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant is described by its message")]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Io(io::Error),
    #[error("{0}")]
    Format(String),
    #[error("the file is {0}; the formats are CSV and TSV (plain or gzipped), Parquet and xlsx")]
    Unsupported(&'static str),
    #[error("the {format} is damaged or cut short: {cause}")]
    Damaged { format: &'static str, cause: String },
    #[error("there is no sheet {name}; the sheets are {sheets}")]
    NoSuchSheet { name: String, sheets: String },
    #[error("the column {} holds lists, which no tree can read; use --ignore {}", Quoted(.0), argument(.0))]
    Lists(String),
    #[error(
        "{0} has a formula with no saved result; open the workbook in a spreadsheet and save it"
    )]
    PendingFormula(Place),
    #[error("the table has no rows")]
    NoRows,
    #[error(
        "{0} is not UTF-8 text; name the file's encoding, such as --encoding windows-1252 \
         (Excel in Western languages) or --encoding utf-16le"
    )]
    Encoding(Place),
    #[error("{0} opens a quote that is not closed; a quote inside a quoted cell is written \"\"")]
    OpenQuote(Place),
    #[error(
        "{0} looks like data rather than column names; use --no-header if it is, or else \
         --header-line {number}", number = match .0 { Place::Line(n) | Place::Row(n) => n }
    )]
    HeaderLooksLikeData(Place),
    #[error("--header-line {0} does not name a line with cells near the top of the table")]
    NoSuchHeader(u64),
    #[error(
        "{place} has only {}, and the table has {columns} columns; if the cells that are absent \
         are the last ones, use --pad", plural(*.cells, "cell")
    )]
    ShortRow { place: Place, cells: usize, columns: usize },
    #[error(
        "{place} has {cells} cells, and the table has {}; {}", plural(*.columns, "column"),
        match .place {
            Place::Line(_) => "put quotes around a cell that holds the separator, or name the \
                               right one with --delimiter",
            Place::Row(_) => "give the last column a name, or clear its cells",
        }
    )]
    LongRow { place: Place, cells: usize, columns: usize },

    #[error("there is no column {}; {hint}", Quoted(.name))]
    NoSuchColumn { name: String, hint: String },
    #[error(
        "there is no column {}, which the model predicts; name the column of labels with --target",
        Quoted(.0)
    )]
    NoTarget(String),
    #[error("{} could be the column {} or {}", Quoted(.name), Quoted(.first), Quoted(.second))]
    AmbiguousColumn { name: String, first: String, second: String },
    #[error("the column {} cannot be both {first} and {second}", Quoted(.column))]
    TwoRoles { column: String, first: &'static str, second: &'static str },
    #[error(
        "the model's {features} features are matched by position, and the table has {}; use \
         --ignore on those that are not features, or give the model the table's column names \
         with `import --feature-names`", plural(*.columns, "column")
    )]
    Positions { features: usize, columns: usize },
    #[error("no column is left to learn from beside the target {}", Quoted(.0))]
    NoFeatures(String),

    #[error("{place}: {} in the column {} is not a number; {advice}", Quoted(.text), Quoted(.column))]
    NotANumber { place: Place, column: String, text: String, advice: String },
    #[error("{place}: {} in the column {} is neither true nor false", Quoted(.text), Quoted(.column))]
    NotABoolean { place: Place, column: String, text: String },
    #[error("{0}: the target is infinite")]
    InfiniteTarget(Place),
    #[error("{place}: the weight is {found}, and must be a finite number of at least 0")]
    BadWeight { place: Place, found: String },
    #[error("the target {} has no values", Quoted(.0))]
    NoLabels(String),
    #[error("every row that has a target has a weight of 0")]
    NoWeight,
    #[error(
        "the target {} holds {values} different whole numbers, which could be classes or amounts; \
         use --task classification or --task regression", Quoted(.column)
    )]
    TaskNeeded { column: String, values: usize },
    #[error("--task differs from the task of the --like model")]
    TaskUnlike,
    #[error(
        "no value of the column {} is a class of the model: it has {}, and the model has {classes}; \
         `import --class-names` names the classes of another library's model",
        Quoted(.column), Quoted(.text)
    )]
    ForeignClasses { column: String, text: String, classes: String },

    #[error("the table has more than {} columns, which is the limit", limits::COLUMNS)]
    TooManyColumns,
    #[error("the table has more than {} rows, which is the limit", limits::ROWS)]
    TooManyRows,
    #[error("{0} has a cell of more than {limit} MiB, which is the limit", limit = limits::CELL_BYTES >> 20)]
    CellTooLong(String),
    #[error("{0} is longer than {limit} MiB, which is the limit", limit = limits::ROW_BYTES >> 20)]
    RowTooLong(Place),
    #[error("the column {} has more than {} different texts, which is the limit", Quoted(.0), limits::LEVELS)]
    TooManyLevels(String),
    #[error("the target {} has more than {} classes, which is the limit", Quoted(.0), limits::CLASSES)]
    TooManyClasses(String),
    #[error(
        "the file expands to more than {} times its size, which is the limit; if it is sound, \
         unpack it or save it as CSV first",
        limits::EXPANSION
    )]
    Expands,
}

impl Error {
    /// Whether the options are at fault, whatever the table holds.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::TwoRoles { .. } | Self::TaskUnlike)
    }
}

impl From<io::Error> for Error {
    /// Our own errors travel inside I/O errors through the decoders.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}
