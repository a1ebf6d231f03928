//! The layout of LightGBM's file: a header and a section per tree, all in `key=value` lines, then
//! the training parameters.

use std::fmt::Display;
use std::str::FromStr;

use crate::Error;

pub(super) struct File<'a> {
    pub header: Section<'a>,
    pub trees: Vec<Section<'a>>,
    /// The lines after the trees.
    trailer: Vec<&'a str>,
}

pub(super) struct Section<'a> {
    /// The tree's index. The header has none.
    tree: Option<usize>,
    entries: Vec<(&'a str, &'a str)>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let damaged = |cause: &dyn Display| Error::damaged("LightGBM text", cause);
        let mut lines = str::from_utf8(bytes).map_err(|cause| damaged(&cause))?.lines();
        let mut header = Section { tree: None, entries: Vec::new() };
        let mut trees: Vec<Section<'_>> = Vec::new();
        loop {
            let line =
                lines.next().ok_or_else(|| damaged(&"the file is cut short in its trees"))?;
            match line.split_once('=').unwrap_or((line, "")) {
                ("end of trees", _) => break,
                ("Tree", _) => trees.push(Section { tree: Some(trees.len()), entries: Vec::new() }),
                ("", _) => {}
                entry => trees.last_mut().unwrap_or(&mut header).entries.push(entry),
            }
        }
        let trailer: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
        // The level names come last, and must not be lost unnoticed.
        if trailer.contains(&"parameters:") && !trailer.contains(&"end of parameters") {
            return Err(damaged(&"the file is cut short in its parameters"));
        }
        let stated = header.text("tree_sizes").map(|sizes| sizes.split_ascii_whitespace().count());
        if let Some(stated) = stated.filter(|&stated| stated != trees.len()) {
            return Err(
                header.damaged(format!("it lists {stated} trees, and {} follow", trees.len()))
            );
        }
        Ok(Self { header, trees, trailer })
    }

    /// A training parameter, from its line `[name: value]`.
    pub fn parameter(&self, name: &str) -> Option<&'a str> {
        self.line_after(&format!("[{name}: "))?.strip_suffix(']')
    }

    /// The rest of the last line that starts with `prefix`.
    pub fn line_after(&self, prefix: &str) -> Option<&'a str> {
        self.trailer.iter().rev().find_map(|line| line.strip_prefix(prefix))
    }
}

impl<'a> Section<'a> {
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// The words under `key`. A key that is absent has none.
    pub fn words(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        // Only spaces part words: a feature's name may hold a tab.
        self.text(key).unwrap_or_default().split(' ').filter(|word| !word.is_empty())
    }

    pub fn list<T: FromStr>(&self, key: &str) -> Result<Vec<T>, Error> {
        self.words(key).map(|word| self.parse(key, word)).collect()
    }

    pub fn value<T: FromStr>(&self, key: &str) -> Result<T, Error> {
        self.parse(key, self.text(key).ok_or_else(|| self.damaged(format!("`{key}` is missing")))?)
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        match self.tree {
            Some(index) => Error::damaged(format!("tree {index}"), cause),
            None => Error::damaged("header", cause),
        }
    }

    fn parse<T: FromStr>(&self, key: &str, word: &str) -> Result<T, Error> {
        word.parse().map_err(|_| self.damaged(format!("`{key}` cannot hold {word:?}")))
    }
}
