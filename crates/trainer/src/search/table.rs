//! The tallies of one column's bins, in space that is used again and again.

use crate::columns::BYTE_BINS;
use crate::measure::Measure;

/// A tally per bin, and which bins hold rows.
#[derive(Clone, Copy)]
pub(super) struct Bins<'a> {
    pub cells: &'a [i64],
    /// In ascending order.
    pub occupied: &'a [u32],
}

/// Tallies rows by bin. The time that it takes follows the rows, however many bins there are.
#[derive(Default)]
pub(crate) struct Table {
    cells: Vec<i64>,
    occupied: Vec<u32>,
}

impl Table {
    /// Shows `visit` the tallies of `rows`, each given as a bin and an amount.
    #[inline]
    pub(super) fn with_rows<M: Measure, R>(
        &mut self,
        measure: &M,
        bin_count: usize,
        rows: impl ExactSizeIterator<Item = (usize, M::Amount)>,
        visit: impl FnOnce(Bins) -> R,
    ) -> R {
        let length = bin_count * measure.width();
        if self.cells.len() < length {
            self.cells.resize(length, 0);
        }
        let cells = &mut self.cells[..length];
        self.occupied.clear();
        if rows.len() * 2 >= bin_count {
            rows.for_each(|(bin, amount)| M::add(measure.cell_mut(cells, bin), amount));
            list_occupied(measure, cells, &mut self.occupied);
        } else if bin_count <= BYTE_BINS {
            let mut seen = [0u64; BYTE_BINS / 64];
            for (bin, amount) in rows {
                M::add(measure.cell_mut(cells, bin), amount);
                seen[bin / 64 % seen.len()] |= 1 << (bin % 64);
            }
            for (first, mut word) in (0..).step_by(64).zip(seen) {
                while word != 0 {
                    self.occupied.push(first + word.trailing_zeros());
                    word &= word - 1;
                }
            }
        } else {
            for (bin, amount) in rows {
                M::add(measure.cell_mut(cells, bin), amount);
                self.occupied.push(bin as u32);
            }
            self.occupied.sort_unstable();
            self.occupied.dedup();
        }
        let result = visit(Bins { cells, occupied: &self.occupied });
        self.occupied.iter().for_each(|&bin| measure.cell_mut(cells, bin as usize).fill(0));
        result
    }

    /// Views tallies that were made elsewhere.
    pub(super) fn view<'a>(&'a mut self, measure: &impl Measure, cells: &'a [i64]) -> Bins<'a> {
        list_occupied(measure, cells, &mut self.occupied);
        Bins { cells, occupied: &self.occupied }
    }
}

#[inline]
fn list_occupied(measure: &impl Measure, cells: &[i64], occupied: &mut Vec<u32>) {
    occupied.resize(cells.len() / measure.width(), 0);
    let mut count = 0;
    for (bin, cell) in (0..).zip(cells.chunks_exact(measure.width())) {
        occupied[count] = bin;
        count += usize::from(measure.rows(cell) != 0);
    }
    occupied.truncate(count);
}
