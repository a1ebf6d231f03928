//! `treecast predict`: a row of CSV for each row of a table.

mod reasons;

use std::collections::HashSet;
use std::path::PathBuf;

use treecast_data::{Block, CsvText, Fields};
use treecast_engine::{Answers, Predictor};
use treecast_model::{Cutoff, Model, Prediction};

use crate::exit::{note, usage};
use crate::options::matching::MatchingArgs;
use crate::options::reading;
use crate::{load, output};

#[derive(clap::Args)]
pub struct Args {
    /// A treecast model, or another library's
    model: PathBuf,

    /// The table: CSV, TSV, Parquet or xlsx, or `-` for standard input
    data: PathBuf,

    /// Add each class's probability, as `p_<class>`
    #[arg(long)]
    proba: bool,

    /// Add the raw score as `margin`, or each class's as `margin_<class>`
    #[arg(long)]
    margin: bool,

    /// Add the `reason`: the rule met and its `leaf`, or an ensemble's strongest features, its
    /// `baseline` and each contribution as `c_<feature>`
    #[arg(long)]
    explain: bool,

    /// Add each feature's SHAP value as `shap_<feature>`, and the `expected` score
    #[arg(long)]
    shap: bool,

    /// Predict CLASS whenever its probability is at least P
    #[arg(long, value_name = "CLASS=P", allow_hyphen_values = true)]
    cutoff: Option<Cutoff>,

    /// Copy these columns of the table, ahead of the others
    #[arg(long, value_name = "COL,…")]
    keep: Vec<String>,

    /// The name of the column of predictions
    #[arg(long = "as", value_name = "NAME", default_value = "prediction")]
    name: String,

    /// Write text as it is, even where a spreadsheet would run it as a formula
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    matching: MatchingArgs,
}

/// Some neighbouring columns of the output, and how a block of rows fills them.
struct Columns<'a> {
    names: Vec<String>,
    fill: Box<Fill<'a>>,
}

type Fill<'a> = dyn Fn(&Block, &Answers) -> Vec<Fields<'a>> + Sync + 'a;

impl<'a> Columns<'a> {
    fn new(names: Vec<String>, fill: impl Fn(&Block, &Answers) -> Fields<'a> + Sync + 'a) -> Self {
        Self::mixed(names, move |block, answers| vec![fill(block, answers)])
    }

    /// Columns of several types that come from one piece of work.
    fn mixed(
        names: Vec<String>,
        fill: impl Fn(&Block, &Answers) -> Vec<Fields<'a>> + Sync + 'a,
    ) -> Self {
        Self { names, fill: Box::new(fill) }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut model = load::model(&args.model)?;
    if let Some(cutoff) = args.cutoff.clone() {
        model = model.with_cutoff(cutoff).map_err(usage)?;
    }
    let columns = columns(&args, &model)?;
    let rows = args.matching.rows(&args.data, &model, &args.keep)?;
    let mut names = rows.kept_names();
    names.extend(columns.iter().flat_map(|columns| columns.names.clone()));
    require_unique(&names)?;

    let predictor = Predictor::new(&model);
    let answer = |block: &Block| {
        let answers = predictor.answer(block.slots(), block.row_count());
        let mut fields = vec![block.kept_fields()];
        fields.extend(columns.iter().flat_map(|columns| (columns.fill)(block, &answers)));
        Ok(CsvText::new(&fields, block.row_count(), args.raw))
    };
    // The header waits for the first rows, so that a small table with a fault prints nothing.
    let CsvText { text: mut header, mut escaped } =
        CsvText::new(&[Fields::texts(names)], 1, args.raw);
    let print = |csv: CsvText| {
        escaped += csv.escaped;
        output::print(&std::mem::take(&mut header))?;
        output::print(&csv.text)
    };
    let notes =
        rows.for_each(answer, print).or_else(|e| reading::fail(&args.data, e.downcast()?))?;
    output::print(&header)?;
    notes.iter().for_each(note);
    if escaped > 0 {
        let cells = if escaped == 1 { "1 cell".into() } else { format!("{escaped} cells") };
        note(format_args!(
            "escaped {cells} with a leading ', which a spreadsheet could otherwise run as a \
             formula; --raw writes text as it is"
        ));
    }
    Ok(())
}

/// The columns that follow the kept ones.
fn columns<'a>(args: &Args, model: &'a Model) -> anyhow::Result<Vec<Columns<'a>>> {
    let classes = &model.target.classes;
    let per_class = |prefix| classes.iter().map(|class| format!("{prefix}_{class}")).collect();
    let mut columns =
        vec![Columns::new(vec![args.name.clone()], |_, answers| predictions(classes, answers))];
    if args.proba {
        if classes.is_empty() {
            return Err(usage("--proba needs classes, and this model is a regression"));
        }
        columns.push(Columns::new(per_class("p"), |_, a| Fields::Numbers(a.probabilities())));
    }
    if args.margin {
        let is_one = model.score_count() == 1;
        let names = if is_one { vec!["margin".into()] } else { per_class("margin") };
        columns.push(Columns::new(names, |_, answers| Fields::Numbers(answers.margins())));
    }
    columns.extend(args.explain.then(|| reasons::explanations(model)));
    columns.extend(args.shap.then(|| reasons::shap_values(model)));
    Ok(columns)
}

fn predictions<'a>(classes: &'a [String], answers: &Answers) -> Fields<'a> {
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for prediction in answers.predictions() {
        match prediction {
            Prediction::Class(class) => names.push(classes[class].as_str().into()),
            Prediction::Value(value) => values.push(value),
        }
    }
    if classes.is_empty() { Fields::Numbers(values) } else { Fields::Texts(names) }
}

fn require_unique(names: &[String]) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    match names.iter().find(|&name| !seen.insert(name)) {
        Some(name) => Err(usage(format!(
            "the output would have two columns named {name:?}; take one out of --keep, or rename \
             the predictions with --as"
        ))),
        None => Ok(()),
    }
}
