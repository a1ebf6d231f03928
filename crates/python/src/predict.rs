//! Runs the engine over an array or a frame, block by block.

use std::num::NonZeroUsize;

use anyhow::ensure;
use numpy::ndarray::{ArrayView2, ArrayViewMut2, s};
use pyo3::prelude::*;
use rayon::prelude::*;
use treecast_data::{Block, Matching, Note, ReadOptions, Table, Values};
use treecast_engine::Predictor;
use treecast_model::{Model, Prediction};

use crate::threads;

/// Few enough rows that a copy of them stays in a core's cache.
const BLOCK_ROWS: usize = 1024;
/// Starting a thread costs about as much as sending this many rows down a tree.
const WALKS_PER_THREAD: usize = 1 << 15;

/// What is asked about each row.
#[pyclass(frozen, from_py_object, module = "treecast._native")]
#[derive(Clone, Copy)]
pub enum Answer {
    Prediction,
    Probabilities,
    Margin,
}

/// One call to predict. Each way of running it gives the answers one row after another.
pub struct Job<'a> {
    pub model: &'a Model,
    pub predictor: &'a Predictor<'a>,
    pub answer: Answer,
    pub threads: Option<NonZeroUsize>,
}

impl Job<'_> {
    /// Reads the array in place if its rows lie one after another.
    pub fn on_doubles(&self, rows: ArrayView2<'_, f64>) -> anyhow::Result<Vec<f64>> {
        if !rows.is_standard_layout() {
            return self.on_any_array(rows);
        }
        self.in_blocks(rows, |block, _, answers| {
            self.fill(block.as_slice().expect("whole rows of a standard layout"), answers);
        })
    }

    pub fn on_any_array<T>(&self, rows: ArrayView2<'_, T>) -> anyhow::Result<Vec<f64>>
    where
        T: Copy + Into<f64> + Sync,
    {
        self.in_blocks(rows, |block, slots, answers| {
            slots.resize(block.len(), 0.0);
            let mut flat = ArrayViewMut2::from_shape(block.dim(), slots).expect("just resized");
            flat.zip_mut_with(&block, |slot, &value| *slot = value.into());
            self.fill(slots, answers);
        })
    }

    /// Matches columns to features as `treecast predict` does.
    pub fn on_columns(
        &self,
        columns: Vec<(String, Values)>,
    ) -> anyhow::Result<(Vec<f64>, Vec<Note>)> {
        let row_count = columns.first().map_or(0, |(_, values)| values.row_count());
        let mut answers = Vec::with_capacity(row_count * self.width());
        if row_count == 0 {
            return Ok((answers, Vec::new()));
        }
        // A frame has gaps of its own, so a text such as `NA` is a text.
        let options = ReadOptions { missing: Some(Vec::new()), ..ReadOptions::default() };
        let work = |block: &Block<'_>| {
            let mut answers = vec![0.0; block.row_count() * self.width()];
            self.fill(block.slots(), &mut answers);
            Ok::<_, treecast_data::Error>(answers)
        };
        let notes = threads::run(self.thread_count(row_count), || {
            let table = Table::from_columns(columns, &options)?;
            table.into_rows(self.model, &[], &Matching::default())?.for_each(work, |more| {
                answers.extend(more);
                Ok(())
            })
        })??;
        Ok((answers, notes))
    }

    /// `work` is given some rows, a buffer of its thread, and the place for their answers.
    fn in_blocks<T: Sync>(
        &self,
        rows: ArrayView2<'_, T>,
        work: impl Fn(ArrayView2<'_, T>, &mut Vec<f64>, &mut [f64]) + Sync,
    ) -> anyhow::Result<Vec<f64>> {
        let (given, features) = (rows.ncols(), self.model.features.len());
        ensure!(
            given == features,
            "the array has {given} columns, and the model {features} features"
        );
        let width = self.width();
        let on_block = |buffer: &mut Vec<f64>, (index, answers): (usize, &mut [f64])| {
            let start = index * BLOCK_ROWS;
            work(rows.slice(s![start..start + answers.len() / width, ..]), buffer, answers);
        };
        let mut answers = vec![0.0; rows.nrows() * width];
        match self.thread_count(rows.nrows()) {
            1 => {
                let mut buffer = Vec::new();
                let blocks = answers.chunks_mut(BLOCK_ROWS * width).enumerate();
                blocks.for_each(|block| on_block(&mut buffer, block));
            }
            count => {
                let blocks = answers.par_chunks_mut(BLOCK_ROWS * width).enumerate();
                threads::run(count, || blocks.for_each_init(Vec::new, on_block))?;
            }
        }
        Ok(answers)
    }

    fn thread_count(&self, row_count: usize) -> usize {
        let walks = row_count.saturating_mul(self.model.trees.len());
        match (walks / WALKS_PER_THREAD).min(row_count.div_ceil(BLOCK_ROWS)) {
            0 | 1 => 1,
            useful => useful.min(threads::count(self.threads)),
        }
    }

    /// The numbers in one row's answer.
    fn width(&self) -> usize {
        match self.answer {
            Answer::Prediction => 1,
            Answer::Probabilities => self.model.target.classes.len().max(1),
            Answer::Margin => self.model.score_count(),
        }
    }

    fn fill(&self, slots: &[f64], out: &mut [f64]) {
        let answers = self.predictor.answer(slots, out.len() / self.width());
        match self.answer {
            Answer::Prediction => {
                for (out, prediction) in out.iter_mut().zip(answers.predictions()) {
                    *out = match prediction {
                        Prediction::Class(class) => class as f64,
                        Prediction::Value(value) => value,
                    };
                }
            }
            Answer::Probabilities => out.copy_from_slice(&answers.probabilities()),
            Answer::Margin => out.copy_from_slice(&answers.margins()),
        }
    }
}
