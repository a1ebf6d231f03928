//! Sends rows down a split.

use rayon::prelude::*;
use treecast_model::{Split, Test};

use super::{BYTE_BINS, Columns, MISSING_BIN, PerBranch, Values, level_bin};

/// Fewer rows than this are moved before a second thread would wake.
const SHARED_ROWS: usize = 1 << 15;

impl Columns<'_> {
    /// Groups `rows` by the branch that they take, keeping their order, and returns the size of
    /// each group. `spare` is working space of the same length.
    pub(crate) fn partition(
        &self,
        split: &Split,
        rows: &mut [u32],
        spare: &mut [u32],
        threads: usize,
    ) -> PerBranch<usize> {
        let column = self.of(split.feature);
        let bytes = self.bytes(column, rows.len());
        let left = match (&split.test, &column.values, bytes) {
            (&Test::Threshold(threshold), Values::Numbers(numbers, bins), Some(bytes)) => {
                let last = bins.last_reaching(threshold);
                let straddles = last != MISSING_BIN && bins.range(last).high > threshold;
                let straddling = if straddles { last } else { BYTE_BINS };
                // Subtracting one wraps the missing bin round to the far right.
                let shift = split.missing as u8;
                let first_right = last + 1 - split.missing;
                in_two(rows, spare, threads, move |row| match bytes.bin(row) {
                    bin if usize::from(bin) == straddling => numbers[row as usize] > threshold,
                    bin => usize::from(bin.wrapping_sub(shift)) >= first_right,
                })
            }
            (Test::Levels { groups, unseen }, &Values::Levels(codes, levels), _) => {
                let mut branches = vec![*unseen as u32; levels + 1];
                branches[MISSING_BIN] = split.missing as u32;
                for (branch, group) in (0..).zip(groups) {
                    group.iter().for_each(|code| branches[level_bin(code)] = branch);
                }
                let branches = branches.as_slice();
                let branch = |row: u32| branches[level_bin(codes[row as usize])] as usize;
                match (groups.len(), bytes) {
                    (2, Some(bytes)) => in_two(rows, spare, threads, move |row| {
                        branches[usize::from(bytes.bin(row))] == 1
                    }),
                    (2, None) => in_two(rows, spare, threads, |row| branch(row) == 1),
                    (count, _) => return in_many(rows, spare, count, branch),
                }
            }
            _ => panic!("the split does not suit its feature"),
        };
        [left, rows.len() - left].into()
    }
}

/// The rows that stay, and those that do not, each in their order.
pub(crate) fn divide(mut rows: Vec<u32>, leaves: impl Fn(u32) -> bool) -> (Vec<u32>, Vec<u32>) {
    let mut gone = vec![0; rows.len()];
    let staying = sift(&mut rows, &mut gone, leaves);
    gone.truncate(rows.len() - staying);
    rows.truncate(staying);
    (rows, gone)
}

/// Returns the number of rows that go left.
fn in_two(
    rows: &mut [u32],
    spare: &mut [u32],
    threads: usize,
    goes_right: impl Fn(u32) -> bool + Copy + Sync,
) -> usize {
    if threads == 1 || rows.len() < SHARED_ROWS {
        let left = sift(rows, spare, goes_right);
        let right = &mut rows[left..];
        right.copy_from_slice(&spare[..right.len()]);
        return left;
    }
    let length = rows.len().div_ceil(threads);
    let chunks = rows.par_chunks_mut(length).zip(spare.par_chunks_mut(length));
    let lefts: Vec<usize> = chunks.map(|(rows, spare)| sift(rows, spare, goes_right)).collect();
    let mut end = lefts[0];
    for (chunk, &left) in lefts.iter().enumerate().skip(1) {
        rows.copy_within(chunk * length..chunk * length + left, end);
        end += left;
    }
    for (spare, &left) in spare.chunks(length).zip(&lefts) {
        let right = spare.len() - left;
        rows[end..end + right].copy_from_slice(&spare[..right]);
        end += right;
    }
    lefts.iter().sum()
}

/// Keeps the rows that go left at the start of `rows`, and puts the rest at the start of `spare`.
/// Each row is written to both, so that no branch is mispredicted.
fn sift(rows: &mut [u32], spare: &mut [u32], goes_right: impl Fn(u32) -> bool) -> usize {
    let mut right = 0;
    for index in 0..rows.len() {
        let row = rows[index];
        rows[index - right] = row;
        spare[right] = row;
        right += usize::from(goes_right(row));
    }
    rows.len() - right
}

fn in_many(
    rows: &mut [u32],
    spare: &mut [u32],
    count: usize,
    branch: impl Fn(u32) -> usize,
) -> PerBranch<usize> {
    let mut sizes = PerBranch::from_elem(0, count);
    rows.iter().for_each(|&row| sizes[branch(row)] += 1);
    let starts = sizes.iter().scan(0, |start, size| Some(std::mem::replace(start, *start + size)));
    let mut next: Vec<usize> = starts.collect();
    for &row in rows.iter() {
        let place = &mut next[branch(row)];
        spare[*place] = row;
        *place += 1;
    }
    rows.copy_from_slice(spare);
    sizes
}
