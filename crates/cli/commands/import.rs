//! `treecast import`: another library's model, saved as ours.

use std::path::PathBuf;
use std::slice;

use treecast_import::{Overrides, Rounds};

use crate::exit::usage;
use crate::load;
use crate::output::{self, Outputs};

#[derive(clap::Args)]
#[command(after_help = "A LIST is a line of CSV, so quote a name that holds a comma; or it is \
                        @FILE, for a file with a name on each line.")]
pub struct Args {
    /// A model of XGBoost, LightGBM, ONNX or treecast
    model: PathBuf,

    /// The model file to write [default: standard output]
    #[arg(short, long, value_name = "FILE.json")]
    output: Option<PathBuf>,

    /// A name for every feature, in the model's order
    #[arg(long, value_name = "LIST", value_parser = list)]
    feature_names: Option<Names>,

    /// A name for every class, in the model's order
    #[arg(long, value_name = "LIST", value_parser = list)]
    class_names: Option<Names>,

    /// The name of the column that the model predicts
    #[arg(long, value_name = "COL")]
    target: Option<String>,

    /// A feature's level names, in the order of their codes; repeat for each feature
    #[arg(long, value_name = "COL=LIST", value_parser = levels)]
    levels: Vec<(String, Names)>,

    /// A number (such as XGBoost's `missing=-999`) or a text that means missing; may be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    missing: Vec<String>,

    /// The boosting rounds to keep: `best` (as early stopping chose), `all`, or the first N
    #[arg(long, value_name = "N", default_value = "best")]
    trees: Rounds,

    /// Replace a file that treecast did not write
    #[arg(long)]
    force: bool,
}

/// An alias, so that clap takes the whole list from one value.
type Names = Vec<String>;

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = args.output.as_slice();
    if paths.iter().any(|path| path.extension().is_none_or(|extension| extension != "json")) {
        return Err(usage("the output must end in .json; for source, use `treecast compile`"));
    }
    let outputs = Outputs::claim(paths, &[&args.model], args.force)?;
    let overrides = Overrides {
        feature_names: args.feature_names,
        class_names: args.class_names,
        target: args.target,
        levels: args.levels,
        missing: args.missing,
        rounds: args.trees,
    };
    let json = load::model_with(&args.model, &overrides)?.to_json();
    if paths.is_empty() { output::print(&json) } else { outputs.write(slice::from_ref(&json)) }
}

fn list(text: &str) -> anyhow::Result<Names> {
    if let Some(path) = text.strip_prefix('@') {
        let text = fs_err::read_to_string(path)?;
        return Ok(text
            .trim_start_matches('\u{feff}')
            .trim_end()
            .lines()
            .map(Into::into)
            .collect());
    }
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
    Ok(reader.headers()?.iter().map(Into::into).collect())
}

fn levels(text: &str) -> anyhow::Result<(String, Names)> {
    let (feature, names) =
        text.split_once('=').ok_or_else(|| usage("expected COL=LIST, such as `size=S,M,L`"))?;
    Ok((feature.into(), list(names)?))
}
