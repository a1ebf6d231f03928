//! The `treecast` command: arguments in, results out.

mod commands;
pub mod embedded;
mod exit;
mod load;
mod options;
mod output;
mod progress;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{CommandFactory, Parser, Subcommand};

/// Learns or imports decision trees, and compiles them to standalone Rust, C or SQL.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to work on [default: one per core]
    #[arg(long, global = true, value_name = "N", display_order = 1000)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Learn a tree, a forest or boosted trees from a table
    Train(Box<commands::train::Args>),
    /// Compile a model to Rust, C or SQL that needs nothing at run time
    Compile(commands::compile::Args),
    /// Save another library's model as ours, with the names that its file lacks
    Import(commands::import::Args),
    /// Print a prediction for each row of a table, as CSV
    Predict(commands::predict::Args),
    /// Score a model on labelled rows, beside a constant guess
    Eval(commands::eval::Args),
    /// Print a model as a tree or as rules, or draw it
    Show(commands::show::Args),
    /// Run generated code, and compare its answers with the model's
    Verify(commands::verify::Args),
    /// Print the script that completes these commands in a shell
    Completions(commands::shell::CompletionArgs),
    /// Print the manual page
    Man(commands::shell::ManArgs),
}

/// Runs the command, and returns its exit status. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    exit::status(run(Cli::parse_from(arguments)))
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match cli.command {
        Command::Train(args) => commands::train::run(*args),
        Command::Compile(args) => commands::compile::run(args),
        Command::Import(args) => commands::import::run(args),
        Command::Predict(args) => commands::predict::run(args),
        Command::Eval(args) => commands::eval::run(args),
        Command::Show(args) => commands::show::run(args),
        Command::Verify(args) => commands::verify::run(args),
        Command::Completions(args) => commands::shell::completions(&args, Cli::command()),
        Command::Man(args) => commands::shell::man(&args, Cli::command()),
    }
}
