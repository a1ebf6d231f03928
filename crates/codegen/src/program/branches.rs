//! Spells the steps of a tree as the lines of a function's body.

use treecast_model::{Bounds, Codes, FeatureId, FeatureKind, Leaf, LevelSet, Model, Tree};

use crate::interface::Levels;
use crate::lower::{Check, Condition, Order, StepKind, lower};
use crate::{Error, Interface, Number};

/// A longer list of levels is tested as a group, and not one by one.
const MOST_COMPARISONS: usize = 3;

/// Compilers and syn recurse along an `else if` chain, and can overflow their stacks past this.
const MOST_TESTS_ON_A_PATH: usize = 4000;

/// What Rust and C spell differently in a test. `x` is always an expression for one slot.
pub(crate) trait Spelling {
    /// The slot that `constant` names.
    fn slot(&self, constant: &str) -> String;
    /// A value of the input type.
    fn input(&self, value: f64) -> String;
    /// The code of a level, in the input type.
    fn code(&self, levels: &Levels, code: u32) -> String;
    /// Holds when whether `x` is NaN equals `is_nan`.
    fn nan_test(&self, x: &str, is_nan: bool) -> String;
    /// Holds when `x <opposite> cut` does not, so also for NaN, if there is a short way to say so.
    fn negated(&self, x: &str, opposite: &str, cut: &str) -> Option<String>;
    /// Holds when `x` is inside `band`, which has several values. It binds as tightly as a call.
    fn between(&self, x: &str, band: Bounds) -> String;
    /// Holds when whether `x` is inside `band` equals `inside`.
    fn band_test(&self, x: &str, band: Bounds, inside: bool) -> String {
        if band.low == band.high {
            format!("{x} {} {}", if inside { "==" } else { "!=" }, self.input(band.low))
        } else {
            format!("{}{}", if inside { "" } else { "!" }, self.between(x, band))
        }
    }
    /// Holds when `x`, read by its feature's rules, is one of these variants. It binds as tightly
    /// as a call.
    fn in_group(&mut self, x: &str, levels: &Levels, group: &[&str]) -> String;
}

/// A tree as nested if/else.
pub(crate) struct Branches {
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    pub depth: usize,
    pub kind: LineKind,
}

/// A [`StepKind`] with its text.
pub(crate) enum LineKind {
    If(String),
    ElseIf(String),
    Else,
    End,
    /// An expression for each value of the answer.
    Leaf(Vec<String>),
    /// Each total that a leaf adds to, with the value.
    Add(Vec<(usize, String)>),
}

impl Branches {
    /// Whether there is any test, and so any use for the row.
    pub fn reads_row(&self) -> bool {
        self.lines.len() > 1
    }
}

/// Spells the trees of one model.
pub(super) struct Speller<'a, S> {
    pub model: &'a Model,
    pub input: Number,
    pub order: Order,
    pub interface: &'a Interface,
    pub spelling: &'a mut S,
}

