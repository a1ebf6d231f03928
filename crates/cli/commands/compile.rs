//! `treecast compile`: a model to Rust, C or SQL.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use treecast_codegen::{Language, Staleness};

use crate::exit::usage;
use crate::load;
use crate::options::source::{SourceArgs, note_changed_codes};
use crate::output::{Outputs, print};

#[derive(clap::Args)]
pub struct Args {
    /// The model: ours, or another library's
    model: PathBuf,

    /// A file to write, in the language of its extension: .rs, .h, .c or .sql. May be repeated
    #[arg(short, long, value_name = "FILE", required_unless_present = "lang")]
    output: Vec<PathBuf>,

    /// The language to print, or to write to a file with another extension
    #[arg(long, value_enum)]
    lang: Option<Lang>,

    /// Write nothing, and fail if a file is not what this command would write
    #[arg(long, requires = "output")]
    check: bool,

    /// Replace files that treecast did not write
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Lang {
    Rust,
    C,
    Sql,
}

impl From<Lang> for Language {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::Rust => Self::Rust,
            Lang::C => Self::CHeader,
            Lang::Sql => Self::Sql,
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let asked = args.lang.map(Language::from);
    if let (Some(language), []) = (asked, args.output.as_slice()) {
        return print(&args.source.render(&load::model(&args.model)?, language, None)?);
    }
    let languages = args.output.iter().map(|path| language_of(path, asked));
    let languages = languages.collect::<anyhow::Result<Vec<_>>>()?;
    let claim = || Outputs::claim(&args.output, &[&args.model], args.force);
    let outputs = (!args.check).then(claim).transpose()?;

    let model = load::model(&args.model)?;
    let files = args.output.iter().zip(languages);
    let texts = files.map(|(path, language)| args.source.render(&model, language, Some(path)));
    let texts = texts.collect::<anyhow::Result<Vec<_>>>()?;
    let Some(outputs) = outputs else { return check(&args.output, &texts) };
    args.output.iter().for_each(|path| note_changed_codes(&model, path));
    outputs.write(&texts)
}

fn language_of(path: &Path, asked: Option<Language>) -> anyhow::Result<Language> {
    let name = path.display();
    match (Language::from_path(path), asked) {
        (Some(named), Some(asked)) if named != asked && !(named.is_c() && asked.is_c()) => {
            Err(usage(format!("{name} is named as {named}, but --lang asks for {asked}")))
        }
        (Some(language), _) | (None, Some(language)) => Ok(language),
        (None, None) => Err(usage(format!(
            "{name} does not end in .rs, .h, .c or .sql; rename it, or give --lang"
        ))),
    }
}

fn check(paths: &[PathBuf], texts: &[String]) -> anyhow::Result<()> {
    let mut faults = Vec::new();
    for (path, text) in paths.iter().zip(texts) {
        let name = path.display();
        match fs_err::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                faults.push(format!("{name} does not exist"));
            }
            old => {
                let staleness = Staleness::of(&String::from_utf8_lossy(&old?), text);
                faults.extend(staleness.map(|why| format!("{name} is out of date: {why}")));
            }
        }
    }
    ensure!(faults.is_empty(), "{}; run this without --check to update", faults.join("; "));
    Ok(())
}
