//! A category's or boolean's column. Whatever its type, it is matched as text.

use std::collections::{BTreeMap, HashMap, HashSet};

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
                let aliases = levels.aliases();
                levels.accept_numbers();
                levels.accept(aliases);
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

    /// A column of doubles or decimals writes the level `2` as `2.0` or `2.00`, and `1.5` as `1.50`.
    fn accept_numbers(&mut self) {
        let levels = || self.feature.level_names();
        let are_numbers = levels().all(|level| level.parse::<f64>().is_ok());
        let has_fractions = levels().any(|level| without_padding(level).contains('.'))
            && !levels().any(|level| level.contains(['e', 'E']));
        if let (true, Some(pattern)) = (are_numbers && has_fractions, self.grammar.without_padding)
        {
            self.respell(pattern, |text| without_padding(text).into());
        } else if are_numbers {
            self.respell(self.grammar.without_zero_fraction, |text| {
                let whole = text.strip_suffix('0').map(|rest| rest.trim_end_matches('0'));
                whole.and_then(|rest| rest.strip_suffix('.')).unwrap_or(text).into()
            });
        }
    }

    /// The other texts under which a level can arrive, but for those that two levels share.
    fn aliases(&self) -> Vec<(String, Value)> {
        let mut aliases = BTreeMap::new();
        for (text, meaning) in &self.meanings {
            for alias in aliases_of(text) {
                let claim = aliases.entry(alias).or_insert(Some(*meaning));
                *claim = claim.filter(|other| other == meaning);
            }
        }
        aliases.into_iter().filter_map(|(alias, meaning)| Some((alias, meaning?))).collect()
    }

    /// Adds those of `aliases` that mean nothing yet.
    fn accept(&mut self, mut aliases: Vec<(String, Value)>) {
        let known = HashSet::<&String>::from_iter(self.meanings.iter().map(|(text, _)| text));
        aliases.retain(|(alias, _)| !known.contains(alias));
        self.meanings.extend(aliases);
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
        let (mut changed, mut known) = (Vec::new(), HashMap::new());
        for (text, meaning) in self.meanings.iter().map(|(text, is)| (change(text), *is)) {
            match known.insert(text.clone(), meaning) {
                None => changed.push((text, meaning)),
                Some(other) if other == meaning => {}
                Some(_) => return,
            }
        }
        (self.text, self.meanings) = (fill(pattern, &self.text), changed);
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

fn without_padding(text: &str) -> &str {
    if text.contains('.') && text.ends_with('0') {
        let trimmed = text.trim_end_matches('0');
        trimmed.strip_suffix('.').unwrap_or(trimmed)
    } else {
        text
    }
}

/// How engines write a level such as `True` or `1.50`, once they have loaded it as a boolean or a
/// number.
fn aliases_of(level: &str) -> Vec<String> {
    if let Some([word, digit, _]) = BOOLEANS.iter().find(|it| level.eq_ignore_ascii_case(it[0])) {
        return vec![(*word).into(), (*digit).into()];
    }
    let trimmed = without_padding(level);
    let is_shortest = level.parse::<f64>().is_ok_and(|number| number.to_string() == trimmed);
    if !level.contains('.') || !is_shortest {
        return Vec::new();
    }
    // Some engines drop only a single zero after the point, and leave the text `4.00` as it is.
    let as_it_is = level.contains(".00").then(|| level.to_owned());
    as_it_is.into_iter().chain([trimmed.to_owned()]).collect()
}
