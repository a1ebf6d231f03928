//! Joins rules that give one answer and differ in one feature only.
//!
//! Simplifying a tree cannot do this across branches: `a and b`, with `not a and b`, is just `b`.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use treecast_model::{Feature, FeatureId, Present, Region};

use super::{Rule, by_answer};

/// How many earlier rules of the same form are tried. Adjoining ranges come close together.
const LOOK_BACK: usize = 16;

/// Joins rules until no pair is left. Together they hold the same rows as before.
pub(super) fn neighbours(mut rules: Vec<Rule>, features: &[Feature]) -> Vec<Rule> {
    loop {
        for rule in &mut rules {
            rule.conditions.retain(|(id, region)| *region != Region::all(&features[id.index()]));
        }
        let before = rules.len();
        rules = join_pairs(rules);
        if rules.len() == before {
            return rules;
        }
    }
}

fn join_pairs(rules: Vec<Rule>) -> Vec<Rule> {
    let mut kept: Vec<Rule> = Vec::new();
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for rule in rules {
        let forms = forms(&rule);
        let partner = forms.iter().find_map(|form| {
            let mut candidates = alike.get(form)?.iter().rev().take(LOOK_BACK);
            candidates.find_map(|&at| Some((at, joined(&kept[at], &rule, form.1)?)))
        });
        if let Some((at, joined)) = partner {
            kept[at] = joined;
        } else {
            forms.into_iter().for_each(|form| alike.entry(form).or_default().push(kept.len()));
            kept.push(rule);
        }
    }
    kept
}

/// For each feature of the rule, a key shared by the rules that differ from it only there.
fn forms(rule: &Rule) -> Vec<(u64, FeatureId, u64)> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let hash = |(id, region): &(FeatureId, Region)| match &region.present {
        Present::Numbers { above, at_most } => {
            hasher.hash_one((id, above.map(f64::to_bits), at_most.to_bits()))
        }
        Present::Only(levels) | Present::Except(levels) => hasher.hash_one((id, levels)),
        Present::Nothing => hasher.hash_one(id),
    };
    let all = rule.conditions.iter().map(hash).fold(0, |all, one| all ^ one);
    let answer = rule.answer_rank().to_bits();
    rule.conditions.iter().map(|condition| (answer, condition.0, all ^ hash(condition))).collect()
}

fn joined(a: &Rule, b: &Rule, feature: FeatureId) -> Option<Rule> {
    if by_answer(a, b).is_ne() || a.conditions.len() != b.conditions.len() {
        return None;
    }
    let condition = |(id, region): &(FeatureId, Region)| {
        let (_, other) = b.conditions.iter().find(|(other, _)| other == id)?;
        let both = if *id == feature {
            union(region, other)
        } else {
            (region == other).then(|| region.clone())
        };
        Some((*id, both?))
    };
    let conditions = a.conditions.iter().map(condition).collect::<Option<_>>()?;
    Some(Rule { answer: a.answer, conditions, leaves: [&a.leaves[..], &b.leaves].concat() })
}

/// Two regions with no value in common as one, unless a gap lies between their ranges.
fn union(a: &Region, b: &Region) -> Option<Region> {
    use Present::{Except, Nothing, Numbers, Only};
    let present = match (&a.present, &b.present) {
        (Nothing, other) | (other, Nothing) => other.clone(),
        (Only(a), Only(b)) => Only(a.union(b)),
        (Only(levels), Except(others)) | (Except(others), Only(levels)) => {
            Except(others.difference(levels))
        }
        (&Numbers { above, at_most: end }, &Numbers { above: Some(start), at_most })
        | (&Numbers { above: Some(start), at_most }, &Numbers { above, at_most: end })
            if start == end =>
        {
            Numbers { above, at_most }
        }
        _ => return None,
    };
    Some(Region { missing: a.missing || b.missing, present })
}
