//! Looks for a tree with a lower cost than a grown one: its loss, plus a price for each leaf.
//!
//! From the top down, each node tries rival splits, and judges each by the pruned greedy subtree
//! that it leads to. The best subtree is realigned, and replaces the node's own if it beats it.
//! Nothing is kept unless it lowers the cost.

use rayon::prelude::*;
use treecast_model::Split;

use super::prune;
use super::realign::Realigner;
use super::sketch::{Part, Sketch, children, cost, cut, fall, grafted, leaf_count, linked};
use super::workshop::Workshop;
use crate::Limits;
use crate::random::scrambled;
use crate::search::has_many_levels;

/// The work, in greedy trees, with which lookahead gains most of what it can.
pub(super) const FAIR_EFFORT: f64 = 20.0;
const MOST_RIVALS: usize = 6;
const MOST_RESTARTS: usize = 4;
const MOST_REALIGNMENTS: usize = 3;
/// The rounds in a row that may find nothing.
const PATIENCE: usize = 2;

/// The search for one tree.
pub(super) struct Lookahead<'a> {
    shop: &'a Workshop<'a>,
    realigner: Realigner<'a>,
    price: f64,
    /// The workshop's count of work at which the search must end.
    deadline: f64,
}

/// Where a subtree stands.
#[derive(Clone, Copy)]
struct Site<'r> {
    rows: &'r [u32],
    depth: usize,
    /// The most leaves that it may have.
    room: Option<usize>,
}

/// One pass over a tree.
#[derive(Clone, Copy)]
struct Sweep {
    /// Counts the passes, and seeds their samples.
    round: u64,
    /// The splits that each node tries.
    rivals: usize,
    /// Larger nodes are too costly, and are passed over.
    most_rows: usize,
}

impl<'a> Lookahead<'a> {
    /// A search that takes about `budget` work at most.
    pub fn new(shop: &'a Workshop<'a>, price: f64, budget: f64) -> Self {
        let (realigner, deadline) = (Realigner::new(shop), shop.work() + budget);
        Self { shop, realigner, price, deadline }
    }

    /// Improves on `start`, which was grown from `rows`. Work that is left over goes to fresh
    /// starts from trees on samples of the rows, since a refined subtree seldom gives way.
    pub fn run(&self, start: &[Part], rows: &[u32], progress: &dyn Fn(f64)) -> Sketch {
        let shop = self.shop;
        let whole = Site { rows, depth: 0, room: shop.limits.max_leaves };
        let (begun, mut round) = (shop.work(), 0);
        let mut next_round = || {
            progress(((shop.work() - begun) / (self.deadline - begun)).min(1.0));
            round += 1;
            round - 1
        };
        let mut best = self.climb(start, whole, &mut next_round);
        let climb_work = shop.work() - begun;
        for _ in 0..MOST_RESTARTS {
            let sample = self.sample(rows, next_round());
            if shop.work() + climb_work / 2.0 >= self.deadline || sample.is_empty() {
                break;
            }
            let start = shop.refit(&shop.grow(&sample, shop.limits, self.least_gain()), rows);
            let rival = self.climb(&start, whole, &mut next_round);
            if self.beats(&rival, &best) {
                best = rival;
            }
        }
        shop.settle(best, rows)
    }

    /// Improves a whole tree, round after round, until that stops paying.
    fn climb(&self, start: &[Part], whole: Site, next_round: &mut dyn FnMut() -> u64) -> Sketch {
        let (mut best, mut idle) = (self.trimmed(start, whole), 0);
        while idle < PATIENCE && self.shop.work() < self.deadline {
            let swept = self.sweep(&best, whole.rows, self.reach(&best, next_round()));
            let next =
                self.polished(self.trimmed(&self.extended(&swept, whole.rows), whole), whole);
            if self.beats(&next, &best) {
                (best, idle) = (next, 0);
            } else {
                idle += 1;
            }
        }
        best
    }

    /// Where growth stops. A split that gains less than its price may still lead to one that pays.
    pub fn least_gain(&self) -> f64 {
        self.price / 4.0
    }

