//! Distinct texts, each stored once and known by a code.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Codes count from 0 in order of first appearance, so they never depend on the hash.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    joined: String,
    ends: Vec<usize>,
    /// Each code beside its text's hash, which spares rehashing and most comparisons.
    codes: HashTable<(u64, u32)>,
    hasher: RandomState,
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, code: u32) -> &str {
        let code = code as usize;
        &self.joined[code.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[code]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|code| self.get(code))
    }

    /// The code of `text`, which is added if it is new.
    pub fn code(&mut self, text: &str) -> u32 {
        let hash = self.hasher.hash_one(text.as_bytes());
        let is_same = |&(other, code): &(u64, u32)| other == hash && self.get(code) == text;
        if let Some(&(_, code)) = self.codes.find(hash, is_same) {
            return code;
        }
        let code = self.len() as u32;
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
        self.codes.insert_unique(hash, (hash, code), |&(hash, _)| hash);
        code
    }
}
