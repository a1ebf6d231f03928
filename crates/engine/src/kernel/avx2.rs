//! Vectors of 32 rows.

use core::arch::x86_64::*;

use super::cpu;
use super::sweep::Vectors;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Vectors for Avx2 {
    type Bytes = __m256i;
    type Mask = __m256i;

    fn detect() -> Option<Self> {
        (cpu::features() & cpu::AVX2 != 0).then_some(Self(()))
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
        // SAFETY: `self` proves the feature, and the set has the 16 bytes that are read.
        unsafe {
            let set = _mm256_broadcastsi128_si256(_mm_loadu_si128(set.as_ptr().cast()));
            let found = _mm256_and_si256(_mm256_shuffle_epi8(set, index), bit);
            _mm256_xor_si256(_mm256_cmpeq_epi8(found, self.splat(0)), self.splat(0xff))
        }
    }

    #[inline(always)]
    fn advance(self, mask: __m256i, at: __m256i, [from, to]: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` proves the feature.
        unsafe { _mm256_blendv_epi8(at, to, _mm256_and_si256(mask, _mm256_cmpeq_epi8(at, from))) }
    }
}
