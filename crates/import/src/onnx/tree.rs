//! The nodes of all trees, in parallel lists. A tree's nodes are adjacent, and its root is first.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use treecast_model::{FeatureId, Precision, Split, Sprout, Tree};

use super::leaves::{self, Leaves, Weight};
use super::proto::Node;
use crate::{Error, cut, limits, tree};

const LEAF: &str = "LEAF";
const EQUAL: &str = "BRANCH_EQ";
const UNEQUAL: &str = "BRANCH_NEQ";

pub(super) struct Nodes<'a> {
    trees: Vec<i64>,
    ids: Vec<i64>,
    modes: Vec<&'a str>,
    features: Vec<i64>,
    values: Vec<f64>,
    if_true: Vec<i64>,
    if_false: Vec<i64>,
    /// May be empty.
    missing_is_true: Vec<i64>,
    precision: Precision,
}

impl<'a> Nodes<'a> {
    pub fn read(ensemble: &Node<'a>, precision: Precision) -> Result<Self, Error> {
        let modes = ensemble.texts("nodes_modes")?;
        let uneven =
            |key: &str| Error::damaged(key, "its length differs from that of `nodes_modes`");
        let integers = |key: &str| {
            let list = ensemble.integers(key)?;
            if list.len() == modes.len() { Ok(list) } else { Err(uneven(key)) }
        };
        let values = ensemble.numbers("nodes_values")?;
        if values.len() != modes.len() {
            return Err(uneven("nodes_values"));
        }
        let is_code = |value: f64| value >= 0.0 && value.fract() == 0.0;
        let mut tests = modes.iter().zip(&values);
        if let Some((_, value)) =
            tests.find(|&(&mode, &value)| matches!(mode, EQUAL | UNEQUAL) && !is_code(value))
        {
            let what = format!("a test for equality with {value}");
            return Err(Error::unsupported(what, "number each column's categories from 0"));
        }
        Ok(Self {
            trees: integers("nodes_treeids")?,
            ids: integers("nodes_nodeids")?,
            features: integers("nodes_featureids")?,
            if_true: integers("nodes_truenodeids")?,
            if_false: integers("nodes_falsenodeids")?,
            missing_is_true: ensemble.integers("nodes_missing_value_tracks_true")?,
            values,
            modes,
            precision,
        })
    }

    /// The fewest features that these nodes need.
    pub fn feature_count(&self) -> usize {
        self.features.iter().fold(0, |greatest, &slot| slot.max(greatest)) as usize + 1
    }

    pub fn trees(
        &self,
        leaves: &Leaves,
        feature_count: usize,
        score_count: usize,
    ) -> Result<Vec<Tree>, Error> {
        let mut trees = Vec::new();
        let mut seen = HashSet::new();
        let (mut start, mut entries) = (0, 0_usize);
        for run in self.trees.chunk_by(i64::eq) {
            let damaged = |cause: &str| Err(Error::damaged(format!("tree {}", trees.len()), cause));
            let weights = leaves.of_tree(run[0]);
            if !seen.insert(run[0]) {
                return damaged("its nodes are not listed together");
            }
            if weights.iter().any(|weight| weight.score >= score_count) {
                return damaged("a leaf adds to a score that does not exist");
            }
            // A boosted tree adds to one class, and any other to all.
            let first = weights.first().map_or(0, |weight| weight.score);
            let adds_to_one = weights.iter().all(|weight| weight.score == first);
            let scores = if adds_to_one { first..first + 1 } else { 0..score_count };
            if !adds_to_one {
                entries = limits::ENTRIES.admit(entries + run.len().div_ceil(2) * score_count)?;
            }
            let rows = start..start + run.len();
            start = rows.end;
            trees.push(self.tree(trees.len(), rows, weights, scores, feature_count)?);
        }
        Ok(trees)
    }

    fn tree(
        &self,
        index: usize,
        rows: Range<usize>,
        weights: &[Weight],
        scores: Range<usize>,
        feature_count: usize,
    ) -> Result<Tree, Error> {
        let mut numbers: HashMap<i64, usize> =
            self.ids[rows.clone()].iter().copied().zip(0..).collect();
        if numbers.len() < rows.len() {
            return Err(Error::damaged(format!("tree {index}"), "two nodes have the same id"));
        }
        let tree = tree::assemble(index, rows.len(), |number| {
            let row = rows.start + number;
            if self.modes[row] == LEAF {
                let mut values = vec![0.0; scores.len()];
                for weight in leaves::run(weights, self.ids[row], |weight| weight.node) {
                    values[weight.score - scores.start] = weight.value;
                }
                return Ok((Sprout::Leaf(values), None));
            }
            let mut child = |id: i64| {
                numbers
                    .remove(&id)
                    .ok_or_else(|| format!("its child {id} does not exist, or is reached twice"))
            };
            let (yes, mut no) = (child(self.if_true[row])?, child(self.if_false[row])?);
            let mut chain = vec![row];
            while self.share_a_set(row, rows.start + no) {
                chain.push(rows.start + no);
                no = child(self.if_false[rows.start + no])?;
            }
            let slot = u32::try_from(self.features[row]).unwrap_or(u32::MAX);
            Ok((self.split(&chain, tree::feature(slot, feature_count)?, [yes, no])?, None))
        })?;
        Ok(tree.adding_to(scores.start))
    }

    /// Exporters spell a set of levels as a chain of tests for equality that lead to one child.
    fn share_a_set(&self, first: usize, next: usize) -> bool {
        let test = |row: usize| (self.modes[row], self.features[row], self.if_true[row]);
        self.modes[first] == EQUAL && test(first) == test(next)
    }

    /// The split made by a `chain` of nodes, of which any may say yes.
    fn split(
        &self,
        chain: &[usize],
        feature: FeatureId,
        [yes, no]: [usize; 2],
    ) -> Result<Sprout<usize>, String> {
        let (mode, value) = (self.modes[chain[0]], self.values[chain[0]]);
        let (at_most, below) = match self.precision {
            Precision::F32 => {
                (cut::rounds_to_at_most(value as f32), cut::rounds_below(value as f32))
            }
            Precision::F64 => (value, (value != f64::NEG_INFINITY).then(|| value.next_down())),
        };
        // Of the tests, NaN passes only inequality.
        let missing_yes =
            mode == UNEQUAL || chain.iter().any(|&row| self.missing_is_true.get(row) == Some(&1));
        Ok(match mode {
            "BRANCH_LEQ" => tree::by_cut(feature, Some(at_most), missing_yes, [yes, no]),
            "BRANCH_LT" => tree::by_cut(feature, below, missing_yes, [yes, no]),
            "BRANCH_GT" => tree::by_cut(feature, Some(at_most), !missing_yes, [no, yes]),
            "BRANCH_GTE" => tree::by_cut(feature, below, !missing_yes, [no, yes]),
            EQUAL | UNEQUAL => {
                let codes = chain.iter().map(|&row| self.values[row] as u32).collect();
                let test = tree::by_levels(codes, usize::from(mode == UNEQUAL));
                Sprout::Split(
                    Split { feature, test, missing: usize::from(!missing_yes) },
                    vec![yes, no],
                )
            }
            unknown => return Err(format!("its mode {unknown:?} is unknown")),
        })
    }
}
