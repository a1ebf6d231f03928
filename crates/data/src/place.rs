//! Where a row stands in its file.

use std::fmt;

use crate::Note;

/// A row's position as the user's editor or spreadsheet shows it, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of a text file.
    Line(u64),
    /// A row of a sheet, of a Parquet file or of columns in memory.
    Row(u64),
}

impl Place {
    pub(crate) fn plus(self, count: usize) -> Self {
        match self {
            Self::Line(line) => Self::Line(line + count as u64),
            Self::Row(row) => Self::Row(row + count as u64),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Row(row) => write!(formatter, "row {row}"),
        }
    }
}

/// The place of each row. Only rows that do not follow the one before take up space.
#[derive(Debug, Default)]
pub(crate) struct Places {
    run_starts: Vec<(usize, Place)>,
    len: usize,
}

impl Places {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, row: usize) -> Place {
        let run = self.run_starts.partition_point(|&(start, _)| start <= row) - 1;
        let (start, place) = self.run_starts[run];
        place.plus(row - start)
    }

    /// Adds `count` rows that follow each other from `first`.
    pub fn push(&mut self, first: Place, count: usize) {
        let last_run = self.run_starts.last();
        if last_run.is_none_or(|&(start, place)| place.plus(self.len - start) != first) {
            self.run_starts.push((self.len, first));
        }
        self.len += count;
    }

    pub fn append(&mut self, other: &Self) {
        let shifted = other.run_starts.iter().map(|&(start, place)| (self.len + start, place));
        self.run_starts.extend(shifted);
        self.len += other.len;
    }
}

impl FromIterator<Place> for Places {
    fn from_iter<I: IntoIterator<Item = Place>>(iter: I) -> Self {
        let mut places = Self::default();
        iter.into_iter().for_each(|place| places.push(place, 1));
        places
    }
}

/// How often something happened, and where it first did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally(pub Option<(usize, Place)>);

impl Tally {
    pub fn count(&mut self, place: Place) {
        self.append(Self(Some((1, place))));
    }

    /// The note that these rows were skipped, if there were any.
    pub fn skipped(self, what: &'static str) -> Option<Note> {
        self.0.map(|(count, first)| Note::Skipped { what, count, first })
    }

    pub fn append(&mut self, later: Self) {
        if let Some((more, place)) = later.0 {
            self.0.get_or_insert((0, place)).0 += more;
        }
    }
}
