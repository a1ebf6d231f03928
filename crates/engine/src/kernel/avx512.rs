//! Vectors of 64 bytes, with permutes in place of look-ups in small tables.

use core::arch::x86_64::*;

use super::across::{CHUNK, LINES};
use super::cpu;
use super::rank::{BUNCH, Bunch, Ranking, TOP_LEVELS};
use super::vectors::Vectors;
use super::walk::Float;

/// Proof that the processor has AVX-512 F, BW and VBMI.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    /// Replaces the indices that are `here` by their entries in `page`.
    #[inline(always)]
    fn permute(self, page: &[u8; 128], size: usize, here: u16, indices: __m512i) -> __m512i {
        let (low, high) = (self.load(page), self.load(&page[64..]));
        // SAFETY: `self` proves the features.
        unsafe {
            match size {
                8 => _mm512_mask2_permutex2var_epi64(low, indices, here as u8, high),
                _ => _mm512_mask2_permutex2var_epi32(low, indices, here, high),
            }
        }
    }

    /// Looks up each index among the first `count` entries of a padded table, 128 bytes at a time.
    /// Entries and indices have `size` bytes, which is 4 or 8.
    #[inline(always)]
    fn look_up<const N: usize>(
        self,
        table: &[u8],
        count: usize,
        size: usize,
        indices: [__m512i; N],
    ) -> [__m512i; N] {
        let pages = &table.as_chunks::<128>().0[..count.div_ceil(128 / size)];
        let mut found = indices;
        if let [page] = pages {
            found.iter_mut().for_each(|found| *found = self.permute(page, size, u16::MAX, *found));
            return found;
        }
        for (number, page) in pages.iter().enumerate() {
            for (found, &index) in found.iter_mut().zip(&indices) {
                // SAFETY: `self` proves the features.
                let here = unsafe {
                    if size == 8 {
                        let page = _mm512_srli_epi64::<4>(index);
                        _mm512_cmpeq_epi64_mask(page, _mm512_set1_epi64(number as i64)).into()
                    } else {
                        let page = _mm512_srli_epi32::<5>(index);
                        _mm512_cmpeq_epi32_mask(page, _mm512_set1_epi32(number as i32))
                    }
                };
                *found = self.permute(page, size, here, *found);
            }
        }
        found
    }

    #[inline(always)]
    fn search_pages(self, bunch: &mut Bunch, ranking: &Ranking, cuts: &[[u8; 8]]) {
        let (keys, tree) = (bunch.keys(&ranking.column), ranking.tree(cuts));
        // SAFETY: `self` proves the features, and each access is to a chunk of its own size.
        unsafe {
            let mut at = [self.splat(0); BUNCH / 8];
            for level in 0..ranking.depth.min(TOP_LEVELS) {
                let cuts = self.look_up(tree[1 << level..].as_flattened(), 1 << level, 8, at);
                for ((at, cuts), keys) in at.iter_mut().zip(cuts).zip(keys.as_chunks::<8>().0) {
                    let above =
                        _mm512_cmpgt_epu64_mask(_mm512_loadu_si512(keys.as_ptr().cast()), cuts);
                    let left = _mm512_add_epi64(*at, *at);
                    *at = _mm512_mask_add_epi64(left, above, left, _mm512_set1_epi64(1));
                }
            }
            for (&at, ranks) in at.iter().zip(bunch.ranks.as_chunks_mut::<8>().0) {
                _mm_storeu_si128(ranks.as_mut_ptr().cast(), _mm512_cvtepi64_epi16(at));
            }
        }
        bunch.search_below(tree, ranking.depth, &keys);
    }

    #[inline(always)]
    fn add_pages<P: Float>(self, values: &[u8], count: usize, exits: &[u8], sums: &mut [P]) {
        let (size, width) = (size_of::<P>(), 64 / size_of::<P>());
        for (exits, sums) in exits.chunks_exact(4 * width).zip(sums.chunks_exact_mut(4 * width)) {
            // SAFETY: `self` proves the features, and each access is to a chunk of `width` items.
            unsafe {
                let mut indices = [self.splat(0); 4];
                for (index, exits) in indices.iter_mut().zip(exits.chunks_exact(width)) {
                    *index = match size {
                        8 => _mm512_cvtepu8_epi64(_mm_loadl_epi64(exits.as_ptr().cast())),
                        _ => _mm512_cvtepu8_epi32(_mm_loadu_si128(exits.as_ptr().cast())),
                    };
                }
                let found = self.look_up(values, count, size, indices);
                for (&found, sums) in found.iter().zip(sums.chunks_exact_mut(width)) {
                    if size == 8 {
                        let (sums, found) = (sums.as_mut_ptr().cast(), _mm512_castsi512_pd(found));
                        _mm512_storeu_pd(sums, _mm512_add_pd(_mm512_loadu_pd(sums), found));
                    } else {
                        let (sums, found) = (sums.as_mut_ptr().cast(), _mm512_castsi512_ps(found));
                        _mm512_storeu_ps(sums, _mm512_add_ps(_mm512_loadu_ps(sums), found));
                    }
                }
            }
        }
    }
}

