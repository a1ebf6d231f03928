//! From a model to the file's records.

use std::borrow::Cow;

use super::FORMAT_VERSION;
use super::float::Float;
use super::records::{
    BranchRecord, DecisionRecord, FeatureRecord, ModelRecord, NodeRecord, StatsRecord, SumRecord,
    TreeRecord,
};
use crate::{
    Bounds, DecisionRule, Feature, FeatureKind, Model, Node, NodeKind, Outcome, Stats, Sum, Test,
    Tree,
};

pub(super) fn record(model: &Model) -> ModelRecord<'_> {
    ModelRecord {
        treecast_format: FORMAT_VERSION,
        target: model.target.clone(),
        origin: model.origin.clone(),
        sum: sum(&model.sum, model.target.classes.len()),
        link: model.link,
        decision: match &model.rule {
            DecisionRule::Greatest => None,
            DecisionRule::Above(cut) => Some(DecisionRecord::Above(Float(*cut))),
            DecisionRule::Cutoff(cutoff) => Some(DecisionRecord::Cutoff(cutoff.clone())),
        },
        features: model.features.iter().map(feature).collect(),
        trees: model.trees.iter().map(|each| tree(model, each)).collect(),
    }
}

fn sum(sum: &Sum, class_count: usize) -> SumRecord {
    // By bits, since a base of -0.0 gives other sums than 0.0.
    let implied =
        sum.base.len() == class_count.max(1) && sum.base.iter().all(|base| base.to_bits() == 0);
    SumRecord {
        base: (!implied).then(|| sum.base.clone()),
        base_order: sum.base_order,
        precision: sum.precision,
        divisor: Some(sum.divisor).filter(|&divisor| divisor != 1.0),
        undivided_margin: sum.undivided_margin,
    }
}

fn feature(feature: &Feature) -> FeatureRecord {
    let pair = |bounds: Bounds| [Float(bounds.low), Float(bounds.high)];
    let common = FeatureRecord {
        name: feature.name.clone(),
        r#type: feature.type_name().into(),
        missing: feature.missing.clone(),
        missing_band: feature.missing_band.map(pair),
        left_out: feature.left_out.clone(),
        ..FeatureRecord::default()
    };
    match feature.kind.clone() {
        FeatureKind::Number { range, integers } => {
            FeatureRecord { range: range.map(pair), integers, ..common }
        }
        FeatureKind::Boolean { false_spellings, true_spellings } => {
            FeatureRecord { r#false: Some(false_spellings), r#true: Some(true_spellings), ..common }
        }
        FeatureKind::Category { levels, codes } => {
            FeatureRecord { levels: Some(levels), codes, ..common }
        }
    }
}

/// Lists the nodes in reading order, with their positions in it as ids.
fn tree<'a>(model: &'a Model, tree: &'a Tree) -> TreeRecord<'a> {
    let mut ids = vec![0; tree.nodes().len()];
    for ((node, _), id) in tree.preorder().zip(0..) {
        ids[node.index()] = id;
    }
    let nodes = tree.preorder().map(|(at, _)| node(model, &tree[at], ids[at.index()], &ids));
    TreeRecord {
        score: (tree.width() < model.score_count()).then(|| tree.first_score()),
        nodes: nodes.collect(),
    }
}

fn node<'a>(model: &'a Model, node: &'a Node, id: u32, ids: &[u32]) -> NodeRecord<'a> {
    let stats = node.stats.as_deref().map(stats).map(Box::new);
    let mut record = NodeRecord { id, stats, ..NodeRecord::default() };
    match &node.kind {
        NodeKind::Leaf(leaf) => match leaf.values.as_slice() {
            &[value] => record.value = Some(value),
            values => record.values = Some(values.into()),
        },
        NodeKind::Split(split, children) => {
            let feature = model.feature(split.feature);
            let child = |branch| ids[children.get(branch).index()];
            record.feature = Some(feature.name.as_str().into());
            record.missing = Some(child(split.missing));
            match &split.test {
                Test::Threshold(threshold) => {
                    record.threshold = Some(Float(*threshold));
                    (record.left, record.right) = (Some(child(0)), Some(child(1)));
                }
                Test::Levels { groups, unseen } => {
                    let branches = groups.iter().enumerate().map(|(branch, group)| BranchRecord {
                        levels: group.iter().map(|code| feature.level_name(code).into()).collect(),
                        to: child(branch),
                    });
                    record.branches = Some(branches.collect());
                    record.unseen = Some(child(*unseen));
                }
            }
        }
    }
    record
}

fn stats(stats: &Stats) -> StatsRecord<'_> {
    let mut record = StatsRecord {
        rows: stats.rows,
        weight: Some(stats.weight).filter(|&weight| stats.rows.map(|n| n as f64) != Some(weight)),
        impurity: stats.impurity.map(Float),
        gain: stats.gain.map(Float),
        ..StatsRecord::default()
    };
    match &stats.outcome {
        Some(Outcome::Classes(weights)) => record.classes = Some(Cow::Borrowed(weights)),
        Some(Outcome::Spread { mean, deviation }) => {
            (record.mean, record.deviation) = (Some(Float(*mean)), Some(Float(*deviation)));
        }
        None => {}
    }
    record
}
