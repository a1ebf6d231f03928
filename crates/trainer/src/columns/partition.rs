//! Sends rows down a split.

use rayon::prelude::*;
use treecast_data::Column;
use treecast_model::{Split, Test};

use super::sift::sift;
use super::{BYTE_BINS, Bytes, Columns, MISSING_BIN, PerBranch, Values, level_bin};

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
        let mut parting = Parting { rows, spare, threads };
        let left = match (&split.test, &column.values, bytes) {
            (&Test::Threshold(threshold), Values::Numbers(numbers, bins), Some(bytes)) => {
                let last = bins.last_reaching(threshold);
                // Subtracting one wraps the missing bin round to the far right.
                let (shift, first_right) = (split.missing as u8, last + 1 - split.missing);
                let is_right = move |bin: u8| usize::from(bin.wrapping_sub(shift)) >= first_right;
                if last != MISSING_BIN && bins.range(last).high > threshold {
                    parting.by_bin(bytes, move |row, bin| match usize::from(bin) == last {
                        true => numbers[row as usize] > threshold,
                        false => is_right(bin),
                    })
                } else {
                    parting.by_bin(bytes, move |_, bin| is_right(bin))
                }
            }
            (Test::Levels { groups, unseen }, _, Some(bytes)) if groups.len() == 2 => {
                let mut is_right = [*unseen == 1; BYTE_BINS];
                is_right[MISSING_BIN] = split.missing == 1;
                groups[1 - unseen].iter().for_each(|code| is_right[level_bin(code)] = *unseen == 0);
                parting.by_bin(bytes, |_, bin| is_right[usize::from(bin)])
            }
            (Test::Levels { groups, unseen }, &Values::Levels(codes, levels), _) => {
                let branch_of = |code: u32| match code {
                    Column::MISSING => split.missing,
                    _ => groups.iter().position(|group| group.contains(code)).unwrap_or(*unseen),
                };
                // Listing every level would cost a small node more than its rows do.
                if parting.rows.len() * groups.len() * 16 < levels {
                    return parting.in_many(groups.len(), |row| branch_of(codes[row as usize]));
                }
                let mut branches = vec![*unseen as u32; levels + 1];
                branches[MISSING_BIN] = split.missing as u32;
                for (branch, group) in (0..).zip(groups) {
                    group.iter().for_each(|code| branches[level_bin(code)] = branch);
                }
                let branches = branches.as_slice();
                let branch = move |row: u32| branches[level_bin(codes[row as usize])] as usize;
                match groups.len() {
                    2 => parting.in_two(move |row| branch(row) == 1),
                    count => return parting.in_many(count, branch),
                }
            }
            _ => panic!("the split does not suit its feature"),
        };
        [left, parting.rows.len() - left].into()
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

/// Rows that are to be grouped in place.
struct Parting<'a> {
    rows: &'a mut [u32],
    spare: &'a mut [u32],
    threads: usize,
}

impl Parting<'_> {
    /// [`Self::in_two`] by each row's bin.
    fn by_bin(
        &mut self,
        bytes: Bytes,
        goes_right: impl Fn(u32, u8) -> bool + Copy + Sync,
    ) -> usize {
        match bytes.adjacent() {
            Some(bins) => self.in_two(move |row| goes_right(row, bins[row as usize])),
            None => self.in_two(move |row| goes_right(row, bytes.bin(row))),
        }
    }

    /// Returns the number of rows that go left.
    fn in_two(&mut self, goes_right: impl Fn(u32) -> bool + Copy + Sync) -> usize {
        let Self { rows, spare, threads } = self;
        if *threads == 1 || rows.len() < SHARED_ROWS {
            let left = sift(rows, spare, goes_right);
            let right = &mut rows[left..];
            right.copy_from_slice(&spare[..right.len()]);
            return left;
        }
        self.in_two_shared(&|rows, spare| sift(rows, spare, goes_right))
    }

    fn in_two_shared(&mut self, sift: &(dyn Fn(&mut [u32], &mut [u32]) -> usize + Sync)) -> usize {
        let Self { rows, spare, threads } = self;
        let length = rows.len().div_ceil(*threads);
        let chunks = rows.par_chunks_mut(length).zip(spare.par_chunks_mut(length));
        let lefts: Vec<usize> = chunks.map(|(rows, spare)| sift(rows, spare)).collect();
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

    /// Returns the number of rows that take each of `count` branches.
    fn in_many(self, count: usize, branch: impl Fn(u32) -> usize) -> PerBranch<usize> {
        let Self { rows, spare, .. } = self;
        let mut sizes = PerBranch::from_elem(0, count);
        rows.iter().for_each(|&row| sizes[branch(row)] += 1);
        let starts =
            sizes.iter().scan(0, |start, size| Some(std::mem::replace(start, *start + size)));
        let mut next: PerBranch<usize> = starts.collect();
        for &row in rows.iter() {
            let place = &mut next[branch(row)];
            spare[*place] = row;
            *place += 1;
        }
        rows.copy_from_slice(spare);
        sizes
    }
}