    /// Grows a finished tree further, since validation may want more leaves than the price allowed.
    pub fn outgrown(&self, sketch: &[Part], rows: &[u32]) -> Sketch {
        let room = self.shop.limits.max_leaves.unwrap_or(usize::MAX);
        prune::within(&self.extended(sketch, rows), 0.0, room)
    }

    /// Grows on from each leaf. The result may have more leaves than the limit.
    fn extended(&self, sketch: &[Part], rows: &[u32]) -> Sketch {
        let (shop, leaves, least_gain) = (self.shop, leaf_count(sketch), self.least_gain());
        // Two more than is spare, so that a leaf can take the place of others.
        let room = shop.limits.max_leaves.map(|max| (max - leaves + 3).min(max));
        grafted(shop.columns, sketch, rows, |leaf, depth, rows| {
            (leaf.summary.loss > least_gain)
                .then(|| shop.grow(rows, shop.limits_below(depth, room), least_gain))
        })
    }

    /// The widest sweep of `sketch` that the remaining work allows.
    fn reach(&self, sketch: &[Part], round: u64) -> Sweep {
        /// Rivals grow beyond what pruning keeps.
        const OVERGROWTH: f64 = 1.5;
        let mut subtrees = vec![0.0; sketch.len()];
        for at in (0..sketch.len()).rev() {
            let below: f64 = children(sketch, at).map(|child| subtrees[child.start]).sum();
            subtrees[at] = below + self.shop.tariff.node(&sketch[at]);
        }
        let mut most_rows = sketch[0].rows();
        loop {
            let reached = sketch.iter().zip(&subtrees).filter(|(part, _)| part.rows() <= most_rows);
            let per_rival = OVERGROWTH * reached.map(|(_, work)| work).sum::<f64>();
            // Polishing takes about as much as one more rival.
            let rivals = ((self.deadline - self.shop.work()) / per_rival - 1.0) as usize;
            if rivals >= 2 || most_rows == 0 {
                return Sweep { round, rivals: rivals.min(MOST_RIVALS), most_rows };
            }
            most_rows /= 2;
        }
    }

    /// Offers rivals to the nodes, from the top down.
    fn sweep(&self, sketch: &[Part], rows: &[u32], sweep: Sweep) -> Sketch {
        let mut spare = self.shop.limits.max_leaves.map(|max| max - leaf_count(sketch));
        let (mut parts, mut pending) = (Vec::new(), vec![(sketch.to_vec(), rows.to_vec(), 0)]);
        while let Some((own, rows, depth)) = pending.pop() {
            // No subtree with a split costs less than the price of two leaves.
            if self.shop.work() >= self.deadline || cost(&own, self.price) <= 2.0 * self.price {
                parts.extend(own);
                continue;
            }
            let site =
                Site { rows: &rows, depth, room: spare.map(|spare| spare + leaf_count(&own)) };
            let best =
                if rows.len() <= sweep.most_rows { self.best_at(own, site, sweep) } else { own };
            spare = site.room.map(|room| room - leaf_count(&best));
            if let Some(split) = &best[0].split {
                let branches = children(&best, 0).zip(self.shop.learner.partition(split, &rows));
                let first = pending.len();
                pending
                    .extend(branches.map(|(child, rows)| (best[child].to_vec(), rows, depth + 1)));
                pending[first..].reverse();
            }
            parts.push(best[0].clone());
        }
        linked(parts)
    }

    fn best_at(
        &self,
        own: Sketch,
        site: Site,
        Sweep { round, rivals: breadth, .. }: Sweep,
    ) -> Sketch {
        let limits = self.shop.limits_below(site.depth, site.room);
        if limits.max_depth == Some(0) || site.room == Some(1) || site.rows.len() < limits.min_split
        {
            return own;
        }
        // Below a last split there is nothing to look ahead to.
        let is_last = limits.max_depth == Some(1) || site.room == Some(2) || own.len() <= 3;
        let splits =
            self.rival_splits(site, limits, if is_last { breadth.min(2) } else { breadth }, round);
        let grown = splits.into_par_iter().filter_map(|split| self.completed(&own[0], split, site));
        let mut rivals: Vec<Sketch> = grown.collect();
        let raised = children(&own, 0).filter(|child| child.len() > 1);
        rivals.extend(
            raised.map(|child| self.trimmed(&self.shop.refit(&own[child], site.rows), site)),
        );
        let best =
            rivals.into_iter().min_by(|a, b| cost(a, self.price).total_cmp(&cost(b, self.price)));
        best.map(|best| self.polished(best, site))
            .filter(|best| self.beats(best, &own))
            .unwrap_or(own)
    }

