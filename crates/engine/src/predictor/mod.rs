//! Runs a plan in this process, with the kernels that generated Rust embeds.

use treecast_model::{Model, Precision, Prediction};

use crate::kernel::sweep::Room;
use crate::kernel::vectors::{Loops, loops};
use crate::kernel::walk::Float;
use crate::{Plan, kernel};

/// A model made ready to answer many rows. Its answers have the evaluator's bits.
pub struct Predictor<'a> {
    model: &'a Model,
    plan: Plan,
    avx512: bool,
}

/// A model's totals for some rows, from which each kind of answer follows.
pub struct Answers<'a> {
    model: &'a Model,
    totals: Vec<f64>,
}

impl<'a> Predictor<'a> {
    /// Plans `model`, in time proportional to its size.
    pub fn new(model: &'a Model) -> Self {
        Self { model, plan: Plan::totals(model, &model.trees, true), avx512: true }
    }

    /// Answers `count` flat rows that lie one after another, on this thread.
    ///
    /// # Panics
    ///
    /// If `rows` does not hold a slot for each feature of each row.
    pub fn answer(&self, rows: &[f64], count: usize) -> Answers<'a> {
        assert_eq!(rows.len(), count * self.model.features.len(), "a slot per feature and row");
        let totals = match self.model.sum.precision {
            Precision::F64 => self.totals(rows, count),
            Precision::F32 => self.totals::<f32>(rows, count).into_iter().map(f64::from).collect(),
        };
        Answers { model: self.model, totals }
    }

    fn totals<P: Float>(&self, rows: &[f64], count: usize) -> Vec<P> {
        let (forest, sizes, scores) =
            (self.plan.forest(), self.plan.sizes(), self.model.score_count());
        let mut totals = vec![P::from_word(0); count * scores];
        let mut keys = vec![0; sizes.row_keys.max(sizes.block_keys).max(sizes.sweep_keys)];
        let (mut ranks, mut twig_ranks) = (vec![0; sizes.ranks + 64], vec![0; sizes.twig_ranks]);
        let aligned = ranks.as_ptr().addr().wrapping_neg() % 64;
        let (vectors, across) = (self.loops().zip(self.plan.sweep()), self.plan.across());
        for (index, totals) in totals.chunks_mut(sizes.block * scores).enumerate() {
            let rows = &rows[index * sizes.block * forest.slots..];
            if totals.len() < sizes.least_block * scores {
                for (row, totals) in totals.chunks_mut(scores).enumerate() {
                    let row = &rows[row * forest.slots..];
                    if let Some(((loops, sweep), across)) = vectors.zip(across) {
                        across.totals_row(loops, (&forest, &sweep), row, totals);
                    } else {
                        forest.totals_row(row, &mut keys[..sizes.row_keys], totals);
                    }
                }
            } else if let Some((loops, sweep)) = vectors {
                let (ranks, keys) = (&mut ranks[aligned..], &mut keys[..sizes.sweep_keys]);
                let room = Room { ranks, twig_ranks: &mut twig_ranks, keys };
                sweep.totals_block(loops, &forest, rows, room, totals);
            } else {
                forest.totals_block(rows, &mut keys[..sizes.block_keys], totals);
            }
        }
        totals
    }

    /// The loops for this processor's widest vectors.
    fn loops<P: Float>(&self) -> Option<&'static dyn Loops<P>> {
        cfg_select! {
            all(target_arch = "x86_64", target_feature = "sse2") => {
                let widest = loops::<kernel::avx512::Avx512, P>().filter(|_| self.avx512);
                widest.or_else(loops::<kernel::avx2::Avx2, P>)
            }
            all(target_arch = "aarch64", target_feature = "neon") => {
                loops::<kernel::neon::Neon, P>()
            }
            _ => None,
        }
    }
}

impl Answers<'_> {
    /// The class or value of each row.
    pub fn predictions(&self) -> Vec<Prediction> {
        let mut room = Vec::new();
        self.rows().map(|totals| self.model.prediction_using(totals, &mut room)).collect()
    }

    /// A probability per class for each row, one row after another.
    pub fn probabilities(&self) -> Vec<f64> {
        let mut shares = Vec::with_capacity(self.rows().len() * self.model.target.classes.len());
        self.rows().for_each(|totals| self.model.push_proba(totals, &mut shares));
        shares
    }

    /// The raw scores of each row, one row after another.
    pub fn margins(&self) -> Vec<f64> {
        let mut margins = self.totals.clone();
        let rows = margins.chunks_exact_mut(self.model.score_count());
        rows.for_each(|totals| self.model.make_margin(totals));
        margins
    }

    fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.totals.chunks_exact(self.model.score_count())
    }
}

#[cfg(test)]
mod tests;
