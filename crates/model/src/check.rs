//! The conditions that every [`crate::Model`] meets.

use std::collections::HashSet;

use crate::error::require;
use crate::{
    Bounds, Draft, Error, Feature, FeatureKind, LevelSet, Link, Node, NodeKind, Outcome, Split,
    Stats, Test, Tree, trim_spaces,
};

pub(crate) fn draft(draft: &Draft) -> Result<(), Error> {
    schema(draft)?;
    scoring(draft).map_err(|cause| Error::at("scoring", cause))?;
    if draft.trees.is_empty() {
        return Err(Error::at("trees", "a model needs at least one tree"));
    }
    for (index, tree) in draft.trees.iter().enumerate() {
        for (number, (id, _)) in tree.preorder().enumerate() {
            node(draft, &tree[id], tree.first_score(), tree.width())
                .map_err(|cause| Error::at(format!("tree {index}, node {number}"), cause))?;
        }
    }
    no_overflow(draft).map_err(|cause| Error::at("scoring", cause))
}

pub(crate) fn schema(draft: &Draft) -> Result<(), Error> {
    distinct("class", draft.target.classes.iter().map(String::as_str))
        .map_err(|cause| Error::at("target", cause))?;
    distinct("name", draft.features.iter().map(|feature| feature.name.as_str()))
        .map_err(|cause| Error::at("features", cause))?;
    draft.features.iter().try_for_each(|checked| {
        feature(checked).map_err(|cause| Error::at(format!("feature {:?}", checked.name), cause))
    })
}

fn distinct<'a>(noun: &str, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = HashSet::new();
    for name in names {
        require!(seen.insert(name), "the {noun} {name:?} occurs twice");
    }
    Ok(())
}

fn feature(feature: &Feature) -> Result<(), String> {
    let levels = feature.spellings().into_iter().map(|(text, _)| text);
    let texts: Vec<&str> = levels.chain(feature.missing.iter().map(String::as_str)).collect();
    for &text in &texts {
        require!(!text.is_empty(), "an empty text always means missing, and cannot be listed");
        require!(trim_spaces(text) == text, "{text:?} cannot match, since cells are trimmed");
    }
    distinct("level or spelling", texts.into_iter())?;
    let range = match feature.kind {
        FeatureKind::Number { range, .. } => range,
        _ => None,
    };
    for Bounds { low, high } in range.into_iter().chain(feature.missing_band) {
        require!(low <= high, "[{low}, {high}] is not a range from low to high");
    }
    Ok(())
}

fn scoring(draft: &Draft) -> Result<(), String> {
    let Draft { sum, link, .. } = draft;
    let (classes, scores) = (draft.target.classes.len(), sum.base.len());
    require!(
        scores == classes.max(1) || (classes, scores) == (2, 1),
        "the base has {scores} values, and this target needs {}",
        classes.max(1)
    );
    sum.base.iter().try_for_each(|&base| summable(draft, "base", base))?;
    summable(draft, "divisor", sum.divisor)?;
    require!(sum.divisor >= 1.0, "the divisor is {}, and must be at least 1", sum.divisor);
    match *link {
        Link::Sigmoid(scale) => {
            require!(scale > 0.0 && scale.is_finite(), "the sigmoid's scale must be positive");
        }
        Link::Softmax => {
            require!(scores == classes, "softmax needs a score per class");
        }
        Link::Exp | Link::SignedSquare => {
            require!(classes == 0, "this link gives no probabilities, so it needs a regression");
        }
        Link::Identity | Link::Step => {}
    }
    Ok(())
}

fn summable(draft: &Draft, noun: &str, value: f64) -> Result<(), String> {
    require!(value.is_finite(), "the {noun} {value} is not finite");
    require!(
        draft.sum.precision.round(value) == value,
        "the sum is kept in f32, and the {noun} {value} is not an exact f32"
    );
    Ok(())
}

