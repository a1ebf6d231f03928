//! Each feature's contribution to a raw score, along the paths that a row takes.
//!
//! Passing a split moves a tree's expected answer from the parent's mean to the child's. That step
//! is credited to the split's feature, so the baseline and all contributions add up to the score.
//!
//! Steps are rounded to whole multiples of one power of two, chosen so that every sum of a row's
//! steps is an exact double. So each order of addition, on any machine or SQL engine, gives the
//! same bits, and with them the same reasons.

use super::quoted_if_needed;
use super::router::{Cell, Router};
use crate::{FeatureId, Model, NodeId, NodeKind, Prediction, Sprout, Tree};

/// The most reasons that a row is given.
pub const MAX_REASONS: usize = 4;

/// What stands between the reasons in their text.
pub const REASON_SEPARATOR: &str = "; ";

/// A model with the constants that explain its scores.
#[derive(Debug)]
pub struct Attribution<'a> {
    model: &'a Model,
    baseline: Vec<f64>,
    /// Per tree and laid out as [`Tree::means`], the step into each node.
    steps: Vec<Vec<f64>>,
    unit: f64,
    routers: Vec<Router<'a>>,
}

/// Which score explains a prediction, and which contributions to it count as reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    /// The predicted class's score, or the only one.
    pub score: usize,
    /// How strong a reason each contribution is.
    pub ranking: Ranking,
}

/// How a contribution becomes the strength of a reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// As it is: a higher score speaks for the predicted class.
    Raising,
    /// Negated: the first of two classes that share one score.
    Lowering,
    /// Its absolute value: a regression.
    Either,
}

/// Why one row got its prediction.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The explained score before any split is passed.
    pub baseline: f64,
    /// What each feature added to it, in slot order.
    pub contributions: Vec<f64>,
    /// Up to [`MAX_REASONS`] features of strength above 0: the strongest first, and on a tie the
    /// earlier slot.
    pub reasons: Vec<FeatureId>,
}

/// A row on its way down a tree.
#[derive(Clone, Copy)]
struct Traveller {
    /// The position of its first cell.
    row_start: usize,
    node: u32,
    /// Which of a leaf's values is explained.
    offset: u32,
    /// The position of the cell that it was last asked about.
    cell: usize,
    goes_on: bool,
}

impl Ranking {
    fn strength(self, contribution: f64) -> f64 {
        match self {
            Self::Raising => contribution,
            Self::Lowering => -contribution,
            Self::Either => contribution.abs(),
        }
    }

    fn reasons(self, contributions: &[f64]) -> Vec<FeatureId> {
        let strength = |feature: &FeatureId| self.strength(contributions[feature.index()]);
        let features = (0..contributions.len() as u32).map(FeatureId);
        let mut reasons: Vec<_> = features.filter(|feature| strength(feature) > 0.0).collect();
        reasons.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        reasons.truncate(MAX_REASONS);
        reasons
    }
}

impl<'a> Attribution<'a> {
    /// Works out the constants. Where a tree has no statistics, a split's branches count equally.
    pub fn new(model: &'a Model) -> Self {
        let mut means: Vec<Vec<f64>> = model.trees.iter().map(Tree::means).collect();
        let baseline = model.baseline(&means);
        means.iter_mut().flatten().for_each(|mean| *mean /= model.margin_divisor());

        let per_tree = || model.trees.iter().zip(&means);
        let reach: f64 = per_tree().map(|(tree, means)| longest_way(tree, means)).sum();
        let unit = unit_for(reach);
        let steps = per_tree().map(|(tree, means)| steps(tree, means, unit)).collect();
        Self {
            model,
            baseline,
            steps,
            unit,
            routers: model.trees.iter().map(Router::new).collect(),
        }
    }

    /// Each raw score before any split is passed.
    pub fn baseline(&self) -> &[f64] {
        &self.baseline
    }

    /// The power of two of which every step is a multiple. No sum reaches 2⁵³ of them.
    pub fn unit(&self) -> f64 {
        self.unit
    }

    /// What entering `node` of the stored tree adds to its parent's feature: as many values as a
    /// leaf has, for the scores from [`Tree::first_score`].
    pub fn step(&self, tree: usize, node: NodeId) -> &[f64] {
        let width = self.model.trees[tree].width();
        &self.steps[tree][node.index() * width..][..width]
    }

    /// Trees of one value per leaf whose plain sum is the contribution of `feature` to `score`.
    pub fn feature_trees(&self, score: usize, feature: FeatureId) -> Vec<Tree> {
        let relevant = self.adding_to(score).filter(|&(index, _)| {
            self.model.trees[index].splits().any(|split| split.feature == feature)
        });
        let contribution_tree = |(index, offset): (usize, usize)| {
            let tree = &self.model.trees[index];
            Tree::unfold((NodeId::ROOT, 0.0), |(id, total)| {
                let NodeKind::Split(split, children) = &tree[id].kind else {
                    return (Sprout::Leaf(vec![total]), None);
                };
                let step = |child| self.step(index, child)[offset];
                let seed = |child| {
                    (child, if split.feature == feature { total + step(child) } else { total })
                };
                (Sprout::Split(split.clone(), children.iter().map(seed).collect()), None)
            })
        };
        relevant.map(contribution_tree).collect()
    }

    /// What explains `prediction`.
    pub fn focus(&self, prediction: Prediction) -> Focus {
        let shared_score = self.model.score_count() < self.model.target.classes.len();
        let (score, ranking) = match prediction {
            Prediction::Value(_) => (0, Ranking::Either),
            Prediction::Class(0) if shared_score => (0, Ranking::Lowering),
            Prediction::Class(_) if shared_score => (0, Ranking::Raising),
            Prediction::Class(class) => (class, Ranking::Raising),
        };
        Focus { score, ranking }
    }

