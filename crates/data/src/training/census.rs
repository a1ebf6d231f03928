//! What a whole column holds, and whether that makes it a column of numbers.

use crate::cell::{self, DecimalMark, Missing, Notation};
use crate::cells::{Cells, Store};
use crate::note::argument;
use crate::place::Places;
use crate::scan::Head;
use crate::{Error, Note};

/// Up to this many different numbers can be levels beside words, as in `2`, `4`, `5more`.
const FEW_NUMBERS: usize = 12;

/// What one of a column's texts stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Missing,
    Number(f64),
    Word,
}

/// A column's cells, with a count and a meaning for each of its texts.
pub(crate) struct Census<'a> {
    pub name: &'a str,
    pub cells: Cells,
    pub counts: Vec<usize>,
    pub meanings: Vec<Meaning>,
    pub notation: Notation,
    pub missing: &'a Missing,
    pub places: &'a Places,
}

/// What a column is, when nobody has said.
pub(super) enum Verdict {
    Numbers,
    /// Levels, with a note if many of them are numbers.
    Levels(Option<Note>),
    /// Numbers with stray cells, which only the user can settle.
    Unclear,
}

impl<'a> Census<'a> {
    pub fn new(cells: Cells, head: &'a Head, column: usize, places: &'a Places) -> Self {
        let (name, notation) = (head.names.get(column), head.profiles[column].notation);
        let (counts, meanings, missing) = (Vec::new(), Vec::new(), &head.missing);
        Self { name, cells, counts, meanings, notation, missing, places }.recounted()
    }

    fn recounted(mut self) -> Self {
        let meaning = |text| match self.missing.contains(text) {
            true => Meaning::Missing,
            false => self.notation.read(text).map_or(Meaning::Word, Meaning::Number),
        };
        self.meanings = self.cells.texts.iter().map(meaning).collect();
        self.counts = self.cells.counts();
        self
    }

    /// The same column with every cell as text.
    pub fn into_texts(self) -> Self {
        match self.cells.store {
            Store::Texts(_) => self,
            Store::Numbers { .. } => Self { cells: self.cells.into_texts(), ..self }.recounted(),
        }
    }

