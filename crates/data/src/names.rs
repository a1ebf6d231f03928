//! Column names: making them unique, and finding the column that a user or a model means.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::note::{List, Quoted};
use crate::{Error, Note};

/// The unique names of a table's columns.
pub(crate) struct Names {
    names: Vec<String>,
    by_loose_form: HashMap<String, Vec<usize>>,
    /// Says where else a column that is absent might be.
    pub elsewhere: Option<Note>,
}

/// A name without what programs change on the way: letter case, and the marks between words.
pub(crate) fn loose(name: &str) -> String {
    let blur = |c: char| if c.is_whitespace() || matches!(c, '.' | '-') { '_' } else { c };
    name.trim().nfc().flat_map(char::to_lowercase).map(blur).collect()
}

impl Names {
    /// Names a column that has no name by its position, and numbers a name that is repeated.
    pub fn new<'a>(written: impl Iterator<Item = &'a str>, notes: &mut Vec<Note>) -> Self {
        let mut names: Vec<String> = written.map(|name| name.trim().nfc().collect()).collect();
        let mut taken: HashSet<String> = names.iter().cloned().collect();
        let mut repeats = HashMap::new();
        for (index, name) in names.iter_mut().enumerate() {
            let count: &mut usize = repeats.entry(name.clone()).or_default();
            *count += 1;
            let mut unique = match (name.as_str(), *count) {
                ("", _) => Self::for_position(index),
                (_, 1) => continue,
                (_, count) => format!("{name}_{count}"),
            };
            while !taken.insert(unique.clone()) {
                unique.push('_');
            }
            if !name.is_empty() && *count == 2 {
                notes.push(Note::Renamed { name: name.clone(), to: unique.clone() });
            }
            *name = unique;
        }
        let mut by_loose_form = HashMap::<_, Vec<_>>::new();
        for (index, name) in names.iter().enumerate() {
            by_loose_form.entry(loose(name)).or_default().push(index);
        }
        Self { names, by_loose_form, elsewhere: None }
    }

    pub fn for_position(index: usize) -> String {
        format!("column_{}", index + 1)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn get(&self, column: usize) -> &str {
        &self.names[column]
    }

    /// The column with this name exactly, or else in another letter case, or else loosely.
    pub fn find(&self, name: &str) -> Result<Option<usize>, Error> {
        let Some(near) = self.by_loose_form.get(&loose(name)) else { return Ok(None) };
        let forms: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, loose];
        for form in forms {
            let wanted = form(&name.trim().nfc().collect::<String>());
            let mut found = near.iter().filter(|&&column| form(self.get(column)) == wanted);
            match (found.next(), found.next()) {
                (Some(&column), None) => return Ok(Some(column)),
                (Some(&first), Some(&second)) => {
                    let (first, second) = (self.get(first).into(), self.get(second).into());
                    return Err(Error::AmbiguousColumn { name: name.into(), first, second });
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The column that a user gave by name or by position.
    pub fn pick(&self, given: &str) -> Result<usize, Error> {
        let position = || given.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.len());
        self.find(given)?.or_else(position).ok_or_else(|| self.absent(given, |_| true))
    }

    /// The columns of a user's list, in which one entry may hold several.
    pub fn pick_all(&self, list: &[String]) -> Result<Vec<usize>, Error> {
        let mut columns = Vec::new();
        for entry in list {
            match self.find(entry)? {
                Some(column) => columns.push(column),
                None => {
                    for given in entry.split(',') {
                        columns.push(self.pick(given)?);
                    }
                }
            }
        }
        Ok(columns)
    }

    /// The error for a name that matches nothing. It suggests the nearest column that is free.
    pub fn absent(&self, name: &str, is_free: impl Fn(usize) -> bool) -> Error {
        // Comparing takes quadratic time, and the start of a name is enough to tell.
        let start = |name: &str| loose(name).chars().take(64).collect::<String>();
        let wanted = start(name);
        let nearest = (0..self.len())
            .filter(|&column| is_free(column))
            .map(|column| (strsim::jaro_winkler(&wanted, &start(self.get(column))), column))
            .reduce(|best, next| if next.0 > best.0 { next } else { best });
        let mut hint = match nearest {
            Some((likeness, column)) if likeness > 0.75 && self.len() > 1 => {
                format!("did you mean {}?", Quoted(self.get(column)))
            }
            _ if self.len() == 1 && self.elsewhere.is_none() => format!(
                "the only column is {} (--delimiter names the separator)",
                Quoted(self.get(0))
            ),
            _ => format!("the columns are {}", List(&self.names)),
        };
        hint.extend(self.elsewhere.iter().map(|note| format!(" ({note})")));
        Error::NoSuchColumn { name: name.into(), hint }
    }
}
