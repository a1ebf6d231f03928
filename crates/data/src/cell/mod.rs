//! What the text of one cell can mean.

mod date;
mod missing;
mod number;
mod profile;

use unicode_normalization::UnicodeNormalization;

pub(crate) use date::{is_date_or_time, is_packed_date};
pub(crate) use missing::Missing;
pub use number::DecimalMark;
pub(crate) use number::{
    Notation, any_number, is_plain_integer, is_zero_padded, plain_number, short_decimal, spell,
};
pub(crate) use profile::{Evidence, Profile};

/// `true` or `false` in any letter case. `yes` and `no` are levels.
pub(crate) fn boolean(text: &str) -> Option<bool> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

pub(crate) fn spell_boolean(truth: bool) -> &'static str {
    if truth { "true" } else { "false" }
}

/// The one spelling of a text whose accents may be stored apart from their letters.
pub(crate) fn composed(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// Whether a cell shows nothing.
pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}
