//! `treecast verify`: runs generated code, and compares it with the model.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use treecast_codegen::Language;
use treecast_data::Block;
use treecast_model::{Model, Tree};
use treecast_trainer::Progress;
use treecast_verify::{Expectation, Program, Report, Subject, Toolchain};

use crate::exit::{note, usage};
use crate::load;
use crate::options::matching::MatchingArgs;
use crate::output::print;
use crate::progress::Meter;

#[derive(clap::Args)]
#[command(after_help = "C is built with CC and CFLAGS, and Rust with RUSTC and RUSTFLAGS.")]
pub struct Args {
    /// The model: ours, or another library's
    model: PathBuf,

    /// The source that was generated from it: .rs, .h, .c or .sql
    #[arg(required_unless_present = "expect")]
    file: Option<PathBuf>,

    /// A table of your own rows to check as well, or - for standard input
    #[arg(long, value_name = "DATA")]
    data: Option<PathBuf>,

    /// A column of --data that the model's own library predicted. Repeat it for each class
    #[arg(long, value_name = "COL", requires = "data")]
    expect: Vec<String>,

    /// What starts the built program, such as an emulator; for SQL, the client that runs the script
    #[arg(long, value_name = "COMMAND", requires = "file")]
    run: Option<String>,

    #[command(flatten)]
    matching: MatchingArgs,
}

/// What was compared, and how it fared.
type Finding = (String, Report);

pub fn run(args: Args) -> anyhow::Result<()> {
    let runner = args.run.as_deref().map(words).transpose()?;
    let model = load::model(&args.model)?;
    let subject = args.file.as_deref().map(|path| subject(&model, path)).transpose()?;
    let subjects = subject.as_slice();
    let toolchain = Toolchain { runner: runner.unwrap_or_default(), ..Toolchain::from_env() };
    let program = subject.is_some().then(|| Program::build(subjects, &toolchain)).transpose()?;

    let mut findings = Vec::new();
    if let Some(program) = &program {
        let (meter, mut done) = (Meter::start(), 0.0);
        let (report, covered) = program.check_witnesses(0, |trees| {
            done += trees as f64 / model.trees.len() as f64;
            meter.show(Progress { stage: "checking", done });
        })?;
        findings.push((witness_title(&model, covered), report));
    }
    if let Some(data) = &args.data {
        findings.extend(check_data(&args, data, &model, program.as_ref())?);
    }
    conclude(&findings)
}

fn words(command: &str) -> anyhow::Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    words.ok_or_else(|| usage(format!("--run {command:?} is empty, or has an unclosed quote")))
}

fn subject<'a>(model: &'a Model, path: &Path) -> anyhow::Result<Subject<'a>> {
    let name = path.display();
    let language = Language::from_path(path)
        .ok_or_else(|| usage(format!("{name} does not end in .rs, .h, .c or .sql")))?;
    Subject::new(model, language, fs_err::read_to_string(path)?).with_context(|| name.to_string())
}

fn witness_title(model: &Model, covered: usize) -> String {
    let leaves: usize = model.trees.iter().map(Tree::leaf_count).sum();
    let rest = if covered < leaves { " (no input reaches the rest)" } else { "" };
    format!("the code, on rows that reach {covered} of {leaves} leaves{rest}")
}

/// Reads the user's rows once, for both the code and the saved predictions.
fn check_data(
    args: &Args,
    path: &Path,
    model: &Model,
    program: Option<&Program>,
) -> anyhow::Result<Vec<Finding>> {
    let expectation = (!args.expect.is_empty()).then(|| Expectation::new(model, &args.expect));
    let expectation = expectation.transpose().map_err(usage)?;
    let check = |block: &Block| {
        let rows = Vec::from_iter((0..block.row_count()).map(|row| block.row(row).to_vec()));
        let report = program.map(|program| program.check(0, &rows)).transpose()?;
        anyhow::Ok((report, expectation.as_ref().map(|saved| saved.compare(block))))
    };
    let (mut code, mut saved) = (Report::default(), treecast_verify::Tally::default());
    let notes = args.matching.rows(path, model, &args.expect)?.for_each(check, |found| {
        code = std::mem::take(&mut code).and(found.0.unwrap_or_default());
        saved.extend(found.1.unwrap_or_default());
        Ok(())
    })?;
    notes.iter().for_each(note);

    let name = path.display();
    let code = program.map(|_| (format!("the code, on {name}"), code));
    let saved = expectation.map(|expectation| expectation.conclude(saved));
    let saved =
        saved.map(|(meaning, report)| (format!("the model, against {meaning} in {name}"), report));
    let findings = Vec::from_iter(code.into_iter().chain(saved));
    ensure!(findings.iter().all(|(_, report)| report.rows > 0), "{name} has no rows to compare");
    Ok(findings)
}

fn conclude(findings: &[Finding]) -> anyhow::Result<()> {
    let line = |(title, report): &Finding| {
        format!("{}: {title}: {report}\n", if report.passed() { "ok" } else { "FAILED" })
    };
    // A closed pipe ends quietly, which must not hide a mismatch.
    let printed = print(&String::from_iter(findings.iter().map(line)));
    ensure!(findings.iter().all(|(_, report)| report.passed()), "some answers are not the model's");
    printed
}
