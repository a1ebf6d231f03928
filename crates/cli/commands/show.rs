//! `treecast show`: a model as a tree or a summary.

use std::path::PathBuf;

use treecast_report::{TreeOptions, overview_text, summary_json, tree_text};

use crate::exit::usage;
use crate::{load, output};

#[derive(clap::Args)]
pub struct Args {
    /// A treecast model, or another library's
    model: PathBuf,

    /// Show this tree of an ensemble, counted from 0
    #[arg(long, value_name = "N")]
    tree: Option<usize>,

    /// Fold away whatever is deeper
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// List each node's impurity, what is left after its split, and the gain
    #[arg(long)]
    impurity: bool,

    /// Print JSON
    #[arg(long, conflicts_with_all = ["tree", "depth", "impurity"])]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let model = load::model(&args.model)?;
    if args.json {
        return output::print(&summary_json(&model));
    }
    let last = model.trees.len() - 1;
    let tree = match args.tree {
        Some(index) => Some(model.trees.get(index).ok_or_else(|| {
            usage(format!("there is no tree {index}: the trees are numbered from 0 to {last}"))
        })?),
        None => model.single_tree(),
    };
    let options = TreeOptions { depth: args.depth, impurity: args.impurity };
    output::print_styled(&match tree {
        Some(tree) => tree_text(&model, tree, options),
        None => overview_text(&model),
    })
}