    /// The best split on each of the best features. After the first round they are the best for a
    /// sample of the rows, which brings other features and thresholds to the fore.
    fn rival_splits(&self, site: Site, limits: Limits, breadth: usize, round: u64) -> Vec<Split> {
        let learner = self.shop.learner;
        let sample = self.sample(site.rows, round);
        if sample.len() < 2 {
            return Vec::new();
        }
        self.shop.charge(
            2.0 * self.shop.tariff.search(sample.len(), learner.data().target.classes.len()),
        );
        let candidates = learner.candidates(&sample, Limits { min_gain: 0.0, ..limits });
        // Sets of many levels fit noise, and only the ranking makes up for that.
        let is_fair = |rank: usize, split: &Split| {
            let levels = learner.data().features[split.feature.index()].level_count();
            rank == 0 || !has_many_levels(levels as usize, learner.data().row_count())
        };
        let splits = candidates.into_iter().map(|candidate| candidate.split).enumerate();
        splits
            .filter(|(rank, split)| is_fair(*rank, split))
            .map(|(_, split)| split)
            .take(breadth)
            .collect()
    }

    /// All of `rows` in the first round, and then a random few.
    fn sample(&self, rows: &[u32], round: u64) -> Vec<u32> {
        let seed = scrambled(self.shop.learner.options().seed, round);
        let share = if round == 0 { 1.0 } else { (4.0 / (rows.len() as f64).sqrt()).min(0.5) };
        let is_drawn = |&row: &u32| scrambled(seed, row.into()) as f64 <= share * u64::MAX as f64;
        rows.iter().copied().filter(is_drawn).collect()
    }

    /// The pruned greedy subtree that starts with `split`, if the limits allow one.
    fn completed(&self, node: &Part, split: Split, site: Site) -> Option<Sketch> {
        let shop = self.shop;
        let branches = shop.learner.partition(&split, site.rows);
        let room = site.room.map(|room| (room + 1).saturating_sub(branches.len()));
        if room == Some(0) || branches.iter().any(|rows| rows.len() < shop.limits.min_leaf) {
            return None;
        }
        let limits = shop.limits_below(site.depth + 1, room);
        let mut parts = vec![Part::new(Some(split), node.summary.clone())];
        parts.extend(branches.iter().flat_map(|rows| shop.grow(rows, limits, self.least_gain())));
        Some(self.trimmed(&linked(parts), site))
    }

    /// Realigns a subtree for as long as that pays.
    fn polished(&self, mut best: Sketch, site: Site) -> Sketch {
        for _ in 0..MOST_REALIGNMENTS {
            let next = self
                .realigner
                .realign(&best, site.rows, self.deadline)
                .map(|next| self.trimmed(&next, site));
            match next {
                Some(next) if self.beats(&next, &best) => best = next,
                _ => break,
            }
        }
        best
    }

    /// The best subtree of `sketch` that keeps the limits.
    fn trimmed(&self, sketch: &[Part], site: Site) -> Sketch {
        let room = site.room.unwrap_or(usize::MAX);
        let min_gain = self.shop.learner.growth(self.shop.limits).limits.min_gain;
        if min_gain == 0.0 {
            return prune::within(sketch, self.price, room);
        }
        let gains_enough = |at| fall(sketch, at, |at| sketch[at].impurity()) >= min_gain;
        prune::within(&cut(sketch, gains_enough), self.price, room)
    }

    fn beats(&self, rival: &[Part], best: &[Part]) -> bool {
        cost(rival, self.price) < cost(best, self.price) * (1.0 - 1e-11)
    }
}
