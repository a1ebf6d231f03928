//! The planner: turns trees into tables, and chooses how to run them.

mod binary;
mod columns;
mod cost;
mod leaves;
mod nodes;
mod tops;

use std::collections::HashMap;

use treecast_model::{Feature, Model, Tree};

use self::binary::Binary;
use self::columns::Sources;
use self::cost::Lengths;
use self::leaves::Leaves;
use self::nodes::Nodes;
use self::tops::Tops;
use crate::kernel::key::{Column, Reading};
use crate::kernel::sweep::{BUNCH, Sweep};
use crate::kernel::walk::{Forest, LANES, MAX_BLOCK, Pace};

/// The most bytes of stack for a block's totals, unless one row's need more.
const TOTALS_ROOM: usize = 32 << 10;
/// The most bytes of stack for keys and ranks together.
pub(crate) const WORK_ROOM: usize = 64 << 10;
/// Keys and ranks stay within this where they can, so as to fit the fastest cache.
const CACHE_ROOM: usize = 32 << 10;
/// A model with at most this many leaves stays if/else, to be read.
const SMALL_MODEL: usize = 64;
/// With more leaves than this, if/else takes seconds to build. A single tree is allowed more, since
/// one path alone is no faster in a table.
const LARGE_ENSEMBLE: usize = 2_000;
const LARGE_TREE: usize = 20_000;
/// Compilers cannot take if/else much deeper than this.
const DEEP_TREE: u32 = 1_000;

/// Tables for some trees, and the sizes to run them with. It does not depend on the language.
pub struct Plan {
    slots: usize,
    columns: Vec<Column>,
    nodes: Vec<[u8; 16]>,
    pace: Pace,
    start: Vec<u64>,
    ends: Vec<u32>,
    vectors: Vec<u8>,
    tops: Option<Tops>,
    sizes: Sizes,
    advice: Advice,
    small: bool,
}

/// How many rows go together, and the room that they need. Where there are no keys, a walk is lazy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// The most rows in a block.
    pub block: usize,
    /// A block with fewer rows than this is faster one row at a time.
    pub least_block: usize,
    /// Words of keys for one row.
    pub row_keys: usize,
    /// Words of keys for walking a block.
    pub block_keys: usize,
    /// Words of keys for walking below a sweep.
    pub sweep_keys: usize,
    /// Bytes of ranks for a sweep.
    pub ranks: usize,
}

/// Where tables should be faster than if/else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    /// For one row.
    pub row: bool,
    /// For a batch.
    pub batch: bool,
}

impl Plan {
    /// A plan for `model`'s totals, from `trees`: its own, or their simplified forms.
    pub fn totals(model: &Model, trees: &[Tree], vector_code: bool) -> Self {
        let mut leaves = Leaves::new(model, trees);
        let vectors = leaves.are_vectors();
        // The order within each score is kept, so no bit changes.
        let group = |tree: &Tree| if vectors { 0 } else { tree.first_score() };
        let mut sorted: Vec<&Tree> = trees.iter().collect();
        sorted.sort_by_key(|tree| group(tree));
        let end = |score| sorted.partition_point(|tree| group(tree) <= score) as u32;
        let ends = (0..if vectors { 1 } else { model.score_count() }).map(end).collect();
        let binary = |tree| Binary::new(tree, &model.features, |leaf| leaves.answer(tree, leaf));
        let trees: Vec<Binary> = sorted.iter().copied().map(binary).collect();

        let precision = model.sum.precision;
        let row_size = model.score_count() * leaves::size(precision);
        let max_block = (TOTALS_ROOM / row_size).clamp(1, MAX_BLOCK);
        let sources = Sources::new(&model.features, &trees);
        let (mut plan, places, walk_cost) =
            Self::walk(&model.features, &trees, &sources, max_block);
        plan.start =
            model.sum.start().iter().map(|&start| leaves::bits(precision, start)).collect();
        (plan.ends, plan.vectors) = (ends, leaves.vectors);
        if vector_code {
            let values = (!vectors).then_some(precision);
            let tops = Tops::new(&trees, &places, &sources, values, WORK_ROOM / BUNCH);
            tops.into_iter().for_each(|tops| plan.consider(tops, walk_cost));
        }
        plan
    }

    /// A plan that finds the position of a row's leaf among [`Tree::leaves`].
    pub fn leaves(features: &[Feature], tree: &Tree) -> Self {
        let positions: HashMap<u32, u64> = tree.leaves().map(|leaf| leaf.number).zip(0..).collect();
        let trees = [Binary::new(tree, features, |leaf| positions[&leaf.number])];
        Self::walk(features, &trees, &Sources::new(features, &trees), LANES).0
    }

