//! Restates a model in types narrower than a double.
//!
//! Narrow [`Inputs`] change no answer. A narrow sum does, within an [`Accuracy`].

mod accuracy;
mod fixed;
mod inputs;
mod refusals;
mod scale;
mod single;

use treecast_model::{Leaf, Model, NodeId, NodeKind, Sprout, Stats, Tree};

pub use accuracy::{Accuracy, Tolerance};
pub(crate) use fixed::{DECAY_BITS, Fixed, SHARE_BITS};
pub use inputs::{Inputs, Slot};

use crate::{Error, Number, Options, OutputType};

/// How a file adds up an ensemble's leaves, and how close its results are to the model's.
pub(crate) struct Arithmetic {
    /// The model with the leaves and base that the code adds, unless they are its own.
    pub summed: Option<Model>,
    /// The type of the totals.
    pub total: Number,
    /// The type in which the link is worked out.
    pub linked: Number,
    /// Present if the totals are integers.
    pub fixed: Option<Fixed>,
    /// Absent if results are the model's own, rounded at the end.
    pub accuracy: Option<Accuracy>,
}

impl Arithmetic {
    pub fn new(model: &Model, options: &Options) -> Result<Self, Error> {
        let exact = Self {
            summed: None,
            total: model.sum.precision.into(),
            linked: Number::F64,
            fixed: None,
            accuracy: None,
        };
        match (options.output_type(), model.single_tree()) {
            (OutputType::Fixed, Some(tree)) => {
                Ok(Self { accuracy: Some(fixed::of_tree(model, tree, options)?), ..exact })
            }
            (OutputType::Fixed, None) => fixed::of_ensemble(model, options),
            (OutputType::F32, None) if options.avoids_doubles() => single::of_ensemble(model),
            (OutputType::F32, _) => single::refuse_overflow(model).map(|()| exact),
            _ => Ok(exact),
        }
    }
}

/// `tree` with other values in its leaves. Of its statistics, only the weights still hold.
pub(crate) fn with_leaves(tree: &Tree, mut values: impl FnMut(&Leaf) -> Vec<f64>) -> Tree {
    let changed = Tree::unfold(NodeId::ROOT, |id| {
        let sprout = match &tree[id].kind {
            NodeKind::Leaf(leaf) => Sprout::Leaf(values(leaf)),
            NodeKind::Split(split, children) => {
                Sprout::Split(split.clone(), children.iter().collect())
            }
        };
        (sprout, tree[id].weight().map(|weight| Stats { weight, ..Stats::default() }))
    });
    changed.adding_to(tree.first_score())
}

/// For each score, the sum over the trees of the greatest `size` of a value that one adds to it.
fn sum_of_greatest(model: &Model, size: impl Fn(&Leaf, usize) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; model.score_count()];
    for tree in &model.trees {
        for place in 0..tree.width() {
            sums[tree.first_score() + place] +=
                greatest(tree.leaves().map(|leaf| size(leaf, place)));
        }
    }
    sums
}

/// The greatest magnitude, or 0 if there is none.
fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).fold(0.0, f64::max)
}

/// The scores before any leaf is added, as if the division came first.
fn starting_scores(model: &Model) -> Vec<f64> {
    let mut scores = model.sum.start();
    model.sum.finish(&mut scores);
    scores
}

/// A bound on the magnitude of every score, and of every sum on the way to one.
fn reach(model: &Model) -> f64 {
    let leaves = sum_of_greatest(model, |leaf, place| leaf.values[place]);
    let scores = starting_scores(model).into_iter().zip(leaves);
    greatest(scores.map(|(start, leaves)| start.abs() + leaves / model.sum.divisor))
}

/// How far rounding each step of the sum to `number` can move a score.
fn rounding_of_sum(model: &Model, number: Number) -> f64 {
    /// Beside the leaves: the base, the divisor, the division and the late addition, twice over.
    const OTHER_STEPS: usize = 8;

    let epsilon = if number == Number::F32 { f32::EPSILON.into() } else { f64::EPSILON };
    let growth = ((model.trees.len() + OTHER_STEPS) as f64 * epsilon / 2.0).exp_m1();
    growth * reach(model)
}
