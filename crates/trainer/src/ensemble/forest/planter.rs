//! Grows the trees of one forest, in any order.

use treecast_model::Tree;

use crate::columns::divide;
use crate::ensemble::{member, member_manner};
use crate::grow::Growth;
use crate::random::Random;
use crate::sapling::Sapling;
use crate::summary::weight_of;
use crate::{Learner, Limits, Options};

/// What all trees have in common.
pub(super) struct Planter<'a> {
    pub learner: &'a Learner<'a>,
    draws: usize,
    feature_share: f64,
    random: Random,
    /// For each tree.
    threads: usize,
}

/// A tree's shape, and what it was grown from.
pub(super) struct Seedling {
    pub sapling: Sapling,
    pub sample: Sample,
}

/// Rows drawn with replacement.
pub(super) struct Sample {
    /// Each row's weight, times how often it was drawn.
    weights: Vec<f64>,
    /// The rows that were not.
    outside: Vec<u32>,
}

/// What one tree says of the rows outside its sample.
pub(super) struct Votes {
    /// Each row, and the index of its leaf among `leaves`.
    rows: Vec<(u32, u32)>,
    /// The values of those leaves, one after another.
    leaves: Vec<f64>,
    width: usize,
}

impl<'a> Planter<'a> {
    pub fn new(learner: &'a Learner, options: &Options, tree_count: usize) -> Self {
        let (data, asked) = (learner.data(), &options.ensemble);
        let usual_share = match data.target.is_classification() {
            true => (learner.columns().all().len() as f64).sqrt().recip(),
            false => 0.5,
        };
        Self {
            learner,
            draws: (data.row_count() as f64 * asked.row_share.unwrap_or(1.0)).ceil() as usize,
            feature_share: asked.feature_share.unwrap_or(usual_share),
            random: Random::new(options.seed),
            threads: (rayon::current_num_threads() / tree_count).max(1),
        }
    }

    pub fn plant(&self, index: usize, limits: Limits) -> Seedling {
        let Self { learner, threads, .. } = *self;
        let (row_count, mut random) = (learner.data().row_count(), self.random.fork(index));
        let mut weights = vec![0.0; row_count];
        for _ in 0..self.draws {
            let row = random.below(row_count);
            weights[row] += weight_of(learner.weights(), row as u32);
        }
        let rows = (0..row_count as u32).collect();
        let (inside, outside) = divide(rows, |row| weights[row as usize] == 0.0);
        let manner = member_manner(learner.manner(limits), learner, self.feature_share, random);
        let growth = Growth { threads, ..learner.growth(limits) };
        let sapling = learner.sapling(&growth, inside, Some(&weights), manner);
        Seedling { sapling, sample: Sample { weights, outside } }
    }

    /// The values of each leaf by its index among the nodes, and its votes.
    pub fn canvass(&self, sapling: &Sapling, sample: &Sample) -> (Vec<Vec<f64>>, Votes) {
        let summarizer = self.learner.summarizer(Some(&sample.weights));
        let mut values = vec![Vec::new(); sapling.nodes.len()];
        sapling.leaves().for_each(|(id, rows)| values[id] = summarizer.leaf(rows));

        let mut outside = sample.outside.clone();
        let width = self.learner.data().target.classes.len().max(1);
        let mut votes = Votes { rows: Vec::with_capacity(outside.len()), leaves: vec![], width };
        let reached = sapling.route(self.learner.columns(), &mut outside, self.threads);
        for (leaf, (id, rows)) in (0..).zip(reached) {
            votes.rows.extend(rows.iter().map(|&row| (row, leaf)));
            votes.leaves.extend(&values[id]);
        }
        (values, votes)
    }

    pub fn finish(&self, sapling: Sapling, sample: &Sample) -> (Tree, Votes) {
        let (mut values, votes) = self.canvass(&sapling, sample);
        (member(sapling, Some(&sample.weights), |id| std::mem::take(&mut values[id])), votes)
    }
}

impl Votes {
    /// Each row, and the values of its leaf.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[f64])> {
        let values = |leaf: u32| &self.leaves[leaf as usize * self.width..][..self.width];
        self.rows.iter().map(move |&(row, leaf)| (row as usize, values(leaf)))
    }
}
