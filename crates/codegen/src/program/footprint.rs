//! What a label prediction costs on a Cortex-M0, worked out without a compiler.
//!
//! Tables are counted exactly. The sizes of code are bounds from above for gcc 12 and clang 14 at
//! `-Os`, which the firmware tests hold against real builds.

use std::fmt;
use std::iter::Sum;

use treecast_model::{Bounds, Codes, Feature, FeatureKind, Link, Model, Tree};

use super::{Choice, Scoring, terms};
use crate::Number;
use crate::lower::{Check, Condition, Order, StepKind, lower};
use crate::packed::{Role, Scores, Table};

// The bytes of each part of a packed table's reader.
const READER_CODE: usize = 232;
const LISTS_CODE: usize = 24;
const VALUES_CODE: usize = 20;
const LOOP_CODE: usize = 48;
const SCORES_CODE: usize = 44;
const LEVELS_CODE: usize = 56;
const FLOAT_KEY_CODE: usize = 32;
const WIDE_CODE: usize = 110;
/// For each comparison in the test for a missing value.
const MISSING_CODE: usize = 16;
pub(crate) const COLUMNS_CODE: usize = 64;
pub(crate) const DICTIONARY_CODE: usize = 24;
pub(crate) const SHARING_CODE: usize = 40;

/// The stack that the calls take, beside the arrays.
const FRAMES: usize = 160;

/// What predicting the class or value of one row takes on a Cortex-M0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// Bytes of tables.
    pub tables: usize,
    /// At most this many bytes of generated code.
    pub code: usize,
    /// At most this many bytes of the compiler's routines for floating point and long arithmetic.
    pub routines: usize,
    /// At most this many bytes of stack.
    pub stack: usize,
    /// The most comparisons of an input that any row needs.
    pub comparisons: usize,
}

impl Footprint {
    /// The most bytes of flash.
    pub fn flash(&self) -> usize {
        self.tables + self.code + self.routines
    }

    /// Of trees as if/else, whose leaves have the type `value`.
    pub(super) fn of_branches(
        trees: &[Tree],
        features: &[Feature],
        input: Number,
        value: Number,
    ) -> Self {
        let of_tree = |tree| of_tree(tree, features, input, value, trees.len() > 1);
        let reads = |is_read: fn(&Feature) -> bool| {
            let mut splits = trees.iter().flat_map(Tree::splits);
            splits.any(|split| is_read(&features[split.feature.index()]))
        };
        let comparing = if reads(|_| true) { Routine::Compare.bytes(input) } else { 0 };
        let converting =
            if reads(|feature| !feature.is_number()) { Routine::Convert.bytes(input) } else { 0 };
        // gcc subtracts where a leaf is negative, and that routine is as long as the one that adds.
        let subtracting = if trees.len() > 1 { Routine::Add.bytes(value) } else { 0 };
        // A compiler may load every input ahead, and keep it on the stack.
        let stack = FRAMES + features.len().min(128) * input.bits().max(32) as usize / 8;
        let shared =
            Self { routines: comparing + converting + subtracting, stack, ..Self::default() };
        trees.iter().map(of_tree).chain([shared]).sum()
    }

    /// Of the way from an ensemble's totals, of the type `total`, to its prediction.
    pub(super) fn of_scoring(
        model: &Model,
        scoring: &Scoring,
        [total, linked, output]: [Number; 3],
    ) -> Self {
        let step = if total.is_float() { 28 } else { 10 };
        let mut code = 24 + model.score_count() * if total == Number::F64 { 16 } else { 8 };
        let mut routines = Routine::Add.bytes(total) + Routine::Compare.bytes(total);
        code += step * usize::from(scoring.sum_of_pair.is_some());
        if scoring.finishes() {
            code += 3 * step + scoring.late_base.as_ref().map_or(0, |base| 16 * base.len());
            routines += Routine::Divide.bytes(total);
        }
        match scoring.choice {
            Some(Choice::Above(_)) => code += step,
            Some(Choice::Greatest) => code += 5 * step,
            Some(Choice::Prefer { .. }) => code += 7 * step,
            None if model.link == Link::Identity => code += step,
            None => {
                code += if linked == Number::F64 { 900 } else { 500 };
                routines += Routine::Link.bytes(linked);
            }
        }
        if scoring.choice.is_none() && total != output {
            routines += Routine::Convert.bytes(Number::F64);
        }
        let stack =
            model.score_count() * total.bits() as usize / 8 + if routines > 0 { FRAMES } else { 0 };
        Self { code, routines, stack, ..Self::default() }
    }
}

impl Table {
    /// Its bytes, and those of the code that reads it for inputs that need no conversion.
    pub fn flash(&self) -> usize {
        let questions = &self.questions;
        let missing = questions.is_missing.as_ref();
        let missing_tests = missing.map_or(0, |test| 1 + test.matches(['&', '|']).count() / 2);
        let parts = [
            (self.has_narrow_lists(), LISTS_CODE),
            (self.values.is_some(), VALUES_CODE),
            (self.role == Role::Sum, LOOP_CODE),
            (!matches!(self.scores, Scores::Only(_)), SCORES_CODE),
            (self.value.bits() == 64, WIDE_CODE),
            (self.shared.is_some(), SHARING_CODE),
            (questions.columns.is_some(), COLUMNS_CODE),
            (questions.dictionary.is_some(), DICTIONARY_CODE),
            (!questions.codes.is_empty(), LEVELS_CODE),
            (missing.is_some(), MISSING_CODE * (1 + missing_tests)),
        ];
        let code: usize =
            parts.iter().filter(|(is_used, _)| *is_used).map(|(_, bytes)| bytes).sum();
        self.bytes.len() + READER_CODE + code
    }