    /// The tables for walking.
    pub fn forest(&self) -> Forest<'_> {
        let Self { slots, columns, nodes, pace, start, ends, vectors, .. } = self;
        let sets = columns.iter().any(|column| column.reading != Reading::Number);
        let bands = columns.iter().any(columns::has_band);
        Forest { slots: *slots, columns, sets, bands, nodes, pace: *pace, start, ends, vectors }
    }

    /// The tables for sweeping, if that is faster than walking.
    pub fn sweep(&self) -> Option<Sweep<'_>> {
        self.tops.as_ref().map(Tops::tables)
    }

    /// How many rows go together, and the room that they need.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// A bound on the stack that the kernels' arrays take for a block, in bytes.
    pub fn stack_bytes(&self) -> usize {
        let Sizes { block, row_keys, block_keys, sweep_keys, ranks, .. } = self.sizes;
        let work = (8 * row_keys.max(block_keys)).max(8 * sweep_keys + ranks);
        work + 8 * block * self.start.len().max(1) + 9 * MAX_BLOCK + 5 * LANES + 8 * BUNCH
    }

    /// Where the tables are better than if/else.
    pub fn advice(&self) -> Advice {
        let Advice { row, batch } = self.advice;
        if self.small { Advice::default() } else { Advice { row, batch: batch || row } }
    }

    /// A plan that only walks, the places of its nodes, and its cost per row of a batch.
    fn walk(
        features: &[Feature],
        trees: &[Binary],
        sources: &Sources<'_>,
        block: usize,
    ) -> (Self, Vec<Vec<u32>>, f64) {
        let Nodes { columns, table, places } = Nodes::new(trees, sources);
        let (pace, steps) = Lengths::from_roots(trees).pace();
        let mut plan = Self {
            slots: features.len(),
            columns,
            nodes: table,
            pace,
            start: Vec::new(),
            ends: Vec::new(),
            vectors: Vec::new(),
            tops: None,
            sizes: Sizes { block, least_block: 8, ..Sizes::default() },
            advice: Advice::default(),
            small: false,
        };
        let words = plan.forest().key_words();
        let rows = (CACHE_ROOM / (8 * words)).max(16).min(block);
        let (row_keys, row_cost) = plan.keys(steps, 1, WORK_ROOM);
        let (block_keys, block_cost) = plan.keys(steps, rows, WORK_ROOM);
        (plan.sizes.row_keys, plan.sizes.block_keys) = (row_keys, block_keys);

        let ends = cost::WALK_ENDS * trees.len() as f64;
        let branches: f64 = trees.iter().map(cost::branches).sum();
        // With few trees, too few paths overlap to hide each step's latency.
        let row = trees.len() >= 8 && row_cost + ends < branches;
        let leaves = || trees.iter().flat_map(Binary::leaves);
        let large = if trees.len() == 1 { LARGE_TREE } else { LARGE_ENSEMBLE };
        let unwieldy = leaves().count() > large || leaves().any(|leaf| leaf.depth > DEEP_TREE);
        plan.small = leaves().count() <= SMALL_MODEL;
        plan.advice = Advice { row: row || unwieldy, batch: block_cost + ends < branches };
        (plan, places, block_cost + ends)
    }

    /// The words of ready keys for `rows`, if they fit `room` and pay; and the cost of `steps`.
    fn keys(&self, steps: f64, rows: usize, room: usize) -> (usize, f64) {
        let forest = self.forest();
        let lazy = steps * if forest.sets { cost::LAZY_SET_STEP } else { cost::LAZY_STEP };
        let ready = steps * cost::READY_STEP + cost::KEY * forest.key_words() as f64;
        let words = rows * forest.key_words();
        if ready < lazy && 8 * words <= room { (words, ready) } else { (0, lazy) }
    }

    /// Takes up a sweep if it is faster than walking at `walk_cost`.
    fn consider(&mut self, tops: Tops, walk_cost: f64) {
        let max_block = self.sizes.block;
        let blocks =
            [512, 256, 128, BUNCH].into_iter().filter(|&block| block <= max_block.max(BUNCH));
        let choices = blocks.filter_map(|block| {
            let ranks = tops.lines * block;
            let (keys, below) = self.keys(tops.steps_below, block, WORK_ROOM.checked_sub(ranks)?);
            // Fewer vectors in step leave the processor waiting on each one.
            let waiting = 1.0 + BUNCH as f64 / block as f64;
            Some((tops.cost() * waiting + below, block, keys, ranks))
        });
        let best = choices.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, block, sweep_keys, ranks)) = best.filter(|best| best.0 < walk_cost) {
            self.sizes = Sizes { block: block.min(max_block), sweep_keys, ranks, ..self.sizes };
            self.tops = Some(tops);
            self.advice.batch = true;
        }
    }
}
