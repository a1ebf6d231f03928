//! Thresholds on a column of numbers.
//!
//! The boundaries between bins are tried first. A bin that might hide a better threshold is then
//! divided into finer cells, and so on down, which is a radix sort that skips nearly all its work.

use treecast_model::{Bounds, Split, Test};

use super::cut::{Cut, Entrant, Leader, Place, Shape};
use super::sweep::{Doubt, Judge};
use super::table::{Bins, Table};
use crate::columns::{BYTE_BINS, Bytes, MISSING_BIN, NumberBins};
use crate::measure::{Measure, Tally};
use crate::threshold;

/// The search of one column of numbers at one node.
pub(super) struct Thresholds<'a, M: Measure> {
    pub judge: Judge<'a, M>,
    pub entrant: Entrant,
    pub numbers: &'a [f64],
    pub bins: &'a NumberBins,
    pub bytes: Bytes<'a>,
    pub rows: &'a [u32],
    /// How far rounding may have lifted a lower bound. Without it, bins are never divided.
    pub margin: Option<f64>,
}

/// Bins of one column that remain to be divided.
pub(super) struct Inquiry<T> {
    pub entrant: Entrant,
    missing_left: bool,
    has_missing: bool,
    doubts: Vec<Doubt<T>>,
}

/// The rows of a doubtful cell, each with the sort key of its number.
struct Span<T> {
    doubt: Doubt<T>,
    bin: usize,
    rows: Vec<(u64, u32)>,
}

impl<T> Inquiry<T> {
    /// No threshold that it can find loses less than this.
    pub fn floor(&self) -> f64 {
        self.doubts.iter().map(|doubt| doubt.floor).fold(f64::INFINITY, f64::min)
    }
}

impl<M: Measure> Thresholds<'_, M> {
    /// Offers `leader` the best boundary between bins, and notes the bins that might beat it.
    pub fn try_bins(
        &self,
        Bins { cells, occupied }: Bins,
        leader: &mut Leader<M::Tally>,
        inquiries: &mut Vec<Inquiry<M::Tally>>,
    ) {
        let measure = self.judge.measure;
        let has_missing = occupied.first() == Some(&(MISSING_BIN as u32));
        let order = &occupied[usize::from(has_missing)..];
        for &missing_left in &[false, true][..=usize::from(has_missing)] {
            let mut start = measure.zero();
            if missing_left {
                start.add(measure.cell(cells, MISSING_BIN));
            }
            // The last boundary parts missing from present, where anything is left to go right.
            let (best, floor) = self.judge.sweep(cells, order, order.len(), &start, leader.bar());
            if let Some(best) = best {
                let last_bin = order[best.cells - 1] as usize;
                let next_bin = order.get(best.cells).map(|&bin| bin as usize);
                let limit = self.bins.range(last_bin).high;
                let place = Place { missing_left, limit, last_bin, next_bin, has_missing };
                leader.offer(self.cut(best.loss, place, best.left));
            }
            let Some(bar) = self.margin.map(|margin| leader.bar() + margin) else { continue };
            if floor <= bar && occupied.len() < self.rows.len() && self.bins.any_mixed() {
                let mixed = |bin| self.bins.is_mixed(bin);
                let doubts = self.judge.doubts(cells, order, &start, bar, mixed);
                if !doubts.is_empty() {
                    let entrant = self.entrant;
                    inquiries.push(Inquiry { entrant, missing_left, has_missing, doubts });
                }
            }
        }
    }

    /// Offers `leader` every threshold inside the doubtful bins that scores at most `bar`.
    pub fn try_inside(
        &self,
        inquiry: Inquiry<M::Tally>,
        mut bar: f64,
        leader: &mut Leader<M::Tally>,
        table: &mut Table,
    ) {
        let (measure, margin) = (self.judge.measure, self.margin.unwrap_or(0.0));
        let Inquiry { missing_left, has_missing, mut doubts, .. } = inquiry;
        doubts.retain(|doubt| doubt.floor <= bar + margin);
        let binned = self.rows.iter().map(|&row| (self.bytes.bin(row), row));
        let keyed = |row: u32| (sort_key(self.numbers[row as usize]), row);
        let mut pending = spans(doubts, None, binned, keyed);
        while let Some(Span { doubt, bin, rows }) = pending.pop() {
            let keys = || rows.iter().map(|&(key, _)| key);
            let (least, greatest) = (keys().min().unwrap_or(0), keys().max().unwrap_or(0));
            if doubt.floor > bar + margin || least == greatest {
                continue;
            }
            let shift = ((greatest - least).ilog2() + 1).saturating_sub(u8::BITS);
            let digit = |key: u64| ((key - least) >> shift) as u8;
            let amounts = rows.iter().map(|&(key, row)| (digit(key).into(), measure.amount(row)));
            let doubts =
                table.with_rows(measure, BYTE_BINS, amounts, |Bins { cells, occupied }| {
                    let inner = occupied.len() - 1;
                    let (best, _) = self.judge.sweep(cells, occupied, inner, &doubt.left, bar);
                    if let Some(best) = best {
                        let last_digit = occupied[best.cells - 1] as u8;
                        let last_key = keys().filter(|&key| digit(key) <= last_digit).max();
                        let (limit, next_bin) =
                            (from_sort_key(last_key.unwrap_or(least)), Some(bin));
                        let place =
                            Place { missing_left, limit, last_bin: bin, next_bin, has_missing };
                        bar = best.loss;
                        leader.offer(self.cut(best.loss, place, best.left));
                    }
                    if occupied.len() == rows.len() || shift == 0 {
                        return Vec::new();
                    }
                    self.judge.doubts(cells, occupied, &doubt.left, bar + margin, |_| true)
                });
            let by_digit = rows.iter().map(|&item| (digit(item.0), item));
            pending.extend(spans(doubts, Some(bin), by_digit, |item| item));
        }
    }

    fn cut(&self, loss: f64, place: Place, left: M::Tally) -> Cut<M::Tally> {
        Cut { loss, handicap: 0.0, entrant: self.entrant, shape: Shape::Threshold(place, left) }
    }

    /// The split at `place`.
    pub fn split(&self, place: Place, heaviest: usize) -> Split {
        let threshold = place.next_bin.map_or(f64::INFINITY, |next_bin| {
            if self.margin.is_none() {
                return self.bins.threshold_after(place.last_bin.midpoint(next_bin - 1));
            }
            let Bounds { low, high } = self.gap(place, next_bin);
            threshold::between(low, high)
        });
        let missing = if place.has_missing { usize::from(!place.missing_left) } else { heaviest };
        Split { feature: self.judge.feature, test: Test::Threshold(threshold), missing }
    }

    /// The node's two values on either side of `place`.
    fn gap(&self, Place { limit, last_bin, .. }: Place, next_bin: usize) -> Bounds {
        if !self.bins.is_mixed(last_bin) && !self.bins.is_mixed(next_bin) {
            return Bounds { low: limit, high: self.bins.range(next_bin).low };
        }
        let mut gap = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY };
        for &row in self.rows {
            if usize::from(self.bytes.bin(row)).wrapping_sub(last_bin) <= next_bin - last_bin {
                match self.numbers[row as usize] {
                    number if number <= limit => gap.low = gap.low.max(number),
                    number => gap.high = gap.high.min(number),
                }
            }
        }
        gap
    }
}

