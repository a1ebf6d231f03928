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

/// One of the modules here, for a generator to embed.
pub struct Module {
    /// The name by which its siblings know it.
    pub name: &'static str,
    /// Its text.
    pub source: &'static str,
    /// The `cfg` condition under which it compiles, if it is for one kind of processor.
    pub target: Option<&'static str>,
    /// Its type that implements [`sweep::Vectors`], if any.
    pub vectors: Option<&'static str>,
}

const X86: Option<&str> = Some(r#"all(target_arch = "x86_64", target_feature = "sse2")"#);
const ARM: Option<&str> = Some(r#"all(target_arch = "aarch64", target_feature = "neon")"#);

/// What a walk needs. It has no `unsafe`.
pub const WALK_MODULES: [Module; 2] = [
    Module { name: "key", source: include_str!("key.rs"), target: None, vectors: None },
    Module { name: "walk", source: include_str!("walk.rs"), target: None, vectors: None },
];

/// What a sweep needs as well, with the fastest vectors first.
pub const SWEEP_MODULES: [Module; 5] = [
    Module { name: "sweep", source: include_str!("sweep.rs"), target: None, vectors: None },
    Module { name: "cpu", source: include_str!("cpu.rs"), target: X86, vectors: None },
    Module {
        name: "avx512",
        source: include_str!("avx512.rs"),
        target: X86,
        vectors: Some("Avx512"),
    },
    Module { name: "avx2", source: include_str!("avx2.rs"), target: X86, vectors: Some("Avx2") },
    Module { name: "neon", source: include_str!("neon.rs"), target: ARM, vectors: Some("Neon") },
];