    /// Each text that some row holds, with its meaning and its number of rows.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Meaning, usize)> + Clone {
        let entries = self.cells.texts.iter().zip(&self.meanings).zip(&self.counts);
        entries.map(|((text, &meaning), &count)| (text, meaning, count)).filter(|entry| entry.2 > 0)
    }

    /// The texts that are neither missing nor numbers, with their numbers of rows.
    pub fn words(&self) -> impl Iterator<Item = (&str, usize)> + Clone {
        self.entries().filter(|entry| entry.1 == Meaning::Word).map(|(text, _, rows)| (text, rows))
    }

    /// The texts that are not missing, with their numbers of rows.
    pub fn present(&self) -> impl Iterator<Item = (&str, usize)> + Clone {
        let present = self.entries().filter(|entry| entry.1 != Meaning::Missing);
        present.map(|(text, _, rows)| (text, rows))
    }

    /// Every number, each with a count of rows. One number may come several times.
    pub(super) fn numbers(&self) -> impl Iterator<Item = (f64, usize)> {
        let spelled = self.entries().filter_map(|(_, meaning, rows)| match meaning {
            Meaning::Number(value) => Some((value, rows)),
            _ => None,
        });
        self.cells
            .values()
            .iter()
            .filter(|value| !value.is_nan())
            .map(|&value| (value, 1))
            .chain(spelled)
    }

    pub(super) fn verdict(&self) -> Verdict {
        let Some((word, _)) = self.words().next() else { return Verdict::Numbers };
        let (word_count, word_rows) = (self.words().count(), rows(self.words()));
        let number_rows = rows(self.numbers());
        let all_rows = word_rows + number_rows;
        let misread = self.words().filter(|(text, _)| cell::any_number(text).is_some());
        let with_units =
            self.words().filter(|(text, _)| self.notation.read_quantity(text).is_some());
        let (misread_rows, unit_rows) = (rows(misread), rows(with_units.clone()));
        let is_sparse_measure = word_count <= 2
            && distinct(self.numbers().map(|(value, _)| value), FEW_NUMBERS + 1) > FEW_NUMBERS;
        let are_mostly_words = (number_rows + misread_rows + unit_rows) * 4 < all_rows;
        if are_mostly_words && !is_sparse_measure || self.holds_dates() {
            return Verdict::Levels(None);
        }
        let amounts = self.numbers().map(|(value, _)| value);
        let amounts =
            amounts.chain(with_units.filter_map(|(text, _)| self.notation.read_quantity(text)));
        let amounts = distinct(amounts, FEW_NUMBERS + 1);
        let are_levels = if amounts <= FEW_NUMBERS {
            // One word among a thousand counts is a slip, and not a level.
            amounts * 2 <= number_rows + unit_rows && word_rows > 2.max(all_rows / 100)
                || word_rows >= number_rows
        } else {
            // Codes of several patterns, as tickets and postcodes are.
            word_count > FEW_NUMBERS && (word_rows - unit_rows) * 10 > all_rows
        };
        let is_spelled = !matches!(self.cells.store, Store::Numbers { verbatim: false, .. });
        let is_one_unit = number_rows == 0 && unit_rows == all_rows && amounts * 2 > all_rows;
        if !are_levels || !is_spelled || misread_rows * 2 > word_rows || is_one_unit && amounts > 3
        {
            return Verdict::Unclear;
        }
        let note = Note::NumbersAsLevels { column: self.name.into(), text: word.into() };
        Verdict::Levels((number_rows > 0).then_some(note))
    }

    /// Whether nearly all texts are dates or times, and few cells are numbers.
    pub(super) fn holds_dates(&self) -> bool {
        let sample = || self.present().take(200);
        let dates = sample().filter(|(text, _)| cell::is_date_or_time(text)).count();
        dates * 10 >= sample().count() * 9 && rows(self.numbers()) < rows(self.words())
    }

    /// Refuses the first word. `otherwise` says what else would settle it.
    pub fn require_numbers(&self, otherwise: &str) -> Result<(), Error> {
        match self.cells.first_text(|code| self.meanings[code] == Meaning::Word) {
            Some((row, text)) => Err(Error::NotANumber {
                place: self.places.get(row),
                column: self.name.into(),
                text: text.into(),
                advice: advice(text, otherwise),
            }),
            None if self.cells.overflowed() => Err(Error::TooManyLevels(self.name.into())),
            None => Ok(()),
        }
    }

    /// A number per row, with NaN for whatever is not one.
    pub fn into_numbers(self) -> Vec<f64> {
        let value = |meaning: &Meaning| match *meaning {
            Meaning::Number(value) => value,
            _ => f64::NAN,
        };
        self.cells.into_numbers(&Vec::from_iter(self.meanings.iter().map(value)))
    }
}

fn rows<T>(entries: impl Iterator<Item = (T, usize)>) -> usize {
    entries.map(|(_, rows)| rows).sum()
}

/// What to do about a text that stands where a number should.
pub(crate) fn advice(text: &str, otherwise: &str) -> String {
    match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
        (Some(point), Some(comma)) => format!(
            "use --decimal point if it is {}, or --decimal comma if it is {}",
            cell::spell(point),
            cell::spell(comma)
        ),
        (None, None) if text.contains(|c: char| c.is_ascii_digit()) => {
            format!("correct it, or use {otherwise}")
        }
        (None, None) => {
            format!("use --na-also={} if it means missing, or else {otherwise}", argument(text))
        }
        (point, _) => format!(
            "correct it, or use --decimal {} if the whole table is written so",
            if point.is_some() { "point" } else { "comma" }
        ),
    }
}

/// The number of different values, counted up to `most`.
pub(super) fn distinct(values: impl Iterator<Item = f64>, most: usize) -> usize {
    let mut seen = foldhash::HashSet::default();
    for value in values {
        if seen.insert((value + 0.0).to_bits()) && seen.len() == most {
            break;
        }
    }
    seen.len()
}
