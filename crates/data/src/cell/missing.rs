//! The texts that mean that a cell has no value.

use super::{DecimalMark, is_blank};

/// As R, pandas, databases, the UCI repository and spreadsheets write a missing value. `None` is
/// not here, because it is often a real answer.
#[rustfmt::skip]
const USUAL: &[&str] = &[
    "NA", "N/A", "n/a", "N/a", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT", "null", "NULL", "Null",
    "\\N", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!",
    "#CALC!", "#FIELD!", "#BLOCKED!", "#UNKNOWN!", "#CONNECT!", "#BUSY!", "#DATA!", "#PYTHON!",
    // The same errors in German, French, Spanish and Russian.
    "#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡DIV/0!",
    "#¡VALOR!", "#¡REF!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!",
];

/// A list of texts that mean missing. A blank cell always does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Missing {
    /// The user's list, which replaces the usual one.
    chosen: Option<Vec<String>>,
}

impl Missing {
    pub fn new(chosen: Option<&[String]>) -> Self {
        Self { chosen: chosen.map(|texts| texts.iter().map(|text| text.trim().into()).collect()) }
    }

    pub fn contains(&self, text: &str) -> bool {
        is_blank(text)
            || match &self.chosen {
                Some(chosen) => chosen.iter().any(|spelling| spelling == text),
                None => USUAL.contains(&text),
            }
    }

    /// The numbers in the list, such as -999, each with its spelling.
    pub fn sentinels(&self) -> impl Iterator<Item = (&str, f64)> {
        let chosen = self.chosen.iter().flatten();
        chosen.filter_map(|text| Some((text.as_str(), DecimalMark::Point.read(text)?)))
    }

    /// Whether `NA` stands for something, as for Namibia or North America, among these levels.
    pub fn na_is_code_among<'a>(&self, levels: impl Iterator<Item = &'a str>) -> bool {
        let (mut codes, mut others) = (0, 0);
        for level in levels {
            let is_code = level.len() == 2 && level.bytes().all(|byte| byte.is_ascii_uppercase());
            *(if is_code { &mut codes } else { &mut others }) += 1;
        }
        self.chosen.is_none() && codes >= 2 && codes >= others
    }
}
