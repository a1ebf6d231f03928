//! What the user can say about a table.

use std::str::FromStr;

use treecast_model::Model;

use crate::DecimalMark;

/// How a file is written. By default, all of it is told from the file's start.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The ASCII character between cells.
    pub delimiter: Option<u8>,
    /// The mark before a fraction.
    pub decimal: Option<DecimalMark>,
    /// The encoding of text that has no byte-order mark, if it is not UTF-8.
    pub encoding: Option<Encoding>,
    /// Where the column names are.
    pub header: Header,
    /// The texts that mean missing, in place of the usual ones. An empty cell always does.
    pub missing: Option<Vec<String>>,
    /// More texts that mean missing, beside the usual ones.
    pub also_missing: Vec<String>,
    /// Whether a row may stop short, leaving its last cells missing.
    pub pad: bool,
    /// The name, or the number from 1, of a workbook's sheet.
    pub sheet: Option<String>,
}

/// Where the column names are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// In the first row that is not a title.
    #[default]
    Find,
    /// On this line or sheet row, counted from 1.
    At(u64),
    /// Nowhere: the columns are `column_1`, `column_2` and so on.
    Absent,
}

/// A text encoding, parsed from a name such as `windows-1252` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let find = |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        // Python's names, such as `latin-1` and `utf-16-le`, have one hyphen more.
        let joined = name.rsplit_once('-').map(|(start, end)| [start, end].concat());
        find(name)
            .or_else(|| find(&joined?))
            .map(Self)
            .ok_or("expected a name such as windows-1252, latin1, utf-16le, shift_jis or gbk")
    }
}

/// What a model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// One of several classes.
    Classification,
    /// A number.
    Regression,
}

/// What each column is for in training.
///
/// A column is given by its name, in any letter case, or by its position from 1. One entry of a
/// list may hold several names with commas between them.
#[derive(Clone, Debug, Default)]
pub struct Roles<'a> {
    /// The column to predict.
    pub target: String,
    /// The task, if it is not to be told from the target.
    pub task: Option<Task>,
    /// The column of row weights.
    pub weight: Option<String>,
    /// Columns that are no part of the model.
    pub ignore: Vec<String>,
    /// Columns whose cells are levels, whatever they look like.
    pub categorical: Vec<String>,
    /// Columns read as numbers: a unit is dropped, and any other text is missing.
    pub numeric: Vec<String>,
    /// An earlier model whose features, level codes and class codes are kept.
    pub like: Option<&'a Model>,
}

impl Roles<'_> {
    /// Predicts `target` from every other column.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }
}

/// How a table's columns meet a model's features. Columns are given as in [`Roles`].
#[derive(Clone, Debug, Default)]
pub struct Matching {
    /// Columns that are not features, for a model that is matched by position.
    pub ignore: Vec<String>,
    /// Number columns in which a unit is dropped, and any other text is missing.
    pub numeric: Vec<String>,
    /// Whether to read also the features that no split reads, where the table has them.
    pub unused_features: bool,
}
