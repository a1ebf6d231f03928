//! Finds the columns that the level names in `pandas_categorical` belong to.
//!
//! The file lists the levels of every pandas category column in order, without saying which
//! columns those were. They need not be the ones split as categories: an ordered one is split as a
//! number, and a category of plain integers has no list. So each way of laying the lists over the
//! columns is scored by how odd it would be, and a list is used only where the best ways agree.

use std::collections::BTreeMap;

use serde_json::Value;
use treecast_model::{Bounds, FeatureId};

use super::columns::Column;
use super::text::File;
use crate::reading::Reading;
use crate::{Error, levels, limits};

const AMBIGUOUS: &str = "the file's level names could belong to several columns";

/// Lower is likelier.
type Oddness = u32;
const IMPOSSIBLE: Oddness = Oddness::MAX;

pub(super) fn name_levels(
    reading: &mut Reading,
    file: &File<'_>,
    columns: &[Column],
) -> Result<(), Error> {
    let line = file.line_after("pandas_categorical:").unwrap_or("null");
    let lists: Option<Vec<Vec<Value>>> =
        serde_json::from_str(line).map_err(|cause| Error::damaged("pandas_categorical", cause))?;
    let lists = lists.unwrap_or_default();
    let lengths: Vec<usize> = lists.iter().map(Vec::len).collect();
    limits::ENTRIES.admit(lengths.len().saturating_mul(columns.len().abs_diff(lengths.len())))?;

    let mut named = BTreeMap::new();
    for (list, slots) in lists.iter().zip(place(&lengths, columns)) {
        let [first, last] = slots.map(|slot| FeatureId(slot as u32));
        if first == last {
            named.insert(first, list.iter().map(as_in_csv).collect());
        } else {
            reading.unnamed.extend([(first, AMBIGUOUS), (last, AMBIGUOUS)]);
        }
    }
    levels::name_as_stored(reading, named)
}

/// A level as pandas writes it in a CSV file.
fn as_in_csv(level: &Value) -> String {
    match level {
        Value::String(text) => text.clone(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        number => number.to_string(),
    }
}

/// How odd it is for `column` to have a list of `length` levels.
fn with_list(column: Column, length: usize) -> Oddness {
    let is_code = |value: f64| value.fract() == 0.0 && (0.0..length as f64).contains(&value);
    match column {
        Column::Category { code_count } if code_count == length => 0,
        Column::Category { code_count } if code_count < length => 2,
        Column::Number(Bounds { low: 0.0, high }) if high + 1.0 == length as f64 => 1,
        Column::Number(Bounds { low, high }) if is_code(low) && is_code(high) => 3,
        Column::Unused { is_category: true } => 0,
        Column::Unused { is_category: false } => 3,
        _ => IMPOSSIBLE,
    }
}

fn without_list(column: Column) -> Oddness {
    matches!(column, Column::Category { .. } | Column::Unused { is_category: true }).into()
}

/// For each list, its first and last column among the best placings; nothing if there is no placing.
fn place(lengths: &[usize], columns: &[Column]) -> Vec<[usize; 2]> {
    let Some(spare) = columns.len().checked_sub(lengths.len()) else { return Vec::new() };
    // The least oddness of what remains, by the lists placed and the columns passed over so far.
    let mut rest = vec![vec![0; spare + 1]; lengths.len() + 1];
    let choices = |rest: &[Vec<Oddness>], list: usize, passed: usize| {
        let column = columns[list + passed];
        let take = lengths
            .get(list)
            .map(|&length| with_list(column, length).saturating_add(rest[list + 1][passed]));
        let pass = rest[list].get(passed + 1).map(|rest| rest.saturating_add(without_list(column)));
        [take, pass].map(|oddness| oddness.unwrap_or(IMPOSSIBLE))
    };
    for list in (0..=lengths.len()).rev() {
        for passed in (0..=spare).rev().filter(|passed| list + passed < columns.len()) {
            let [take, pass] = choices(&rest, list, passed);
            rest[list][passed] = take.min(pass);
        }
    }
    if rest[0][0] == IMPOSSIBLE {
        return Vec::new();
    }

    let best_placing = |passes: fn([Oddness; 2]) -> bool| {
        let (rest, mut passed) = (&rest, 0);
        (0..lengths.len()).map(move |list| {
            while passes(choices(rest, list, passed)) {
                passed += 1;
            }
            list + passed
        })
    };
    let earliest = best_placing(|[take, pass]| pass < take);
    earliest.zip(best_placing(|[take, pass]| pass <= take)).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONSTANT: Column = Column::Unused { is_category: false };

    fn up_to(high: f64) -> Column {
        Column::Number(Bounds { low: 0.0, high })
    }

    fn category(code_count: usize) -> Column {
        Column::Category { code_count }
    }

    #[test]
    fn lists_go_to_the_categories_when_they_fit() {
        let columns = [up_to(1.0), CONSTANT, category(2), up_to(0.5), category(7)];
        assert_eq!(place(&[2, 9], &columns), [[2, 2], [4, 4]]);
    }

    #[test]
    fn an_ordered_column_takes_its_list_and_integer_codes_take_none() {
        let columns = [up_to(2.0), up_to(1.0), category(9), category(4)];
        assert_eq!(place(&[3, 4], &columns), [[0, 0], [3, 3]]);
    }

    #[test]
    fn a_list_that_fits_two_columns_alike_is_not_settled() {
        assert_eq!(place(&[3, 5], &[category(3), category(3), category(5)]), [[0, 1], [2, 2]]);
    }

    #[test]
    fn lists_that_fit_nowhere_are_not_placed() {
        assert!(place(&[3], &[category(4), up_to(2.5)]).is_empty());
        assert!(place(&[3, 3], &[category(3)]).is_empty());
    }
}
