//! Spells trees and their sums, and gathers the inputs and stages that those need.

use std::collections::BTreeMap;

use treecast_model::{
    Draft, FeatureId, Leaf, Model, NodeId, NodeKind, Output, Precision, Sprout, Target, Tree,
};

use super::case::{Parts, case};
use super::grammar::{Grammar, Staging, fill};
use super::input::{Input, Refusal};
use super::stages::Stages;
use super::walk::Walker;
use crate::Error;
use crate::lower::Condition;

/// What the query calls its table, where stages are joined to it.
pub(super) const TABLE_ALIAS: &str = "t";

/// A tree this small tests each number about once, so a stage to read them only adds time.
const FEW_LEAVES: usize = 32;

pub(super) struct Writer<'a> {
    pub grammar: &'static Grammar,
    pub model: &'a Model,
    pub stages: Stages,
    pub inputs: BTreeMap<FeatureId, Input<'a>>,
    /// Present if the trees are arrays rather than CASEs.
    walker: Option<Walker>,
    is_expression: bool,
}

/// A constant, and trees of one value per leaf to add to it in order.
pub(super) struct Series {
    /// What the total is, for its name.
    pub about: String,
    pub start: f64,
    pub trees: Vec<Tree>,
}

impl<'a> Writer<'a> {
    /// Reads the features that these simplified `trees` test. With no `stages`, the result must be
    /// one expression.
    pub fn new(
        grammar: &'static Grammar,
        model: &'a Model,
        trees: &[Tree],
        stages: Option<Stages>,
    ) -> Result<Self, Error> {
        let is_expression = stages.is_none();
        let mut stages = stages.unwrap_or_else(|| Stages::new(grammar, [].into_iter()));
        let leaves: usize = trees.iter().map(Tree::leaf_count).sum();
        let is_too_large = |(single, ensemble): (usize, usize)| {
            leaves > if trees.len() == 1 { single } else { ensemble }
        };
        let walks = !is_expression && grammar.most_leaves_as_case.is_some_and(is_too_large);
        let mut used = Vec::from_iter(trees.iter().flat_map(Tree::splits).map(|it| it.feature));
        used.sort_unstable();
        used.dedup();
        let is_cheap = |&id| model.feature(id).is_number() && model.feature(id).missing.is_empty();
        let is_small = trees.len() == 1 && leaves <= FEW_LEAVES && used.iter().all(is_cheap);
        let (is_joined, reads_once) = match grammar.staging {
            _ if is_expression => (false, false),
            Staging::Ctes { .. } => (false, !is_small),
            Staging::LateralCtes | Staging::Lateral { .. } => (true, trees.len() > 1),
            Staging::LateralView => (true, walks),
            Staging::JsonTable | Staging::JsonEach => (true, false),
        };

        let mut inputs = BTreeMap::new();
        let mut names = BTreeMap::new();
        for id in used {
            let feature = model.feature(id);
            if let Some(twin) = names.insert(grammar.name_key(&feature.name), &feature.name) {
                return Err(Error::Unsupported(format!(
                    "{} cannot tell the columns {twin:?} and {:?} apart; rename one in the model",
                    grammar.title, feature.name
                )));
            }
            let name = grammar.name(&feature.name)?;
            let column = if is_joined { format!("{TABLE_ALIAS}.{name}") } else { name };
            let mut input = Input::new(grammar, feature, &column, reads_once);
            if walks {
                // The walker's own stage holds each reading once.
                input.move_to_stage(|reading| reading);
            } else if reads_once {
                input.move_to_stage(|reading| stages.add_unfenced(&feature.name, reading));
            }
            inputs.insert(id, input);
        }
        stages.close();
        let walker = walks.then(|| Walker::new(grammar, &inputs, &mut stages));
        Ok(Self { grammar, model, stages, inputs, walker, is_expression })
    }

    /// What must be ruled out before any test is trusted.
    pub fn refusals(&self) -> Vec<&Refusal> {
        self.inputs.values().filter_map(Input::refusal).collect()
    }

