//! TreeSHAP: each feature's Shapley value, where an unknown feature follows the training rows.
//!
//! On the way to a leaf, let `z` be the share of training rows that pass a feature's tests, and `o`
//! be 1 if this row passes them, else 0. The leaf gives that feature its value times
//!
//! ```text
//! (o - z) ∫ Π (o' t + z' (1 - t)) dt      from 0 to 1, over the path's other features
//! ```
//!
//! A few quadrature points give the integral exactly. The products at those points are carried down
//! the tree and their sums carried up, so a row costs a few multiplications per node.

use std::array::from_fn;
use std::collections::HashMap;

use super::quadrature::Quadrature;
use super::router::{Cell, Router};
use crate::{Feature, FeatureId, Model, NodeId, NodeKind, Tree};

/// Rows that go through a tree together, sharing the work that depends only on the node.
const LANES: usize = 128;

/// A model prepared for computing SHAP values.
#[derive(Debug)]
pub struct Shap<'a> {
    model: &'a Model,
    baseline: Vec<f64>,
    tours: Vec<Tour<'a>>,
}

/// A tree's edges in pre-order.
#[derive(Debug)]
struct Tour<'a> {
    router: Router<'a>,
    edges: Vec<Edge>,
    depth: usize,
    /// The most distinct features on one path.
    features: usize,
}

/// The way from a split to one of its children.
#[derive(Clone, Copy, Debug)]
struct Edge {
    parent: NodeId,
    child: NodeId,
    branch: u32,
    feature: FeatureId,
    /// The child's depth.
    depth: usize,
    /// The depth reached by the last edge above that tests the same feature, else 0.
    earlier: usize,
    /// The share of training rows that pass the feature's earlier tests.
    share_before: f64,
    /// The share of the parent's training rows that take this edge.
    share: f64,
}

impl<'a> Shap<'a> {
    /// Fewer rows than this in one call cost more per row.
    pub const BATCH_ROWS: usize = LANES;

    /// Prepares `model`. Where a tree has no statistics, a split's branches count equally.
    pub fn new(model: &'a Model) -> Self {
        let means: Vec<_> = model.trees.iter().map(Tree::means).collect();
        let tours = model.trees.iter().map(Tour::of).collect();
        Self { model, baseline: model.baseline(&means), tours }
    }

    /// The values of `count` flat rows that lie one after another: by row, then score, then slot.
    /// Each score's values end with its baseline, and so add up to that raw score.
    pub fn values(&self, rows: &[f64], count: usize) -> Vec<f64> {
        let slots = self.model.features.len();
        let per_row = self.baseline.len() * slots;
        if slots == 0 {
            return self.baseline.repeat(count);
        }
        let mut values = Vec::with_capacity(count * (per_row + self.baseline.len()));
        let mut walkers = Walkers::new();
        let divisor = self.model.margin_divisor();
        for rows in rows.chunks(LANES * slots) {
            let lanes = rows.len() / slots;
            let read = |(slot, feature): (usize, &Feature)| {
                rows.chunks(slots).map(|row| Cell::read(feature, row[slot])).collect()
            };
            let columns: Vec<Vec<Cell>> =
                self.model.features.iter().enumerate().map(read).collect();
            let mut credit = vec![0.0; per_row * lanes];
            for (tree, tour) in self.model.trees.iter().zip(&self.tours) {
                let scores = credit.chunks_mut(slots * lanes).skip(tree.first_score());
                for (offset, credit) in scores.take(tree.width()).enumerate() {
                    walkers.walk(Job { tree, tour, offset, columns: &columns, lanes, credit });
                }
            }
            for lane in 0..lanes {
                for (credit, &baseline) in credit.chunks(slots * lanes).zip(&self.baseline) {
                    values.extend(credit.chunks(lanes).map(|credit| credit[lane] / divisor));
                    values.push(baseline);
                }
            }
        }
        values
    }
}