fn node(draft: &Draft, node: &Node, first_score: usize, width: usize) -> Result<(), String> {
    match &node.kind {
        NodeKind::Leaf(leaf) => self::leaf(draft, &leaf.values, first_score, width)?,
        NodeKind::Split(split, _) => self::split(draft, split)?,
    }
    node.stats.as_deref().map_or(Ok(()), |stats| self::stats(draft, stats))
}

pub(crate) fn leaf(
    draft: &Draft,
    values: &[f64],
    first_score: usize,
    width: usize,
) -> Result<(), String> {
    let (count, scores) = (values.len(), draft.sum.base.len());
    require!(count == width, "the leaf has {count} values, and others in its tree have {width}");
    require!(
        count > 0 && first_score.saturating_add(count) <= scores && (count == 1 || count == scores),
        "the leaf has {count} values from score {first_score}, and the model has {scores} scores"
    );
    values.iter().try_for_each(|&value| summable(draft, "leaf value", value))
}

pub(crate) fn split(draft: &Draft, split: &Split) -> Result<(), String> {
    let slot = split.feature.index();
    let feature = draft.features.get(slot).ok_or_else(|| format!("there is no feature {slot}"))?;
    let (name, branches) = (&feature.name, split.branch_count());
    require!(feature.left_out.is_none(), "{name:?} is marked as left out, so no split may read it");
    require!(branches >= 2, "a split needs at least two branches");
    require!(split.missing < branches, "missing values take a branch that does not exist");
    match &split.test {
        Test::Threshold(threshold) => {
            let kind = feature.type_name();
            require!(feature.is_number(), "{name:?} is a {kind}, so it is split by levels");
            require!(!threshold.is_nan(), "the threshold is not a number");
        }
        Test::Levels { groups, unseen } => {
            require!(!feature.is_number(), "{name:?} is a number, so it is split by a threshold");
            require!(*unseen < branches, "unseen levels take a branch that does not exist");
            let mut codes: Vec<u32> = groups.iter().flat_map(LevelSet::iter).collect();
            codes.sort_unstable();
            if let Some(&code) = codes.last() {
                require!(code < feature.level_count(), "{name:?} has no level with code {code}");
            }
            if let Some(pair) = codes.windows(2).find(|pair| pair[0] == pair[1]) {
                let level = feature.level_name(pair[0]);
                return Err(format!("the level {level:?} is in two branches"));
            }
        }
    }
    Ok(())
}

pub(crate) fn stats(draft: &Draft, stats: &Stats) -> Result<(), String> {
    let is_weight = |weight: &f64| weight.is_finite() && *weight >= 0.0;
    require!(is_weight(&stats.weight), "the weight {} is negative or not finite", stats.weight);
    let classes = draft.target.classes.len();
    let mut figures = [stats.impurity, stats.gain, None, None];
    match stats.outcome {
        Some(Outcome::Classes(ref weights)) => {
            require!(
                weights.len() == classes && weights.iter().all(is_weight),
                "the statistics need a weight of at least 0 for each of the {classes} classes"
            );
        }
        Some(Outcome::Spread { mean, deviation }) => {
            require!(classes == 0, "a classification's statistics have no mean");
            figures[2..].copy_from_slice(&[Some(mean), Some(deviation)]);
        }
        None => {}
    }
    require!(!figures.into_iter().flatten().any(f64::is_nan), "a statistic is not a number");
    Ok(())
}

/// Rounding is monotone, so no total can exceed the sum of the greatest magnitudes.
fn no_overflow(draft: &Draft) -> Result<(), String> {
    let greatest = |tree: &Tree, offset: usize| {
        let leaves = tree.nodes().iter().filter_map(Node::leaf);
        leaves.map(|leaf| leaf.values[offset].abs()).fold(0.0, f64::max)
    };
    let mut bounds: Vec<f64> = draft.sum.base.iter().map(|base| base.abs()).collect();
    for tree in &draft.trees {
        for (offset, bound) in bounds[tree.first_score()..][..tree.width()].iter_mut().enumerate() {
            *bound = draft.sum.precision.round(*bound + greatest(tree, offset));
        }
    }
    require!(bounds.iter().all(|bound| bound.is_finite()), "the sum of the leaves can overflow");
    Ok(())
}
