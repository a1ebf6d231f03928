//! Runs the `treecast` binary in a scratch folder, as a user would.
//!
//! Each test binary takes this in with `#[path = "../support/mod.rs"] pub mod support;`.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// The options that give the textbook tree, whatever the defaults are.
pub const PLAIN_TREE: [&str; 4] = ["--search", "greedy", "--prune", "none"];

/// The absolute path of a file in this repository, such as `examples/data/tennis.csv`.
pub fn repo(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).display().to_string()
}

/// A folder that is the working directory of every command, and is removed after the test.
pub struct Scratch(TempDir);

impl Default for Scratch {
    fn default() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }
}

impl Scratch {
    /// The absolute path of `name` in this folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Creates or replaces a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).expect("a writable scratch folder");
    }

    /// The text of a file.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// A command for `program` that runs in this folder.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// Runs treecast with these arguments.
    pub fn treecast(&self, args: &[&str]) -> Run {
        self.treecast_with_input(args, b"")
    }

    /// Runs treecast with these arguments, and `input` on standard input.
    pub fn treecast_with_input(&self, args: &[&str], input: &[u8]) -> Run {
        let mut stdin = tempfile::tempfile().expect("a temporary file");
        stdin.write_all(input).and_then(|()| stdin.rewind()).expect("a writable temporary file");
        Run::of(self.command(env!("CARGO_BIN_EXE_treecast")).args(args).stdin(stdin))
    }
}

/// What a finished command did.
#[derive(Debug)]
pub struct Run {
    /// The exit status, unless a signal ended it.
    pub status: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Run {
    /// Runs any command to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Asserts that the command succeeded.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts this exit status, and that standard error holds each of `fragments`.
    #[track_caller]
    pub fn fails(self, status: i32, fragments: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        for fragment in fragments {
            assert!(self.stderr.contains(fragment), "no {fragment:?} in:\n{}", self.stderr);
        }
        self
    }
}
