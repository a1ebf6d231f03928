//! Asks an x86 processor which vectors it has, and tells it what to fetch.

use core::arch::x86_64::{__cpuid_count, _MM_HINT_T1, _mm_prefetch, _xgetbv};
use core::sync::atomic::{AtomicU8, Ordering};

/// The bit of [`features`] for AVX2.
pub const AVX2: u8 = 2;
/// The bit of [`features`] for AVX-512 F, BW and VBMI.
pub const AVX512: u8 = 4;

/// The instruction sets that both the processor and the system support.
pub fn features() -> u8 {
    // `cpuid` takes microseconds in a virtual machine. Bit 0 marks the answer as known.
    static KNOWN: AtomicU8 = AtomicU8::new(0);
    if KNOWN.load(Ordering::Relaxed) == 0 {
        KNOWN.store(ask() | 1, Ordering::Relaxed);
    }
    KNOWN.load(Ordering::Relaxed)
}

#[allow(unused_unsafe, reason = "`cpuid` is unsafe in older versions of Rust")]
fn ask() -> u8 {
    let has = |register: u32, bits: u32| register & bits == bits;
    // SAFETY: every x86-64 processor has `cpuid`.
    let cpuid = |leaf| unsafe { __cpuid_count(leaf, 0) };
    if cpuid(0).eax < 7 || !has(cpuid(1).ecx, 1 << 27 | 1 << 28) {
        return 0;
    }
    // SAFETY: bit 27 above says that the system has enabled `xgetbv`.
    let (saved, sets) = (unsafe { _xgetbv(0) } as u32, cpuid(7));
    let avx2 = has(saved, 0x06) && has(sets.ebx, 1 << 5);
    let avx512 =
        avx2 && has(saved, 0xe0) && has(sets.ebx, 1 << 16 | 1 << 30) && has(sets.ecx, 1 << 1);
    (u8::from(avx2) * AVX2) | (u8::from(avx512) * AVX512)
}

/// Hints that the cache line at `address` will be read soon.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: every x86-64 processor has it, and it does not fault on any address.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}
