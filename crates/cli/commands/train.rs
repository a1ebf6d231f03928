//! `treecast train`: a table to a model, and to any files made from it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use treecast_codegen::{Language, Optimize};
use treecast_data::Dataset;
use treecast_model::{Scores, Survey};
use treecast_report::{
    Evidence, Picture, View, columns_text, overview_text, scores_text, sizes_text, unpredicted_text,
};
use treecast_trainer::{Budget, Error, Options, Search, Trained, cross_validate, survey};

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

    /// Score by K-fold cross-validation, which trains K more times
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..))]
    folds: Option<u32>,

    #[command(flatten)]
    columns: ColumnArgs,

    #[command(flatten)]
    learning: LearningArgs,

    /// The most accurate model whose prediction fits this much Cortex-M0 flash, compiled for size.
    /// Without --model, trees, forests and boosting all compete
    #[arg(long, value_name = "N", help_heading = "Size", conflicts_with = "folds")]
    max_bytes: Option<usize>,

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

/// The most honest scores at hand, and which rows they are of.
struct Scored {
    source: String,
    scores: Scores,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    let forms = args.output.iter().map(|path| Form::of(path));
    let forms = forms.collect::<anyhow::Result<Vec<_>>>()?;
    if forms.iter().any(|form| matches!(form, Form::Source(Language::Sql))) {
        // Said now, it does not cost the user a long run.
        args.source.options.sql.dialect().map_err(usage)?;
    }
    let inputs: Vec<&Path> =
        [Some(args.data.as_path()), args.columns.like.as_deref()].into_iter().flatten().collect();
    let outputs = Outputs::claim(&args.output, &inputs, args.force)?;
    if args.max_bytes.is_some() {
        args.source.options.optimize = Optimize::Size;
    }
    let (measure, any_kind) =
        (&|model: &_| args.source.flash(model), args.learning.model.is_none());
    let budget = args.max_bytes.map(|bytes| Budget { bytes, measure, any_kind });
    let options = args.learning.options(args.source.options.cutoff.clone());

    let start = Instant::now();
    let data = args.columns.dataset(&args.data)?;
    let read = start.elapsed();
    let (trained, scored) = learn(&data, &options, args.folds, budget)?;
    let (model, learned) = (&trained.model, start.elapsed());

    let texts = args.output.iter().zip(forms).map(|(path, form)| match form {
        Form::Model => Ok(model.to_json()),
        Form::Source(language) => args.source.render(model, language, Some(path)),
        Form::Picture(picture) => Ok(draw(picture, &data, &trained, &scored)),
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
    print_styled(&summary(&data, &trained, &scored))
}

fn learn(
    data: &Dataset,
    options: &Options,
    folds: Option<u32>,
    budget: Option<Budget<anyhow::Error>>,
) -> anyhow::Result<(Trained, Scored)> {
    if options.search == Search::Optimal {
        // The first Ctrl-C ends the search, and a second one the command.
        flag::register_conditional_default(SIGINT, options.interrupt.0.clone())?;
        flag::register(SIGINT, options.interrupt.0.clone())?;
    }
    let meter = Meter::start();
    let observer = &|progress| meter.show(progress);
    let by_folds = |count: u32| {
        let scores = cross_validate(data, options, count as usize, observer)?;
        anyhow::Ok(Scored { source: format!("{count}-fold cross-validation"), scores })
    };
    let result = folds.map(by_folds).transpose().and_then(|by_folds| {
        let mut trained = match budget {
            Some(budget) => budget.train(data, options, observer)?,
            None => treecast_trainer::train(data, options, observer)?,
        };
        let held_out = trained.held_out.take();
        let held_out = held_out.map(|scores| Scored { source: "held-out data".into(), scores });
        let scored = by_folds.or(held_out).unwrap_or_else(|| Scored {
            source: "training data".into(),
            scores: trained.training_scores(data, options),
        });
        Ok((trained, scored))
    });
    result.map_err(|error| match error.downcast_ref() {
        Some(Error::Options(_)) => usage(error),
        _ => error,
    })
}

fn draw(picture: Picture, data: &Dataset, trained: &Trained, scored: &Scored) -> String {
    let model = &trained.model;
    // The tree's own statistics are of these same rows, and count the classes' weights too.
    let survey = Survey { stats: Vec::new(), ..survey(model, &model.trees[0], data) };
    let evidence =
        Evidence { scores: Some((&scored.source, &scored.scores)), sizes: &trained.sizes };
    picture.render(View { survey: Some(&survey), ..View::of(model) }, evidence)
}

fn summary(data: &Dataset, trained: &Trained, Scored { source, scores }: &Scored) -> String {
    let Trained { model, proven, sizes, remarks, .. } = trained;
    let search = match proven {
        Some(true) => "The search finished: no tree within the limits fits these rows better.\n",
        Some(false) => {
            "The search was stopped: this is its best tree so far, not proven optimal.\n"
        }
        None => "",
    };
    let remarks: String = remarks.iter().map(|remark| format!("{remark}\n")).collect();
    let mut parts = vec![
        columns_text(model, data.row_count()),
        overview_text(model),
        [search, &remarks, &unpredicted_text(model, scores)].concat(),
        sizes_text(model, sizes),
        scores_text(scores, source),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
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
