//! Columns that name or date their rows. A tree would learn them by heart, and learn nothing.

use treecast_model::Feature;

use super::census::{Census, distinct};
use crate::{Note, cell, names};

/// With fewer rows, cells that all differ are no sign of anything.
const FEWEST_ROWS: usize = 8;

/// What is known of the table around a column.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The number of rows, with those that were dropped.
    pub rows_read: usize,
    pub is_first: bool,
    pub has_header: bool,
    /// Whether the column is the only feature.
    pub alone: bool,
}

/// Why a column of numbers is not to be learned from, if it is not.
pub(super) fn of_numbers(name: &str, values: &[f64], context: Context) -> Option<&'static str> {
    let present = || values.iter().copied().filter(|value| !value.is_nan());
    if present().next().is_none() {
        return Some("no values");
    }
    let words = words(name);
    let has_word = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    // Spreadsheets count days from 1900; these are the years 1954 to 2064.
    let is_serial_date = |value: f64| (20_000.0..60_000.0).contains(&value);
    if present().all(cell::is_packed_date)
        || has_word(&["date", "datetime", "datum"]) && present().all(is_serial_date)
    {
        return Some("dates");
    }
    if context.alone {
        return None;
    }
    let is_unnamed =
        name == names::Names::for_position(0) || words.first().is_some_and(|w| w == "unnamed");
    let is_named_id = words.last().is_some_and(|word| ["id", "uid"].contains(&word.as_str()));
    let is_named_index = matches!(
        words.concat().as_str(),
        "" | "index"
            | "idx"
            | "row"
            | "rowid"
            | "rownames"
            | "rownumber"
            | "rownum"
            | "no"
            | "nr"
            | "sno"
            | "obs"
    );
    let are_whole = || present().all(|value| value.fract() == 0.0);
    let is_named_number = has_word(&["number", "no", "nr", "num"]);
    let counts_rows = || {
        present().is_sorted_by(|a, b| a < b)
            && present().count() * 10 >= values.len() * 9
            && present().all(|n| n >= 0.0 && (is_named_number || n <= context.rows_read as f64))
            && are_whole()
    };
    let is_likely = is_named_id || is_named_index || context.is_first && values.len() >= 20;
    if (is_likely || is_unnamed && values.len() >= FEWEST_ROWS) && values.len() > 2 && counts_rows()
    {
        return Some("row numbers");
    }
    let is_id = (is_named_id || is_named_index || is_unnamed && context.has_header)
        && values.len() >= FEWEST_ROWS
        && are_whole()
        && {
            let count = distinct(present().take(100_000), usize::MAX);
            let counted = values.len().min(100_000);
            // IDs that repeat, as a subject's does, still give away a table that is sorted.
            count * 20 >= counted * 19 || count * 5 >= counted && present().is_sorted()
        };
    is_id.then_some("IDs")
}

/// Why a column of text is not to be learned from, if it is not.
pub(super) fn of_texts(census: &Census, context: Context) -> Option<&'static str> {
    let count = census.present().count();
    let rows: usize = census.present().map(|(_, rows)| rows).sum();
    let sample = || census.present().map(|(text, _)| text).take(200);
    let words: usize = sample().map(|text| text.split_whitespace().count()).sum();
    let is_wordy = words >= 5 * sample().count();
    if census.holds_dates() {
        Some("dates or times")
    } else if rows < FEWEST_ROWS || context.alone && !census.cells.overflowed() {
        None
    } else if is_wordy && (count * 5 > rows && count > 20 || count == rows) {
        Some("free text")
    } else if count == rows || count * 4 > rows * 3 && count > 20 {
        Some("IDs")
    } else {
        census.cells.overflowed().then_some("too many levels")
    }
}

/// The words of `PassengerId`, `passenger_id` or `Passenger ID`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lowercase = false;
    for c in name.chars() {
        if !c.is_alphanumeric() || c.is_uppercase() && after_lowercase {
            words.push(String::new());
        }
        let word = words.last_mut().expect("starts with one");
        word.extend(c.to_lowercase().filter(|c| c.is_alphanumeric()));
        after_lowercase = c.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// One note for each reason that some features were left out for.
pub(super) fn notes<'a>(features: impl Iterator<Item = &'a Feature>) -> impl Iterator<Item = Note> {
    let mut by_reason = std::collections::BTreeMap::<_, Vec<String>>::new();
    for feature in features {
        if let Some(reason) = &feature.left_out {
            by_reason.entry(reason.clone()).or_default().push(feature.name.clone());
        }
    }
    by_reason.into_iter().map(|(reason, columns)| Note::LeftOut { reason, columns })
}
