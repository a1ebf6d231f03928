//! Gives categories their levels: first codes, which every file has, then names where known.

use std::collections::{BTreeMap, HashSet};

use treecast_model::{
    Codes, Draft, Feature, FeatureId, FeatureKind, LevelSet, Split, Test, Tree, trim_spaces,
};

use crate::reading::Reading;
use crate::{Error, limits, tree};

/// For each feature that is split by levels, the fewest levels that its splits need.
pub(crate) fn counts_in_splits(trees: &[Tree]) -> BTreeMap<FeatureId, usize> {
    let mut counts = BTreeMap::new();
    for split in trees.iter().flat_map(Tree::splits) {
        if let Test::Levels { groups, .. } = &split.test {
            let count = counts.entry(split.feature).or_insert(1);
            for &greatest in groups.iter().filter_map(|group| group.codes().last()) {
                *count = (greatest as usize + 1).max(*count);
            }
        }
    }
    counts
}

/// Makes categories, with levels named by their codes, of the features that are split by levels
/// and of those that the file `declared` to have some number of levels.
pub(crate) fn number(
    reading: &mut Reading,
    declared: impl IntoIterator<Item = (FeatureId, usize)>,
    codes: Codes,
) -> Result<(), Error> {
    let mut counts = counts_in_splits(&reading.draft.trees);
    for (feature, declared) in declared {
        let count = counts.entry(feature).or_insert(1);
        *count = declared.max(*count);
    }
    let splits = reading.draft.trees.iter().flat_map(Tree::splits);
    let mut thresholds = splits.filter(|split| matches!(split.test, Test::Threshold(_)));
    if let Some(split) = thresholds.find(|split| counts.contains_key(&split.feature)) {
        let name = &reading.draft.features[split.feature.index()].name;
        let what = format!("a model that splits {name:?} both as a number and as a category");
        return Err(Error::unsupported(what, "give the column one type throughout training"));
    }
    limits::CODES.admit(counts.values().fold(0, |sum, &count| count.saturating_add(sum)))?;
    for (feature, count) in counts {
        let levels = (0..count).map(|code| code.to_string()).collect();
        reading.draft.features[feature.index()].kind = FeatureKind::Category { levels, codes };
        reading.unnamed.insert(feature, crate::reading::NO_NAMES);
    }
    Ok(())
}

/// Names the levels as the file does. A list that cannot serve leaves its feature with codes.
pub(crate) fn name_as_stored(
    reading: &mut Reading,
    mut lists: BTreeMap<FeatureId, Vec<String>>,
) -> Result<(), Error> {
    let needed = counts_in_splits(&reading.draft.trees);
    lists.retain(|feature, names| {
        // Cells are trimmed before they are looked up, and an empty one is missing.
        names.iter_mut().for_each(|name| *name = trim_spaces(name).into());
        let mut seen = HashSet::from([""]);
        let reason = if !names.iter().all(|name| seen.insert(name)) {
            "a stored level name is blank, or differs from another only by spaces"
        } else if names.len() < needed.get(feature).copied().unwrap_or(1) {
            "the file has too few level names"
        } else {
            return true;
        };
        reading.unnamed.insert(*feature, reason);
        false
    });
    name(reading, lists)
}

/// Gives features these level names, in code order. A number becomes a category of the codes
/// 0, 1, 2…, with anything else taken as missing, as pandas and ordinal encoders have it.
pub(crate) fn name(
    reading: &mut Reading,
    lists: BTreeMap<FeatureId, Vec<String>>,
) -> Result<(), Error> {
    let draft = &mut reading.draft;
    let numbers = lists.iter().filter(|(feature, _)| draft.features[feature.index()].is_number());
    let level_counts: BTreeMap<_, _> = numbers.map(|(&id, names)| (id, names.len())).collect();
    if !level_counts.is_empty() {
        split_by_levels(draft, &level_counts)?;
    }
    for (id, names) in lists {
        let feature = &mut draft.features[id.index()];
        if let FeatureKind::Category { levels, .. } = &mut feature.kind {
            *levels = names;
        } else {
            feature.kind = FeatureKind::Category { levels: names, codes: Codes::Exact };
            feature.missing_band = None;
        }
        reading.unnamed.remove(&id);
    }
    Ok(())
}

/// Replaces each threshold on these features by the set of codes that it parts from missing.
fn split_by_levels(
    draft: &mut Draft,
    level_counts: &BTreeMap<FeatureId, usize>,
) -> Result<(), Error> {
    let splits = draft.trees.iter().flat_map(Tree::splits);
    limits::ENTRIES.admit(splits.filter_map(|split| level_counts.get(&split.feature)).sum())?;
    for tree in &mut draft.trees {
        *tree = tree::rewrite_splits(tree, |split| {
            let test = match level_counts.get(&split.feature) {
                Some(&count) => as_set(split, &draft.features[split.feature.index()], count),
                None => split.test.clone(),
            };
            (Split { test, ..*split }, false)
        });
    }
    Ok(())
}

fn as_set(split: &Split, number: &Feature, level_count: usize) -> Test {
    let is_apart = |&code: &u32| split.branch(number.read(code.into())) != split.missing;
    let apart: LevelSet = (0..level_count as u32).filter(is_apart).collect();
    tree::by_levels(apart, 1 - split.missing)
}
