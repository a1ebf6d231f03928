//! Compiles a model to the items of a Rust module.

use std::collections::HashSet;

use askama::Template;
use treecast_model::{Bounds, Codes, Link, Model, Precision};

use crate::header::comment_json;
use crate::interface::{Enum, FieldKind, Levels};
use crate::literal::{rust_float, rust_text, rust_type};
use crate::program::{
    AnswerKind, Branches, Category, Choice, Exp, Input, LineKind, Program, Source, Spelling, Syntax,
};
use crate::{Error, Generated, Interface, Language, Options};

/// Everything after the header. The cut-off is already in `model`.
pub(crate) fn generate(model: &Model, options: &Options) -> Result<Generated, Error> {
    let interface = Interface::new(model, Language::Rust, options)?;
    let mut syntax = Rust { input: options.input_type.precision(), decoded: HashSet::new() };
    let program = Program::new(model, &interface, Language::Rust, options, &mut syntax)?;
    let inputs = Input::all(&program.model, &interface);
    let module = Module {
        model: &program.model,
        program: &program,
        interface: &interface,
        categories: Category::among(&inputs, |name| syntax.decoded.contains(name)),
        inputs,
        syntax: &syntax,
        input: rust_type(syntax.input),
        output: rust_type(options.output_type().precision()),
        total: rust_type(model.sum.precision),
        exp: Exp::new(),
    };
    let mut text = program.tolerances(options) + &format(&module.render()?)?;
    // Kernels come formatted, with comments that formatting would drop.
    if !program.kernels.source.is_empty() {
        text = format!("{text}\n{}\n", program.kernels.source.trim());
    }
    Ok(Generated { text, notes: Vec::new() })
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
    input: Precision,
    /// The enums whose `from_code` is called.
    decoded: HashSet<String>,
}

impl Spelling for Rust {
    fn slot(&self, constant: &str) -> String {
        format!("row[slot::{constant}]")
    }

    fn input(&self, value: f64) -> String {
        rust_float(value, self.input)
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

    fn within(&self, x: &str, band: Bounds) -> String {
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
    fn float(&self, value: f64, precision: Precision) -> String {
        rust_float(value, precision)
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
    /// The names of the three floating-point types.
    input: &'static str,
    output: &'static str,
    total: &'static str,
    exp: Exp,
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
