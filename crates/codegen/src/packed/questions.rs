//! Packs the test of each fork, in whichever of four ways takes the fewest bits.
//!
//! Cuts are relative to the least of all, or to the least of their own column. Tests sit inside
//! their forks, or in a dictionary.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use treecast_model::{Codes, Feature, FeatureId, FeatureKind};

use super::Request;
use super::bits::{Bits, List, width_of};
use super::graph::Graph;
use crate::Number;
use crate::program::footprint::{COLUMNS_CODE, DICTIONARY_CODE};

/// A test on one slot.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub feature: FeatureId,
    pub missing_goes_right: bool,
    pub form: Form,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// A slot whose [`key`] is above this goes right.
    Above(i64),
    /// Whether each level goes right, and then whether an unseen one does.
    Among(Vec<bool>),
}

/// An integer that orders like `value`, so that comparing floats needs no floating-point routine.
pub(super) fn key(value: f64, input: Number) -> i64 {
    let magnitude = match input.range() {
        Some(range) => return value.min(range.high) as i64,
        None if input == Number::F32 => (value as f32).abs().to_bits().into(),
        None => value.abs().to_bits() as i64,
    };
    if value < 0.0 { -magnitude } else { magnitude }
}

/// What a reader needs to know of the tests.
///
/// A test is a column, where a missing value goes if there can be one, and then a cut or a bit for
/// each level.
pub(crate) struct Questions {
    /// The width of a slot, or of an index into `columns`.
    pub column_width: u32,
    /// An expression in `slot` and `key` that holds for a missing value.
    pub is_missing: Option<String>,
    /// The least cut, unless every test is on levels.
    pub least: Option<i64>,
    /// The greatest width of a cut. Without `columns`, all have it.
    pub cut_width: u32,
    /// The rules by which the tested categories read their codes.
    pub codes: Vec<Codes>,
    pub columns: Option<Columns>,
    pub dictionary: Option<Dictionary>,
    described: BTreeMap<FeatureId, Column>,
    by_column: bool,
}

/// What is stored for each feature that is tested.
pub(crate) struct Columns {
    pub slots: List,
    /// The width of a cut, or the number of levels.
    pub widths: List,
    /// The least cut, above the least of all.
    pub bases: List,
    /// Each one's [`kind`], unless all read levels exactly or none reads levels.
    pub kinds: Option<List>,
}

/// Every distinct test, at one width.
pub(crate) struct Dictionary {
    pub tests: List,
    pub index_width: u32,
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    codes: Option<Codes>,
    least: i64,
    width: u32,
}

/// Tells numbers and the three rules for codes apart.
pub(crate) fn kind(codes: Option<Codes>) -> u64 {
    codes.map_or(0, |codes| codes as u64 + 1)
}

impl Questions {
    /// Plans the tests, and appends the lists that they refer to.
    pub(super) fn new(request: &Request<'_>, graph: &Graph, bits: &mut Bits) -> Self {
        let described = describe(request.features, graph);
        let cuts = || graph.questions.iter().filter_map(Question::cut);
        let least = cuts().min();
        let mut codes: Vec<Codes> = described.values().filter_map(|column| column.codes).collect();
        codes.sort_by_key(|&codes| kind(Some(codes)));
        codes.dedup();
        let mut questions = Self {
            column_width: 0,
            is_missing: missing_test(request, described.keys().copied()),
            least,
            cut_width: width_of(cuts().max().zip(least).map_or(0, |(a, b)| a.abs_diff(b))),
            codes,
            columns: None,
            dictionary: None,
            described,
            by_column: true,
        };
        let ways = [(true, false), (true, true), (false, false), (false, true)];
        let ways = &ways[..if questions.codes.is_empty() { 4 } else { 2 }];
        let cost = |&&(by_column, listed): &&(bool, bool)| {
            questions.describe_by(by_column);
            questions.cost(graph, listed)
        };
        let &(by_column, listed) = ways.iter().min_by_key(cost).expect("there are ways");
        questions.describe_by(by_column);
        questions.columns = by_column.then(|| questions.append_columns(bits));
        questions.dictionary = listed.then(|| questions.append_dictionary(graph, bits));
        questions
    }

    /// The bits that the test with this index takes inside a fork.
    pub(super) fn width_in_fork(&self, graph: &Graph, index: usize) -> u64 {
        let listed = self.dictionary.as_ref().map(|dictionary| dictionary.index_width);
        listed.unwrap_or_else(|| self.width(&graph.questions[index])).into()
    }

    pub(super) fn append_to_fork(&self, graph: &Graph, index: usize, bits: &mut Bits) {
        match &self.dictionary {
            Some(dictionary) => bits.push(index as u64, dictionary.index_width),
            None => self.append(&graph.questions[index], bits),
        }
    }

    /// Whether some category drops the fraction of its code.
    pub fn truncates(&self) -> bool {
        self.codes.iter().any(|&codes| codes != Codes::Exact)
    }

    fn describe_by(&mut self, by_column: bool) {
        let last_slot = self.described.keys().last().map_or(0, |id| id.index());
        self.by_column = by_column;
        self.column_width =
            width_of(if by_column { self.described.len() - 1 } else { last_slot } as u64);
    }

