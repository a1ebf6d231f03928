//! Cuts an array or a frame into blocks of flat rows, and shares them among threads.

use std::num::NonZeroUsize;
use std::ops::Range;

use anyhow::ensure;
use numpy::ndarray::{ArrayView1, ArrayView2, ArrayViewMut2, s};
use rayon::prelude::*;
use treecast_data::{Block, Matching, Note, ReadOptions, Table, Values};
use treecast_model::Model;

use crate::runner::{Answer, Runner};
use crate::threads;

/// Few enough rows that a copy of them stays in a core's cache.
const BLOCK_ROWS: usize = 1024;
/// Columns become rows this many at a time, so that the rows stay in the nearest cache.
const TILE_ROWS: usize = 128;
/// Starting a thread costs about as much as sending this many rows down a tree.
const WALKS_PER_THREAD: usize = 1 << 15;

/// One call to predict. Each way of running it gives the answers one row after another.
pub struct Job<'a> {
    pub model: &'a Model,
    pub runner: &'a Runner<'a>,
    pub answer: Answer,
    pub threads: Option<NonZeroUsize>,
}

impl Job<'_> {
    /// Reads the array in place if its rows lie one after another.
    pub fn on_doubles(&self, rows: ArrayView2<'_, f64>) -> anyhow::Result<Vec<f64>> {
        let Some(slots) = rows.as_slice() else { return self.on_any_array(rows) };
        let features = self.require_features(rows.ncols())?;
        self.in_blocks(rows.nrows(), |block, _, answers| {
            self.fill(&slots[block.start * features..block.end * features], answers);
        })
    }

    pub fn on_any_array<T>(&self, rows: ArrayView2<'_, T>) -> anyhow::Result<Vec<f64>>
    where
        T: Copy + Into<f64> + Sync,
    {
        self.require_features(rows.ncols())?;
        let Some(values) = rows.as_slice() else {
            return self
                .on_slots(rows.nrows(), &Vec::from_iter(rows.columns().into_iter().enumerate()));
        };
        self.in_blocks(rows.nrows(), |block, slots, answers| {
            let values = &values[block.start * rows.ncols()..block.end * rows.ncols()];
            slots.clear();
            slots.extend(values.iter().map(|&value| value.into()));
            self.fill(slots, answers);
        })
    }

    /// Takes a column for each slot that the model reads.
    pub fn on_slots<T>(
        &self,
        row_count: usize,
        columns: &[(usize, ArrayView1<'_, T>)],
    ) -> anyhow::Result<Vec<f64>>
    where
        T: Copy + Into<f64> + Sync,
    {
        let features = self.model.features.len();
        self.in_blocks(row_count, |block, slots, answers| {
            slots.resize(block.len() * features, f64::NAN);
            let mut flat =
                ArrayViewMut2::from_shape((block.len(), features), slots).expect("resized");
            for start in (0..block.len()).step_by(TILE_ROWS) {
                let end = block.len().min(start + TILE_ROWS);
                for (slot, column) in columns {
                    let values = column.slice(s![block.start + start..block.start + end]);
                    let mut tile = flat.slice_mut(s![start..end, *slot]);
                    tile.zip_mut_with(&values, |slot, &value| *slot = value.into());
                }
            }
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
    fn in_blocks(
        &self,
        row_count: usize,
        work: impl Fn(Range<usize>, &mut Vec<f64>, &mut [f64]) + Sync,
    ) -> anyhow::Result<Vec<f64>> {
        let width = self.width();
        let on_block = |buffer: &mut Vec<f64>, (index, answers): (usize, &mut [f64])| {
            let start = index * BLOCK_ROWS;
            work(start..start + answers.len() / width, buffer, answers);
        };
        let mut answers = vec![0.0; row_count * width];
        match self.thread_count(row_count) {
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

    fn require_features(&self, given: usize) -> anyhow::Result<usize> {
        let features = self.model.features.len();
        ensure!(
            given == features,
            "the array has {given} columns, and the model {features} features"
        );
        Ok(features)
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
        self.runner.fill(self.answer, slots, self.width(), out);
    }
}
