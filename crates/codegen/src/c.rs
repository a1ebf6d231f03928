//! Compiles a model to C99 that is also C++.

use std::collections::HashMap;

use askama::Template;
use treecast_model::{Bounds, Codes, Feature, Link, MAX_REASONS, Model, REASON_SEPARATOR};

use crate::header::comment_json;
use crate::interface::{Enum, FieldKind, Levels};
use crate::literal::c_text;
use crate::narrow::{DECAY_BITS, SHARE_BITS};
use crate::packed::{List, Role, Scores, Table, kind};
use crate::program::{
    AnswerKind, Branches, Category, Choice, Explainer, Input, LineKind, Program, Source, Spelling,
    Syntax, Totals, missing_code, unseen_code,
};
use crate::{Error, Footprint, Generated, Interface, Language, Number, Options, Stamp};

const LINE_WIDTH: usize = 100;

/// Everything after the header. The cut-off is already in `model`.
pub(crate) fn generate(
    model: &Model,
    language: Language,
    stamp: &Stamp,
) -> Result<Generated, Error> {
    let options = &stamp.options;
    let interface = Interface::new(model, language, options)?;
    let (input, output) = (options.input_type.number(), options.output_type().number());
    let mut syntax = C { input, prefix: &interface.prefix, groups: HashMap::new() };
    let program = Program::new(model, &interface, language, options, &mut syntax)?;
    let mut groups: Vec<(&Group, &usize)> = syntax.groups.iter().collect();
    groups.sort_unstable_by_key(|&(_, number)| number);
    let inputs = Input::all(&program.model, &interface);
    let is_decoded = |name: &str| groups.iter().any(|(group, _)| group.category == name);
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
        input: input.c(),
        output: output.c(),
        total: program.total.c(),
        has_nan: input.is_float(),
        uses_floats: input.is_float() || output.is_float(),
        uses_double: [input, output].contains(&Number::F64),
        is_small: options.is_for_small_target(),
    };
    Ok(Generated { text: program.header() + &file.render()? + "\n", notes: program.notes() })
}

pub(crate) fn footprint(model: &Model, options: &Options) -> Result<Option<Footprint>, Error> {
    let interface = Interface::new(model, Language::CHeader, options)?;
    let input = options.input_type.number();
    let mut syntax = C { input, prefix: &interface.prefix, groups: HashMap::new() };
    Ok(Program::new(model, &interface, Language::CHeader, options, &mut syntax)?.footprint)
}

struct C<'a> {
    input: Number,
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
        self.input.c_literal(value)
    }

    /// C++20 deprecates comparing an enum with a floating-point value, hence the cast.
    fn code(&self, levels: &Levels, code: u32) -> String {
        let cast =
            if self.input.is_float() { format!("({})", self.input.c()) } else { String::new() };
        cast + &levels.known.variants[code as usize]
    }

    fn nan_test(&self, x: &str, is_nan: bool) -> String {
        format!("{x} {} {x}", if is_nan { "!=" } else { "==" })
    }

    fn negated(&self, x: &str, opposite: &str, cut: &str) -> Option<String> {
        Some(format!("!({x} {opposite} {cut})"))
    }

    /// gcc warns of a comparison that the type makes always true.
    fn between(&self, x: &str, band: Bounds) -> String {
        let (low, high) = (self.input(band.low), self.input(band.high));
        match self.input.range() {
            Some(range) if range.low == band.low => format!("({x} <= {high})"),
            Some(range) if range.high == band.high => format!("({x} >= {low})"),
            _ => format!("({x} >= {low} && {x} <= {high})"),
        }
    }

    fn in_group(&mut self, x: &str, levels: &Levels, group: &[&str]) -> String {
        let variants = group.iter().map(|&variant| variant.into()).collect();
        let (group, next) =
            (Group { category: levels.known.name.clone(), variants }, self.groups.len());
        format!("{}group_{}_has({x})", self.prefix, self.groups.entry(group).or_insert(next))
    }
}

impl Syntax for C<'_> {
    fn literal(&self, value: f64, number: Number) -> String {
        number.c_literal(value)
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
    /// The names of the three types of number.
    input: &'static str,
    output: &'static str,
    total: &'static str,
    has_nan: bool,
    uses_floats: bool,
    uses_double: bool,
    /// Whether the target may be an AVR, which copies every plain table into its RAM.
    is_small: bool,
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

    fn booleans(&self) -> Vec<&Input<'_>> {
        self.inputs.iter().filter(|input| *input.kind == FieldKind::Boolean).collect()
    }

    fn has_missing_boolean(&self) -> bool {
        self.booleans().iter().any(|input| input.can_be_missing)
    }

    /// What a slot of `feature` holds for a missing value.
    fn missing(&self, feature: &Feature) -> String {
        let code = missing_code(feature, self.syntax.input);
        code.map_or_else(|| format!("{}missing()", self.m), |code| self.syntax.input(code))
    }

    fn unseen(&self, feature: &Feature) -> String {
        self.syntax.input(unseen_code(feature))
    }

    /// The slots that no field of the typed interface fills.
    fn idle_slots(&self) -> Vec<&String> {
        let mut filled = self.inputs.iter().map(|input| input.slot).peekable();
        self.interface
            .slots
            .iter()
            .filter(|slot| filled.next_if_eq(&slot.as_str()).is_none())
            .collect()
    }

    /// The length of an array with a place for each slot. C has no empty array.
    fn slot_count(&self) -> String {
        if self.model.features.is_empty() {
            "1".into()
        } else {
            format!("{}FEATURE_COUNT", self.big_m)
        }
    }

    /// Whether ISO C lets a compiler refuse one of `texts`.
    fn has_long_text(&self, texts: &[String]) -> bool {
        texts.iter().any(|text| text.len() > 4095)
    }

    fn bytes(&self, table: &Table) -> String {
        let lines =
            table.bytes.chunks(24).map(|line| line.iter().map(u8::to_string).collect::<Vec<_>>());
        lines.map(|line| format!("\n    {},", line.join(","))).collect()
    }

    /// The arguments that find `list` in its table.
    fn place(&self, list: &List) -> String {
        format!("{}, {}", list.at, list.width)
    }

    /// What adds `least` to a field of the type `number`, wrapping as unsigned numbers do.
    fn plus(&self, least: &i64, number: Number) -> String {
        if *least == 0 { String::new() } else { format!(" + (u{}){least}", number.c()) }
    }

    /// The type in which a packed table compares inputs.
    fn key(&self) -> Number {
        if self.syntax.input == Number::F64 { Number::I64 } else { Number::I32 }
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
