//! Columns of text for a terminal.

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

use crate::palette::dim;

/// A cell wider than this pushes the rest of its own line along, and leaves the others alone.
const WIDEST_COLUMN: usize = 72;
const GUTTER: usize = 2;

/// The side of its column to which a cell keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Lines up rows of cells, which may hold colours. A column with no text takes no room.
pub(crate) fn grid(aligns: &[Align], rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; aligns.len()];
    for row in rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(cell).min(WIDEST_COLUMN).max(*widest);
        }
    }
    let mut text = String::new();
    for row in rows {
        let mut owed = 0;
        for ((cell, &column), &align) in row.iter().zip(&widths).zip(aligns) {
            let room = column.saturating_sub(width(cell));
            let before = if align == Align::Right { room } else { 0 };
            if cell.is_empty() {
                owed += if column == 0 { 0 } else { column + GUTTER };
            } else {
                text.extend(std::iter::repeat_n(' ', owed + before));
                text.push_str(cell);
                owed = room - before + GUTTER;
            }
        }
        text.push('\n');
    }
    text
}

/// Puts titles above those columns that hold any text.
pub(crate) fn titled(titles: &[&str], mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let is_used = |column: usize| rows.iter().any(|row| !row[column].is_empty());
    let header: Vec<String> = (titles.iter().enumerate())
        .map(|(column, title)| if is_used(column) { dim(title) } else { String::new() })
        .collect();
    if header.iter().any(|title| !title.is_empty()) {
        rows.insert(0, header);
    }
    rows
}

fn width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}
