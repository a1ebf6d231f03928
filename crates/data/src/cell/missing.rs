//! The texts that mean that a cell has no value.

use super::{DecimalMark, is_blank};
use crate::ReadOptions;

/// As R, pandas, databases, the UCI repository and spreadsheets write a missing value. `None` is
/// not here, because it is often a real answer. No text ends in a digit, which spares numbers
/// the search.
#[rustfmt::skip]
const USUAL: &[&str] = &[
    "NA", "N/A", "n/a", "N/a", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT", "null", "NULL", "Null",
    "\\N", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!",
    "#CALC!", "#FIELD!", "#BLOCKED!", "#UNKNOWN!", "#CONNECT!", "#BUSY!", "#DATA!", "#PYTHON!",
    // The same errors in German, French, Spanish and Russian.
    "#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡DIV/0!",
    "#¡VALOR!", "#¡REF!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!",
];

/// The usual spellings that a model records unasked, for generated code to know.
const COMMONEST: &[&str] = &["NA", "N/A", "NaN", "null", "NULL", "?"];

/// A list of texts that mean missing. A blank cell always does.
#[derive(Clone, Debug)]
pub(crate) struct Missing {
    chosen: Vec<String>,
    has_usual: bool,
}

impl Missing {
    pub fn new(options: &ReadOptions) -> Self {
        let chosen = options.missing.iter().flatten().chain(&options.also_missing);
        let chosen = chosen.map(|text| text.trim().into()).collect();
        Self { chosen, has_usual: options.missing.is_none() }
    }

    pub fn contains(&self, text: &str) -> bool {
        let is_usual = || !text.ends_with(|c: char| c.is_ascii_digit()) && USUAL.contains(&text);
        is_blank(text) || self.is_chosen(text) || self.has_usual && is_usual()
    }

    /// The commonest spellings, unless the user has replaced the usual list.
    pub fn commonest(&self) -> &'static [&'static str] {
        if self.has_usual { COMMONEST } else { &[] }
    }

    fn is_chosen(&self, text: &str) -> bool {
        self.chosen.iter().any(|spelling| spelling == text)
    }

    /// The numbers in the list, such as -999, each with its spelling.
    pub fn sentinels(&self) -> impl Iterator<Item = (&str, f64)> {
        self.chosen.iter().filter_map(|text| Some((text.as_str(), DecimalMark::Point.read(text)?)))
    }

    /// Whether `NA` stands for something, as for Namibia or North America, among these levels.
    pub fn na_is_code_among<'a>(&self, levels: impl Iterator<Item = &'a str>) -> bool {
        let (mut codes, mut others) = (0, 0);
        for level in levels {
            let is_code = level.len() == 2 && level.bytes().all(|byte| byte.is_ascii_uppercase());
            *(if is_code { &mut codes } else { &mut others }) += 1;
        }
        !self.is_chosen("NA") && codes >= 2 && codes >= others
    }
}
