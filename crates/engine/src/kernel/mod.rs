//! The code that runs a plan's tables, here and, as source, inside generated Rust.
//!
//! So it uses nothing but `core`, never allocates, and names its siblings through `super`. Nearly
//! all of it is inlined, so that a generated file's constant tables fold into it.

pub mod across;
pub mod key;
pub mod paths;
pub mod rank;
pub mod sweep;
pub mod twig;
pub mod vectors;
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
    /// Its type that implements [`vectors::Vectors`], if any.
    pub vectors: Option<&'static str>,
}

const X86: Option<&str> = Some(r#"all(target_arch = "x86_64", target_feature = "sse2")"#);
const ARM: Option<&str> = Some(r#"all(target_arch = "aarch64", target_feature = "neon")"#);

macro_rules! module {
    ($name:literal) => {
        module!($name, None, None)
    };
    ($name:literal, $target:expr, $vectors:expr) => {
        Module {
            name: $name,
            source: include_str!(concat!($name, ".rs")),
            target: $target,
            vectors: $vectors,
        }
    };
}

/// What a walk needs. It has no `unsafe`.
pub const WALK_MODULES: &[Module] = &[module!("key"), module!("paths"), module!("walk")];

/// What a sweep needs as well, with the fastest vectors first.
pub const SWEEP_MODULES: &[Module] = &[
    module!("rank"),
    module!("sweep"),
    module!("twig"),
    module!("across"),
    module!("vectors"),
    module!("cpu", X86, None),
    module!("avx512", X86, Some("Avx512")),
    module!("avx2", X86, Some("Avx2")),
    module!("neon", ARM, Some("Neon")),
];
