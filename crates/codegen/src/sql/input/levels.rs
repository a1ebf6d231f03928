//! A category's or boolean's column. Whatever its type, it is matched as text.

use std::collections::HashSet;

use treecast_model::{Feature, FeatureKind, Value};

use super::{among, missing_texts};
use crate::lower::Check;
use crate::sql::grammar::{Grammar, fill};

/// How engines write a boolean as text, or the number that stands for it, by code.
const BOOLEANS: [[&str; 3]; 2] = [["false", "0", "0.0"], ["true", "1", "1.0"]];
/// The words that an engine may load as a boolean, by code.
const BOOLEAN_WORDS: [[&str; 2]; 2] = [["no", "f"], ["yes", "t"]];

pub(in crate::sql) struct Levels<'a> {
    grammar: &'static Grammar,
    feature: &'a Feature,
    /// The column as text, or NULL.
    pub text: String,
    /// Each text that is not unseen, and what it means. The empty text is among them.
    pub meanings: Vec<(String, Value)>,
}

impl<'a> Levels<'a> {
    pub fn new(grammar: &'static Grammar, feature: &'a Feature, column: &str) -> Self {
        let meaning = |(text, code): (&str, u32)| (text.to_owned(), feature.read(code.into()));
        let levels = feature.spellings().into_iter().map(meaning);
        let missing = missing_texts(feature).map(|text| (text.to_owned(), Value::Missing));
        let meanings = levels.chain(missing).collect();
        let mut levels = Self { grammar, feature, text: fill(grammar.to_text, column), meanings };
        match feature.kind {
            FeatureKind::Boolean { .. } => levels.accept_booleans(),
            _ => {
                levels.accept_numbers();
                levels.accept_words_loaded_as_booleans(column);
            }
        }
        levels.text = fill(grammar.bytewise, &levels.text);
        levels
    }

    fn accept_booleans(&mut self) {
        let is_usual =
            |(text, code): (&str, u32)| text.eq_ignore_ascii_case(self.feature.level_name(code));
        if self.feature.spellings().into_iter().all(is_usual) {
            self.respell("LOWER({})", str::to_lowercase);
        }
        for (texts, code) in BOOLEANS.into_iter().zip([0.0, 1.0]) {
            for text in texts {
                if self.meanings.iter().all(|(known, _)| known != text) {
                    self.meanings.push((text.into(), self.feature.read(code)));
                }
            }
        }
    }

    /// A column of doubles or decimals writes the level `2` as `2.0` or `2.00`.
    fn accept_numbers(&mut self) {
        if self.feature.level_names().all(|level| level.parse::<f64>().is_ok()) {
            self.respell(self.grammar.without_zero_fraction, |text| {
                let whole = text.strip_suffix('0').map(|rest| rest.trim_end_matches('0'));
                whole.and_then(|rest| rest.strip_suffix('.')).unwrap_or(text).into()
            });
        }
    }

    fn accept_words_loaded_as_booleans(&mut self, column: &str) {
        let word = |words: [&str; 2]| {
            let mut levels = self.feature.level_names();
            levels.find(|level| words.contains(&level.to_lowercase().as_str()))
        };
        let (Some(type_name), [Some(no), Some(yes)]) =
            (self.grammar.type_name, BOOLEAN_WORDS.map(word))
        else {
            return;
        };
        let (type_name, text) = (fill(type_name, column), &self.text);
        self.text = format!(
            "CASE WHEN {type_name} <> 'BOOLEAN' THEN {text} \
             WHEN {text} = 'true' THEN '{yes}' WHEN {text} = 'false' THEN '{no}' END"
        );
    }

    /// Changes the column's text and the known texts alike, unless that would confuse two of them.
    fn respell(&mut self, pattern: &str, change: fn(&str) -> String) {
        let mut changed =
            Vec::from_iter(self.meanings.iter().map(|(text, is)| (change(text), *is)));
        changed.dedup();
        let distinct = HashSet::<&String>::from_iter(changed.iter().map(|(text, _)| text)).len();
        if distinct == changed.len() {
            (self.text, self.meanings) = (fill(pattern, &self.text), changed);
        }
    }

    pub fn move_to_stage(&mut self, stage: impl FnOnce(String) -> String) {
        self.text = stage(std::mem::take(&mut self.text));
    }

    pub fn test(&self, present: &Check, missing: Option<bool>) -> String {
        let unseen_passes = present.passes(Value::Unseen);
        let is_listed = |meaning: Value| match meaning {
            Value::Missing => missing == Some(!unseen_passes),
            level => present.passes(level) != unseen_passes,
        };
        let listed = self.meanings.iter().filter(|(_, meaning)| is_listed(*meaning));
        let listed = Vec::from_iter(listed.map(|(text, _)| text));
        let text = match missing {
            Some(true) => format!("COALESCE({}, '')", self.text),
            _ => self.text.clone(),
        };
        if listed.is_empty() {
            return format!("1 = {}", u8::from(unseen_passes));
        }
        among(self.grammar, &text, &listed, !unseen_passes)
    }
}