    pub(super) fn footprint(&self, input: Number) -> Footprint {
        let (mut code, mut routines) = (self.flash() - self.bytes.len(), 0);
        if input.is_float() {
            let rules = self.questions.codes.len() + usize::from(self.questions.truncates());
            code += FLOAT_KEY_CODE + 2 * LEVELS_CODE * rules;
            if rules > 0 {
                routines = Routine::Compare.bytes(input) + Routine::Convert.bytes(input);
            }
        }
        if input == Number::F64 {
            let missing_tests = self.questions.is_missing.as_deref().unwrap_or("").matches("key");
            code += WIDE_CODE + MISSING_CODE * missing_tests.count();
        }
        let stack = FRAMES + if routines > 0 { FRAMES / 2 } else { 0 };
        Footprint { tables: self.bytes.len(), code, routines, stack, comparisons: self.most_tests }
    }
}

fn of_tree(
    tree: &Tree,
    features: &[Feature],
    input: Number,
    value: Number,
    adds: bool,
) -> Footprint {
    let mut footprint = Footprint { code: if adds { 20 } else { 8 }, ..Footprint::default() };
    // At each depth, the comparisons that a row has met in the chains up to there.
    let mut met: Vec<usize> = Vec::new();
    for step in lower(tree, features, Order::of(tree.leaf_count())) {
        match &step.kind {
            StepKind::If(condition) | StepKind::ElseIf(condition) => {
                if matches!(step.kind, StepKind::If(_)) {
                    met.truncate(step.depth);
                    met.push(met.last().copied().unwrap_or(0));
                }
                let (count, bytes) =
                    of_condition(condition, &features[condition.feature.index()], input);
                met[step.depth] += count;
                footprint.comparisons = footprint.comparisons.max(met[step.depth]);
                footprint.code += bytes;
            }
            StepKind::Leaf(id) => {
                let values = &tree[*id].leaf().expect("a leaf").values;
                let adding = if values.len() == 1 {
                    0
                } else if value.is_float() {
                    16
                } else {
                    6
                };
                let each = terms(values, 0, false)
                    .into_iter()
                    .map(|(_, each)| constant(each, value) + adding);
                footprint.code += 2 + each.sum::<usize>();
            }
            StepKind::Else | StepKind::End => {}
        }
    }
    footprint
}

/// The comparisons in a condition, and their bytes.
fn of_condition(condition: &Condition, feature: &Feature, input: Number) -> (usize, usize) {
    /// Loading the slot, comparing, and a branch that may be far.
    const COMPARING: usize = 10;
    /// Reading a code by its category's rule.
    const DECODING: usize = 40;

    let compare =
        |value: f64| COMPARING + constant(value, input) + if input.is_float() { 8 } else { 0 };
    let (mut values, mut bytes) = match &condition.present {
        Check::AtMost(cut) | Check::Above(cut) => (vec![*cut], 0),
        Check::Always | Check::Never => (vec![0.0], 0),
        Check::In(levels) | Check::NotIn(levels) => {
            let is_exact = !matches!(feature.kind, FeatureKind::Category { codes, .. } if codes != Codes::Exact);
            let decoding = if is_exact && !input.is_float() { 0 } else { DECODING };
            (levels.iter().map(f64::from).collect(), decoding)
        }
    };
    if let Some(Bounds { low, high }) = condition.band {
        values.extend([low].into_iter().chain((high > low).then_some(high)));
    }
    bytes += values.iter().map(|&value| compare(value)).sum::<usize>();
    (values.len(), bytes + if condition.feature.0 >= 16 { 2 } else { 0 })
}

/// The bytes that putting `value` in a register takes.
fn constant(value: f64, number: Number) -> usize {
    match number {
        Number::F64 => 12,
        _ if !number.is_float() && (0.0..255.0).contains(&value) => 2,
        _ => 6,
    }
}

/// A family of routines in gcc's library for the Cortex-M0.
#[derive(Clone, Copy)]
enum Routine {
    Compare,
    Convert,
    Add,
    Divide,
    /// All that `exp` and a sigmoid need beside adding and comparing.
    Link,
}

impl Routine {
    fn bytes(self, number: Number) -> usize {
        let [integer, single, double] = match self {
            Self::Compare => [0, 560, 790],
            Self::Convert => [0, 280, 1280],
            Self::Add => [0, 840, 1790],
            Self::Divide => [0, 760, 1720],
            Self::Link => [760, 2420, 8320],
        };
        match number {
            Number::F64 => double,
            Number::F32 => single,
            _ => integer,
        }
    }
}

impl Sum for Footprint {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            tables: sum.tables + part.tables,
            code: sum.code + part.code,
            routines: sum.routines + part.routines,
            stack: sum.stack + part.stack,
            comparisons: sum.comparisons + part.comparisons,
        })
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tables, code, routines, stack, comparisons } = *self;
        let parts = [(tables, "tables"), (code, "code"), (routines, "the compiler's routines")];
        let parts = parts.iter().filter(|(bytes, _)| *bytes > 0);
        let parts: Vec<String> = parts.map(|(bytes, noun)| format!("{bytes} of {noun}")).collect();
        write!(
            formatter,
            "On a Cortex-M0, a prediction takes at most {} bytes of flash",
            self.flash()
        )?;
        if parts.len() > 1 {
            write!(formatter, " ({})", parts.join(", "))?;
        }
        let plural = if comparisons == 1 { "" } else { "s" };
        write!(formatter, ", {stack} bytes of stack and {comparisons} comparison{plural}")
    }
}
