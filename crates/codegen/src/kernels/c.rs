//! Spells a plan's tables in C, for the templates that hold the kernels.

use std::fmt::{Display, Write};

use askama::Template;
use treecast_engine::kernel::across::{Across, CHUNK, LINES, NEVER, TREES};
use treecast_engine::kernel::key::{Column, Reading};
use treecast_engine::kernel::paths::{GROUP, LANES, Pace};
use treecast_engine::kernel::rank::{BUNCH, Ranking, TOP_LEVELS};
use treecast_engine::kernel::sweep::{Below, SET_STEP, SET_WINDOW, Sweep, Top};
use treecast_engine::kernel::walk::Forest;
use treecast_engine::{Plan, Sizes};
use treecast_model::Precision;

use super::Request;
use crate::literal::c_type;

const LINE_WIDTH: usize = 100;
const BYTES_PER_LINE: usize = 24;
const NODES_PER_STRING: usize = 16;

#[derive(Template)]
#[template(path = "c/kernels/all.h")]
pub(super) struct Source<'a> {
    forest: Forest<'a>,
    sweep: Option<Sweep<'a>>,
    across: Option<Across<'a>>,
    sizes: Sizes,
    single_tree: bool,
    /// Whether the function for one row is wanted.
    row: bool,
    avx512: bool,
    /// The prefix of the functions that the rest of the file calls.
    prefix: &'a str,
    /// The prefixes of the kernels' own functions and macros.
    k: String,
    big_k: String,
    precision: Precision,
    /// The types of a slot, of a sum and of a sum's bits.
    input: &'static str,
    sum: &'static str,
    word: &'static str,
}

impl<'a> Source<'a> {
    pub fn new(request: &Request<'a>, plan: &'a Plan, row: bool) -> Self {
        let (precision, k) = (request.model.sum.precision, format!("{}kernel_", request.prefix));
        Self {
            forest: plan.forest(),
            sweep: plan.sweep(),
            across: plan.across(),
            sizes: plan.sizes(),
            single_tree: request.trees.len() == 1,
            row,
            avx512: !request.options.no_avx512,
            prefix: request.prefix,
            big_k: k.to_ascii_uppercase(),
            k,
            precision,
            input: c_type(request.options.input_type.precision()),
            sum: c_type(precision),
            word: if precision == Precision::F64 { "uint64_t" } else { "uint32_t" },
        }
    }

    /// Declares `room` for this many words of keys.
    fn room(&self, words: &usize) -> String {
        match words >> usize::from(self.forest.sets) {
            0 => format!("{}key *room = NULL;", self.k),
            keys => format!("{}key room[{keys}];", self.k),
        }
    }

    /// The most rows that are walked together.
    fn part(&self) -> usize {
        match self.sizes.block_keys {
            0 => self.sizes.block,
            words => words / self.forest.key_words(),
        }
    }

    /// The arguments that give the pace from the roots.
    fn pace(&self) -> String {
        format!("{}, {}", self.forest.pace.steps, u8::from(self.forest.pace.stragglers))
    }

    /// How many vectors of `width` rows a sweep may take in step, the most first.
    fn passes(&self, width: &usize) -> impl Iterator<Item = usize> {
        let (most, least) = (self.sizes.block.next_multiple_of(BUNCH) / width, BUNCH / width);
        [8, 4, 2, 1].into_iter().filter(move |count| (least..=most).contains(count))
    }

    /// The initialiser of the loops for `set`. Its search and its adding start with `own`.
    fn loops(&self, set: &str, own: &str) -> String {
        let k = &self.k;
        let cross = self.across.map(|_| format!(", {k}{set}_cross")).unwrap_or_default();
        format!("{{{k}{own}search, {k}{own}add_values,\n        {k}{set}_sweep{cross}}}")
    }

    /// Defines a table that can be read as `bytes`, or as little-endian `words` of this type.
    ///
    /// A string builds many times faster than numbers do. Lists of 64-bit numbers are worse still:
    /// gcc hashes their low halves, so cuts that came from f32 take it quadratic time.
    fn table(&self, name: &str, word: &str, bytes: &[u8]) -> String {
        let (Self { k, big_k, .. }, size) = (self, bytes.len());
        let mut text = format!(
            "static const union {{\n    uint8_t bytes[{size} + 1];\n    \
             {word} words[{size} / sizeof({word}) + 1];\n}} {k}{name} {big_k}ALIGNED = {{"
        );
        push_string(&mut text, bytes);
        text + "\n};"
    }

