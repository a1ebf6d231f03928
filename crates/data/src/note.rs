//! What reading decided by itself, for the user to check.

use std::fmt::{self, Display, Formatter};

use crate::Place;

/// A decision that the user did not ask for, and may want to change.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant is described by its text")]
#[non_exhaustive]
pub enum Note {
    Sheet {
        name: String,
        others: Vec<String>,
    },
    Skipped {
        what: &'static str,
        count: usize,
        first: Place,
    },
    EmptyRowsKept {
        count: usize,
        first: Place,
    },
    Renamed {
        name: String,
        to: String,
    },
    DecimalCommas {
        columns: Vec<String>,
    },
    Percentages {
        columns: Vec<String>,
    },
    CodesAsNumbers {
        columns: Vec<String>,
    },
    LeftOut {
        reason: String,
        columns: Vec<String>,
    },
    NumbersAsLevels {
        column: String,
        text: String,
    },
    TextAsMissing {
        column: String,
        count: usize,
        text: String,
    },
    StandIn {
        columns: Vec<String>,
        text: String,
    },
    CodeNotMissing {
        column: String,
    },
    Lookalikes {
        column: String,
        first: String,
        second: String,
    },
    NotInModel {
        columns: Vec<String>,
    },
    ByPosition {
        first_feature: String,
        first_column: String,
    },
    Unseen {
        column: String,
        count: usize,
        first: Option<(String, Place)>,
        unrecorded: Option<String>,
    },
    NewClasses {
        classes: Vec<String>,
    },
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sheet { name, others } => {
                write!(f, "read the sheet {}; --sheet can choose {}", Quoted(name), List(others))
            }
            Self::Skipped { what, count, first } => {
                write!(f, "skipped {} {what} ({})", plural(*count, "row"), First(*count, *first))
            }
            Self::EmptyRowsKept { count, first } => write!(
                f,
                "read {} as missing values ({})",
                plural(*count, "empty row"),
                First(*count, *first)
            ),
            Self::Renamed { name, to } => {
                write!(f, "two columns are named {}; the later is {}", Quoted(name), Quoted(to))
            }
            Self::DecimalCommas { columns } => {
                write!(f, "read decimal commas in {}", List(columns))
            }
            Self::Percentages { columns } => {
                write!(f, "read percentages as fractions (25% is 0.25) in {}", List(columns))
            }
            Self::CodesAsNumbers { columns } => write!(
                f,
                "read cells such as 007 as numbers in {}; --categorical keeps them as codes",
                List(columns)
            ),
            Self::LeftOut { reason, columns } if reason == "dates or times" => write!(
                f,
                "left out {} ({reason}); make numbers of them, such as days, or use --categorical",
                List(columns)
            ),
            Self::LeftOut { reason, columns } => write!(
                f,
                "left out {} ({reason}); --categorical or --numeric keeps a column",
                List(columns)
            ),
            Self::NumbersAsLevels { column, text } => write!(
                f,
                "{} is a category, because it holds {} as well as numbers; --numeric or --na-also \
                 can make it a number",
                Quoted(column),
                Quoted(text)
            ),
            Self::TextAsMissing { column, count, text } => write!(
                f,
                "read {} of text in {} as missing, such as {}",
                plural(*count, "cell"),
                Quoted(column),
                Quoted(text)
            ),
            Self::StandIn { columns, text } => write!(
                f,
                "{text} recurs far from the other numbers in {}; if it means missing, use --na-also={text}",
                List(columns)
            ),
            Self::CodeNotMissing { column } => write!(
                f,
                "\"NA\" in {} is read as a code like the others there; --na-also NA makes it missing",
                Quoted(column)
            ),
            Self::Lookalikes { column, first, second } => write!(
                f,
                "{} has both {} and {}, which differ only in letter case or punctuation and are \
                 kept apart",
                Quoted(column),
                Quoted(first),
                Quoted(second)
            ),
            Self::NotInModel { columns } => {
                write!(f, "ignored {}, which the --like model does not have", List(columns))
            }
            Self::ByPosition { first_feature, first_column } => write!(
                f,
                "matched columns by position, starting with {} as {}",
                Quoted(first_column),
                Quoted(first_feature)
            ),
            Self::Unseen { column, count, first, unrecorded } => {
                let column = Quoted(column);
                let example = first
                    .as_ref()
                    .map(|(text, place)| format!(", such as {} on {place}", Quoted(text)));
                let unseen = (*count > 0).then(|| {
                    let (rows, example) = (plural(*count, "row"), example.unwrap_or_default());
                    format!("{column} has a level that the model has not seen in {rows}{example}")
                });
                let unrecorded = unrecorded.as_ref().map(|text| {
                    format!(
                        "read {} in {column} as missing, but the model does not record that \
                         spelling, so generated code would take it for unseen; `treecast import \
                         --missing {}` records it",
                        Quoted(text),
                        argument(text)
                    )
                });
                f.write_str(&Vec::from_iter(unseen.into_iter().chain(unrecorded)).join("; "))
            }
            Self::NewClasses { classes } => {
                write!(f, "the data has classes that the model lacks: {}", List(classes))
            }
        }
    }
}

struct First(usize, Place);

impl Display for First {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.0 > 1 { "first on " } else { "" }, self.1)
    }
}

/// A user's text, shortened and with control characters escaped, so that a terminal can show it.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(60) {
            Some((end, _)) => write!(f, "{:?}…", &self.0[..end]),
            None => write!(f, "{:?}", self.0),
        }
    }
}

/// The first few of some names.
pub(crate) struct List<'a>(pub &'a [String]);

impl Display for List<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        for (index, name) in self.0.iter().take(SHOWN).enumerate() {
            write!(f, "{}{}", if index > 0 { ", " } else { "" }, Quoted(name))?;
        }
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            rest => write!(f, " and {rest} more"),
        }
    }
}

pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A user's text as one argument of a shell command that a message suggests.
pub(crate) fn argument(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    if text.chars().all(is_plain) {
        text.into()
    } else if text.contains(|c: char| c.is_control() || c == '\'') || text.len() > 60 {
        "…".into()
    } else {
        format!("'{text}'")
    }
}