    /// One expression per list of `answers`, each of which has an answer for every leaf number.
    pub fn lookups(&mut self, tree: &Tree, answers: &[Vec<String>]) -> Result<Vec<String>, Error> {
        if self.walker.is_some() {
            let leaf = self.leaf_number(tree)?;
            let leaf = self.stages.add("leaf", leaf);
            return Ok(answers.iter().map(|answers| Walker::lookup(answers, &leaf)).collect());
        }
        let lookup = |answers: &Vec<String>| {
            let mut first_like = BTreeMap::new();
            let kinds = answers.iter().zip(0..).map(|(it, n)| *first_like.entry(it).or_insert(n));
            let kinds: Vec<u32> = kinds.collect();
            let tree = with_values(tree, |leaf| kinds[leaf.number as usize].into());
            let tree = &self.simplified(vec![tree])?[0];
            self.case(tree, &|leaf| answers[leaf.values[0] as usize].clone())
        };
        answers.iter().map(lookup).collect()
    }

    /// The number of the leaf that a row reaches.
    pub fn leaf_number(&self, tree: &Tree) -> Result<String, Error> {
        match &self.walker {
            Some(walker) => walker.leaf_number(tree, &self.inputs),
            None => self.case(tree, &|leaf| leaf.number.to_string()),
        }
    }

    /// Adds up each series, rounding every step to `precision`, and returns the totals' names.
    pub fn totals(&mut self, all: Vec<Series>, precision: Precision) -> Result<Vec<String>, Error> {
        let grammar = self.grammar;
        let round = |value: String| match (precision, grammar.to_single) {
            (Precision::F32, Some(pattern)) => fill(pattern, &value),
            _ => value,
        };
        let mut totals = Vec::from_iter(all.iter().map(|it| round(grammar.double(it.start))));
        let simplify = |series: Series| Ok((series.about, self.simplified(series.trees)?));
        let all = all.into_iter().map(simplify).collect::<Result<Vec<_>, Error>>()?;
        self.stages.close();

        let per_stage = if self.walker.is_some() { usize::MAX } else { grammar.trees_per_stage };
        let longest = all.iter().map(|(_, trees)| trees.len()).max().unwrap_or(0);
        for done in (0..longest).step_by(per_stage) {
            let mut sums = Vec::new();
            for ((about, trees), total) in all.iter().zip(&mut totals) {
                let Some(trees) = trees.chunks(per_stage).nth(done / per_stage) else { continue };
                let sum = match &self.walker {
                    Some(walker) => walker.sum(total, trees, &self.inputs, &round)?,
                    None => self.sum(total, trees, &round)?,
                };
                sums.push((about, total, sum));
            }
            self.stages.close();
            for (about, total, sum) in sums {
                *total = self.stages.add(about, sum);
            }
            self.stages.close();
        }
        Ok(totals)
    }

    fn sum(
        &mut self,
        start: &str,
        trees: &[Tree],
        round: &dyn Fn(String) -> String,
    ) -> Result<String, Error> {
        let mut terms = vec![start.to_owned()];
        for tree in trees {
            let term = round(self.case(tree, &|leaf| self.grammar.double(leaf.values[0]))?);
            let is_column = self.grammar.column_per_tree && tree.nodes().len() > 1;
            terms.push(if is_column { self.stages.add_tree(term) } else { term });
        }
        Ok(terms.join("\n+ "))
    }

    fn case(&self, tree: &Tree, answer: &dyn Fn(&Leaf) -> String) -> Result<String, Error> {
        let test = &|it: &Condition| self.inputs[&it.feature].test(&it.present, it.missing);
        let refusals = &if self.is_expression { self.refusals() } else { Vec::new() };
        let (grammar, features) = (self.grammar, &self.model.features);
        case(tree, &Parts { grammar, features, test, answer, refusals })
    }

    /// Trees of one value per leaf, without the tests that cannot change that value.
    fn simplified(&self, trees: Vec<Tree>) -> Result<Vec<Tree>, Error> {
        if trees.is_empty() {
            return Ok(trees);
        }
        let draft = Draft::new(Target::default(), self.model.features.clone(), trees);
        Ok(Model::new(draft)?.simplified(Output::Scores))
    }
}

/// The same splits, with one new value in each leaf.
pub(super) fn with_values(tree: &Tree, value: impl Fn(&Leaf) -> f64) -> Tree {
    Tree::unfold(NodeId::ROOT, |id| match &tree[id].kind {
        NodeKind::Leaf(leaf) => (Sprout::Leaf(vec![value(leaf)]), None),
        NodeKind::Split(split, children) => {
            (Sprout::Split(split.clone(), children.iter().collect()), None)
        }
    })
}