    /// Explains why the model gives `prediction` for `row`.
    pub fn explain(&self, row: &[f64], prediction: Prediction) -> Explanation {
        self.explain_all(row, &[prediction]).swap_remove(0)
    }

    /// Explains a prediction for each of the flat rows that lie one after another.
    pub fn explain_all(&self, rows: &[f64], predictions: &[Prediction]) -> Vec<Explanation> {
        let (features, slots) = (&self.model.features, self.model.features.len());
        let cells = features.iter().cycle().zip(rows);
        let cells: Vec<Cell> = cells.map(|(feature, &slot)| Cell::read(feature, slot)).collect();
        let foci: Vec<Focus> = predictions.iter().map(|&answer| self.focus(answer)).collect();
        let mut contributions = vec![0.0; cells.len()];
        let mut travellers = Vec::new();
        for (index, tree) in self.model.trees.iter().enumerate() {
            let is_split = tree[NodeId::ROOT].split().is_some();
            let rows = foci.iter().enumerate().filter(|_| is_split);
            travellers.extend(rows.filter_map(|(row, focus)| {
                let offset = place_in_leaf(tree, focus.score)? as u32;
                Some(Traveller { row_start: row * slots, node: 0, offset, cell: 0, goes_on: true })
            }));
            self.descend(index, &mut travellers, &cells, &mut contributions);
        }
        let explanation = |(row, Focus { score, ranking })| {
            let contributions = contributions[row * slots..][..slots].to_vec();
            let reasons = ranking.reasons(&contributions);
            Explanation { baseline: self.baseline[score], contributions, reasons }
        };
        foci.into_iter().enumerate().map(explanation).collect()
    }

    /// Takes all rows down a tree a level at a time, so that no step waits for the one before.
    fn descend(
        &self,
        tree: usize,
        travellers: &mut Vec<Traveller>,
        cells: &[Cell],
        contributions: &mut [f64],
    ) {
        let (router, steps) = (&self.routers[tree], &self.steps[tree]);
        let width = self.model.trees[tree].width();
        while !travellers.is_empty() {
            for traveller in travellers.iter_mut() {
                let fork = router.fork(traveller.node as usize);
                traveller.cell = traveller.row_start + fork.slot as usize;
                traveller.node = fork.first_child
                    + router.branch(traveller.node as usize, cells[traveller.cell]);
                traveller.goes_on = router.fork(traveller.node as usize).first_child != 0;
            }
            // A loop of its own, since a store to a place not yet known holds up later loads.
            let mut remaining = 0;
            for at in 0..travellers.len() {
                let traveller @ Traveller { node, offset, cell, goes_on, .. } = travellers[at];
                contributions[cell] += steps[node as usize * width + offset as usize];
                travellers[remaining] = traveller;
                remaining += usize::from(goes_on);
            }
            travellers.truncate(remaining);
        }
    }

    /// The reasons as one text: the features' names, each through [`quoted_if_needed`].
    pub fn reason_text(&self, reasons: &[FeatureId]) -> String {
        let names = reasons.iter().map(|&id| quoted_if_needed(&self.model.feature(id).name));
        names.collect::<Vec<_>>().join(REASON_SEPARATOR)
    }

    /// The index of each tree that adds to `score`, with the place of that value in its leaves.
    fn adding_to(&self, score: usize) -> impl Iterator<Item = (usize, usize)> {
        let trees = self.model.trees.iter().enumerate();
        trees.filter_map(move |(index, tree)| Some((index, place_in_leaf(tree, score)?)))
    }
}

/// Which of a leaf's values is added to `score`, if any.
fn place_in_leaf(tree: &Tree, score: usize) -> Option<usize> {
    score.checked_sub(tree.first_score()).filter(|&offset| offset < tree.width())
}

/// Each place in [`Tree::means`] but the root's, after the same place of its parent.
fn edges(tree: &Tree) -> impl Iterator<Item = (usize, usize)> {
    let width = tree.width();
    let pairs = tree.ids().filter_map(|id| match tree[id].kind {
        NodeKind::Split(_, children) => Some(children.iter().map(move |child| (id, child))),
        NodeKind::Leaf(_) => None,
    });
    pairs.flatten().flat_map(move |(parent, child)| {
        (0..width).map(move |at| (parent.index() * width + at, child.index() * width + at))
    })
}

/// The greatest sum of the sizes of the steps on one path.
fn longest_way(tree: &Tree, means: &[f64]) -> f64 {
    let mut travelled = vec![0.0; means.len()];
    for (parent, child) in edges(tree) {
        travelled[child] = travelled[parent] + (means[child] - means[parent]).abs();
    }
    travelled.into_iter().fold(0.0, f64::max)
}

/// A power of two, 2⁵² of which exceed `reach`. The bit to spare absorbs the steps' rounding.
fn unit_for(reach: f64) -> f64 {
    let (_, exponent) = libm::frexp(reach.min(f64::MAX));
    libm::ldexp(1.0, exponent - 52).max(f64::MIN_POSITIVE)
}

fn steps(tree: &Tree, means: &[f64], unit: f64) -> Vec<f64> {
    let mut steps = vec![0.0; means.len()];
    for (parent, child) in edges(tree) {
        // Adding zero turns -0 into 0, which every language prints alike.
        steps[child] = ((means[child] - means[parent]) / unit).round() * unit + 0.0;
    }
    steps
}
