//! `treecast verify`: runs generated code, and compares it with the model.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, ensure};
use treecast_codegen::Language;
use treecast_data::Block;
use treecast_model::{Model, Precision, Tree};
use treecast_trainer::Progress;
use treecast_verify::{Expectation, Program, Report, Script, Subject, Toolchain, Witness};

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

    /// What starts the built program, such as an emulator; for SQL, the client that runs the
    /// script, which is otherwise printed
    #[arg(long, value_name = "COMMAND", requires = "file")]
    run: Option<String>,

    #[command(flatten)]
    matching: MatchingArgs,
}

/// What was compared, and how it fared.
type Finding = (String, Report);

/// Runs the generated code on flat rows.
type Check<'a> = dyn Fn(&[Vec<f64>]) -> Result<Report, treecast_verify::Error> + Sync + 'a;

pub fn run(args: Args) -> anyhow::Result<()> {
    let runner = args.run.as_deref().map(words).transpose()?;
    let model = load::model(&args.model)?;
    let subject = args.file.as_deref().map(|path| subject(&model, path)).transpose()?;
    let findings = match (subject, runner) {
        (None, _) => check_data(&args, &model, None)?,
        (Some(subject), runner) if subject.language != Language::Sql => {
            check_native(&args, &model, subject, runner.unwrap_or_default())?
        }
        (Some(subject), Some(client)) => check_sql(&args, &model, &subject, &client)?,
        (Some(subject), None) => return print_script(&args, &model, &subject),
    };
    conclude(&findings)
}

fn check_native(
    args: &Args,
    model: &Model,
    subject: Subject,
    runner: Vec<String>,
) -> anyhow::Result<Vec<Finding>> {
    let (subjects, toolchain) = ([subject], Toolchain { runner, ..Toolchain::from_env() });
    let program = Program::build(&subjects, &toolchain)?;
    let (meter, mut done) = (Meter::start(), 0.0);
    let (report, covered) = program.check_witnesses(0, |trees| {
        done += trees as f64 / model.trees.len() as f64;
        meter.show(Progress { stage: "checking", done });
    })?;
    drop(meter);
    let own = check_data(args, model, Some(&|rows| program.check(0, rows)))?;
    Ok([vec![(witness_title(model, covered), report)], own].concat())
}

fn check_sql(
    args: &Args,
    model: &Model,
    subject: &Subject,
    client: &[String],
) -> anyhow::Result<Vec<Finding>> {
    // A database in a file may admit only one client at a time.
    let client = Mutex::new(client);
    let check = |rows: &[Vec<f64>]| {
        let script = Script::new(subject, rows)?;
        script.run(&client.lock().expect("no check panics"))
    };
    let witness = Witness::of(&subject.model, Precision::F64);
    let finding = (witness_title(model, witness.leaves_covered), check(&witness.rows)?);
    Ok([vec![finding], check_data(args, model, Some(&check))?].concat())
}

fn print_script(args: &Args, model: &Model, subject: &Subject) -> anyhow::Result<()> {
    if !args.expect.is_empty() {
        return Err(usage("with a SQL file, --expect needs --run; or leave the file out"));
    }
    let mut rows = Witness::of(&subject.model, Precision::F64).rows;
    if let Some(path) = &args.data {
        let keep = |own: Vec<Vec<f64>>| {
            rows.extend(own);
            anyhow::Ok(())
        };
        let own = args.matching.rows(path, model, &[])?;
        own.for_each(|block| Ok(flat_rows(block)), keep)?.iter().for_each(note);
    }
    print(&Script::new(subject, &rows)?.text())?;
    note("nothing is checked until you run this script in your SQL client, or give --run CLIENT");
    Ok(())
}

fn flat_rows(block: &Block) -> Vec<Vec<f64>> {
    (0..block.row_count()).map(|row| block.row(row).to_vec()).collect()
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
fn check_data(args: &Args, model: &Model, program: Option<&Check>) -> anyhow::Result<Vec<Finding>> {
    let Some(path) = &args.data else { return Ok(Vec::new()) };
    let expectation = (!args.expect.is_empty()).then(|| Expectation::new(model, &args.expect));
    let expectation = expectation.transpose().map_err(usage)?;
    let check = |block: &Block| {
        let report = program.map(|check| check(&flat_rows(block))).transpose()?;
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
