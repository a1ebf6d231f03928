//! Reads a feature from its column, and spells tests on it.
//!
//! A test is true for the values that pass. For the others it is false or NULL, so it is never
//! negated: it goes after WHEN or WHERE as it stands.

mod levels;
mod number;

use treecast_model::Feature;

use super::grammar::Grammar;
use crate::lower::Check;
pub(super) use levels::Levels;
pub(super) use number::{Number, Refusal};

/// A feature's column, ready to be tested.
pub(super) enum Input<'a> {
    Number(Number),
    Levels(Levels<'a>),
}

impl<'a> Input<'a> {
    /// Reads the column that `column` spells. If it `is_read_once`, a longer reading costs nothing.
    pub fn new(
        grammar: &'static Grammar,
        feature: &'a Feature,
        column: &str,
        is_read_once: bool,
    ) -> Self {
        if feature.is_number() {
            Self::Number(Number::new(grammar, feature, column, is_read_once))
        } else {
            Self::Levels(Levels::new(grammar, feature, column))
        }
    }

    /// Has `stage` compute the reading once, and from then on tests the column that it names.
    pub fn move_to_stage(&mut self, stage: impl FnOnce(String) -> String) {
        match self {
            Self::Number(number) => number.move_to_stage(stage),
            Self::Levels(levels) => levels.move_to_stage(stage),
        }
    }

    /// What must be ruled out before any test is trusted.
    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Number(number) => number.refusal.as_ref(),
            Self::Levels(_) => None,
        }
    }

    /// `missing` says whether a missing value passes, unless none can get here.
    pub fn test(&self, present: &Check, missing: Option<bool>) -> String {
        match self {
            Self::Number(number) => number.test(present, missing),
            Self::Levels(levels) => levels.test(present, missing),
        }
    }
}

/// Joins tests with AND.
pub(super) fn all_of(tests: &[String]) -> String {
    // Brackets that a name or level brings about by holding the word do no harm.
    let needs_brackets = |test: &str| tests.len() > 1 && test.contains(" OR ");
    let term =
        |test: &String| if needs_brackets(test) { format!("({test})") } else { test.clone() };
    Vec::from_iter(tests.iter().map(term)).join(" AND ")
}

/// The texts that mean missing in a feature's column.
fn missing_texts(feature: &Feature) -> impl Iterator<Item = &str> {
    [""].into_iter().chain(feature.missing.iter().map(String::as_str))
}

/// Tests whether `value` is one of these texts, or else whether it is none of them.
fn among(grammar: &Grammar, value: &str, texts: &[impl AsRef<str>], is_among: bool) -> String {
    let literals = Vec::from_iter(texts.iter().map(|text| grammar.text(text.as_ref())));
    match (literals.as_slice(), is_among) {
        ([only], true) => format!("{value} = {only}"),
        ([only], false) => format!("{value} <> {only}"),
        (_, true) => format!("{value} IN ({})", literals.join(", ")),
        (_, false) => format!("{value} NOT IN ({})", literals.join(", ")),
    }
}
