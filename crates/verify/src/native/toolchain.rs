//! The user's compilers.

use std::process::Command;

use crate::Error;

/// The commands that build and run generated code, each as a program and its first arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    /// The C compiler, with its flags.
    pub cc: Vec<String>,
    /// The Rust compiler, with its flags.
    pub rustc: Vec<String>,
    /// What starts the built program, such as an emulator. If empty, it runs directly.
    pub runner: Vec<String>,
}

impl Toolchain {
    /// `CC` with `CFLAGS`, and `RUSTC` with `RUSTFLAGS`. Both optimise unless the flags say
    /// otherwise, since that is how generated code is used.
    pub fn from_env() -> Self {
        let words = |name: &str, default: &str| -> Vec<String> {
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            value.as_deref().unwrap_or(default).split_whitespace().map(String::from).collect()
        };
        Self {
            cc: [words("CC", "cc"), vec!["-O2".into()], words("CFLAGS", "")].concat(),
            rustc: [words("RUSTC", "rustc"), vec!["-Copt-level=3".into()], words("RUSTFLAGS", "")]
                .concat(),
            runner: Vec::new(),
        }
    }
}

/// A command from a program and its first arguments.
pub(crate) fn command(words: &[impl AsRef<std::ffi::OsStr>]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Runs a command to its end, and returns its standard output.
pub(crate) fn run(command: &mut Command) -> Result<Vec<u8>, Error> {
    /// Enough to show a compiler's first complaints, which can quote very long lines.
    const SHOWN_CHARACTERS: usize = 4000;

    let program = command.get_program().to_string_lossy().into_owned();
    let output = match command.output() {
        Ok(output) => output,
        Err(cause) => return Err(Error::Start { program, cause }),
    };
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr).chars().take(SHOWN_CHARACTERS).collect();
    Err(Error::Failed { program, status: output.status, output: said })
}
