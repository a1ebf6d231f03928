//! Numbers that are no measurements: a last row of sums, and stand-ins for missing values.

use std::collections::BTreeMap;

use treecast_model::{Bounds, Feature, FeatureKind};

use super::feature::range;
use crate::cells::Cells;
use crate::place::Tally;
use crate::scan::Piece;
use crate::{Column, Dataset, Labels, Note, cell};

/// With fewer rows above it, one number may be the sum of the others by chance.
const FEWEST_ROWS: usize = 20;

/// Drops the last row if it holds sums, whatever it is labelled. The first column is the target.
pub(super) fn drop_sums(piece: &mut Piece, notes: &mut Vec<Note>) {
    let last = piece.places.len() - 1;
    let is_sum = |cells: &Cells| ends_with_sum(cells.values());
    let has_two = last >= 3 && piece.columns.iter().filter(|cells| is_sum(cells)).count() >= 2;
    if has_two || last >= FEWEST_ROWS && is_sum(&piece.columns[0]) {
        notes.extend(Tally(Some((1, piece.places.get(last)))).skipped("of totals"));
        piece.drop_rows(&[last as u32]);
    }
}

fn ends_with_sum(values: &[f64]) -> bool {
    let [above @ .., last] = values else { return false };
    let present = || above.iter().filter(|value| !value.is_nan());
    last.is_finite()
        && present().all(|value| value.abs() * 2.0 < last.abs())
        && *last != 0.0
        && (present().sum::<f64>() - last).abs() <= last.abs() * 1e-6
}

/// One note for each number, such as -200 or 9999, that recurs far from the rest of its columns.
pub(super) fn stand_ins(dataset: &Dataset) -> impl Iterator<Item = Note> {
    let features = dataset.features.iter().zip(&dataset.columns).filter_map(|pair| match pair {
        (
            Feature { name, kind: FeatureKind::Number { range, .. }, .. },
            Column::Numbers(values),
        ) => Some((name, stand_in(values, (*range)?)?)),
        _ => None,
    });
    let target = match &dataset.labels {
        Labels::Values(values) => range(values).and_then(|range| stand_in(values, range)),
        Labels::Classes(_) => None,
    };
    let mut by_text = BTreeMap::<_, Vec<String>>::new();
    for (name, value) in features.chain(target.map(|value| (&dataset.target.name, value))) {
        by_text.entry(cell::spell(value)).or_default().push(name.clone());
    }
    by_text.into_iter().map(|(text, columns)| Note::StandIn { columns, text })
}

fn stand_in(values: &[f64], Bounds { low, high }: Bounds) -> Option<f64> {
    let is_nines = |value: f64| [99.0, 999.0, 9_999.0, 99_999.0, 999_999.0].contains(&value);
    // All other numbers lie less than halfway from 0 to it.
    let stands_apart = |&end: &f64| {
        values.iter().all(|&value| value == end || value.is_nan() || value / end < 0.5)
            && values.iter().filter(|&&value| value == end).nth(1).is_some()
    };
    let low_end = (is_nines(-low) || low < 0.0 && low % 100.0 == 0.0).then_some(low);
    let ends = low_end.into_iter().chain(is_nines(high).then_some(high));
    ends.filter(|_| low < high).find(stands_apart)
}
