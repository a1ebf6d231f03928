//! Runs a plan in this process, with the kernels that generated Rust embeds.

use treecast_model::{Model, Precision, Prediction};

use crate::kernel::sweep::Block;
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
        let mut ranks = vec![0; sizes.ranks + 64];
        let aligned = ranks.as_ptr().addr().wrapping_neg() % 64;
        for (index, totals) in totals.chunks_mut(sizes.block * scores).enumerate() {
            let rows = &rows[index * sizes.block * forest.slots..];
            if totals.len() < sizes.least_block * scores {
                for (row, totals) in totals.chunks_mut(scores).enumerate() {
                    let row = &rows[row * forest.slots..];
                    forest.totals_row(row, &mut keys[..sizes.row_keys], totals);
                }
                continue;
            }
            let (sweep_keys, ranks) = (&mut keys[..sizes.sweep_keys], &mut ranks[aligned..]);
            if !self.sweep(&mut Block { rows, totals, keys: sweep_keys, ranks }) {
                forest.totals_block(rows, &mut keys[..sizes.block_keys], totals);
            }
        }
        totals
    }

    /// Sweeps a block, if the plan and the processor allow.
    fn sweep<P: Float>(&self, block: &mut Block<'_, f64, P>) -> bool {
        let Some(sweep) = self.plan.sweep() else { return false };
        let forest = &self.plan.forest();
        cfg_select! {
            all(target_arch = "x86_64", target_feature = "sse2") => {
                self.avx512 && sweep.totals_block::<kernel::avx512::Avx512, _, _>(forest, block)
                    || sweep.totals_block::<kernel::avx2::Avx2, _, _>(forest, block)
            }
            all(target_arch = "aarch64", target_feature = "neon") => {
                sweep.totals_block::<kernel::neon::Neon, _, _>(forest, block)
            }
            _ => false,
        }
    }
}

impl Answers<'_> {
    /// The class or value of each row.
    pub fn predictions(&self) -> Vec<Prediction> {
        self.rows().map(|totals| self.model.prediction_from(totals)).collect()
    }

    /// A probability per class for each row, one row after another.
    pub fn probabilities(&self) -> Vec<f64> {
        self.rows().flat_map(|totals| self.model.proba_from(totals)).collect()
    }

    /// The raw scores of each row, one row after another.
    pub fn margins(&self) -> Vec<f64> {
        self.rows().flat_map(|totals| self.model.margin_from(totals)).collect()
    }

    fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.totals.chunks_exact(self.model.score_count())
    }
}

#[cfg(test)]
mod tests;
