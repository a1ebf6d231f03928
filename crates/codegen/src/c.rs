//! Compiles a model to C99 that is also C++.

use std::collections::HashMap;

use askama::Template;
use treecast_model::{Bounds, Codes, Link, Model, Precision};

use crate::header::comment_json;
use crate::interface::{Enum, FieldKind, Levels};
use crate::literal::{c_float, c_text, c_type};
use crate::program::{
    AnswerKind, Branches, Category, Choice, Exp, Input, LineKind, Program, Scoring, Source,
    Spelling, Syntax,
};
use crate::{Error, Generated, Interface, Language, Stamp};

const LINE_WIDTH: usize = 100;

/// Everything after the header. The cut-off is already in `model`.
pub(crate) fn generate(
    model: &Model,
    language: Language,
    stamp: &Stamp,
) -> Result<Generated, Error> {
    let options = &stamp.options;
    let interface = Interface::new(model, language, options)?;
    let (input, output) = (options.input_type.precision(), options.output_type().precision());
    let mut syntax = C { input, prefix: &interface.prefix, groups: HashMap::new() };
    let program = Program::new(model, &interface, language, options, &mut syntax)?;
    let mut groups: Vec<(&Group, &usize)> = syntax.groups.iter().collect();
    groups.sort_unstable_by_key(|&(_, number)| number);
    let inputs = Input::all(&program.model, &interface);
    let is_decoded = |name: &str| groups.iter().any(|(group, _)| group.category == name);
    let sums_doubles = |scoring: &Scoring| {
        scoring.has_link() || scoring.shared_score || model.sum.precision == Precision::F64
    };
    let file = File {
        model: &program.model,
        program: &program,
        interface: &interface,
        categories: Category::among(&inputs, is_decoded),
        inputs,
        groups,
        syntax: &syntax,
        m: &interface.prefix,
        big_m: interface.prefix.to_ascii_uppercase(),
        is_header: language == Language::CHeader,
        public: if language == Language::CHeader { "static inline " } else { "" },
        fingerprint: stamp.fingerprint.to_ascii_uppercase(),
        input: c_type(input),
        output: c_type(output),
        total: c_type(model.sum.precision),
        exp: Exp::new(),
        uses_double: [input, output].contains(&Precision::F64)
            || program.scoring.as_ref().is_some_and(sums_doubles),
    };
    Ok(Generated { text: program.tolerances(options) + &file.render()? + "\n", notes: Vec::new() })
}

struct C<'a> {
    input: Precision,
    prefix: &'a str,
    /// Each set of levels that a test names, with the number of its function.
    groups: HashMap<Group, usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct Group {
    category: String,
    variants: Vec<String>,
}

impl Spelling for C<'_> {
    fn slot(&self, constant: &str) -> String {
        format!("row[{constant}]")
    }

    fn input(&self, value: f64) -> String {
        c_float(value, self.input)
    }

    /// C++20 deprecates comparing an enum with a floating-point value, hence the cast.
    fn code(&self, levels: &Levels, code: u32) -> String {
        format!("({}){}", c_type(self.input), levels.known.variants[code as usize])
    }

    fn nan_test(&self, x: &str, is_nan: bool) -> String {
        format!("{x} {} {x}", if is_nan { "!=" } else { "==" })
    }

    fn negated(&self, x: &str, opposite: &str, cut: &str) -> Option<String> {
        Some(format!("!({x} {opposite} {cut})"))
    }

    fn within(&self, x: &str, band: Bounds) -> String {
        format!("({x} >= {} && {x} <= {})", self.input(band.low), self.input(band.high))
    }

    fn in_group(&mut self, x: &str, levels: &Levels, group: &[&str]) -> String {
        let variants = group.iter().map(|&variant| variant.into()).collect();
        let (group, next) =
            (Group { category: levels.known.name.clone(), variants }, self.groups.len());
        format!("{}group_{}_has({x})", self.prefix, self.groups.entry(group).or_insert(next))
    }
}

impl Syntax for C<'_> {
    fn float(&self, value: f64, precision: Precision) -> String {
        c_float(value, precision)
    }

    fn class(&self, classes: &Enum, code: usize) -> String {
        classes.variants[code].clone()
    }
}

#[derive(Template)]
#[template(path = "c/file.c")]
struct File<'a> {
    model: &'a Model,
    program: &'a Program,
    interface: &'a Interface,
    inputs: Vec<Input<'a>>,
    categories: Vec<Category<'a>>,
    groups: Vec<(&'a Group, &'a usize)>,
    syntax: &'a C<'a>,
    /// The prefix of functions and types, and that of constants.
    m: &'a str,
    big_m: String,
    is_header: bool,
    /// What a public function's definition opens with.
    public: &'static str,
    fingerprint: String,
    /// The names of the three floating-point types.
    input: &'static str,
    output: &'static str,
    total: &'static str,
    uses_double: bool,
    exp: Exp,
}

/// A tree as statements that return its answer, or write it to `out`.
#[derive(Template)]
#[template(path = "c/branches.c")]
struct Body<'a> {
    branches: &'a Branches,
    gives_array: bool,
}

impl Body<'_> {
    fn indent(&self, depth: &usize) -> String {
        "    ".repeat(depth + 1)
    }
}

impl File<'_> {
    fn body<'b>(&self, branches: &'b Branches, gives_array: bool) -> Body<'b> {
        Body { branches, gives_array }
    }

    /// The type of each value of an answer.
    fn element(&self, kind: &AnswerKind) -> &'static str {
        let is_class = *kind == AnswerKind::Prediction && self.model.target.is_classification();
        if is_class { "int32_t" } else { self.output }
    }

    /// The cast that a value of type `from` needs to become one of type `to`.
    fn cast(&self, from: &str, to: &str) -> String {
        if from == to { String::new() } else { format!("({to})") }
    }

    fn has_boolean(&self) -> bool {
        self.inputs.iter().any(|input| *input.kind == FieldKind::Boolean)
    }

    fn text(&self, text: &str) -> String {
        c_text(text)
    }

    fn quoted(&self, name: &str) -> String {
        comment_json(name)
    }

    /// The names as an initialiser, for a table inside a function.
    fn names(&self, names: impl IntoIterator<Item: AsRef<str>>) -> String {
        initialiser(names.into_iter().map(|name| c_text(name.as_ref())))
    }

    fn list(&self, values: &[String]) -> String {
        initialiser(values.iter().cloned())
    }

    /// Every leaf's values, one leaf after another.
    fn flat(&self, table: &[Vec<String>]) -> String {
        initialiser(table.iter().flatten().cloned())
    }
}

/// Braces around `items`, which get lines of their own if they are long.
fn initialiser(items: impl Iterator<Item = String>) -> String {
    const INDENT: &str = "        ";
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if INDENT.len() + line.len() + item.len() + 3 <= LINE_WIDTH => {
                *line += &format!(", {item}");
            }
            _ => lines.push(item),
        }
    }
    match lines.as_slice() {
        [line] if line.len() <= LINE_WIDTH / 2 => format!("{{{line}}}"),
        _ => format!("{{\n{INDENT}{},\n    }}", lines.join(&format!(",\n{INDENT}"))),
    }
}
