//! Vectors of 16 bytes.

use core::arch::aarch64::*;

use super::across::{CHUNK, LINES};
use super::vectors::Vectors;

/// Proof that the processor has NEON, which this module is only compiled for.
#[derive(Clone, Copy)]
pub struct Neon(());

impl Vectors for Neon {
    type Bytes = uint8x16_t;
    type Mask = uint8x16_t;

    fn detect() -> Option<&'static Self> {
        Some(&Self(()))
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
    fn add(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vaddq_u8(a, b) }
    }

    #[inline(always)]
    fn least(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vreinterpretq_u8_s8(vminq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b))) }
    }

    #[inline(always)]
    fn and_equal(self, mask: uint8x16_t, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vandq_u8(mask, vceqq_u8(a, b)) }
    }

    #[inline(always)]
    fn select(self, mask: uint8x16_t, yes: uint8x16_t, no: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the feature.
        unsafe { vbslq_u8(mask, yes, no) }
    }

    #[inline(always)]
    fn pick(self, table: &[u8; LINES], count: usize, indices: &mut [uint8x16_t; CHUNK]) {
        let wanted = *indices;
        for (number, page) in table.as_chunks::<64>().0[..count.div_ceil(64)].iter().enumerate() {
            let back = self.splat((64 * number as u8).wrapping_neg());
            for (found, &index) in indices.iter_mut().zip(&wanted) {
                // SAFETY: `self` proves the feature, and a page has the 64 bytes that are read.
                *found = unsafe {
                    vqtbx4q_u8(*found, vld1q_u8_x4(page.as_ptr()), self.add(index, back))
                };
            }
        }
    }
}
