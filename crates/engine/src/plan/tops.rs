//! Lays the tops of trees out for the sweep.

use treecast_model::Precision;

use super::abreast::Abreast;
use super::binary::{Binary, Question, windows};
use super::columns::Sources;
use super::crown::{Crown, Fork, MAX_EXITS};
use super::lines::Lines;
use super::{cost, leaves, twigs};
use crate::kernel::rank::SIGN;
use crate::kernel::sweep::{Below, SET_STEP, SET_WINDOW, Sweep, Top};

/// A rank is a byte, which runs from 0 to the number of cuts.
const MAX_CUTS: usize = 255;

/// What every way of sweeping starts from.
pub(super) struct Material<'a> {
    pub trees: &'a [Binary],
    /// Where the trees' nodes are in the walk's table.
    pub places: &'a [Vec<u32>],
    pub sources: &'a Sources<'a>,
    pub precision: Precision,
    /// Whether leaves hold the indices of vectors, and not values.
    pub vectors: bool,
}

/// The tables of a [`Sweep`], and what they cost.
#[derive(Default)]
pub(super) struct Tops {
    pub lines: Lines,
    pub twig_lines: Lines,
    cuts: Vec<[u8; 8]>,
    tops: Vec<Top>,
    steps: Vec<[u8; 5]>,
    sets: Vec<[u8; 16]>,
    exits: Vec<[u8; 4]>,
    twigs: Vec<[u8; 4]>,
    values: Vec<u8>,
    /// The same trees for one row, if all are whole.
    pub abreast: Option<Abreast>,
    /// The steps per row that are left to walk in twigs, and in the walk's own table.
    twig_steps: f64,
    pub node_steps: f64,
    /// The bytes of that table that those steps can read.
    node_bytes: usize,
}

impl Tops {
    /// Sweeps the forks that `least_share` of rows meet, with twigs below if asked and they fit.
    pub fn new(material: &Material<'_>, least_share: f64, with_twigs: bool) -> Option<Self> {
        let Material { trees, places, sources, precision, vectors } = *material;
        let crowns: Vec<Crown<'_>> =
            trees.iter().map(|tree| Crown::new(tree, least_share)).collect();
        let ends_in_values = |crown: &Crown<'_>| !vectors && crown.is_whole();
        let has_twigs =
            |crown: &Crown<'_>| with_twigs && !ends_in_values(crown) && twigs::fit(crown);

        let mut cuts = Vec::new();
        let swept = crowns.iter().flat_map(|crown| &crown.forks);
        let swept = swept.map(|fork| (fork.feature, fork.question));
        let lines = Lines::new(swept, sources, MAX_CUTS, &mut cuts);
        let below = crowns.iter().filter(|crown| has_twigs(crown)).flat_map(Crown::forks_below);
        let below = below.map(|(feature, question, _)| (feature, question));
        let twig_lines = Lines::new(below, sources, twigs::MAX_CUTS, &mut cuts);
        if lines.count == 0 || twig_lines.count > twigs::MAX_LINES {
            return None;
        }

        let mut all = Self { lines, twig_lines, cuts, ..Self::default() };
        for (crown, places) in crowns.iter().zip(places) {
            let (first_step, sets) = (all.steps.len() as u32, all.sets.len() as u32);
            crown.forks.iter().for_each(|fork| all.add_fork(fork, sources));
            let (pace, steps) = crown.lengths_below().pace();
            let (below, (starts, answers)) = if ends_in_values(crown) {
                let answers =
                    crown.exits.iter().filter_map(|&exit| crown.tree.nodes[exit].answer());
                (Below::Nothing, (Vec::new(), answers.collect()))
            } else if has_twigs(crown) {
                all.twig_steps += steps;
                (Below::Twigs(pace), twigs::add(crown, sources, &all.twig_lines, &mut all.twigs))
            } else {
                all.node_steps += steps;
                all.node_bytes += 16 * crown.tree.nodes.len();
                let starts = crown.exits.iter().map(|&exit| places[exit]);
                (Below::Nodes(pace), (starts.collect(), Vec::new()))
            };
            let first_value = (all.values.len() / leaves::size(precision)) as u32;
            let values = (first_value, first_value + answers.len() as u32);
            let (steps, exits) = ((first_step, all.steps.len() as u32), all.exits.len() as u32);
            all.tops.push(Top { steps, sets, exits, values, below });
            all.exits.extend(starts.into_iter().map(u32::to_le_bytes));
            all.values.extend(answers.into_iter().flat_map(|bits| leaves::bytes(precision, bits)));
        }
        // Vector code reads whole pages, and scalar code needs no check on a byte's index.
        all.cuts.extend([[0; 8]; 16]);
        all.values.resize(all.values.len() + MAX_EXITS * leaves::size(precision), 0);
        if all.is_whole() {
            all.abreast = Abreast::new(&crowns, sources, &all.lines);
        }
        Some(all)
    }

    pub fn tables(&self) -> Sweep<'_> {
        let Self { lines, twig_lines, cuts, tops, steps, sets, exits, twigs, values, .. } = self;
        let (rankings, twig_rankings) = (&lines.rankings, &twig_lines.rankings);
        Sweep { rankings, twig_rankings, cuts, tops, steps, sets, exits, twigs, values }
    }

    /// Whether nothing is left to walk.
    pub fn is_whole(&self) -> bool {
        self.exits.is_empty()
    }

    /// The number of ranks that a row needs for twigs.
    pub fn twig_ranks(&self) -> usize {
        if self.twigs.is_empty() { 0 } else { 1 + self.twig_lines.count }
    }

    /// The cost per row in a block of this size, apart from computing [`Self::node_steps`].
    pub fn cost(&self, block: usize) -> f64 {
        let end = |top: &Top| match top.below {
            Below::Nothing => cost::SWEEP_LEAF,
            _ => cost::WALK_ENDS,
        };
        let step = cost::SWEEP_STEP.max(cost::SWEEP_LATENCY / block as f64);
        let bytes = self.node_bytes + size_of_val(self.twigs.as_slice()) + self.values.len();
        self.lines.cost(cost::RANK_LEVEL)
            + self.twig_lines.cost(cost::TWIG_RANK_LEVEL)
            + step * self.steps.len() as f64
            + cost::TWIG_STEP * self.twig_steps
            + cost::misses(bytes, self.twig_steps + self.node_steps, block)
            + self.tops.iter().map(end).sum::<f64>() * (1.0 + cost::CALL_ROWS / block as f64)
    }

    /// A set takes a step per window. Any of them can move a row, and no other then finds it.
    fn add_fork(&mut self, &Fork { feature, question, no, yes }: &Fork<'_>, sources: &Sources<'_>) {
        let mut add = |line: usize, cut: u8| {
            let [low, high] = (line as u16).to_le_bytes();
            self.steps.push([low, high, cut, no, yes]);
        };
        match *question {
            Question::Above { cut, missing } => {
                let (line, rank) = self.lines.place(sources.number(feature, missing), cut);
                add(line, rank as u8 ^ SIGN);
            }
            Question::Among(ref keys) => {
                for (first, members) in windows(keys, SET_WINDOW) {
                    add(self.lines.first(sources.category(feature, Some(first))), SET_STEP);
                    self.sets.push(members.to_le_bytes());
                }
            }
        }
    }
}
