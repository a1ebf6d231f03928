//! `treecast train`: a table to a model, and to any files made from it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use treecast_codegen::Language;
use treecast_data::Dataset;
use treecast_model::Survey;
use treecast_report::{Evidence, Picture, View, columns_text, overview_text};
use treecast_trainer::{Error, Options, Search, Trained, score, survey};

use crate::exit::{note, usage};
use crate::options::columns::ColumnArgs;
use crate::options::learning::LearningArgs;
use crate::options::source::{SourceArgs, note_changed_codes};
use crate::output::{Outputs, print_styled};
use crate::progress::Meter;

#[derive(clap::Args)]
pub struct Args {
    /// The table to learn from, or - for standard input
    data: PathBuf,

    /// A file to write, by its extension: the model (.json), source (.rs, .h, .c, .sql) or a
    /// picture (.svg, .dot, .html). May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// Replace files that treecast did not write
    #[arg(long)]
    force: bool,

    /// Say how long reading, learning and writing took
    #[arg(long)]
    timings: bool,

    #[command(flatten)]
    columns: ColumnArgs,

    #[command(flatten)]
    learning: LearningArgs,

    #[command(flatten)]
    source: SourceArgs,
}

/// What a file holds.
#[derive(Clone, Copy)]
pub enum Form {
    Model,
    Source(Language),
    Picture(Picture),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let forms = args.output.iter().map(|path| Form::of(path));
    let forms = forms.collect::<anyhow::Result<Vec<_>>>()?;
    let inputs: Vec<&Path> =
        [Some(args.data.as_path()), args.columns.like.as_deref()].into_iter().flatten().collect();
    let outputs = Outputs::claim(&args.output, &inputs, args.force)?;
    let options = args.learning.options(args.source.options.cutoff.clone());

    let start = Instant::now();
    let data = args.columns.dataset(&args.data)?;
    let read = start.elapsed();
    let trained = learn(&data, &options)?;
    let (model, learned) = (&trained.model, start.elapsed());

    let texts = args.output.iter().zip(forms).map(|(path, form)| match form {
        Form::Model => Ok(model.to_json()),
        Form::Source(language) => args.source.render(model, language, Some(path)),
        Form::Picture(picture) => Ok(draw(picture, &data, &trained)),
    });
    let texts = texts.collect::<anyhow::Result<Vec<_>>>()?;
    args.output.iter().for_each(|path| note_changed_codes(model, path));
    outputs.write(&texts)?;
    if args.timings {
        let spans = [read, learned - read, start.elapsed() - learned];
        let [reading, learning, writing] = spans.map(|span| span.as_secs_f64());
        note(format!("reading {reading:.4} s, learning {learning:.4} s, writing {writing:.4} s"));
    }
    if args.output.is_empty() {
        note("nothing was saved; -o model.json keeps the model, and -o model.rs compiles it");
    }
    print_styled(&summary(&data, &trained))
}

fn learn(data: &Dataset, options: &Options) -> anyhow::Result<Trained> {
    if options.search == Search::Optimal {
        // The first Ctrl-C ends the search, and a second one the command.
        flag::register_conditional_default(SIGINT, options.interrupt.0.clone())?;
        flag::register(SIGINT, options.interrupt.0.clone())?;
    }
    let meter = Meter::start();
    match treecast_trainer::train(data, options, &|progress| meter.show(progress)) {
        Err(error @ Error::Options(_)) => Err(usage(error)),
        result => Ok(result?),
    }
}

fn draw(picture: Picture, data: &Dataset, trained: &Trained) -> String {
    let model = &trained.model;
    // The tree's own statistics are of these same rows, and count the classes' weights too.
    let survey = Survey { stats: Vec::new(), ..survey(model, &model.trees[0], data) };
    let scores = (picture == Picture::Html).then(|| score(model, data));
    let evidence =
        Evidence { scores: scores.as_ref().map(|scores| ("training data", scores)), sizes: &[] };
    picture.render(View { survey: Some(&survey), ..View::of(model) }, evidence)
}

fn summary(data: &Dataset, Trained { model, proven, .. }: &Trained) -> String {
    let search = match proven {
        Some(true) => "The search finished: no tree within the limits fits these rows better.\n",
        Some(false) => {
            "The search was stopped: this is its best tree so far, not proven optimal.\n"
        }
        None => "",
    };
    [columns_text(model, data.row_count()), overview_text(model) + search].join("\n")
}

impl Form {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let is_model = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        let form = is_model.then_some(Self::Model).or(Language::from_path(path).map(Self::Source));
        let (form, name) = (form.or(Picture::from_path(path).map(Self::Picture)), path.display());
        form.ok_or_else(|| {
            usage(format!("{name} does not end in .json, .rs, .h, .c, .sql, .svg, .dot or .html"))
        })
    }
}
