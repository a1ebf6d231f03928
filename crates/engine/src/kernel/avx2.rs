//! Vectors of 32 bytes.

use core::arch::x86_64::*;

use super::across::{CHUNK, LINES};
use super::cpu;
use super::vectors::Vectors;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline(always)]
    fn twice(self, half: &[u8; 16]) -> __m256i {
        // SAFETY: `self` proves the feature, and `half` has the 16 bytes that are read.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(half.as_ptr().cast())) }
    }
}

impl Vectors for Avx2 {
    type Bytes = __m256i;
    type Mask = __m256i;

    fn detect() -> Option<&'static Self> {
        (cpu::features() & cpu::AVX2 != 0).then_some(&Self(()))
    }

    #[inline(always)]
    fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        fn enabled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` proves the feature.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn load(self, from: &[u8]) -> __m256i {
        // SAFETY: `self` proves the feature, and slicing checks the length.
        unsafe { _mm256_loadu_si256(from[..32].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, bytes: __m256i, to: &mut [u8]) {
        // SAFETY: `self` proves the feature, and slicing checks the length.
        unsafe { _mm256_storeu_si256(to[..32].as_mut_ptr().cast(), bytes) }
    }

    #[inline(always)]
    fn greater(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_cmpgt_epi8(a, b) }
    }

    #[inline(always)]
    fn member(self, set: &[u8; 16], index: __m256i, bit: __m256i) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe {
            let found = _mm256_and_si256(_mm256_shuffle_epi8(self.twice(set), index), bit);
            _mm256_xor_si256(_mm256_cmpeq_epi8(found, self.splat(0)), self.splat(0xff))
        }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_add_epi8(a, b) }
    }

    #[inline(always)]
    fn least(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_min_epi8(a, b) }
    }

    #[inline(always)]
    fn and_equal(self, mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_and_si256(mask, _mm256_cmpeq_epi8(a, b)) }
    }

    #[inline(always)]
    fn select(self, mask: __m256i, yes: __m256i, no: __m256i) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_blendv_epi8(no, yes, mask) }
    }

    /// A shuffle reads 16 entries, and gives 0 for a negative index. So an index collects each
    /// page's change from the page before, up to its own.
    #[inline(always)]
    fn pick(self, table: &[u8; LINES], count: usize, indices: &mut [__m256i; CHUNK]) {
        let mut before = self.splat(0);
        let wanted = core::mem::replace(indices, [before; CHUNK]);
        for (number, page) in table.as_chunks().0[..count.div_ceil(16)].iter().enumerate() {
            let (page, back) = (self.twice(page), self.splat((16 * number as u8).wrapping_neg()));
            // SAFETY: `self` proves the feature.
            unsafe {
                let change = _mm256_xor_si256(page, before);
                for (found, &index) in indices.iter_mut().zip(&wanted) {
                    *found = _mm256_xor_si256(
                        *found,
                        _mm256_shuffle_epi8(change, self.add(index, back)),
                    );
                }
            }
            before = page;
        }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        cpu::prefetch(address);
    }
}
