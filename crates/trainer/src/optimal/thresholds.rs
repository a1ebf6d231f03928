//! The thresholds of one axis that could still head a better tree, and which to try next.
//!
//! Moving a threshold right never lowers the best loss on its left, nor raises that on its right,
//! and changes neither by more than a step per row. So each one tried rules out its neighbours.

use std::ops::Range;

/// Lower bounds on the loss of each side, with the threshold at one of the axis's edges.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub edge: usize,
    pub losses: [f64; 2],
}

/// The edges between two probes.
struct Gap {
    from: Probe,
    to: Probe,
    open: Range<usize>,
}

pub(super) struct Thresholds<'a> {
    edges: &'a [u32],
    /// In order.
    gaps: Vec<Gap>,
    /// The least sum of any probe.
    pub promise: f64,
}

impl<'a> Thresholds<'a> {
    /// `whole` bounds the loss of each side when it has all the rows.
    pub fn new(edges: &'a [u32], whole: [f64; 2]) -> Self {
        let from = Probe { edge: 0, losses: [0.0, whole[1]] };
        let to = Probe { edge: edges.len() - 1, losses: [whole[0], 0.0] };
        Self { edges, gaps: vec![Gap { from, to, open: 1..to.edge }], promise: f64::INFINITY }
    }

    pub fn open_count(&self) -> usize {
        self.gaps.iter().map(|gap| gap.open.len()).sum()
    }

    /// Drops every threshold whose tree cannot have a loss under `bar`.
    pub fn narrow(&mut self, bar: f64, step: f64) {
        let edges = self.edges;
        self.gaps.retain_mut(|Gap { from, to, open }| {
            let excess = |probe: &Probe| probe.losses[0] + probe.losses[1] - bar;
            let is_near = |edge: u32, probe: &Probe| {
                f64::from(edge.abs_diff(edges[probe.edge])) * step <= excess(probe)
            };
            open.start += edges[open.clone()].partition_point(|&edge| is_near(edge, from));
            open.end = open.start + edges[open.clone()].partition_point(|&edge| !is_near(edge, to));
            open.start < open.end && from.losses[0] + to.losses[1] < bar
        });
    }

    /// Up to `count` open edges in order, spread evenly over the rows that they lie among.
    pub fn pick(&self, count: usize) -> Vec<usize> {
        let ends = |gap: &Gap| [gap.open.start - 1, gap.open.end].map(|e| self.edges[e] as usize);
        let mut shares = vec![0; self.gaps.len()];
        for _ in 0..count {
            let unfilled =
                self.gaps.iter().zip(&mut shares).filter(|(gap, n)| **n < gap.open.len());
            let widest = unfilled.max_by_key(|(gap, n)| (ends(gap)[1] - ends(gap)[0]) / (**n + 1));
            widest.into_iter().for_each(|(_, share)| *share += 1);
        }
        let mut picked = Vec::with_capacity(count);
        for (gap, share) in self.gaps.iter().zip(shares) {
            let ([mut last, end], mut first) = (ends(gap), gap.open.start);
            for later in (0..share).rev() {
                let target = last + (end - last) / (later + 2);
                let choices = &self.edges[first..gap.open.end - later - 1];
                let edge = first + choices.partition_point(|&edge| (edge as usize) < target);
                picked.push(edge);
                (last, first) = (self.edges[edge] as usize, edge + 1);
            }
        }
        picked
    }

    /// What the probes so far imply for each side at an open edge.
    pub fn floors(&self, edge: usize) -> [f64; 2] {
        let gap = &self.gaps[self.gap_of(edge)];
        [gap.from.losses[0], gap.to.losses[1]]
    }

    /// Closes an open edge.
    pub fn record(&mut self, probe: Probe) {
        let index = self.gap_of(probe.edge);
        let gap = &mut self.gaps[index];
        let after = Gap { from: probe, to: gap.to, open: probe.edge + 1..gap.open.end };
        (gap.to, gap.open.end) = (probe, probe.edge);
        self.gaps.insert(index + 1, after);
        self.promise = self.promise.min(probe.losses[0] + probe.losses[1]);
    }

    fn gap_of(&self, edge: usize) -> usize {
        self.gaps.partition_point(|gap| gap.open.end <= edge)
    }
}
