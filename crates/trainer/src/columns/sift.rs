//! Parts rows in two, keeping their order, without a branch that could be mispredicted.

/// Keeps the rows that go left at the start of `rows`, puts the rest at the start of `spare`, and
/// returns the number that go left.
#[inline]
pub(super) fn sift(rows: &mut [u32], spare: &mut [u32], goes_right: impl Fn(u32) -> bool) -> usize {
    #[cfg(target_arch = "x86_64")]
    let (done, mut right) = avx2::sift(rows, spare, &goes_right);
    #[cfg(not(target_arch = "x86_64"))]
    let (done, mut right) = (0, 0);
    for index in done..rows.len() {
        let row = rows[index];
        rows[index - right] = row;
        spare[right] = row;
        right += usize::from(goes_right(row));
    }
    rows.len() - right
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "a vector kernel")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm_cvtsi64_si128, _mm256_cvtepu8_epi32, _mm256_permutevar8x32_epi32,
    };
    use std::mem::transmute;

    const LANES: usize = 8;
    /// Vectors whose rows are all asked before any is moved, so that no load waits for a store.
    const BATCH: usize = 32;

    /// For each set of lanes, a byte for each of its members in turn.
    static MEMBERS: [u64; 1 << LANES] = {
        let (mut members, mut set) = ([0; _], 1usize);
        while set < members.len() {
            members[set] = members[set & (set - 1)] << u8::BITS | set.trailing_zeros() as u64;
            set += 1;
        }
        members
    };

    /// Sifts as many rows as fill whole vectors, if the CPU can. Returns their number, and how many
    /// of them went right.
    #[inline]
    pub fn sift(
        rows: &mut [u32],
        spare: &mut [u32],
        goes_right: impl Fn(u32) -> bool,
    ) -> (usize, usize) {
        let (mut done, mut right) = (0, 0);
        while rows.len() - done >= 2 * LANES && is_x86_feature_detected!("avx2") {
            let (mut sets, vectors) = ([0; BATCH], rows[done..].as_chunks::<LANES>().0);
            for (set, rows) in sets.iter_mut().zip(vectors) {
                *set = rows.iter().rfold(0, |set, &row| set * 2 + u8::from(goes_right(row)));
            }
            let sets = &sets[..vectors.len().min(BATCH)];
            // SAFETY: the CPU has AVX2, and every such CPU has POPCNT.
            right = unsafe { shift(rows, spare, done, right, sets) };
            done += sets.len() * LANES;
        }
        (done, right)
    }

    /// Moves a vector of rows from `first` for each set of lanes that go right. Returns `right`, the
    /// number that have gone right, as it then is.
    #[target_feature(enable = "avx2,popcnt")]
    fn shift(
        rows: &mut [u32],
        spare: &mut [u32],
        first: usize,
        mut right: usize,
        sets: &[u8],
    ) -> usize {
        for (index, &set) in (first..).step_by(LANES).zip(sets) {
            let lanes = *rows[index..].first_chunk().expect("a whole vector");
            // SAFETY: both types are 32 bytes, and any bits are a value of either.
            let vector = unsafe { transmute::<[u32; LANES], __m256i>(lanes) };
            let packed = |set: u8| {
                let members = _mm_cvtsi64_si128(MEMBERS[usize::from(set)] as i64);
                let packed = _mm256_permutevar8x32_epi32(vector, _mm256_cvtepu8_epi32(members));
                // SAFETY: as above.
                unsafe { transmute::<__m256i, [u32; LANES]>(packed) }
            };
            rows[index - right..][..LANES].copy_from_slice(&packed(!set));
            spare[right..][..LANES].copy_from_slice(&packed(set));
            right += set.count_ones() as usize;
        }
        right
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::scrambled;

    #[test]
    fn any_number_of_rows_is_parted_in_order() {
        for count in (0..40).chain([255, 256, 257, 5000]) {
            let goes_right =
                |row: u32| scrambled(count.into(), row.into()) % 5 < u64::from(count % 6);
            let (mut rows, mut spare) = (Vec::from_iter(0..count), vec![0; count as usize]);
            let left = sift(&mut rows, &mut spare, goes_right);
            let (rights, lefts): (Vec<u32>, Vec<u32>) =
                (0..count).partition(|&row| goes_right(row));
            assert_eq!((&rows[..left], &spare[..rights.len()]), (&lefts[..], &rights[..]));
        }
    }
}
