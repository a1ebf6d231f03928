//! `treecast show`: a model as a tree, as rules or as a picture.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use treecast_codegen::sql::{Dialect, where_clause};
use treecast_model::Model;
use treecast_report::{Evidence, Picture, Rules, View};
use treecast_trainer::{score, survey, survey_with_gains};

use crate::exit::{note, usage};
use crate::load;
use crate::options::matching::MatchingArgs;
use crate::output::{Outputs, print, print_styled};

#[derive(clap::Args)]
pub struct Args {
    /// A treecast model, or another library's
    model: PathBuf,

    /// Draw the tree instead: .svg, .dot, or .html for an interactive report
    #[arg(short, long, value_name = "FILE", group = "form", conflicts_with = "json")]
    output: Vec<PathBuf>,

    /// Print each answer as an OR of ANDs, with coverage and accuracy
    #[arg(long, group = "form", conflicts_with = "depth")]
    rules: bool,

    /// Print the rules as WHERE clauses for this SQL engine
    #[arg(long, requires = "rules")]
    dialect: Option<Dialect>,

    /// List every feature's importance
    #[arg(long, group = "form", conflicts_with_all = ["json", "tree", "depth", "data"])]
    importances: bool,

    /// Add each node's impurity and gain, and with --data every feature's best gain
    #[arg(long, visible_alias = "gains", conflicts_with_all = ["form", "json"])]
    impurity: bool,

    /// Print the summary, or the rules, as JSON
    #[arg(long, conflicts_with = "depth")]
    json: bool,

    /// Show this tree of an ensemble, counted from 0
    #[arg(long, value_name = "N")]
    tree: Option<usize>,

    /// Fold away whatever is deeper
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Replace files that treecast did not write
    #[arg(long, requires = "output")]
    force: bool,

    /// Count these labelled rows, not those of training; pictures gain histograms and scores
    #[arg(long, value_name = "DATA")]
    data: Option<PathBuf>,

    /// The column of labels in --data [default: the model's target]
    #[arg(long, value_name = "COL", requires = "data")]
    target: Option<String>,

    #[command(flatten)]
    matching: MatchingArgs,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    let pictures = args.output.iter().map(|path| {
        Picture::from_path(path)
            .ok_or_else(|| usage(format!("{}: show writes .svg, .dot or .html", path.display())))
    });
    let pictures = pictures.collect::<anyhow::Result<Vec<_>>>()?;
    if args.json && !args.rules && args.asks_about_a_tree() {
        return Err(usage("--json describes the whole model; add --rules for a tree's rules"));
    }
    let inputs: Vec<&Path> = args.data.iter().chain([&args.model]).map(AsRef::as_ref).collect();
    let outputs = Outputs::claim(&args.output, &inputs, args.force)?;
    let model = load::model(&args.model)?;
    let tree = args.tree_index(&model)?;

    args.matching.unused_features = args.impurity;
    let read = |path| args.matching.labelled(path, &model, args.target.as_deref());
    let data = args.data.as_deref().map(read).transpose()?;
    let survey = match &data {
        Some(data) if args.impurity => Some(survey_with_gains(&model, &model.trees[tree], data)?),
        Some(data) => Some(survey(&model, &model.trees[tree], data)),
        None => None,
    };
    let view = View { model: &model, tree, depth: args.depth, survey: survey.as_ref() };

    if !pictures.is_empty() {
        let scored = data.filter(|_| pictures.contains(&Picture::Html));
        let scores = scored.map(|data| score(&model, &data));
        let source = args.data.as_deref().filter(|&path| path != "-").and_then(Path::file_name);
        let source = source.map_or("standard input".into(), OsStr::to_string_lossy);
        let evidence = Evidence { scores: scores.as_ref().map(|s| (&*source, s)), sizes: &[] };
        let texts: Vec<_> = pictures.iter().map(|picture| picture.render(view, evidence)).collect();
        outputs.write(&texts)
    } else if args.rules {
        print_rules(view, args.dialect, args.json)
    } else if args.json {
        print(&treecast_report::summary_json(&model))
    } else if args.importances {
        print_styled(&treecast_report::importances_text(&model))
    } else if model.single_tree().is_some() || args.asks_about_a_tree() {
        print_styled(&treecast_report::tree_text(view, args.impurity))
    } else {
        print_styled(&treecast_report::overview_text(&model))
    }
}

fn print_rules(view: View<'_>, dialect: Option<Dialect>, json: bool) -> anyhow::Result<()> {
    let rules = Rules::of(view);
    let mut clauses = Vec::new();
    if let Some(dialect) = dialect {
        for rule in rules.all() {
            clauses.push(where_clause(&view.model.features, rule.conditions(), dialect)?);
        }
    }
    match dialect {
        _ if json => print(&rules.json(&clauses)),
        Some(_) => print(&rules.sql(&clauses)),
        None => print_styled(&rules.text()),
    }
}

impl Args {
    fn asks_about_a_tree(&self) -> bool {
        self.tree.is_some()
            || self.depth.is_some()
            || self.impurity
            || self.rules
            || self.data.is_some()
            || !self.output.is_empty()
    }

    fn tree_index(&self, model: &Model) -> anyhow::Result<usize> {
        let last = model.trees.len() - 1;
        match self.tree {
            Some(index) if index > last => Err(usage(format!(
                "there is no tree {index}: the trees are numbered from 0 to {last}"
            ))),
            None if last > 0 && self.asks_about_a_tree() => {
                note(format!(
                    "this is the first tree of an ensemble; --tree picks one from 0 to {last}"
                ));
                Ok(0)
            }
            index => Ok(index.unwrap_or(0)),
        }
    }
}
