//! One column as it comes from any format: read, but not yet typed.

use treecast_model::trim_spaces;

use crate::cell::{self, Notation};
use crate::limits;
use crate::texts::Texts;

/// How a column's cells are stored as they are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    /// Every cell as text, which keeps its spelling.
    Texts,
    /// Numbers as values, and only other cells as text.
    Numbers { notation: Notation, drop_units: bool },
}

/// A column's cells. Texts have no spaces around them.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub texts: Texts,
    pub store: Store,
}

#[derive(Clone, Debug)]
pub(crate) enum Store {
    /// A text's code per row.
    Texts(Vec<u32>),
    Numbers {
        /// NaN for a cell that is empty or holds text.
        values: Vec<f64>,
        /// The row and code of each cell that holds text, in row order.
        strays: Vec<(u32, u32)>,
        /// Whether the values give back the spellings that they were read from.
        verbatim: bool,
    },
}

impl Cells {
    pub fn new(mode: Mode, capacity: usize) -> Self {
        match mode {
            Mode::Texts => {
                Self { texts: Texts::default(), store: Store::Texts(Vec::with_capacity(capacity)) }
            }
            Mode::Numbers { .. } => Self::from_numbers(Vec::with_capacity(capacity), mode),
        }
    }

    pub fn from_numbers(values: Vec<f64>, mode: Mode) -> Self {
        let store = Store::Numbers { values, strays: Vec::new(), verbatim: true };
        let cells = Self { texts: Texts::default(), store };
        if mode == Mode::Texts { cells.into_texts() } else { cells }
    }

    /// Adds a cell. `mode` is the one that these cells were made with.
    pub fn push(&mut self, text: &str, mode: Mode) {
        let text = trim_spaces(text);
        match (&mut self.store, mode) {
            (Store::Texts(codes), _) => codes.push(self.texts.code(text)),
            (Store::Numbers { values, .. }, _) if text.is_empty() => values.push(f64::NAN),
            (Store::Numbers { values, strays, verbatim }, mode) => {
                let value = mode.read(text);
                match value {
                    Some(_) => *verbatim = *verbatim && cell::is_plain_integer(text.as_bytes()),
                    None => strays.push((values.len() as u32, self.texts.code(text))),
                }
                values.push(value.unwrap_or(f64::NAN));
            }
        }
    }

    /// Adds a cell from a dictionary. `first_row` is where that entry was first added, if it was.
    #[inline]
    pub fn push_entry(&mut self, first_row: &mut Option<u32>, push: impl FnOnce(&mut Self)) {
        match (&mut self.store, *first_row) {
            (Store::Texts(codes), Some(row)) => return codes.push(codes[row as usize]),
            (Store::Texts(codes), None) => *first_row = Some(codes.len() as u32),
            (Store::Numbers { .. }, _) => {}
        }
        push(self);
    }

    /// Adds a number, unless the cells are stored as text.
    #[cfg(feature = "parquet")]
    #[inline]
    pub fn push_number(&mut self, value: f64) -> bool {
        let Store::Numbers { values, .. } = &mut self.store else { return false };
        values.push(value);
        true
    }

    /// Whether there were too many different texts to keep. Later rows are then absent.
    pub fn overflowed(&self) -> bool {
        self.texts.len() > limits::LEVELS
    }

    /// Adds the rows of cells that were made with the same mode.
    pub fn append(&mut self, later: &Self) {
        if self.overflowed() {
            return;
        }
        let recoded: Vec<u32> = later.texts.iter().map(|text| self.texts.code(text)).collect();
        match (&mut self.store, &later.store) {
            (Store::Texts(codes), Store::Texts(more)) => {
                codes.extend(more.iter().map(|&code| recoded[code as usize]));
            }
            (
                Store::Numbers { values, strays, verbatim },
                Store::Numbers { values: more, strays: more_strays, verbatim: still },
            ) => {
                let shift = |&(row, code)| (values.len() as u32 + row, recoded[code as usize]);
                strays.extend(more_strays.iter().map(shift));
                values.extend_from_slice(more);
                *verbatim &= still;
            }
            _ => unreachable!("every chunk of a column is read in one mode"),
        }
    }

