//! Compiles a model to the items of a Rust module.

use std::collections::HashSet;

use askama::Template;
use treecast_model::{Bounds, Codes, Feature, Link, MAX_REASONS, Model, REASON_SEPARATOR};

use crate::header::comment_json;
use crate::interface::{Enum, FieldKind, Levels};
use crate::literal::rust_text;
use crate::narrow::{DECAY_BITS, SHARE_BITS};
use crate::packed::{List, Role, Scores, Table, kind};
use crate::program::{
    AnswerKind, Branches, Category, Choice, Explainer, Input, LineKind, Program, Source, Spelling,
    Syntax, Totals, missing_code, unseen_code,
};
use crate::{Error, Generated, Interface, Language, Number, Options};

/// Everything after the header. The cut-off is already in `model`.
pub(crate) fn generate(model: &Model, options: &Options) -> Result<Generated, Error> {
    let interface = Interface::new(model, Language::Rust, options)?;
    let mut syntax = Rust { input: options.input_type.number(), decoded: HashSet::new() };
    let program = Program::new(model, &interface, Language::Rust, options, &mut syntax)?;
    let inputs = Input::all(&program.model, &interface);
    let module = Module {
        model: &program.model,
        program: &program,
        interface: &interface,
        categories: Category::among(&inputs, |name| syntax.decoded.contains(name)),
        inputs,
        syntax: &syntax,
        input: syntax.input.rust(),
        output: program.output.rust(),
        total: program.total.rust(),
        has_nan: syntax.input.is_float(),
        has_band: program.model.features.iter().any(|feature| feature.missing_band.is_some()),
    };
    let mut text = program.header() + &format(&module.render()?)?;
    // Kernels come formatted, with comments that formatting would drop.
    if !program.kernels.source.is_empty() {
        text = format!("{text}\n{}\n", program.kernels.source.trim());
    }
    Ok(Generated { text, notes: program.notes() })
}

/// Formats items, each after a blank line. prettyplease would leave none.
fn format(source: &str) -> Result<String, Error> {
    let mut file = syn::parse_file(source).map_err(|error| Error::Syntax(error.to_string()))?;
    let mut text = String::new();
    for item in std::mem::take(&mut file.items) {
        file.items = vec![item];
        let item = prettyplease::unparse(&file);
        text.push('\n');
        text += &item.replace("}\n    ///", "}\n\n    ///").replace(";\n    ///", ";\n\n    ///");
    }
    Ok(text)
}

struct Rust {
    input: Number,
    /// The enums whose `from_code` is called.
    decoded: HashSet<String>,
}

impl Spelling for Rust {
    fn slot(&self, constant: &str) -> String {
        format!("row[slot::{constant}]")
    }

    fn input(&self, value: f64) -> String {
        self.input.rust_literal(value)
    }

    fn code(&self, levels: &Levels, code: u32) -> String {
        format!("{}::{}.code()", levels.known.name, levels.known.variants[code as usize])
    }

    fn nan_test(&self, x: &str, is_nan: bool) -> String {
        format!("{}{x}.is_nan()", if is_nan { "" } else { "!" })
    }

    /// clippy objects to a negated comparison, and the compiler makes one test of the long form.
    fn negated(&self, _: &str, _: &str, _: &str) -> Option<String> {
        None
    }

    fn between(&self, x: &str, band: Bounds) -> String {
        format!("({}..={}).contains(&{x})", self.input(band.low), self.input(band.high))
    }

    fn in_group(&mut self, x: &str, levels: &Levels, group: &[&str]) -> String {
        let name = &levels.known.name;
        self.decoded.insert(name.clone());
        let patterns: Vec<String> = group.iter().map(|level| format!("{name}::{level}")).collect();
        format!("matches!({name}::from_code({x}), {})", patterns.join(" | "))
    }
}

impl Syntax for Rust {
    fn literal(&self, value: f64, number: Number) -> String {
        number.rust_literal(value)
    }

    fn class(&self, classes: &Enum, code: usize) -> String {
        format!("{}::{}", classes.name, classes.variants[code])
    }
}

#[derive(Template)]
#[template(path = "rust/module.rs")]
struct Module<'a> {
    model: &'a Model,
    program: &'a Program,
    interface: &'a Interface,
    inputs: Vec<Input<'a>>,
    categories: Vec<Category<'a>>,
    syntax: &'a Rust,
    /// The names of the three types of number.
    input: &'static str,
    output: &'static str,
    total: &'static str,
    has_nan: bool,
    has_band: bool,
}

/// A tree as one expression.
#[derive(Template)]
#[template(path = "rust/branches.rs")]
struct Body<'a> {
    branches: &'a Branches,
    gives_array: bool,
}