    fn column(&self, column: &Column) -> String {
        let Column { slot, reading, levels, window, top, band, missing } = *column;
        let mut fields = vec![slot.to_string()];
        if self.forest.sets {
            let reading = match reading {
                Reading::Number => 0,
                Reading::Code => 1,
                Reading::Truncated => 2,
                Reading::TruncatedF32 => 3,
            };
            fields.extend([reading, levels].map(|number| number.to_string()));
            fields.push(window.map_or("UINT32_MAX".into(), |first| first.to_string()));
        }
        if self.forest.bands {
            fields.extend([band.0, band.1].map(hex));
        }
        fields.extend([top, missing].map(hex));
        format!("{{{}}}", fields.join(", "))
    }

    fn columns(&self) -> String {
        list(self.forest.columns.iter().map(|column| self.column(column)))
    }

    /// The bits of the sums whose bytes these are.
    fn words(&self, bytes: &[u8]) -> String {
        match self.precision {
            Precision::F64 => {
                list(bytes.as_chunks().0.iter().map(|&word| hex(u64::from_le_bytes(word))))
            }
            Precision::F32 => {
                list(bytes.as_chunks().0.iter().map(|&word| hex(u32::from_le_bytes(word).into())))
            }
        }
    }

    fn rankings(&self, rankings: &[Ranking]) -> String {
        list(rankings.iter().map(|ranking| {
            format!("{{{}, {}, {}}}", self.column(&ranking.column), ranking.cuts, ranking.depth)
        }))
    }

    fn categories(&self, across: &Across<'_>) -> String {
        let entry =
            |(column, first): &(Column, u32)| format!("{{{}, {first}}}", self.column(column));
        list(across.categories.iter().map(entry))
    }
}

/// Adds a string literal, on lines of its own.
fn push_string(text: &mut String, bytes: &[u8]) {
    for line in bytes.chunks(BYTES_PER_LINE) {
        *text += "\n    \"";
        for &byte in line {
            let digits = [byte >> 6, byte >> 3 & 7, byte & 7].map(|digit| b'0' + digit);
            let zeros = usize::from(byte < 64) + usize::from(byte < 8);
            text.push('\\');
            text.extend(digits[zeros..].iter().map(|&digit| char::from(digit)));
        }
        text.push('"');
    }
}

/// The nodes as strings. The last byte of each is the top of a node's number, so it is 0 in a table
/// of under 256 MB. That leaves room for the terminator, on which C++ insists.
fn nodes(forest: &Forest<'_>) -> String {
    let mut text = String::new();
    for bytes in forest.nodes.chunks(NODES_PER_STRING).map(<[_]>::as_flattened) {
        let last = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0);
        push_string(&mut text, &bytes[..=last]);
        text.push(',');
    }
    text
}

fn start(forest: &Forest<'_>) -> String {
    list(forest.start.iter().copied().map(hex))
}

fn tops(sweep: &Sweep<'_>) -> String {
    list(sweep.tops.iter().map(|&Top { steps, sets, exits, values, below }| {
        let (below, pace) = match below {
            Below::Nothing => (0, Pace { steps: 0, stragglers: false }),
            Below::Twigs(pace) => (1, pace),
            Below::Nodes(pace) => (2, pace),
        };
        let ranges = [steps.0, steps.1 - steps.0, sets, exits, values.0, values.1 - values.0];
        let rest = [pace.steps, pace.stragglers.into(), below];
        let fields: Vec<String> = ranges.iter().chain(&rest).map(u32::to_string).collect();
        format!("{{{}}}", fields.join(","))
    }))
}

fn searches_deeply(sweep: &Sweep<'_>) -> bool {
    sweep.rankings.iter().chain(sweep.twig_rankings).any(|ranking| ranking.depth > TOP_LEVELS)
}

fn walks_nodes(sweep: &Sweep<'_>) -> bool {
    sweep.tops.iter().any(|top| matches!(top.below, Below::Nodes(_)))
}

fn numbers(numbers: &[[u8; 4]]) -> String {
    list(numbers.iter().copied().map(u32::from_le_bytes))
}

/// A hexadecimal literal takes an unsigned type if it needs one.
fn hex(word: u64) -> String {
    if word < 10 { word.to_string() } else { format!("{word:#x}") }
}

/// The inside of an initialiser, in full lines.
fn list(items: impl IntoIterator<Item: Display>) -> String {
    let (mut text, mut line_start) = (String::from("   "), 0);
    for item in items {
        let end = text.len();
        write!(text, " {item},").expect("writing to a string");
        if text.len() - line_start > LINE_WIDTH && end - line_start > 3 {
            text.insert_str(end, "\n   ");
            line_start = end + 1;
        }
    }
    text
}
