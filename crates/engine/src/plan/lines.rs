//! Gathers the thresholds on each feature into lines of ranks.

use std::collections::BTreeMap;

use treecast_model::FeatureId;

use super::binary::{Question, windows};
use super::columns::{Source, Sources};
use super::cost;
use crate::kernel::rank::Ranking;
use crate::kernel::sweep::SET_WINDOW;

/// The lines that some questions read. Those of numbers come first.
#[derive(Default)]
pub(super) struct Lines {
    pub rankings: Vec<Ranking>,
    /// A window of levels has two.
    pub count: usize,
    /// The greatest rank. A feature with more thresholds has several lines.
    most_cuts: usize,
    /// For each source, its first line and its cuts in order.
    known: BTreeMap<Source, (usize, Vec<u64>)>,
}

impl Lines {
    /// Adds the lines' search trees to `table`.
    pub fn new<'a>(
        questions: impl Iterator<Item = (FeatureId, &'a Question)>,
        sources: &Sources<'_>,
        most_cuts: usize,
        table: &mut Vec<[u8; 8]>,
    ) -> Self {
        let mut known = BTreeMap::<Source, (usize, Vec<u64>)>::new();
        for (feature, question) in questions {
            match *question {
                Question::Above { cut, missing } => {
                    known.entry(sources.number(feature, missing)).or_default().1.push(cut);
                }
                Question::Among(ref keys) => {
                    for (first, _) in windows(keys, SET_WINDOW) {
                        known.entry(sources.category(feature, Some(first))).or_default();
                    }
                }
            }
        }
        let (mut rankings, mut count) = (Vec::new(), 0);
        for (&source, (first_line, cuts)) in &mut known {
            let column = sources.column(source);
            *first_line = count;
            if column.window.is_some() {
                rankings.push(Ranking { column, cuts: 0, depth: 0 });
                count += 2;
            }
            cuts.sort_unstable();
            cuts.dedup();
            for cuts in cuts.chunks(most_cuts) {
                let depth = cuts.len().ilog2() + 1;
                rankings.push(Ranking { column, cuts: table.len() as u32, depth });
                table.extend(search_tree(cuts, depth).map(u64::to_le_bytes));
                count += 1;
            }
        }
        Self { rankings, count, most_cuts, known }
    }

    /// The first line of a source.
    pub fn first(&self, source: Source) -> usize {
        self.known[&source].0
    }

    /// The line that holds a threshold, and its rank there.
    pub fn place(&self, source: Source, cut: u64) -> (usize, usize) {
        let (first_line, cuts) = &self.known[&source];
        let rank = cuts.partition_point(|&other| other < cut);
        (first_line + rank / self.most_cuts, rank % self.most_cuts)
    }

    /// The cost of ranking a row, at `level` for each level of a search.
    pub fn cost(&self, level: f64) -> f64 {
        self.rankings.iter().map(|ranking| cost::KEY + level * f64::from(ranking.depth)).sum()
    }
}

/// Sorted cuts as a full search tree of `depth` levels, filled up with cuts that no key is above.
fn search_tree(cuts: &[u64], depth: u32) -> impl Iterator<Item = u64> {
    let cut = move |index: usize| {
        let level = index.ilog2();
        let position = ((2 * (index - (1 << level)) + 1) << (depth - 1 - level)) - 1;
        cuts.get(position).copied().unwrap_or(u64::MAX)
    };
    std::iter::once(0).chain((1..1 << depth).map(cut))
}