impl Module<'_> {
    fn body<'b>(&self, branches: &'b Branches, gives_array: bool) -> Body<'b> {
        Body { branches, gives_array }
    }

    /// The parameter of a function whose body is `branches`.
    fn row_for(&self, branches: &Branches) -> String {
        let unused = if branches.reads_row() { "" } else { "_" };
        format!("{unused}row: &[{}; FEATURE_COUNT]", self.input)
    }

    fn result(&self, kind: &AnswerKind) -> String {
        match kind.count() {
            Some(count) => format!("[{}; {count}]", self.output),
            None if self.model.target.is_classification() => "u32".into(),
            None => self.output.into(),
        }
    }

    /// What a kernel finds for one row, and a value of that type to fill a buffer with.
    fn core(&self) -> (String, &'static str) {
        match self.program.scoring {
            Some(_) => (format!("[{}; SCORE_COUNT]", self.total), "[0.0; SCORE_COUNT]"),
            None => ("u32".into(), "0"),
        }
    }

    /// Converts each element of an array, when it follows the array.
    fn map(&self, from: &str, to: &str) -> &'static str {
        match (from, to) {
            ("f32", "f64") => ".map(f64::from)",
            ("f64", "f32") => ".map(|wide| wide as f32)",
            _ => "",
        }
    }

    /// The lints that a tree as if/else may trip through no fault of its own.
    fn tree_lints(&self) -> String {
        let lints = [
            (!self.has_nan, "clippy::absurd_extreme_comparisons"),
            (self.has_nan || self.program.output.is_float(), "clippy::approx_constant"),
            (self.has_band, "clippy::double_comparisons"),
            (true, "clippy::if_same_then_else"),
        ];
        Vec::from_iter(lints.into_iter().filter_map(|(trips, lint)| trips.then_some(lint)))
            .join(", ")
    }

    /// What a slot of `feature` holds for a missing value.
    fn missing(&self, feature: &Feature) -> String {
        let code = missing_code(feature, self.syntax.input);
        code.map_or_else(|| format!("{}::NAN", self.input), |code| self.syntax.input(code))
    }

    fn unseen(&self, feature: &Feature) -> String {
        self.syntax.input(unseen_code(feature))
    }

    /// What a caller must know of a number's field, to follow its name.
    fn number_notes(&self, field: &Input<'_>) -> String {
        let scale = self.program.inputs.slots[field.id.index()].scale;
        let scale = if scale == 1.0 { String::new() } else { format!(" times {scale}") };
        match field.can_be_missing {
            true if self.has_nan => ", or NaN if it is missing".into(),
            true => format!("{scale}, or {} if it is missing", self.missing(field.feature)),
            false => scale,
        }
    }

    /// The score that a packed table's `tree` adds to, unless its leaves say.
    fn score_of_tree(&self, table: &Table) -> Option<String> {
        match table.scores {
            Scores::Only(score) => Some(score.to_string()),
            Scores::ByTree(list) => Some(format!("item({}, tree) as usize", self.place(&list))),
            Scores::ByCode(_) => None,
        }
    }

    /// A byte string, which compiles many times faster than an array.
    fn bytes(&self, table: &Table) -> String {
        let escaped =
            |line: &[u8]| line.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
        let lines: String =
            table.bytes.chunks(22).map(|line| format!("\\\n        {}", escaped(line))).collect();
        format!("b\"{lines}\"")
    }

    /// The arguments that find `list` in its table.
    fn place(&self, list: &List) -> String {
        format!("{}, {}", list.at, list.width)
    }

    /// The type in which a packed table compares inputs.
    fn key(&self) -> Number {
        if self.syntax.input == Number::F64 { Number::I64 } else { Number::I32 }
    }

    fn text(&self, text: &str) -> String {
        rust_text(text)
    }

    /// A name as a Markdown code span, inside which nothing is markup.
    fn code_span(&self, name: &str) -> String {
        let quoted = comment_json(name).replace('`', "\\u0060");
        let bare = &quoted[1..quoted.len() - 1];
        format!("`{}`", if bare.trim().is_empty() { &quoted } else { bare })
    }

    /// The lints that an enum named by the data would trip, each after a comma.
    fn naming_lints(&self, named: &Enum) -> String {
        let Enum { name, variants } = named;
        let all_share = |end: fn(&str) -> Option<char>| {
            variants.len() > 2 && variants.iter().all(|other| end(other) == end(&variants[0]))
        };
        let mut all = variants.iter().map(String::as_str).chain(["Missing", "Unseen"]);
        let repeats = all.any(|other| other.starts_with(name) || other.ends_with(name))
            || all_share(|variant| variant.chars().next())
            || all_share(|variant| variant.chars().last());
        let is_acronym = |name: &String| name.len() > 2 && name.chars().all(char::is_uppercase);
        let shouts = variants.iter().chain([name]).any(is_acronym);
        let lints =
            [(repeats, ", clippy::enum_variant_names"), (shouts, ", clippy::upper_case_acronyms")];
        lints.into_iter().filter_map(|(trips, lint)| trips.then_some(lint)).collect()
    }
}
