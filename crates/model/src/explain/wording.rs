//! Conditions and rules in words. Each is one line, and says exactly which values it holds.

use std::borrow::Cow;
use std::fmt;

use crate::{Feature, FeatureId, LevelSet, Model, Present, Region};

/// Words with a meaning in a rule. A name that holds one is quoted.
const KEYWORDS: [&str; 8] = ["and", "or", "not", "in", "is", "missing", "unseen", "present"];

/// A set of values of one feature, in words: `30 < age <= 40 or missing`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The main clause, such as `30 < age <= 40` or `colour in {red, blue}`.
    pub test: String,
    /// The main clause without the feature's name, such as `red, blue`. A range has no such form.
    pub values: String,
    /// What else passes: `or missing`, `or unseen`, both, or nothing.
    pub also: &'static str,
}

impl Condition {
    /// Words a region that is not empty.
    pub fn new(feature: &Feature, region: &Region) -> Self {
        let name = quoted_if_needed(&feature.name);
        let state = |state: &str| (format!("{name} is {state}"), state.to_owned());
        let mut or_unseen = false;
        let (test, values) = match &region.present {
            Present::Nothing => state("missing"),
            Present::Numbers { above: None, at_most: f64::INFINITY } => state("present"),
            &Present::Numbers { above, at_most } => (range(&name, above, at_most), String::new()),
            Present::Only(levels) => among(feature, levels, false),
            Present::Except(excluded) if excluded.is_empty() => state("present"),
            Present::Except(excluded) if excluded.len() == feature.level_count() as usize => {
                state("unseen")
            }
            // The negative form covers unseen values by itself, but hides the levels that pass.
            Present::Except(excluded) if 3 * excluded.len() < feature.level_count() as usize => {
                among(feature, excluded, true)
            }
            Present::Except(_) => {
                or_unseen = true;
                among(feature, &region.levels(feature), false)
            }
        };
        let also = match (region.missing && region.present != Present::Nothing, or_unseen) {
            (true, true) => "or missing or unseen",
            (true, false) => "or missing",
            (false, true) => "or unseen",
            (false, false) => "",
        };
        Self { test, values, also }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.also.is_empty() { "" } else { " " };
        write!(formatter, "{}{space}{}", self.test, self.also)
    }
}

fn range(name: &str, above: Option<f64>, at_most: f64) -> String {
    let upper = number_text(at_most);
    match above.map(number_text) {
        Some(lower) if at_most == f64::INFINITY => format!("{name} > {lower}"),
        Some(lower) => format!("{lower} < {name} <= {upper}"),
        None => format!("{name} <= {upper}"),
    }
}

fn among(feature: &Feature, levels: &LevelSet, negated: bool) -> (String, String) {
    let name = quoted_if_needed(&feature.name);
    let names: Vec<_> =
        levels.iter().map(|code| quoted_if_needed(feature.level_name(code))).collect();
    let (list, not) = (names.join(", "), if negated { "not " } else { "" });
    let test = match names.len() {
        1 => format!("{name} {} {list}", if negated { "!=" } else { "=" }),
        _ => format!("{name} {not}in {{{list}}}"),
    };
    (test, format!("{not}{list}"))
}

/// Joins conditions with `and`, leaving out any that every value passes. With none it is `always`.
pub fn rule_text<'a>(
    features: &[Feature],
    conditions: impl IntoIterator<Item = (FeatureId, &'a Region)>,
) -> String {
    let worded = conditions.into_iter().filter_map(|(id, region)| {
        let feature = &features[id.index()];
        (*region != Region::all(feature)).then(|| Condition::new(feature, region))
    });
    let worded: Vec<Condition> = worded.collect();
    let bracketed = |condition: &Condition| {
        // A spreadsheet would take a cell that starts with `-5 < x` for a formula.
        let starts_with_sign = condition.test.starts_with(['-', '+']);
        if starts_with_sign || worded.len() > 1 && !condition.also.is_empty() {
            format!("({condition})")
        } else {
            condition.to_string()
        }
    };
    if worded.is_empty() {
        return "always".into();
    }
    worded.iter().map(bracketed).collect::<Vec<_>>().join(" and ")
}

/// The shortest text that reads back as `value`, with an exponent only for extreme sizes.
pub fn number_text(value: f64) -> String {
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// A name as it is, or quoted and escaped if it could be taken for part of a rule.
///
/// The result holds no control character, and never starts like a spreadsheet's formula.
pub fn quoted_if_needed(name: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || " _-+./%$#&:?*@[]".contains(c);
    let is_word = |word: &str| !word.is_empty() && !KEYWORDS.contains(&word);
    let looks_like_formula = name.starts_with(['+', '-', '@']) && name.parse::<f64>().is_err();
    if name.chars().all(is_plain) && name.split(' ').all(is_word) && !looks_like_formula {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(format!("{name:?}"))
    }
}

impl Model {
    /// For a single tree, the rule of each leaf, indexed by [`crate::Leaf::number`].
    ///
    /// A row meets the rule of its own leaf and no other. A leaf that no row can reach has `never`.
    pub fn leaf_rules(&self) -> Option<Vec<String>> {
        let tree = self.single_tree()?;
        let mut rules = vec![String::from("never"); tree.leaf_count()];
        tree.visit_reachable(&self.features, |id, path| {
            if let Some(leaf) = tree[id].leaf() {
                rules[leaf.number as usize] = rule_text(&self.features, path.conditions());
            }
        });
        Some(rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worded(feature: &Feature, present: Present, missing: bool) -> String {
        Condition::new(feature, &Region { missing, present }).to_string()
    }

    #[test]
    fn ranges_name_only_the_ends_that_they_have() {
        let age = Feature::number("age");
        let range =
            |above, at_most, missing| worded(&age, Present::Numbers { above, at_most }, missing);
        assert_eq!(range(Some(30.0), 40.0, false), "30 < age <= 40");
        assert_eq!(range(None, 1e-7, true), "age <= 1e-7 or missing");
        assert_eq!(range(Some(2.5), f64::INFINITY, false), "age > 2.5");
        assert_eq!(range(None, f64::INFINITY, false), "age is present");
        assert_eq!(worded(&age, Present::Nothing, true), "age is missing");
    }

    #[test]
    fn a_rule_never_starts_like_a_formula() {
        let present = Present::Numbers { above: Some(-5.0), at_most: 3.0 };
        let conditions = [(FeatureId(0), &Region { missing: false, present })];
        assert_eq!(rule_text(&[Feature::number("x")], conditions), "(-5 < x <= 3)");
    }

    #[test]
    fn sets_of_levels_account_for_unseen_values() {
        let size = Feature::category("size", ["S", "M", "L", "missing"]);
        let set = |codes: &[u32]| codes.iter().copied().collect();
        let except = |codes, missing| worded(&size, Present::Except(set(codes)), missing);
        assert_eq!(worded(&size, Present::Only(set(&[0, 3])), false), r#"size in {S, "missing"}"#);
        assert_eq!(except(&[0], false), "size != S");
        assert_eq!(except(&[0, 1, 3], true), "size = L or missing or unseen");
        assert_eq!(except(&[0, 1, 2, 3], true), "size is unseen or missing");
    }

    #[test]
    fn names_are_quoted_only_when_they_could_mislead() {
        for name in ["bill length", "温度", "-1", "1.5", "Self-emp"] {
            assert_eq!(quoted_if_needed(name), name);
        }
        for name in ["<=50K", "a and b", "a,b", "two\nlines", "\u{1b}[31m", "@SUM", "", "a; b"] {
            assert_eq!(quoted_if_needed(name), format!("{name:?}"));
        }
    }
}
