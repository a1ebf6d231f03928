//! Tells a labelled row of totals from a row of data whose level has the same name.

use super::grid::{Grid, Row};
use crate::cell::{any_number, is_blank};

#[rustfmt::skip]
const SUMS: [&str; 13] = [
    "total", "totals", "grand total", "sum", "summe", "gesamt", "totaal", "totale", "somme",
    "итого", "всего", "合計", "合计",
];
const AVERAGES: [&str; 2] = ["average", "mean"];

/// The word such as `Total` that a row starts with, if it does.
fn label(grid: &Grid, row: Row) -> Option<&'static str> {
    let first = grid.filled(row).next()?.trim_end_matches(':').to_lowercase();
    SUMS.into_iter().chain(AVERAGES).find(|&word| word == first)
}

/// Whether the last row has a label that no other has, then only numbers, and is unlike the rows
/// above: the label stands among numbers, or a sum is outside its column's range, or a cell is blank
/// where no other is.
pub(super) fn end(grid: &Grid, rows: &[Row], columns: &[usize]) -> bool {
    let [above @ .., last] = rows else { return false };
    let Some(word) = label(grid, *last) else { return false };
    let is_data = |&row: &Row| !grid.is_empty(row) && label(grid, row).is_none();
    let data: Vec<Row> = above.iter().copied().filter(is_data).collect();
    let stands_out = |&column: &usize| {
        let cells = || data.iter().map(|&row| grid.cell(row, column));
        let (text, values) = (grid.cell(*last, column), || cells().filter_map(any_number));
        match any_number(text) {
            Some(_) if AVERAGES.contains(&word) => false,
            Some(sum) => values().all(|value| value < sum) || values().all(|value| value > sum),
            // `average` is a common level, and among few rows one gap proves nothing.
            None if is_blank(text) && AVERAGES.contains(&word) && data.len() < 20 => false,
            None if is_blank(text) => !cells().any(is_blank),
            None => values().count() * 2 > cells().count(),
        }
    };
    data.len() >= 2
        && columns.len() > 1
        && above.iter().all(|&row| label(grid, row) != Some(word))
        && grid.filled(*last).skip(1).all(|text| any_number(text).is_some())
        && columns.iter().any(stands_out)
}
