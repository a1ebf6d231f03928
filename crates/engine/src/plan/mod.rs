//! The planner: turns trees into tables, and chooses how to run them.

mod abreast;
mod binary;
mod columns;
mod cost;
mod crown;
mod leaves;
mod lines;
mod nodes;
mod tops;
mod twigs;

use std::collections::HashMap;

use treecast_model::{Feature, Model, Tree};

use self::abreast::Abreast;
use self::binary::Binary;
use self::columns::Sources;
use self::cost::Lengths;
use self::leaves::Leaves;
use self::nodes::Nodes;
use self::tops::{Material, Tops};
use crate::kernel::across::Across;
use crate::kernel::key::{Column, Reading};
use crate::kernel::paths::{GROUP, LANES, Pace};
use crate::kernel::rank::BUNCH;
use crate::kernel::sweep::Sweep;
use crate::kernel::walk::{Forest, MAX_BLOCK};

/// The most bytes of stack for a block's totals, unless one row's need more.
const TOTALS_ROOM: usize = 32 << 10;
/// The most bytes of stack for keys and ranks together.
const WORK_ROOM: usize = 64 << 10;
/// Keys and ranks stay within this where they can, so as to fit the fastest cache.
const CACHE_ROOM: usize = 32 << 10;
/// The ways to sweep large trees: the share of rows that must meet a fork, and whether to use twigs.
/// A smaller top has fewer thresholds, and so leaves room for more rows.
const SWEEPS: [(f64, bool); 4] = [(0.01, true), (0.04, true), (0.01, false), (0.04, false)];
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
    costs: Costs,
    small: bool,
    /// Whether if/else would strain a compiler.
    unwieldy: bool,
}

/// Estimates for a row, of the fastest ways found so far.
#[derive(Clone, Copy, Default)]
struct Costs {
    branches: f64,
    row: f64,
    batch: f64,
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
    /// Two-byte ranks for the twigs below a sweep.
    pub twig_ranks: usize,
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
        let (mut plan, places) = Self::walk(&model.features, &trees, &sources, max_block);
        plan.start =
            model.sum.start().iter().map(|&start| leaves::bits(precision, start)).collect();
        (plan.ends, plan.vectors) = (ends, leaves.vectors);
        if vector_code {
            let (trees, places, sources) = (&trees, &places, &sources);
            plan.choose_sweep(&Material { trees, places, sources, precision, vectors });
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

    /// The tables for sweeping one row across the trees, if that is faster than walking it.
    pub fn across(&self) -> Option<Across<'_>> {
        self.tops.as_ref()?.abreast.as_ref().map(Abreast::tables)
    }

    /// How many rows go together, and the room that they need.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// A bound on the stack that the kernels' arrays take for a block, in bytes.
    pub fn stack_bytes(&self) -> usize {
        let Sizes { block, row_keys, block_keys, sweep_keys, ranks, twig_ranks, .. } = self.sizes;
        let work = (8 * row_keys.max(block_keys)).max(8 * sweep_keys + ranks + 2 * twig_ranks);
        work + 8 * block * self.start.len().max(1) + 9 * MAX_BLOCK + 10 * LANES + 28 * BUNCH
    }

    /// Where the tables are better than if/else.
    pub fn advice(&self) -> Advice {
        let Costs { branches, row, batch } = self.costs;
        let (row, batch) = (row < branches || self.unwieldy, batch < branches);
        if self.small { Advice::default() } else { Advice { row, batch: batch || row } }
    }

    /// A plan that only walks, and the places of its nodes.
    fn walk(
        features: &[Feature],
        trees: &[Binary],
        sources: &Sources<'_>,
        block: usize,
    ) -> (Self, Vec<Vec<u32>>) {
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
            sizes: Sizes { block, least_block: GROUP, ..Sizes::default() },
            costs: Costs::default(),
            small: false,
            unwieldy: false,
        };
        let words = plan.forest().key_words();
        let rows = (CACHE_ROOM / (8 * words)).max(16).min(block);
        let (row_keys, row_cost) = plan.keys(steps, 1, WORK_ROOM);
        let (block_keys, block_cost) = plan.keys(steps, rows, WORK_ROOM);
        (plan.sizes.row_keys, plan.sizes.block_keys) = (row_keys, block_keys);

        let ends = cost::WALK_ENDS * trees.len() as f64;
        let walked = if block_keys == 0 { block } else { rows };
        // With few trees, too few paths overlap to hide each step's latency.
        let waiting = (GROUP as f64 / trees.len() as f64).max(1.0);
        plan.costs = Costs {
            branches: trees.iter().map(cost::branches).sum(),
            row: row_cost * cost::LONE_WALK * waiting + ends,
            batch: block_cost + ends + cost::misses(16 * plan.nodes.len(), steps, walked),
        };
        let leaves = || trees.iter().flat_map(Binary::leaves);
        let large = if trees.len() == 1 { LARGE_TREE } else { LARGE_ENSEMBLE };
        plan.unwieldy = leaves().count() > large || leaves().any(|leaf| leaf.depth > DEEP_TREE);
        plan.small = leaves().count() <= SMALL_MODEL;
        (plan, places)
    }

    /// The words of ready keys for `rows`, if they fit `room` and pay; and the cost of `steps`.
    fn keys(&self, steps: f64, rows: usize, room: usize) -> (usize, f64) {
        let forest = self.forest();
        let lazy = steps * if forest.sets { cost::LAZY_SET_STEP } else { cost::LAZY_STEP };
        let ready = steps * cost::READY_STEP + cost::KEY * forest.key_words() as f64;
        let words = rows * forest.key_words();
        if ready < lazy && 8 * words <= room { (words, ready) } else { (0, lazy) }
    }

    fn choose_sweep(&mut self, material: &Material<'_>) {
        let max_block = self.sizes.block;
        for (least_share, with_twigs) in SWEEPS {
            let Some(tops) = Tops::new(material, least_share, with_twigs) else { continue };
            let is_only_way = tops.is_whole();
            self.consider(tops, max_block);
            if is_only_way {
                break;
            }
        }
        let Some(tops) = &mut self.tops else { return };
        tops.abreast.take_if(|abreast| abreast.cost > self.costs.row);
        self.costs.row = tops.abreast.as_ref().map_or(self.costs.row, |abreast| abreast.cost);
        let even = BUNCH as f64 * tops.cost(BUNCH) / self.costs.row;
        self.sizes.least_block = (even as usize).clamp(2, BUNCH);
    }

    /// Takes up a sweep, at its best size of block, if that is the fastest way so far.
    fn consider(&mut self, tops: Tops, most: usize) {
        let blocks = [1024, 768, 512, 384, 256, 128, BUNCH].into_iter();
        let choices = blocks.filter(|&block| block <= most.max(BUNCH)).filter_map(|block| {
            let (ranks, twig_ranks) = (tops.lines.count * block, tops.twig_ranks() * block);
            // Ranks are read again for every tree, so they should stay in the fastest cache.
            let spill = if ranks > CACHE_ROOM { cost::SPILL } else { 1.0 };
            let room = WORK_ROOM.checked_sub(ranks + 2 * twig_ranks)?;
            let (sweep_keys, below) = self.keys(tops.node_steps, block, room);
            let sizes =
                Sizes { block: block.min(most), sweep_keys, ranks, twig_ranks, ..self.sizes };
            Some((tops.cost(block) * spill + below, sizes))
        });
        let best = choices.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((cost, sizes)) = best.filter(|best| best.0 < self.costs.batch) {
            (self.costs.batch, self.sizes, self.tops) = (cost, sizes, Some(tops));
        }
    }
}