    /// Removes the rows in `dropped`, which ascend.
    pub fn drop_rows(&mut self, dropped: &[u32]) {
        match &mut self.store {
            Store::Texts(codes) => drop_rows(codes, dropped),
            Store::Numbers { values, strays, .. } => {
                drop_rows(values, dropped);
                strays.retain_mut(|(row, _)| {
                    dropped.binary_search(row).map_err(|before| *row -= before as u32).is_err()
                });
            }
        }
    }

    /// The values of the cells that were read as numbers, with NaN for the others.
    pub fn values(&self) -> &[f64] {
        match &self.store {
            Store::Texts(_) => &[],
            Store::Numbers { values, .. } => values,
        }
    }

    /// A row's text. The cells must be stored as text.
    pub fn text(&self, row: usize) -> &str {
        let Store::Texts(codes) = &self.store else { unreachable!("kept cells are read as text") };
        self.texts.get(codes[row])
    }

    /// The row and code of each cell that is stored as text.
    pub fn text_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let (codes, strays) = match &self.store {
            Store::Texts(codes) => (&codes[..], &[][..]),
            Store::Numbers { strays, .. } => (&[][..], &strays[..]),
        };
        let strays = strays.iter().map(|&(row, code)| (row as usize, code as usize));
        codes.iter().map(|&code| code as usize).enumerate().chain(strays)
    }

    /// The first row, and its text, whose code passes `test`.
    pub fn first_text(&self, test: impl Fn(usize) -> bool) -> Option<(usize, &str)> {
        let (row, code) = self.text_cells().find(|&(_, code)| test(code))?;
        Some((row, self.texts.get(code as u32)))
    }

    /// The number of rows that hold each text.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.texts.len()];
        self.text_cells().for_each(|(_, code)| counts[code] += 1);
        counts
    }

    /// A number per row, given the one that each text stands for.
    pub fn into_numbers(self, by_code: &[f64]) -> Vec<f64> {
        match self.store {
            Store::Texts(codes) => codes.iter().map(|&code| by_code[code as usize]).collect(),
            Store::Numbers { mut values, strays, .. } => {
                for (row, code) in strays {
                    values[row as usize] = by_code[code as usize];
                }
                values.shrink_to_fit();
                values
            }
        }
    }

    /// A new code per row, given the one for each text. The cells must be stored as text.
    pub fn into_codes(self, by_code: &[u32]) -> Vec<u32> {
        let Store::Texts(mut codes) = self.store else { unreachable!("levels are read as text") };
        codes.iter_mut().for_each(|code| *code = by_code[*code as usize]);
        codes.shrink_to_fit();
        codes
    }

    /// The same cells stored as text, with each number in its shortest spelling.
    pub fn into_texts(self) -> Self {
        let Self { mut texts, store: Store::Numbers { values, strays, .. } } = self else {
            return self;
        };
        let mut known = foldhash::HashMap::default();
        let mut code_of = |value: &f64| {
            *known.entry(value.to_bits()).or_insert_with(|| texts.code(&cell::spell(*value)))
        };
        let mut codes: Vec<u32> = values.iter().map(&mut code_of).collect();
        for (row, code) in strays {
            codes[row as usize] = code;
        }
        Self { texts, store: Store::Texts(codes) }
    }
}

impl Mode {
    /// The value that `text` is stored as, if any.
    pub fn read(self, text: &str) -> Option<f64> {
        let Self::Numbers { notation, drop_units } = self else { return None };
        notation.read(text).or_else(|| drop_units.then(|| notation.read_quantity(text))?)
    }
}

/// Removes the items whose positions are in `dropped`, which ascend.
pub(crate) fn drop_rows<T>(items: &mut Vec<T>, dropped: &[u32]) {
    if !dropped.is_empty() {
        let (mut dropped, mut rows) = (dropped.iter().copied().peekable(), 0..);
        items.retain(|_| {
            let row = rows.next();
            dropped.next_if(|&next| Some(next) == row).is_none()
        });
    }
}
