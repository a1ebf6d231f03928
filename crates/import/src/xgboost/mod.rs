//! XGBoost's model file, as JSON or UBJSON.
//!
//! Raw scores match `Booster.predict(DMatrix, output_margin=True)`: an f32 sum from the base score.

mod json;
mod names;
mod objective;
mod records;
mod tree;
mod ubjson;

use treecast_model::{Bounds, Codes, Draft, Feature, FeatureId, FeatureKind, Precision, Sum, Tree};

use crate::reading::{self, Reading};
use crate::{Error, Rounds, levels, limits, overrides};
use objective::Objective;
use records::{Booster, File, Forest, Learner, Wrapper};

pub(crate) fn from_json(bytes: &[u8], rounds: Rounds) -> Result<Reading, Error> {
    let file = json::parse(bytes).map_err(|cause| Error::damaged("XGBoost JSON", cause))?;
    read(file, rounds)
}

pub(crate) fn from_ubjson(bytes: &[u8], rounds: Rounds) -> Result<Reading, Error> {
    let file = ubjson::parse(bytes).map_err(|cause| Error::damaged("XGBoost UBJSON", cause))?;
    read(file, rounds)
}

fn read(File { mut learner, version }: File, rounds: Rounds) -> Result<Reading, Error> {
    let (mut forest, is_dart) = take_forest(&mut learner.gradient_booster)?;
    // The wrapper's settings are free-form, and the booster is whole without them.
    let wrapper = learner.attributes.scikit_learn.as_ref();
    let wrapper: Wrapper =
        wrapper.and_then(|text| json::parse(text.as_bytes()).ok()).unwrap_or_default();
    let objective = Objective::of(&learner, &wrapper, version)?;
    let features = features(&learner)?;

    let stored_rounds = round_ends(&forest, objective.base.len());
    let best = learner.attributes.best_iteration.map(|index| index.0.saturating_add(1));
    let (stored, kept) = (stored_rounds.len(), rounds.count(stored_rounds.len(), best)?);
    forest.trees.truncate(stored_rounds[..kept].last().copied().unwrap_or(0));
    let trees = trees(&mut forest, features.len(), objective.base.len())?;

    let booster = if is_dart { "dart" } else { "gbtree" };
    let mut reading = Reading::new(Draft {
        origin: reading::origin("xgboost", booster, Some(&learner.objective.name)),
        target: reading::numbered_target(objective.class_count),
        features,
        trees,
        sum: Sum { base: objective.base, precision: Precision::F32, ..Sum::plain(0) },
        link: objective.link,
        rule: objective.rule,
    });
    reading.rounds_input = true;
    if rounds == Rounds::Best && kept < stored {
        reading.notes.push(format!(
            "training stopped early, so {kept} of the {stored} rounds are used, as in XGBoost's \
             scikit-learn classes; `treecast import --trees all` matches `Booster.predict`"
        ));
    }
    let types = (0..).map(FeatureId).zip(&learner.feature_types);
    let categories = types.filter(|(_, kind)| *kind == "c").map(|(feature, _)| (feature, 1));
    levels::number(&mut reading, categories, Codes::TruncatedF32)?;
    names::apply(&mut reading, forest.cats.enc, version)?;
    if let Some(sentinel) = wrapper.missing.filter(|sentinel| !sentinel.0.is_nan()) {
        overrides::mark_sentinel(&mut reading, sentinel.0.into())?;
    }
    Ok(reading)
}

/// The trees, and whether they have DART's weights, which moved in beside them in XGBoost 3.3.
fn take_forest(booster: &mut Booster) -> Result<(Forest, bool), Error> {
    if !matches!(booster.name.as_str(), "gbtree" | "dart") {
        let what = format!("XGBoost's booster {:?}, which has no trees", booster.name);
        return Err(Error::unsupported(what, "train with `booster=\"gbtree\"`"));
    }
    let forest = booster.gbtree.take().and_then(|inner| inner.model).or(booster.model.take());
    let mut forest = forest.ok_or_else(|| Error::damaged("gradient_booster", "it has no model"))?;
    forest.weight_drop.append(&mut booster.weight_drop);
    let (stated, found) = (forest.gbtree_model_param.num_trees.0, forest.trees.len());
    if stated != found || forest.tree_info.len() != found {
        let cause = format!("`num_trees` ({stated}), `tree_info` and the {found} trees disagree");
        return Err(Error::damaged("gradient_booster", cause));
    }
    let is_dart = !forest.weight_drop.is_empty();
    Ok((forest, is_dart))
}

/// The number of trees up to the end of each round.
fn round_ends(forest: &Forest, score_count: usize) -> Vec<usize> {
    if let [_, ends @ ..] = forest.iteration_indptr.as_slice() {
        return ends.to_vec();
    }
    let per_score = forest.gbtree_model_param.num_parallel_tree.map_or(1, |count| count.0.max(1));
    let per_round = per_score.saturating_mul(score_count);
    (1..=forest.trees.len().div_ceil(per_round)).map(|round| round * per_round).collect()
}

fn trees(
    forest: &mut Forest,
    feature_count: usize,
    score_count: usize,
) -> Result<Vec<Tree>, Error> {
    let records = std::mem::take(&mut forest.trees).into_iter().enumerate();
    let trees = records.map(|(index, record)| {
        let weight = forest.weight_drop.get(index).map_or(1.0, |weight| weight.0);
        let tree = tree::translate(index, &record, weight, feature_count, score_count)?;
        Ok(tree.adding_to(forest.tree_info[index]))
    });
    trees.collect()
}

fn features(learner: &Learner) -> Result<Vec<Feature>, Error> {
    let count = limits::FEATURES.admit(learner.learner_model_param.num_feature.0)?;
    let (names, types) = (&learner.feature_names, &learner.feature_types);
    for (key, list) in [("feature_names", names), ("feature_types", types)] {
        if !list.is_empty() && list.len() != count {
            let cause = format!("it has {} entries, and `num_feature` is {count}", list.len());
            return Err(Error::damaged(key, cause));
        }
    }
    let feature = |slot: usize| {
        let name = names.get(slot).cloned().unwrap_or_else(|| format!("f{slot}"));
        // An indicator stays a number, because XGBoost compares whatever it is given.
        let (range, integers) = match types.get(slot).map(String::as_str) {
            Some("i") => (Some(Bounds { low: 0.0, high: 1.0 }), true),
            other => (None, other == Some("int")),
        };
        Feature::new(name, FeatureKind::Number { range, integers })
    };
    Ok((0..count).map(feature).collect())
}