    fn cost(&self, graph: &Graph, listed: bool) -> u64 {
        let mut lists = Bits::default();
        let mut code_bytes = 0;
        if self.by_column {
            self.append_columns(&mut lists);
            code_bytes += COLUMNS_CODE;
        }
        let tests: u64 = if listed {
            code_bytes += DICTIONARY_CODE;
            let (count, forks) = (graph.questions.len() as u64, graph.forks.len() as u64);
            count * u64::from(self.widest(graph)) + forks * u64::from(width_of(count - 1))
        } else {
            graph
                .forks
                .iter()
                .map(|fork| u64::from(self.width(&graph.questions[fork.question])))
                .sum()
        };
        8 * code_bytes as u64 + lists.len + tests
    }

    fn width(&self, question: &Question) -> u32 {
        let rest = match &question.form {
            Form::Above(_) => self.column(question).width,
            Form::Among(levels) => levels.len() as u32,
        };
        self.column_width + u32::from(self.is_missing.is_some()) + rest
    }

    fn widest(&self, graph: &Graph) -> u32 {
        graph.questions.iter().map(|question| self.width(question)).max().unwrap_or(1)
    }

    fn column(&self, question: &Question) -> Column {
        let index = question.feature.index();
        match self.least {
            Some(least) if !self.by_column => {
                Column { index, codes: None, least, width: self.cut_width }
            }
            _ => self.described[&question.feature],
        }
    }

    fn append(&self, question: &Question, bits: &mut Bits) {
        let column = self.column(question);
        bits.push(column.index as u64, self.column_width);
        if self.is_missing.is_some() {
            bits.push(question.missing_goes_right.into(), 1);
        }
        match &question.form {
            Form::Above(cut) => bits.push(cut.abs_diff(column.least), column.width),
            Form::Among(levels) => levels.iter().for_each(|&right| bits.push(right.into(), 1)),
        }
    }

    fn append_columns(&self, bits: &mut Bits) -> Columns {
        let columns = || self.described.values();
        let has_kinds = self.truncates() || (self.least.is_some() && !self.codes.is_empty());
        let base = |column: &Column| match column.codes {
            Some(_) => 0,
            None => column.least.abs_diff(self.least.unwrap_or(0)),
        };
        Columns {
            slots: bits.list(self.described.keys().map(|id| id.0.into())),
            widths: bits.list(columns().map(|column| column.width.into())),
            bases: bits.list(columns().map(base)),
            kinds: has_kinds.then(|| bits.list(columns().map(|column| kind(column.codes)))),
        }
    }

    fn append_dictionary(&self, graph: &Graph, bits: &mut Bits) -> Dictionary {
        let tests = List { at: bits.len, width: self.widest(graph) };
        for question in &graph.questions {
            self.append(question, bits);
            bits.push(0, tests.width - self.width(question));
        }
        Dictionary { tests, index_width: width_of(graph.questions.len() as u64 - 1) }
    }
}

impl Question {
    fn cut(&self) -> Option<i64> {
        match self.form {
            Form::Above(cut) => Some(cut),
            Form::Among(_) => None,
        }
    }
}

fn describe(features: &[Feature], graph: &Graph) -> BTreeMap<FeatureId, Column> {
    let mut spans: BTreeMap<FeatureId, (i64, i64)> = BTreeMap::new();
    for question in &graph.questions {
        let cut = question.cut().unwrap_or(0);
        let (least, greatest) = spans.entry(question.feature).or_insert((cut, cut));
        (*least, *greatest) = (cut.min(*least), cut.max(*greatest));
    }
    let column = |(index, (id, (least, greatest))): (usize, (FeatureId, (i64, i64)))| {
        let feature = &features[id.index()];
        let (codes, width) = match feature.kind {
            FeatureKind::Number { .. } => (None, width_of(greatest.abs_diff(least))),
            FeatureKind::Boolean { .. } => (Some(Codes::Exact), feature.level_count()),
            FeatureKind::Category { codes, .. } => (Some(codes), feature.level_count()),
        };
        (id, Column { index, codes, least, width })
    };
    spans.into_iter().enumerate().map(column).collect()
}

/// It is the same text in Rust and C.
fn missing_test(
    request: &Request<'_>,
    tested: impl ExactSizeIterator<Item = FeatureId>,
) -> Option<String> {
    let (input, tested_count) = (request.input, tested.len());
    let mut slots_by_band: IndexMap<[i64; 2], Vec<String>> = IndexMap::new();
    for id in tested {
        if let Some(band) = request.features[id.index()].missing_band {
            let keys = [band.low, band.high].map(|end| key(end, input));
            slots_by_band.entry(keys).or_default().push(format!("slot == {}", id.0));
        }
    }
    let in_band = |([low, high], slots): ([i64; 2], Vec<String>)| {
        let keys = if low == high {
            format!("key == {low}")
        } else {
            format!("key >= {low} && key <= {high}")
        };
        match slots.len() {
            all if all == tested_count => keys,
            1 => format!("{} && {keys}", slots[0]),
            _ => format!("({}) && {keys}", slots.join(" || ")),
        }
    };
    let infinity = key(f64::INFINITY, input);
    let is_nan = input.is_float().then(|| format!("key > {infinity} || key < -{infinity}"));
    let parts: Vec<String> =
        is_nan.into_iter().chain(slots_by_band.into_iter().map(in_band)).collect();
    match parts.as_slice() {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(format!("({})", parts.join(") || ("))),
    }
}
