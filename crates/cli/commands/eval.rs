//! `treecast eval`: how well a model does on labelled rows.

use std::path::PathBuf;

use treecast_model::Cutoff;
use treecast_report::scores_text;

use crate::exit::usage;
use crate::options::matching::MatchingArgs;
use crate::{load, output};

#[derive(clap::Args)]
pub struct Args {
    /// A treecast model, or another library's
    model: PathBuf,

    /// The table with the true answers, or `-` for standard input
    data: PathBuf,

    /// The column of true answers [default: the model's target]
    #[arg(long, value_name = "COL")]
    target: Option<String>,

    /// Predict CLASS whenever its probability is at least P [default: the model's cut-off]
    #[arg(long, value_name = "CLASS=P", allow_hyphen_values = true)]
    cutoff: Option<Cutoff>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    matching: MatchingArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut model = load::model(&args.model)?;
    if let Some(cutoff) = args.cutoff {
        model = model.with_cutoff(cutoff).map_err(usage)?;
    }
    let data = args.matching.labelled(&args.data, &model, args.target.as_deref())?;
    let scores = treecast_trainer::score(&model, &data);
    if args.json {
        return output::print(&(serde_json::to_string_pretty(&scores)? + "\n"));
    }
    output::print_styled(&scores_text(&scores, &args.data.display().to_string()))
}
