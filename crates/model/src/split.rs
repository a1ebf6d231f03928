//! The one definition of a split. Importers translate into it, and back ends only spell it.

use crate::{FeatureId, LevelSet, Value};

/// A question about one feature, whose answer is a branch number counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    /// The feature asked about.
    pub feature: FeatureId,
    /// Where a value that is present goes.
    pub test: Test,
    /// The branch that a missing value takes.
    pub missing: usize,
}

/// Where a value that is present goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// For a number: branch 0 (left) if `x <= t`, compared as doubles, else branch 1 (right).
    ///
    /// A threshold of infinity sends every number left, so it can part missing from present.
    Threshold(f64),
    /// For a category or boolean: two groups make a split by set, more make a branch per level.
    Levels {
        /// The levels of each branch. No level is in two groups, and a group may be empty.
        groups: Vec<LevelSet>,
        /// The branch for an unseen value, and for every level that is in no group.
        unseen: usize,
    },
}

impl Split {
    /// The number of branches, at least two.
    pub fn branch_count(&self) -> usize {
        match &self.test {
            Test::Threshold(_) => 2,
            Test::Levels { groups, .. } => groups.len(),
        }
    }

    /// The branch that `value` takes. It must have been read by this split's feature.
    pub fn branch(&self, value: Value) -> usize {
        match (&self.test, value) {
            (_, Value::Missing) => self.missing,
            (Test::Threshold(threshold), Value::Number(x)) => usize::from(x > *threshold),
            (Test::Levels { groups, unseen }, Value::Level(code)) => {
                groups.iter().position(|group| group.contains(code)).unwrap_or(*unseen)
            }
            (Test::Levels { unseen, .. }, Value::Unseen) => *unseen,
            _ => panic!("{value:?} is not a value of the feature that this split reads"),
        }
    }
}
