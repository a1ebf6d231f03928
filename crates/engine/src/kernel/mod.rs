//! The code that runs a plan's tables, here and, as source, inside generated Rust.
//!
//! So it uses nothing but `core`, never allocates, and names its siblings through `super`. Nearly
//! all of it is inlined, so that a generated file's constant tables fold into it.

pub mod key;
pub mod sweep;
pub mod walk;

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[allow(unsafe_code, reason = "vector instructions")]
pub(crate) mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[allow(unsafe_code, reason = "vector instructions")]
pub(crate) mod avx512;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[allow(unsafe_code, reason = "asks the processor for its features")]
mod cpu;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code, reason = "vector instructions")]
pub(crate) mod neon;

/// The source of each module, by name, for a generator to embed.
pub const SOURCES: [(&str, &str); 7] = [
    ("key", include_str!("key.rs")),
    ("walk", include_str!("walk.rs")),
    ("sweep", include_str!("sweep.rs")),
    ("cpu", include_str!("cpu.rs")),
    ("avx512", include_str!("avx512.rs")),
    ("avx2", include_str!("avx2.rs")),
    ("neon", include_str!("neon.rs")),
];
