//! Builds treecast, installs a suite's peers from PyPI, and runs the suite.
//!
//! The suites are Python, because the peers are. Each is `suites/NAME.py`, with its peers listed
//! in `requirements/NAME.txt`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap::Parser;

/// Runs treecast beside its peers and prints the ratios.
#[derive(Parser)]
struct Args {
    /// The suite to run: the name of a file in crates/bench/requirements, such as `train`
    suite: String,

    /// Passed on to the suite, such as `--data FOLDER`; `SUITE -- --help` lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    options: Vec<String>,
}

fn main() -> anyhow::Result<()> {
    let Args { suite, options } = Args::parse();
    let bench = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = bench.join("../..");
    let requirements = bench.join("requirements").join(&suite).with_extension("txt");
    ensure!(requirements.exists(), "no suite {suite:?}: {} is absent", requirements.display());

    let target = root.join("target");
    run(Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "treecast", "--target-dir"])
        .arg(&target)
        .current_dir(&root))?;
    // One environment per suite, since some peers pin versions that others cannot use.
    let python = install(&target.join("bench/environments").join(&suite), &requirements)?;
    run(Command::new(python)
        .arg(bench.join("suites").join(&suite).with_extension("py"))
        .args(options))
}

/// Returns the interpreter of an environment that has `requirements`.
fn install(environment: &Path, requirements: &Path) -> anyhow::Result<PathBuf> {
    let python = environment.join("bin/python");
    if !python.exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(environment))?;
    }
    run(Command::new(&python).args(["-m", "pip", "install", "--quiet", "-r"]).arg(requirements))?;
    Ok(python)
}

fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}