impl Vectors for Avx512 {
    type Bytes = __m512i;
    type Mask = __mmask64;

    fn detect() -> Option<&'static Self> {
        (cpu::features() & cpu::AVX512 != 0).then_some(&Self(()))
    }

    #[inline(always)]
    fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
        fn enabled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn load(self, from: &[u8]) -> __m512i {
        // SAFETY: `self` proves the features, and slicing checks the length.
        unsafe { _mm512_loadu_si512(from[..64].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, bytes: __m512i, to: &mut [u8]) {
        // SAFETY: `self` proves the features, and slicing checks the length.
        unsafe { _mm512_storeu_si512(to[..64].as_mut_ptr().cast(), bytes) }
    }

    #[inline(always)]
    fn greater(self, a: __m512i, b: __m512i) -> __mmask64 {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_cmpgt_epi8_mask(a, b) }
    }

    #[inline(always)]
    fn member(self, set: &[u8; 16], index: __m512i, bit: __m512i) -> __mmask64 {
        // SAFETY: `self` proves the features, and the set has the 16 bytes that are read.
        unsafe {
            let set = _mm512_broadcast_i32x4(_mm_loadu_si128(set.as_ptr().cast()));
            _mm512_test_epi8_mask(_mm512_shuffle_epi8(set, index), bit)
        }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_add_epi8(a, b) }
    }

    #[inline(always)]
    fn least(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_min_epi8(a, b) }
    }

    #[inline(always)]
    fn and_equal(self, mask: __mmask64, a: __m512i, b: __m512i) -> __mmask64 {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_mask_cmpeq_epi8_mask(mask, a, b) }
    }

    #[inline(always)]
    fn select(self, mask: __mmask64, yes: __m512i, no: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_mask_mov_epi8(no, mask, yes) }
    }

    #[inline(always)]
    fn pick(self, table: &[u8; LINES], _: usize, indices: &mut [__m512i; CHUNK]) {
        let (low, high) = (self.load(table), self.load(&table[64..]));
        for index in indices {
            // SAFETY: `self` proves the features.
            *index = unsafe { _mm512_permutex2var_epi8(low, *index, high) };
        }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        cpu::prefetch(address);
    }

    #[inline(always)]
    fn search(self, bunch: &mut Bunch, ranking: &Ranking, cuts: &[[u8; 8]]) {
        self.run(
            #[inline(always)]
            || self.search_pages(bunch, ranking, cuts),
        );
    }

    #[inline(always)]
    fn add_values<P: Float>(self, values: &[u8], count: usize, exits: &[u8], sums: &mut [P]) {
        self.run(
            #[inline(always)]
            || self.add_pages(values, count, exits, sums),
        );
    }
}
