//! Counts the rows that are not data, for the notes.

use crate::Note;
use crate::place::Tally;

/// Rows that were not data, or might not have been.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Skipped {
    pub titles: Tally,
    pub units: Tally,
    pub headers: Tally,
    pub totals: Tally,
    pub empty: Tally,
    pub empty_kept: Tally,
}

impl Skipped {
    pub fn append(&mut self, later: Self) {
        self.titles.append(later.titles);
        self.units.append(later.units);
        self.headers.append(later.headers);
        self.totals.append(later.totals);
        self.empty.append(later.empty);
        self.empty_kept.append(later.empty_kept);
    }

    pub fn notes(self) -> impl Iterator<Item = Note> {
        let notes = [
            self.titles.skipped("of titles or comments"),
            self.units.skipped("of units below the column names"),
            self.headers.skipped("repeating the column names"),
            self.totals.skipped("of totals"),
            self.empty.skipped("with nothing but separators"),
            self.empty_kept.0.map(|(count, first)| Note::EmptyRowsKept { count, first }),
        ];
        notes.into_iter().flatten()
    }
}
