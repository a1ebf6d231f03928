//! From a column's texts to sorted levels or classes.

use std::collections::HashMap;

use treecast_model::sort_levels;
use unicode_normalization::UnicodeNormalization;

use super::census::{Census, Meaning};
use crate::matching::Lookup;
use crate::{Column, Note, cell};

/// Named codes, one per row.
pub(super) struct Levels {
    pub names: Vec<String>,
    pub codes: Vec<u32>,
}

impl Census<'_> {
    /// Makes `NA` a level if it is one of the `known` ones, or stands among codes like it.
    pub(super) fn settle_na(&mut self, known: Option<&[String]>, notes: &mut Vec<Note>) {
        let is_code = self.missing.na_is_code_among(self.present().map(|(text, _)| text));
        for (code, text) in self.cells.texts.iter().enumerate() {
            if self.meanings[code] != Meaning::Missing || self.counts[code] == 0 {
                continue;
            }
            if known.is_some_and(|known| known.iter().any(|level| level == text)) {
                self.meanings[code] = Meaning::Word;
            } else if is_code && text == "NA" && known.is_none() {
                self.meanings[code] = Meaning::Word;
                notes.push(Note::CodeNotMissing { column: self.name.into() });
            }
        }
    }

    /// The `known` levels keep their codes, and new ones follow in sorted order.
    pub(super) fn into_levels(self, known: &[String], notes: &mut Vec<Note>) -> Levels {
        let earlier = Lookup::new(known.iter().map(String::as_str).zip(0..));
        let new = self.present().filter(|(text, _)| earlier.code(text).is_none());
        let mut new: Vec<String> = new.map(|(text, _)| cell::composed(text)).collect();
        sort_levels(&mut new);
        new.dedup();
        let names = [known, &new].concat();
        notes.extend(lookalikes(self.name, &names));

        let later: HashMap<&str, u32> =
            new.iter().map(String::as_str).zip(known.len() as u32..).collect();
        let code = |(text, &meaning): (&str, &Meaning)| {
            let code = earlier.code(text).or_else(|| later.get(&*cell::composed(text)).copied());
            code.filter(|_| meaning != Meaning::Missing).unwrap_or(Column::MISSING)
        };
        let by_code: Vec<u32> = self.cells.texts.iter().zip(&self.meanings).map(code).collect();
        Levels { names, codes: self.cells.into_codes(&by_code) }
    }
}

/// Points out the first two levels that a reader might take for one.
fn lookalikes(column: &str, names: &[String]) -> Option<Note> {
    let mut seen = HashMap::new();
    names.iter().find_map(|name| {
        let is_faint = |c: char| c.is_whitespace() || c.is_control() || c == '.';
        let plain: String = name.trim_end_matches(is_faint).trim_start().nfkc().collect();
        let first = seen.insert(plain.to_lowercase(), name)?.clone();
        Some(Note::Lookalikes { column: column.into(), first, second: name.clone() })
    })
}
