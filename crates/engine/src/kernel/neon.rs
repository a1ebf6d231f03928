//! Vectors of 16 rows.

use core::arch::aarch64::*;

use super::sweep::Vectors;

/// Proof that the processor has NEON, which this module is only compiled for.
#[derive(Clone, Copy)]
pub struct Neon(());

impl Vectors for Neon {
    type Bytes = uint8x16_t;
    type Mask = uint8x16_t;

    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    fn run(self, work: impl FnOnce()) {
        work();
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vdupq_n_u8(byte) }
    }

    #[inline(always)]
    fn load(self, from: &[u8]) -> uint8x16_t {
        // SAFETY: `self` proves the feature, and slicing checks the length.
        unsafe { vld1q_u8(from[..16].as_ptr()) }
    }

    #[inline(always)]
    fn store(self, bytes: uint8x16_t, to: &mut [u8]) {
        // SAFETY: `self` proves the feature, and slicing checks the length.
        unsafe { vst1q_u8(to[..16].as_mut_ptr(), bytes) }
    }

    #[inline(always)]
    fn greater(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b)) }
    }

    #[inline(always)]
    fn member(self, set: &[u8; 16], index: uint8x16_t, bit: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vtstq_u8(vqtbl1q_u8(self.load(set), index), bit) }
    }

    #[inline(always)]
    fn advance(self, mask: uint8x16_t, at: uint8x16_t, [from, to]: [uint8x16_t; 2]) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vbslq_u8(vandq_u8(mask, vceqq_u8(at, from)), to, at) }
    }
}