impl<'a> Tour<'a> {
    fn of(tree: &'a Tree) -> Self {
        let mut tour = Self { router: Router::new(tree), edges: Vec::new(), depth: 0, features: 0 };
        let mut path: Vec<Edge> = Vec::new();
        let mut waiting = HashMap::new();
        for (id, depth) in tree.preorder() {
            if let Some(edge) = waiting.remove(&id) {
                path.truncate(depth - 1);
                path.push(edge);
                tour.edges.push(edge);
            }
            let NodeKind::Split(split, children) = &tree[id].kind else {
                tour.depth = tour.depth.max(depth);
                tour.features = tour.features.max(path.iter().filter(|e| e.earlier == 0).count());
                continue;
            };
            let feature = split.feature;
            let last = path.iter().rev().find(|edge| edge.feature == feature);
            let (earlier, share_before) =
                last.map_or((0, 1.0), |e| (e.depth, e.share_before * e.share));
            for ((child, share), branch) in
                children.iter().zip(tree.branch_shares(*children)).zip(0..)
            {
                let depth = depth + 1;
                let edge = Edge {
                    parent: id,
                    child,
                    branch,
                    feature,
                    depth,
                    earlier,
                    share_before,
                    share,
                };
                waiting.insert(child, edge);
            }
        }
        tour
    }
}

/// One value of one tree's leaves, to be shared out for a few rows.
struct Job<'a> {
    tree: &'a Tree,
    tour: &'a Tour<'a>,
    /// Which of a leaf's values.
    offset: usize,
    /// By slot, then row.
    columns: &'a [Vec<Cell>],
    lanes: usize,
    /// By slot, then row.
    credit: &'a mut [f64],
}

/// A walker for each number of quadrature points, of which a path needs one per two features.
struct Walkers(Walker<2>, Walker<4>, Walker<6>, Walker<8>, Walker<16>, Walker<32>);

impl Walkers {
    fn new() -> Self {
        Self(
            Walker::new(),
            Walker::new(),
            Walker::new(),
            Walker::new(),
            Walker::new(),
            Walker::new(),
        )
    }

    fn walk(&mut self, job: Job<'_>) {
        match job.tour.features {
            ..=4 => self.0.walk(job),
            5..=8 => self.1.walk(job),
            9..=12 => self.2.walk(job),
            13..=16 => self.3.walk(job),
            17..=32 => self.4.walk(job),
            // Exact up to 64 features on one path, and beyond that a very close approximation.
            _ => self.5.walk(job),
        }
    }
}

/// How a row stands with a feature's tests after an edge. It indexes [`Effect`]'s tables.
type Standing = u8;
const FAILED_EARLIER: Standing = 0;
const FAILS_HERE: Standing = 1;
const PASSES: Standing = 2;

/// What an edge does at each quadrature point, for each [`Standing`].
#[derive(Clone, Copy)]
struct Effect<const N: usize> {
    /// Turns the parent's product into the child's.
    factor: [[f64; N]; 3],
    /// Turns the sum over the leaves below into the feature's credit. It takes back what the
    /// feature's earlier edge grants those leaves, so that only the last edge on a path counts.
    reward: [[f64; N]; 3],
}

impl<const N: usize> Effect<N> {
    fn of(edge: &Edge, Quadrature { points, weights }: &Quadrature<N>) -> Self {
        let (before, after) = (edge.share_before, edge.share_before * edge.share);
        let mut effect = Self { factor: [[edge.share; N]; 3], reward: [[0.0; N]; 3] };
        let (fails, passes) = (usize::from(FAILS_HERE), usize::from(PASSES));
        for (at, (t, weight)) in points.iter().zip(weights).enumerate() {
            let (term_before, term_after) = (t + before * (1.0 - t), t + after * (1.0 - t));
            let granted = (1.0 - before) / term_before;
            effect.factor[passes][at] = term_after / term_before;
            effect.factor[fails][at] = after * (1.0 - t) / term_before;
            effect.reward[passes][at] = weight * ((1.0 - after) / term_after - granted);
            effect.reward[fails][at] = weight * (-1.0 / (1.0 - t) - granted);
        }
        effect
    }
}

/// The state of the rows at one split on the current path.
#[derive(Clone)]
struct Frame<const N: usize> {
    /// After the edge into this node. At the root, every row passes.
    standings: [Standing; LANES],
    /// The branch that each row takes here.
    branches: [u32; LANES],
    products: [[f64; N]; LANES],
    /// Over the leaves visited below: the leaf's product times its value.
    sums: [[f64; N]; LANES],
}

