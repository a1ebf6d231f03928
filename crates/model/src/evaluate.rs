//! The plain evaluator. It is written to be obviously right, and defines every answer.
//!
//! A row is flat: a double per feature, with codes for levels and NaN for missing.

use crate::{Feature, Leaf, Model, NodeId, NodeKind, Tree};

/// A model's main answer for one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prediction {
    /// An index into the target's classes.
    Class(usize),
    /// A regression's value.
    Value(f64),
}

impl Tree {
    /// The nodes that `row` passes, from the root to its leaf.
    pub fn route(&self, features: &[Feature], row: &[f64]) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(NodeId::ROOT), move |&id| match &self[id].kind {
            NodeKind::Leaf(_) => None,
            NodeKind::Split(split, children) => {
                let slot = split.feature.index();
                Some(children.get(split.branch(features[slot].read(row[slot]))))
            }
        })
    }

    /// The leaf that `row` reaches.
    pub fn leaf_for(&self, features: &[Feature], row: &[f64]) -> &Leaf {
        let end = self.route(features, row).last();
        end.and_then(|id| self[id].leaf()).expect("every route ends in a leaf")
    }
}

impl Model {
    /// The class or value for `row`.
    pub fn predict(&self, row: &[f64]) -> Prediction {
        self.prediction_from(&self.totals(row))
    }

    /// A probability per class for `row`. A regression has none.
    pub fn proba(&self, row: &[f64]) -> Vec<f64> {
        self.proba_from(&self.totals(row))
    }

    /// The raw scores for `row`.
    pub fn margin(&self, row: &[f64]) -> Vec<f64> {
        self.margin_from(&self.totals(row))
    }

    /// The sums of the leaves that `row` reaches, from which all its answers follow.
    pub fn totals(&self, row: &[f64]) -> Vec<f64> {
        self.totals_of(self.trees.iter().map(|tree| tree.leaf_for(&self.features, row)))
    }

    /// The sums of one leaf per tree. With a single tree, this gives each leaf's answers ahead of
    /// time.
    pub fn totals_of<'a>(&self, leaves: impl IntoIterator<Item = &'a Leaf>) -> Vec<f64> {
        let mut totals = self.sum.start();
        for (tree, leaf) in self.trees.iter().zip(leaves) {
            for (total, value) in totals[tree.first_score()..].iter_mut().zip(&leaf.values) {
                *total = self.sum.precision.round(*total + value);
            }
        }
        totals
    }

    /// The class or value that these totals give.
    pub fn prediction_from(&self, totals: &[f64]) -> Prediction {
        self.prediction_using(totals, &mut Vec::new())
    }

    /// The same, with room for the scores that many rows can share.
    #[inline]
    pub fn prediction_using(&self, totals: &[f64], room: &mut Vec<f64>) -> Prediction {
        room.clear();
        let scores = self.push_scores(totals, room);
        if self.target.is_classification() {
            return Prediction::Class(self.decision().class(scores));
        }
        self.link.apply(scores);
        Prediction::Value(scores[0])
    }

    /// The probabilities that these totals give.
    pub fn proba_from(&self, totals: &[f64]) -> Vec<f64> {
        let mut shares = Vec::new();
        self.push_proba(totals, &mut shares);
        shares
    }

    /// The same, added to the end of `out`.
    #[inline]
    pub fn push_proba(&self, totals: &[f64], out: &mut Vec<f64>) {
        if !self.target.is_classification() {
            return;
        }
        let shares = self.push_scores(totals, out);
        self.link.apply(shares);
        if let (2, [share]) = (self.target.classes.len(), shares) {
            let second = std::mem::replace(share, 1.0 - *share);
            out.push(second);
        }
    }

    /// The raw scores that these totals give.
    pub fn margin_from(&self, totals: &[f64]) -> Vec<f64> {
        let mut margin = totals.to_vec();
        self.make_margin(&mut margin);
        margin
    }

    /// The same, in place of the totals.
    #[inline]
    pub fn make_margin(&self, totals: &mut [f64]) {
        if !self.sum.undivided_margin {
            self.sum.finish(totals);
        }
    }

    #[inline]
    fn push_scores<'a>(&self, totals: &[f64], out: &'a mut Vec<f64>) -> &'a mut [f64] {
        let start = out.len();
        out.extend(totals.iter().copied());
        self.sum.finish(&mut out[start..]);
        &mut out[start..]
    }
}
