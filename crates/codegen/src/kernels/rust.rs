//! Spells a plan's tables in Rust, beside the source of the engine's own kernels.

use askama::Template;
use treecast_engine::kernel::across::Across;
use treecast_engine::kernel::key::Column;
use treecast_engine::kernel::rank::Ranking;
use treecast_engine::kernel::sweep::{Sweep, Top};
use treecast_engine::kernel::walk::Forest;
use treecast_engine::kernel::{self, Module};
use treecast_engine::{Plan, Sizes};

use super::Request;
use crate::literal::rust_type;

const BYTES_PER_LINE: usize = 32;

#[derive(Template)]
#[template(path = "rust/kernels/all.rs")]
pub(super) struct Source<'a> {
    forest: Forest<'a>,
    sweep: Option<Sweep<'a>>,
    across: Option<Across<'a>>,
    sizes: Sizes,
    single_tree: bool,
    /// Whether the function for one row is wanted.
    row: bool,
    modules: Vec<&'static Module>,
    /// The types of a slot and of a sum.
    input: &'static str,
    sum: &'static str,
}

impl<'a> Source<'a> {
    pub fn new(request: &Request<'_>, plan: &'a Plan, row: bool) -> Self {
        let wanted = |module: &&Module| {
            plan.sweep().is_some() && !(request.options.no_avx512 && module.name == "avx512")
        };
        let sweep_modules = kernel::SWEEP_MODULES.iter().filter(wanted);
        Self {
            forest: plan.forest(),
            sweep: plan.sweep(),
            across: plan.across(),
            sizes: plan.sizes(),
            single_tree: request.trees.len() == 1,
            row,
            modules: kernel::WALK_MODULES.iter().chain(sweep_modules).collect(),
            input: rust_type(request.options.input_type.precision()),
            sum: rust_type(request.model.sum.precision),
        }
    }

    fn byte_tables(&self) -> Vec<(&'static str, &'a [u8])> {
        let Forest { nodes, vectors, .. } = self.forest;
        let mut tables = vec![("NODES", nodes.as_flattened()), ("VECTORS", vectors)];
        if let Some(Sweep { cuts, steps, sets, exits, twigs, values, .. }) = self.sweep {
            tables.extend([
                ("CUTS", cuts.as_flattened()),
                ("STEPS", steps.as_flattened()),
                ("SETS", sets.as_flattened()),
                ("EXITS", exits.as_flattened()),
                ("TWIGS", twigs.as_flattened()),
                ("VALUES", values),
            ]);
        }
        if let Some(Across { chunks, verdicts, firsts, .. }) = self.across {
            tables.extend([
                ("CHUNKS", chunks.as_flattened().as_flattened().as_flattened()),
                ("VERDICTS", verdicts.as_flattened()),
                ("FIRSTS", firsts.as_flattened()),
            ]);
        }
        tables
    }
}

/// A module's opening comment, as one to put before it. `include!` allows no inner comments.
fn docs(module: &Module) -> String {
    let lines = module.source.lines().map_while(|line| line.strip_prefix("//!"));
    lines.map(|line| format!("    ///{line}")).collect::<Vec<_>>().join("\n")
}

/// The rest of a module, indented.
fn body(module: &Module) -> String {
    let lines = module.source.lines().skip_while(|line| line.starts_with("//!") || line.is_empty());
    let indent =
        |line: &str| if line.is_empty() { String::new() } else { format!("        {line}") };
    lines.map(indent).collect::<Vec<_>>().join("\n")
}

fn column(column: &Column) -> String {
    let Column { slot, reading, levels, window, top, band: (start, span), missing } = column;
    format!(
        "Column {{ slot: {slot}, reading: Reading::{reading:?}, levels: {levels}, \
         window: {window:?}, top: {top:#x}, band: ({start:#x}, {span:#x}), missing: {missing:#x} }}"
    )
}

fn top(top: &Top) -> String {
    format!("{top:?}").replace("below: ", "below: Below::")
}

fn rankings(name: &str, rankings: &[Ranking]) -> String {
    let mut text = format!("static {name}: [Ranking; {}] = [\n", rankings.len());
    for Ranking { column: source, cuts, depth } in rankings {
        let column = column(source);
        text += &format!("        Ranking {{ column: {column}, cuts: {cuts}, depth: {depth} }},\n");
    }
    text + "    ];"
}

/// Only letters stand for themselves, so that no table can spell a comment or a keyword.
fn byte_string(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let mut text = String::from("b\"");
    for line in bytes.chunks(BYTES_PER_LINE) {
        text += "\\\n        ";
        for &byte in line {
            match byte {
                0 => text += "\\0",
                b'A'..=b'Z' => text.push(byte.into()),
                _ => text.extend(['\\', 'x', digit(byte / 16), digit(byte % 16)]),
            }
        }
    }
    text + "\""
}