struct Walker<const N: usize> {
    quadrature: Quadrature<N>,
    frames: Vec<Frame<N>>,
    /// The edges into the splits on the current path.
    open: Vec<(FeatureId, Effect<N>)>,
}

impl<const N: usize> Walker<N> {
    fn new() -> Self {
        Self { quadrature: Quadrature::new(), frames: Vec::new(), open: Vec::new() }
    }

    fn walk(&mut self, mut job: Job<'_>) {
        if self.frames.len() < job.tour.depth {
            let (products, sums) = ([[1.0; N]; LANES], [[0.0; N]; LANES]);
            let root = Frame { standings: [PASSES; LANES], branches: [0; LANES], products, sums };
            self.frames.resize(job.tour.depth, root);
        }
        for edge in &job.tour.edges {
            self.close_to(edge.depth - 1, &mut job);
            self.follow(edge, &mut job);
        }
        self.close_to(0, &mut job);
    }

    fn follow(&mut self, edge: &Edge, job: &mut Job<'_>) {
        let (slot, lanes) = (edge.feature.index(), job.lanes);
        if edge.branch == 0 {
            let parent = &mut self.frames[edge.depth - 1];
            parent.sums[..lanes].fill([0.0; N]);
            for (branch, &cell) in parent.branches.iter_mut().zip(&job.columns[slot]) {
                *branch = job.tour.router.branch(edge.parent.index(), cell);
            }
        }
        let (earlier, parent) = (&self.frames[edge.earlier], &self.frames[edge.depth - 1]);
        let standings: [Standing; LANES] = from_fn(|lane| {
            let here = if parent.branches[lane] == edge.branch { PASSES } else { FAILS_HERE };
            if earlier.standings[lane] == PASSES { here } else { FAILED_EARLIER }
        });

        let effect = Effect::of(edge, &self.quadrature);
        let (above, below) = self.frames.split_at_mut(edge.depth);
        let parent = &mut above[edge.depth - 1];
        if let Some(leaf) = job.tree[edge.child].leaf() {
            let factors = effect.factor.map(|factor| factor.map(|x| x * leaf.values[job.offset]));
            for (lane, credit) in (0..LANES).zip(&mut job.credit[slot * lanes..][..lanes]) {
                let standing = usize::from(standings[lane]);
                let sum = times(&parent.products[lane], &factors[standing]);
                *credit += hand_up(&sum, &effect.reward[standing], &mut parent.sums[lane]);
            }
        } else {
            let child = &mut below[0];
            for (lane, product) in child.products.iter_mut().enumerate().take(lanes) {
                *product =
                    times(&parent.products[lane], &effect.factor[usize::from(standings[lane])]);
            }
            child.standings = standings;
            self.open.push((edge.feature, effect));
        }
    }

    /// Leaves the splits that are deeper than `depth`, crediting the edge into each.
    fn close_to(&mut self, depth: usize, job: &mut Job<'_>) {
        for (above, (feature, effect)) in self.open.drain(depth..).enumerate().rev() {
            let [parent, child, ..] = &mut self.frames[depth + above..] else {
                unreachable!("every open split has a frame");
            };
            let credit = &mut job.credit[feature.index() * job.lanes..][..job.lanes];
            for (lane, credit) in (0..LANES).zip(credit) {
                let reward = &effect.reward[usize::from(child.standings[lane])];
                *credit += hand_up(&child.sums[lane], reward, &mut parent.sums[lane]);
            }
        }
    }
}

fn times<const N: usize>(a: &[f64; N], b: &[f64; N]) -> [f64; N] {
    from_fn(|at| a[at] * b[at])
}

/// Adds a child's sum to its parent's, and returns what the edge between them earns.
fn hand_up<const N: usize>(sum: &[f64; N], reward: &[f64; N], parent: &mut [f64; N]) -> f64 {
    *parent = from_fn(|at| parent[at] + sum[at]);
    // Two running totals fill a vector register.
    let terms = times(sum, reward);
    let (pairs, _) = terms.as_chunks::<2>();
    let [even, odd] = pairs[1..].iter().fold(pairs[0], |a, b| [a[0] + b[0], a[1] + b[1]]);
    even + odd
}