/// Collects the rows of each doubtful cell, with the most promising cell last. The cells are parts
/// of `bin`, or else whole bins.
fn spans<T, Row: Copy + Default>(
    mut doubts: Vec<Doubt<T>>,
    bin: Option<usize>,
    rows: impl Iterator<Item = (u8, Row)>,
    keyed: impl Fn(Row) -> (u64, u32),
) -> Vec<Span<T>> {
    if doubts.is_empty() {
        return Vec::new();
    }
    doubts.sort_by(|a, b| b.floor.total_cmp(&a.floor));
    let mut span_of = [u16::MAX; BYTE_BINS];
    (0..).zip(&doubts).for_each(|(index, doubt)| span_of[doubt.cell as usize] = index);
    // Picking without a branch, and only then reading the numbers, lets their cache misses overlap.
    let mut picked =
        vec![Default::default(); doubts.iter().map(|doubt| doubt.rows).sum::<usize>() + 1];
    let mut count = 0;
    for (cell, row) in rows {
        picked[count] = (span_of[usize::from(cell)], row);
        count += usize::from(span_of[usize::from(cell)] != u16::MAX);
    }
    let span = |doubt: Doubt<T>| Span {
        bin: bin.unwrap_or(doubt.cell as usize),
        rows: Vec::with_capacity(doubt.rows),
        doubt,
    };
    let mut spans: Vec<Span<T>> = doubts.into_iter().map(span).collect();
    picked[..count].iter().for_each(|&(span, row)| spans[usize::from(span)].rows.push(keyed(row)));
    spans
}

const SIGN: u64 = 1 << 63;

/// Numbers the doubles in order, with both zeros alike.
#[inline]
pub(super) fn sort_key(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | SIGN)
}

fn from_sort_key(key: u64) -> f64 {
    f64::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN })
}
