//! Lets a forest guide a tree, as in born-again trees.
//!
//! On a small table, chance decides many splits. A forest averages that out, so a tree that learns
//! the forest's answers on many made-up rows, the *lesson*, picks steadier splits. Only the splits
//! are kept: leaves and statistics come from the real rows.

use std::sync::Arc;

use treecast_data::{Dataset, Labels};

use super::jitter::jittered;
use super::lookahead::Lookahead;
use super::sketch::{Sketch, route};
use super::workshop::Workshop;
use crate::random::Random;
use crate::score::{Answers, subset};
use crate::{Columns, EnsembleOptions, Error, Learner, Limits, ModelKind, Options, train};

/// The lesson has no noise, so its leaves may cost this share of the fair price.
const PRICE_SHARE: f64 = 0.1;
/// The part that the lesson has in a node's loss, beside the real rows.
const LESSON_SHARE: f64 = 0.7;

/// How much goes into a guided tree.
#[derive(Clone, Copy)]
pub(super) struct Guide {
    trees: usize,
    /// How often each real row appears in the lesson.
    copies: usize,
    /// The work that lookahead on the lesson may take.
    budget: f64,
}

impl Guide {
    /// The least that is worth having for a table of this many rows.
    pub fn modest(rows: usize) -> Self {
        Self { trees: 32, copies: 4000_usize.div_ceil(rows).clamp(3, 24), budget: 0.0 }
    }

    pub fn with_budget(self, budget: f64) -> Self {
        Self { budget, ..self }
    }

    pub fn times(self, factor: usize) -> Self {
        let Self { trees, copies, budget } = self;
        Self { trees: trees * factor, copies: copies * factor, budget: budget * factor as f64 }
    }

    /// A guess at its work, apart from lookahead.
    pub fn work(self, shop: &Workshop) -> f64 {
        let (rows, tariff) = (shop.learner.data().row_count(), shop.tariff);
        let lesson = rows * self.copies;
        let forest = self.trees as f64 * tariff.growth(rows, None) / 2.0;
        forest + tariff.preparation(lesson) + 2.0 * tariff.growth(lesson, Some(rows / 8))
    }

    /// A tree on `rows`, whose nodes' losses also count the lesson. `price` is the fair one.
    pub fn tree(self, shop: &Workshop, rows: &[u32], price: f64) -> Result<Sketch, Error> {
        let lesson = self.lesson(shop.learner, rows)?;
        let (columns, all) = (Columns::new(&lesson), Vec::from_iter(0..lesson.row_count() as u32));
        let Options { criterion, seed, .. } = *shop.learner.options();
        let options = Options { criterion, seed, ..Options::default() };
        let learner = Learner::new(&columns, &options)?;
        let limits =
            Limits { min_leaf: shop.limits.min_leaf.saturating_mul(self.copies), ..shop.limits };
        let pupil = Workshop::new(&learner, limits);
        let search = Lookahead::new(&pupil, price * self.copies as f64 * PRICE_SHARE, self.budget);
        let found = search.run(&pupil.grow(&all, limits, search.least_gain()), &all, &|_| {});

        let mut sketch = shop.settle(shop.refit(&search.outgrown(&found, &all), rows), rows);
        let mut losses = vec![0.0; sketch.len()];
        route(&columns, &sketch, &all, |at, _, rows| {
            losses[at] = pupil.loss.of_rows(rows, &sketch[at].summary.answer) / self.copies as f64;
        });
        for (part, loss) in sketch.iter_mut().zip(losses) {
            let own = &mut Arc::make_mut(&mut part.summary).loss;
            *own += (loss - *own) * LESSON_SHARE;
        }
        Ok(sketch)
    }

    fn lesson(self, learner: &Learner, rows: &[u32]) -> Result<Dataset, Error> {
        let Options { class_weight, seed, .. } = learner.options();
        let real = subset(learner.data(), rows);
        let lesson = jittered(&real, self.copies, Random::new(*seed));
        let forest = Options {
            model: ModelKind::Forest,
            ensemble: EnsembleOptions { trees: Some(self.trees), ..EnsembleOptions::default() },
            class_weight: class_weight.clone(),
            seed: *seed,
            ..Options::default()
        };
        let (all, mut answers) = (Vec::from_iter(0..lesson.row_count() as u32), Answers::default());
        answers.ask(&train(&real, &forest, &|_| {})?.model, &lesson, &all);
        let labels = match real.labels {
            Labels::Classes(_) => {
                Labels::Classes(answers.predictions.iter().map(|&class| class as u32).collect())
            }
            Labels::Values(_) => Labels::Values(answers.predictions),
        };
        Ok(Dataset { labels, ..lesson })
    }
}