impl<S: Spelling> Speller<'_, S> {
    /// `tree`, ending in what `answer` gives for each leaf.
    pub fn branches(
        &mut self,
        tree: &Tree,
        answer: impl Fn(&S, &Leaf) -> LineKind,
    ) -> Result<Branches, Error> {
        let mut lines = Vec::new();
        // At each depth, the tests that a row has met in the chains up to there.
        let mut tests_met: Vec<usize> = Vec::new();
        for step in lower(tree, &self.model.features, self.order) {
            let kind = match &step.kind {
                StepKind::If(condition) => {
                    tests_met.truncate(step.depth);
                    tests_met.push(tests_met.last().unwrap_or(&0) + 1);
                    LineKind::If(self.condition(condition))
                }
                StepKind::ElseIf(condition) => {
                    tests_met[step.depth] += 1;
                    if tests_met[step.depth] > MOST_TESTS_ON_A_PATH {
                        return Err(too_long());
                    }
                    LineKind::ElseIf(self.condition(condition))
                }
                StepKind::Else => LineKind::Else,
                StepKind::End => LineKind::End,
                StepKind::Leaf(id) => answer(self.spelling, tree[*id].leaf().expect("a leaf")),
            };
            lines.push(Line { depth: step.depth, kind });
        }
        Ok(Branches { lines })
    }

    fn condition(&mut self, condition: &Condition) -> String {
        let x = self.spelling.slot(&self.interface.slots[condition.feature.index()]);
        let (missing_passes, has_nan) = (condition.missing == Some(true), self.input.is_float());
        let feature = self.model.feature(condition.feature);
        let mut band = condition.band;
        let test = match &condition.present {
            Check::Always | Check::Never if !has_nan => {
                let band = band.expect("an integer is missing only by its code");
                return self.spelling.band_test(&x, band, missing_passes);
            }
            Check::Always => Test::single(self.spelling.nan_test(&x, false)),
            Check::Never => Test::single(self.spelling.nan_test(&x, true)),
            Check::AtMost(cut) => self.comparison(&x, ["<=", ">"], *cut, missing_passes && has_nan),
            Check::Above(cut) => self.comparison(&x, [">", "<="], *cut, missing_passes && has_nan),
            Check::In(listed) | Check::NotIn(listed) => {
                let listed_pass = matches!(condition.present, Check::In(_));
                // Missing values go with the unlisted levels unless they are named.
                let lists_missing = condition.missing == Some(listed_pass)
                    && (has_nan || feature.missing_band.is_some());
                if let Some(group) = self.group(&x, condition.feature, listed, lists_missing) {
                    return if listed_pass { group } else { format!("!{group}") };
                }
                let is_listed =
                    |band: &Bounds| listed.iter().any(|code| band.contains(code.into()));
                band = band.filter(|band| lists_missing || is_listed(band));
                self.one_by_one(
                    &x,
                    condition.feature,
                    listed,
                    listed_pass,
                    lists_missing && has_nan,
                )
            }
        };
        match band.map(|band| self.spelling.band_test(&x, band, missing_passes)) {
            Some(band) => test.join(if missing_passes { OR } else { AND }, &band).text,
            None => test.text,
        }
    }

    /// NaN fails every comparison, so only a missing value that must pass needs more.
    fn comparison(&self, x: &str, operators: [&str; 2], cut: f64, missing_passes: bool) -> Test {
        let ([operator, opposite], cut) = (operators, self.spelling.input(cut));
        let plain = Test::single(format!("{x} {operator} {cut}"));
        if !missing_passes {
            return plain;
        }
        let negated = self.spelling.negated(x, opposite, &cut).map(Test::single);
        negated.unwrap_or_else(|| plain.join(OR, &self.spelling.nan_test(x, true)))
    }

    /// A test through the category's enum, unless a few comparisons will do.
    fn group(
        &mut self,
        x: &str,
        id: FeatureId,
        listed: &LevelSet,
        missing: bool,
    ) -> Option<String> {
        let FeatureKind::Category { codes, .. } = self.model.feature(id).kind else { return None };
        if codes == Codes::Exact && listed.len() <= MOST_COMPARISONS {
            return None;
        }
        let levels = self.interface.levels(id)?;
        let variants = listed.iter().map(|code| &levels.known.variants[code as usize]);
        let variants = variants.chain(missing.then_some(&levels.missing));
        let variants: Vec<&str> = variants.map(String::as_str).collect();
        Some(self.spelling.in_group(x, levels, &variants))
    }

    fn one_by_one(
        &self,
        x: &str,
        id: FeatureId,
        listed: &LevelSet,
        pass: bool,
        missing: bool,
    ) -> Test {
        let (operator, joiner) = if pass { ("==", OR) } else { ("!=", AND) };
        let code = |code| match self.interface.levels(id) {
            Some(levels) => self.spelling.code(levels, code),
            None => self.spelling.input(f64::from(code)),
        };
        let comparisons = listed.iter().map(|level| format!("{x} {operator} {}", code(level)));
        let mut parts = comparisons.chain(missing.then(|| self.spelling.nan_test(x, pass)));
        let first = Test::single(parts.next().expect("a check lists at least one level"));
        parts.fold(first, |test, part| test.join(joiner, &part))
    }
}

fn too_long() -> Error {
    Error::Unsupported(format!(
        "a path through this model has over {MOST_TESTS_ON_A_PATH} tests, which is too long for \
         a compiler as if/else; use the style `tables`"
    ))
}

const AND: &str = "&&";
const OR: &str = "||";

/// A boolean expression, with the operator that joins its parts if it has several.
struct Test {
    text: String,
    joiner: Option<&'static str>,
}

impl Test {
    fn single(text: String) -> Self {
        Self { text, joiner: None }
    }

    fn join(self, joiner: &'static str, part: &str) -> Self {
        let text = match self.joiner {
            Some(other) if other != joiner => format!("({}) {joiner} {part}", self.text),
            _ => format!("{} {joiner} {part}", self.text),
        };
        Self { text, joiner: Some(joiner) }
    }
}
