//! A transformed column, as a function of the one raw column that it comes from.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use serde::Deserialize;
use treecast_model::trim_spaces;

/// What a cell holds. In JSON it is `null`, a number or a text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Option<Spelled>")]
pub enum Cell {
    /// NaN, `None`, or a blank text.
    #[default]
    Missing,
    /// Never NaN. As in Python, false and true are 0 and 1.
    Number(f64),
    /// A text, without spaces around it.
    Text(String),
    /// Something that no encoder has met.
    Unseen,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Spelled {
    Number(f64),
    Text(String),
}

impl From<Option<Spelled>> for Cell {
    fn from(spelled: Option<Spelled>) -> Self {
        match spelled {
            Some(Spelled::Number(number)) => Self::number(number),
            Some(Spelled::Text(text)) if !trim_spaces(&text).is_empty() => {
                Self::Text(trim_spaces(&text).into())
            }
            _ => Self::Missing,
        }
    }
}

impl Eq for Cell {}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            // Adding zero makes the two zeros, which are equal, the same.
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Missing | Self::Unseen => {}
        }
    }
}

impl Cell {
    pub(super) fn number(number: f64) -> Self {
        if number.is_nan() { Self::Missing } else { Self::Number(number) }
    }

    /// What an estimator is given.
    pub(super) fn slot(&self) -> f64 {
        if let Self::Number(number) = self { *number } else { f64::NAN }
    }

    /// Its name as a level, if it can be one.
    pub(super) fn name(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            Self::Missing | Self::Unseen => None,
        }
    }
}

/// The code that an encoder gives each cell.
pub(super) struct Encoding {
    /// In the encoder's order.
    pub categories: Vec<Cell>,
    pub booleans: bool,
    pub codes: HashMap<Cell, Cell>,
    pub unknown: Cell,
}

/// One change to a cell. Of two numbers, all arithmetic keeps the order or makes them equal.
#[derive(Clone)]
pub(super) enum Operation {
    Add(f64),
    Multiply(f64),
    Divide(f64),
    Clip(f64, f64),
    /// Puts the second in place of the first.
    Replace(Cell, Cell),
    /// 1 for this cell, and 0 for any other.
    Indicate(Cell),
    Encode(Rc<Encoding>),
}

impl Operation {
    fn apply(&self, cell: Cell) -> Cell {
        match self {
            Self::Add(term) => Cell::number(cell.slot() + term),
            Self::Multiply(factor) => Cell::number(cell.slot() * factor),
            Self::Divide(divisor) => Cell::number(cell.slot() / divisor),
            Self::Clip(low, high) => Cell::number(cell.slot().clamp(*low, *high)),
            Self::Replace(old, new) if cell == *old => new.clone(),
            Self::Replace(..) => cell,
            Self::Indicate(wanted) => Cell::Number(f64::from(cell == *wanted)),
            Self::Encode(encoding) => {
                encoding.codes.get(&cell).unwrap_or(&encoding.unknown).clone()
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Column {
    /// The raw column's slot.
    pub source: usize,
    pub operations: Vec<Operation>,
}

impl Column {
    #[must_use]
    pub fn then(mut self, operation: Operation) -> Self {
        self.operations.push(operation);
        self
    }

    /// What this column holds where the raw one holds `cell`.
    pub fn apply(&self, cell: Cell) -> Cell {
        self.operations.iter().fold(cell, |cell, operation| operation.apply(cell))
    }

    /// What it holds for a raw number, supposing that no imputer takes that number for missing.
    /// This never falls as the number rises.
    pub fn apply_to_present(&self, number: f64) -> f64 {
        let (mut cell, mut is_settled) = (Cell::number(number), false);
        for operation in &self.operations {
            is_settled |= cell == Cell::Missing;
            cell = match operation {
                Operation::Replace(..) if !is_settled => cell,
                Operation::Indicate(_) if !is_settled => {
                    is_settled = true;
                    Cell::Number(0.0)
                }
                _ => operation.apply(cell),
            };
        }
        cell.slot()
    }

    /// Whether the first encoder met booleans.
    pub fn encodes_booleans(&self) -> bool {
        let mut encoders = self.operations.iter().filter_map(|operation| match operation {
            Operation::Encode(encoding) => Some(encoding.booleans),
            _ => None,
        });
        encoders.next() == Some(true)
    }

    pub fn shares_an_encoder(&self, other: &Self) -> bool {
        self.operations.iter().zip(&other.operations).any(|pair| match pair {
            (Operation::Encode(own), Operation::Encode(other)) => Rc::ptr_eq(own, other),
            _ => false,
        })
    }

    /// The raw cells that this column tells apart by name, if it is encoded.
    pub fn levels(&self) -> Option<impl Iterator<Item = &Cell>> {
        let mut replaced = Vec::new();
        for operation in &self.operations {
            match operation {
                Operation::Replace(old, _) => replaced.push(old),
                Operation::Encode(encoding) => {
                    return Some(encoding.categories.iter().chain(replaced));
                }
                _ => break,
            }
        }
        None
    }
}
