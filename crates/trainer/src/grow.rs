//! Grows a tree from the top down: decides which node is split next, and when to stop.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use crate::Limits;
use crate::columns::{Columns, PerBranch};
use crate::sapling::{Bud, Sapling};
use crate::search::{Branch, Candidate, Splitter};

/// How a tree is to be grown.
#[derive(Clone, Copy)]
pub(crate) struct Growth<'a> {
    pub columns: &'a Columns<'a>,
    /// With `min_gain` in the unit of [`Candidate::gain`].
    pub limits: Limits,
    pub threads: usize,
    /// Is told a number of rows, and the depths at which they need no more work.
    pub on_rows: &'a (dyn Fn(usize, Range<usize>) + Sync),
}

/// A node that may yet be split.
struct Open<'r, N> {
    id: usize,
    depth: usize,
    rows: &'r mut [u32],
    spare: &'r mut [u32],
    known: N,
}

/// A [`Growth`] under way.
struct Grower<'a, S> {
    growth: Growth<'a>,
    splitter: &'a S,
}

impl Growth<'_> {
    pub fn run(&self, splitter: &impl Splitter, rows: Vec<u32>) -> Sapling {
        Grower { growth: *self, splitter }.run(rows)
    }
}

impl<S: Splitter> Grower<'_, S> {
    fn run(&self, mut rows: Vec<u32>) -> Sapling {
        let known = self.splitter.root(&rows, self.growth.threads);
        let mut nodes = vec![self.bud(0..rows.len(), &known)];
        if self.may_split(rows.len(), 0) {
            let mut spare = vec![0; rows.len()];
            let root = Open { id: 0, depth: 0, rows: &mut rows, spare: &mut spare, known };
            match self.growth.limits.max_leaves {
                Some(max_leaves) => self.best_first(root, max_leaves, &mut nodes),
                None => self.in_full(root, &mut nodes),
            }
        }
        Sapling { rows, nodes }
    }

    /// Always splits the leaf that gains most, and of equals the oldest.
    fn best_first(&self, root: Open<S::Node>, max_leaves: usize, nodes: &mut Vec<Bud>) {
        let workspace = &mut S::Workspace::default();
        let mut queue = BTreeMap::new();
        let (mut fresh, mut leaves) = (vec![root], 1);
        while leaves < max_leaves {
            let room = max_leaves - leaves + 1;
            for mut open in fresh.drain(..) {
                if let Some(best) = self.best(&mut open, room, self.growth.threads, workspace) {
                    self.splitter.set_aside(&mut open.known, open.rows.len(), queue.len());
                    // Gains are never negative, so their bits sort as they do.
                    queue.insert((best.gain.abs().to_bits(), Reverse(open.id)), (open, best));
                }
            }
            let Some((_, (open, best))) = queue.pop_last() else { break };
            if best.split.branch_count() > room {
                fresh.push(open);
            } else {
                leaves += best.split.branch_count() - 1;
                self.fork(open, best, leaves < max_leaves, self.growth.threads, nodes, &mut fresh);
            }
        }
    }

    /// Large nodes take turns on all threads, and then each small one is finished on a single one.
    fn in_full(&self, root: Open<S::Node>, nodes: &mut Vec<Bud>) {
        /// A tree on fewer values is finished before sharing it would pay.
        const SHARED_VALUES: usize = 1 << 11;
        let values = root.rows.len() * self.growth.columns.all().len();
        let shared = self.growth.threads > 1 && values >= SHARED_VALUES;
        let small = if shared { root.rows.len() / (4 * self.growth.threads) } else { 0 };
        let mut aside = self.depth_first(root, small, self.growth.threads, nodes);
        aside.sort_by_key(|open| Reverse(open.rows.len()));
        let starts: Vec<_> = aside.iter().map(|open| nodes[open.id].rows.clone()).collect();
        let finish = |(open, rows): (Open<S::Node>, Range<usize>)| {
            let (id, mut nodes) = (open.id, vec![self.bud(rows, &open.known)]);
            self.depth_first(Open { id: 0, ..open }, 0, 1, &mut nodes);
            (id, nodes)
        };
        if !aside.is_empty() {
            // Bridging hands the nodes out in order, so that the threads end on the smallest.
            let subtrees: Vec<_> = aside.into_iter().zip(starts).par_bridge().map(finish).collect();
            subtrees.into_iter().for_each(|(id, subtree)| graft(nodes, id, subtree));
        }
    }

    /// Grows everything below `root`, and returns unsplit the nodes with fewer than `small` rows.
    fn depth_first<'r>(
        &self,
        root: Open<'r, S::Node>,
        small: usize,
        threads: usize,
        nodes: &mut Vec<Bud>,
    ) -> Vec<Open<'r, S::Node>> {
        let workspace = &mut S::Workspace::default();
        let (mut pending, mut aside) = (vec![root], Vec::new());
        while let Some(mut open) = pending.pop() {
            if open.rows.len() < small {
                self.splitter.set_aside(&mut open.known, open.rows.len(), aside.len());
                aside.push(open);
            } else if let Some(best) = self.best(&mut open, usize::MAX, threads, workspace) {
                let first = pending.len();
                self.fork(open, best, true, threads, nodes, &mut pending);
                // With the smallest first, few nodes wait and hold memory at once.
                pending[first..].sort_by_key(|open| Reverse(open.rows.len()));
            }
        }
        aside
    }

    fn bud(&self, rows: Range<usize>, known: &S::Node) -> Bud {
        Bud { rows, step: self.splitter.step(known), fork: None }
    }

    fn may_split(&self, rows: usize, depth: usize) -> bool {
        let Limits { max_depth, min_leaf, min_split, .. } = self.growth.limits;
        rows >= min_split.max(2) && rows / 2 >= min_leaf && max_depth.is_none_or(|max| depth < max)
    }

    fn best(
        &self,
        open: &mut Open<S::Node>,
        max_branches: usize,
        threads: usize,
        workspace: &mut S::Workspace,
    ) -> Option<Candidate> {
        let best = self.splitter.best(&mut open.known, open.rows, max_branches, threads, workspace);
        let best = best.filter(|best| best.gain >= self.growth.limits.min_gain);
        let end = if best.is_some() { open.depth + 1 } else { usize::MAX };
        (self.growth.on_rows)(open.rows.len(), open.depth..end);
        best
    }

    /// Splits a node, and adds to `fresh` the children that may be split in turn.
    fn fork<'r>(
        &self,
        Open { id, depth, mut rows, mut spare, known }: Open<'r, S::Node>,
        best: Candidate,
        goes_on: bool,
        threads: usize,
        nodes: &mut Vec<Bud>,
        fresh: &mut Vec<Open<'r, S::Node>>,
    ) {
        let sizes = self.growth.columns.partition(&best.split, rows, spare, threads);
        let is_open = |size: usize| goes_on && self.may_split(size, depth + 1);
        let mut rest: &[u32] = rows;
        let branch = |&size: &usize| Branch {
            rows: rest.split_off(..size).expect("the sizes add up"),
            open: is_open(size),
        };

        let children =
            self.splitter.descend(known, &PerBranch::from_iter(sizes.iter().map(branch)), threads);
        let mut start = nodes[id].rows.start;
        nodes[id].fork = Some((best, nodes.len()));
        for (size, known) in sizes.into_iter().zip(children) {
            let mine = rows.split_off_mut(..size).zip(spare.split_off_mut(..size));
            let (rows, spare) = mine.expect("the sizes add up");
            let id = nodes.len();
            nodes.push(self.bud(start..start + size, &known));
            if is_open(size) {
                fresh.push(Open { id, depth: depth + 1, rows, spare, known });
            } else {
                (self.growth.on_rows)(size, depth + 1..usize::MAX);
            }
            start += size;
        }
    }
}

/// Puts a subtree that was grown apart in the place of the leaf `id`.
fn graft(nodes: &mut Vec<Bud>, id: usize, subtree: Vec<Bud>) {
    let offset = nodes.len() - 1;
    for (index, mut bud) in subtree.into_iter().enumerate() {
        if let Some((_, first)) = &mut bud.fork {
            *first += offset;
        }
        if index == 0 { nodes[id] = bud } else { nodes.push(bud) }
    }
}
