//! Values that a query computes once for each row, and uses later.

use std::collections::HashSet;

use super::grammar::{Grammar, Staging, fill};

/// More columns than this go in a further stage. SQLite joins a stage's values with one operator
/// each, and those count towards its limit on an expression's depth.
const MOST_COLUMNS: usize = 200;

/// The stages of a query, each of which can use those before it.
pub(super) struct Stages {
    grammar: &'static Grammar,
    pub list: Vec<Stage>,
    /// Whether the next value may join the last stage.
    is_open: bool,
    taken: HashSet<String>,
    trees: usize,
}

pub(super) struct Stage {
    pub name: String,
    pub columns: Vec<Named>,
}

/// An expression and the name that it goes by.
pub(super) struct Named {
    pub name: String,
    pub value: String,
}

impl Stages {
    /// No stage or value will get one of the `taken` names.
    pub fn new<'a>(grammar: &'static Grammar, taken: impl Iterator<Item = &'a str>) -> Self {
        let taken = taken.map(str::to_lowercase).collect();
        Self { grammar, list: Vec::new(), is_open: false, taken, trees: 0 }
    }

    /// Makes the values so far available to the next.
    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Computes `value`, and returns what later stages call it. `about` goes into that name.
    pub fn add(&mut self, about: &str, value: String) -> String {
        self.add_unfenced(about, fill(self.grammar.fence, &value))
    }

    /// Like [`Self::add`], for a value that only fenced values or the final columns use.
    pub fn add_unfenced(&mut self, about: &str, value: String) -> String {
        let has_room = |stage: &Stage| stage.columns.len() < MOST_COLUMNS;
        if !(self.is_open && self.list.last().is_some_and(has_room)) {
            let name = self.claim(&format!("stage_{}", self.list.len() + 1));
            self.list.push(Stage { name, columns: Vec::new() });
            self.is_open = true;
        }
        let name = self.claim(about);
        let stage = self.list.last_mut().expect("an open stage");
        let reference = match self.grammar.staging {
            Staging::Ctes { .. } | Staging::LateralCtes => name.clone(),
            Staging::JsonEach => {
                format!("JSON_EXTRACT({}.value, '$[{}]')", stage.name, stage.columns.len())
            }
            _ => format!("{}.{name}", stage.name),
        };
        stage.columns.push(Named { name, value });
        reference
    }

    /// Like [`Self::add`], for one tree of a sum.
    pub fn add_tree(&mut self, value: String) -> String {
        self.trees += 1;
        self.add_unfenced(&format!("tree_{}", self.trees), value)
    }

    /// A name that needs no quotes, and that a user's column is unlikely to have.
    fn claim(&mut self, about: &str) -> String {
        const MOST_LETTERS: usize = 40;
        let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
        let stem = format!("tc_{}", String::from_iter(about.chars().take(MOST_LETTERS).map(plain)));
        free_name(&stem, |name| self.taken.insert(name.into()))
    }
}

/// `stem`, or else the first of `stem_2`, `stem_3` and so on that `claim` accepts.
pub(super) fn free_name(stem: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| claim(name))
        .expect("endless suffixes")
}
