//! Adds one round of trees after another.

use rayon::prelude::*;
use treecast_model::Tree;

use super::loss::Normalizer;
use super::{Recipe, monotone};
use crate::Criterion;
use crate::columns::divide;
use crate::ensemble::{member, member_manner, shortened};
use crate::grow::Growth;
use crate::measure::{Newton, Slopes};
use crate::random::Random;
use crate::sapling::{Bud, Sapling};
use crate::search::Tallying;

/// A model in the making.
pub(super) struct Booster<'a> {
    recipe: &'a Recipe<'a>,
    /// The rows that it learns from.
    rows: Vec<u32>,
    /// Rows that it only keeps score of.
    pub held_out: Vec<u32>,
    /// For each score, one per row of the table.
    margins: Vec<Vec<f32>>,
    normalizers: Vec<Normalizer>,
    slopes: Vec<Slopes>,
    /// In each round, one per score.
    pub trees: Vec<Tree>,
}

impl<'a> Booster<'a> {
    pub fn new(recipe: &'a Recipe<'a>, rows: Vec<u32>, held_out: Vec<u32>) -> Self {
        let scores = 0..recipe.loss.base.len();
        let margins = Vec::from_iter(scores.map(|score| recipe.loss.start(score)));
        let slopes = vec![Slopes::new(margins[0].len()); margins.len()];
        let normalizers = recipe.loss.normalizers(&margins);
        Self { recipe, rows, held_out, margins, normalizers, slopes, trees: Vec::new() }
    }

    /// Adds a tree for each score.
    pub fn advance(&mut self, threads: usize) {
        let Self { recipe, rows, held_out, margins, normalizers, slopes, trees } = self;
        let threads = threads.div_ceil(margins.len());
        let grow = |(score, (margins, slopes)): (usize, (&mut Vec<f32>, &mut Slopes))| {
            let (columns, loss) = (recipe.learner.columns(), &recipe.loss);
            let mut random = recipe.random.fork(trees.len() + score);
            let (sample, mut skipped) = recipe.sample(rows, &mut random);
            slopes.update(|first, block| loss.slopes(score, margins, normalizers, first, block));

            let growth = Growth { threads, ..recipe.growth };
            let manner = recipe.learner.manner(growth.limits);
            let manner = member_manner(manner, recipe.learner, recipe.feature_share, random);
            let mut sapling = if manner.min_leaf == 1 && slopes.fit_one_lane() {
                let measure = Newton::<1>::new(slopes, &recipe.restraints);
                growth.run(&Tallying::new(columns, measure, manner), sample)
            } else {
                let measure = Newton::<2>::new(slopes, &recipe.restraints);
                growth.run(&Tallying::new(columns, measure, manner), sample)
            };
            recipe.settle(&mut sapling, margins);

            let mut held_out = held_out.clone();
            let leaves = (sapling.leaves())
                .chain(sapling.route(columns, &mut skipped, threads))
                .chain(sapling.route(columns, &mut held_out, threads));
            let step = |(id, rows): (usize, _)| (sapling.nodes[id].step as f32, rows);
            take_steps(margins, &Vec::from_iter(leaves.map(step)));

            let value = |step: f64| shortened(step * loss.unit);
            let values = Vec::from_iter(sapling.nodes.iter().map(|bud| value(bud.step)));
            member(sapling, recipe.learner.weights(), |id| vec![values[id]]).adding_to(score)
        };
        let scores = margins.par_iter_mut().zip(slopes).enumerate().with_max_len(1);
        let round: Vec<Tree> = scores.map(grow).collect();
        trees.extend(round);
        *normalizers = recipe.loss.normalizers(margins);
    }

    /// The summed loss of the held-out rows.
    pub fn held_out_loss(&self) -> f64 {
        self.recipe.loss.total(&self.margins, &self.normalizers, &self.held_out)
    }

    /// The scores of each held-out row in turn.
    pub fn held_out_scores(&self) -> impl Iterator<Item = f64> {
        self.held_out.iter().flat_map(move |&row| {
            self.margins.iter().map(move |all| self.recipe.loss.score(row, all[row as usize]))
        })
    }
}

impl Recipe<'_> {
    /// The rows that one tree is grown from, and the rest.
    fn sample(&self, rows: &[u32], random: &mut Random) -> (Vec<u32>, Vec<u32>) {
        const RANGE: usize = 1 << 30;
        if self.row_share < 1.0 {
            let (lots, limit) = (*random, (self.row_share * RANGE as f64) as usize);
            *random = random.fork(usize::MAX);
            let parts = divide(rows.to_vec(), |row| lots.skip(row.into()).below(RANGE) >= limit);
            if !parts.0.is_empty() {
                return parts;
            }
        }
        (rows.to_vec(), Vec::new())
    }

    /// Gives each leaf its final step, and each split its gain in the table's own units.
    fn settle(&self, Sapling { rows, nodes }: &mut Sapling, margins: &[f32]) {
        /// Only a leaf of rows that are wrongly near certain asks for more, and would overshoot.
        const LONGEST_STEP: f64 = 8.0;
        let settle = |bud: &mut Bud| match &mut bud.fork {
            Some((best, _)) => best.gain *= self.loss.gain_factor(),
            None => {
                let step = self.loss.exact_step(margins, &rows[bud.rows.clone()]);
                let step = step.unwrap_or(bud.step).clamp(-LONGEST_STEP, LONGEST_STEP);
                bud.step = step * self.learning_rate;
            }
        };
        // Medians take time, and the steps that the search found take none.
        let least = if self.learner.criterion() == Criterion::Mae { 1 } else { nodes.len() };
        nodes.par_iter_mut().with_min_len(least).for_each(settle);
        monotone::enforce(nodes, &self.restraints.directions);
    }
}

/// Adds each leaf's step to the margins of its rows, which are in ascending order.
fn take_steps(margins: &mut [f32], leaves: &[(f32, &[u32])]) {
    /// All leaves visit one block while it is in the cache.
    const LENGTH: usize = 1 << 15;
    margins.par_chunks_mut(LENGTH).enumerate().for_each(|(block, margins)| {
        let first = block * LENGTH;
        for &(step, rows) in leaves {
            for &row in &rows[rows.partition_point(|&row| (row as usize) < first)..] {
                let Some(margin) = margins.get_mut(row as usize - first) else { break };
                *margin += step;
            }
        }
    });
}
