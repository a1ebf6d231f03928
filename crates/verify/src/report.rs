//! What a comparison found.

use std::fmt;

use treecast_model::{Model, Value};

/// Only this many mismatches are described. The rest are counted.
const DESCRIBED: usize = 5;

/// The result of comparing some answers with the model's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The number of rows compared.
    pub rows: usize,
    /// The number of rows with a wrong answer.
    pub mismatched_rows: usize,
    /// The first few of them.
    pub first_mismatches: Vec<Mismatch>,
}

/// One wrong answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// What gave it, such as `predict_row`.
    pub source: String,
    /// The answer.
    pub found: String,
    /// The model's answer.
    pub expected: String,
    /// The row, in the data's own names.
    pub row: String,
}

impl Report {
    /// Whether every answer was right.
    pub fn passed(&self) -> bool {
        self.mismatched_rows == 0
    }

    /// Counts a row that was right.
    pub(crate) fn pass(&mut self) {
        self.rows += 1;
    }

    /// Counts a row that was wrong.
    pub(crate) fn fail(&mut self, describe: impl FnOnce() -> Mismatch) {
        self.rows += 1;
        self.mismatched_rows += 1;
        if self.first_mismatches.len() < DESCRIBED {
            self.first_mismatches.push(describe());
        }
    }

    /// This report, followed by one on later rows.
    #[must_use]
    pub fn and(mut self, later: Self) -> Self {
        self.rows += later.rows;
        self.mismatched_rows += later.mismatched_rows;
        self.first_mismatches.extend(later.first_mismatches);
        self.first_mismatches.truncate(DESCRIBED);
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.passed() {
            return write!(formatter, "{} rows, no mismatch", self.rows);
        }
        write!(formatter, "{} rows, {} with a mismatch", self.rows, self.mismatched_rows)?;
        for Mismatch { source, found, expected, row } in &self.first_mismatches {
            write!(
                formatter,
                "\n  {source} gives {found}, and the model {expected}\n    for {row}"
            )?;
        }
        Ok(())
    }
}

/// Spells the slots of `row` that the model reads.
pub(crate) fn describe_row(model: &Model, row: &[f64]) -> String {
    let slots = model.used_features().into_iter().map(|id| {
        let (feature, slot) = (model.feature(id), row[id.index()]);
        let value = match feature.read(slot) {
            Value::Missing if slot.is_nan() => "missing".into(),
            Value::Level(code) if f64::from(code) == slot => {
                format!("{:?}", feature.level_name(code))
            }
            Value::Level(_) | Value::Unseen => format!("code {slot:?}"),
            Value::Missing | Value::Number(_) => format!("{slot:?}"),
        };
        format!("{} = {value}", feature.name.escape_debug())
    });
    let slots: Vec<String> = slots.collect();
    if slots.is_empty() { "any row".into() } else { slots.join(", ") }
}
