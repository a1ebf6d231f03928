//! The names that generated Rust and C give to a model's features, levels and classes.
//!
//! Names are claimed in schema order, so a retrained model that only appends keeps the old ones.

pub(crate) mod names;

use treecast_model::{Feature, FeatureId, FeatureKind, Model};

use crate::{Error, Inputs, Language, Options};
use names::{C_KEYWORDS, Case, RUST_KEYWORDS, Scope, leading_words, words};

/// The types that generated Rust names without a path.
const RUST_TYPES: &str = "Features Explanation Option Fn";

/// What follows the prefix in the symbols that every C file may hold.
const C_SYMBOLS: &str = "\
    features features_to_row class class_name class_from_name boolean missing \
    is_named predict predict_proba predict_row predict_batch proba_row proba_batch margin_row \
    margin_batch prediction_from proba_from margin_from score link leaf_row leaf_block \
    totals_row totals_block exp decay share explain explain_row explanation leaf_number";
const C_CONSTANTS: &str = "\
    FEATURE_COUNT CLASS_COUNT SCORE_COUNT BOOLEAN_FALSE BOOLEAN_TRUE BOOLEAN_MISSING \
    PROBA_BITS VALUE_BITS SCORE_BITS";
/// The first words of whole families of C symbols.
const C_FAMILIES: [&str; 5] = ["kernel", "packed", "tree", "group", "treecast"];
/// The C symbols of one category.
const C_CATEGORY: [&str; 5] = ["", "_name", "_from_name", "_code", "_from_code"];

/// The names in one generated file.
///
/// Those of C are whole, prefix included. Rust's variants belong to their enum, and its slots to
/// the module `slot`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// What C's functions and types start with, such as `m_`. Its constants start with the same
    /// in upper case. Empty in Rust.
    pub prefix: String,
    /// The constant for each slot of a flat row.
    pub slots: Vec<String>,
    /// The fields of the typed interface, in slot order.
    pub fields: Vec<Field>,
    /// The enum of the classes, unless this is a regression.
    pub classes: Option<Enum>,
}

/// One field of `Features`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The feature that it holds.
    pub feature: FeatureId,
    /// Its name.
    pub name: String,
    /// Its type.
    pub kind: FieldKind,
    /// If not, a boolean is a plain `bool` in Rust, and an enum has no variant for missing.
    pub can_be_missing: bool,
}

/// The type of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// The input type. NaN is missing.
    Number,
    /// `Option<bool>` in Rust. In C, `M_BOOLEAN_FALSE`, `M_BOOLEAN_TRUE` or `M_BOOLEAN_MISSING`.
    Boolean,
    /// An enum of its own.
    Category(Levels),
}

/// An enum whose values are the codes of the flat interface.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum {
    /// The type's name.
    pub name: String,
    /// A variant per level or class, in code order.
    pub variants: Vec<String>,
}

/// A category's enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levels {
    /// The type, and the variants that have codes.
    pub known: Enum,
    /// The variant for no value.
    pub missing: String,
    /// The variant for a value that is none of the levels.
    pub unseen: String,
}

impl Interface {
    /// The names that [`crate::generate`] gives to `model` in Rust or C.
    pub fn new(model: &Model, language: Language, options: &Options) -> Result<Self, Error> {
        match language {
            Language::Rust => Self::named_by(RustNamer::new(), model, options),
            Language::CHeader | Language::CSource => {
                let namer = CNamer::new(options.name.as_deref().unwrap_or("model"))?;
                Ok(Self { prefix: namer.prefix.clone(), ..Self::named_by(namer, model, options)? })
            }
            Language::Sql => Err(Error::Usage("SQL names its columns as the data does".into())),
        }
    }

    /// The enum of `feature`, if it is a category in the typed interface.
    pub(crate) fn levels(&self, feature: FeatureId) -> Option<&Levels> {
        let position = self.fields.binary_search_by_key(&feature, |field| field.feature).ok()?;
        match &self.fields[position].kind {
            FieldKind::Category(levels) => Some(levels),
            _ => None,
        }
    }

    /// Every feature claims its names, read or not, so that they do not depend on which are read.
    fn named_by(mut namer: impl Namer, model: &Model, options: &Options) -> Result<Self, Error> {
        let inputs = Inputs::new(model, options)?;
        let classes = model.target.is_classification().then(|| namer.classes(model));
        let stems: Vec<String> =
            model.features.iter().map(|feature| leading_words(&feature.name, "feature")).collect();
        let slots = stems.iter().map(|stem| namer.slot(stem)).collect();
        let field = |(slot, (feature, stem)): (u32, (&Feature, &String))| Field {
            feature: FeatureId(slot),
            name: namer.field(stem),
            can_be_missing: inputs.can_be_missing(FeatureId(slot)),
            kind: match &feature.kind {
                FeatureKind::Number { .. } => FieldKind::Number,
                FeatureKind::Boolean { .. } => FieldKind::Boolean,
                FeatureKind::Category { levels, .. } => {
                    FieldKind::Category(namer.levels(stem, levels))
                }
            },
        };
        let mut fields: Vec<Field> =
            (0..).zip(model.features.iter().zip(&stems)).map(field).collect();
        if !options.all_features {
            let used = model.used_features();
            fields.retain(|field| used.binary_search(&field.feature).is_ok());
        }
        Ok(Self { prefix: String::new(), slots, fields, classes })
    }
}

/// One language's conventions and namespaces. A `stem` is a feature's name as words.
trait Namer {
    fn classes(&mut self, model: &Model) -> Enum;
    fn slot(&mut self, stem: &str) -> String;
    fn field(&mut self, stem: &str) -> String;
    fn levels(&mut self, stem: &str, levels: &[String]) -> Levels;
}

struct RustNamer {
    types: Scope,
    slots: Scope,
    fields: Scope,
}

impl RustNamer {
    fn new() -> Self {
        Self {
            types: Scope::new(Case::Camel, RUST_TYPES).escaping(RUST_KEYWORDS),
            slots: Scope::new(Case::Shouting, ""),
            fields: Scope::new(Case::Snake, "").escaping(RUST_KEYWORDS),
        }
    }

    fn named_enum(&mut self, stem: &str, noun: &str, names: &[String], reserved: &str) -> Enum {
        let mut scope = Scope::new(Case::Camel, reserved).escaping(RUST_KEYWORDS);
        let variants = names.iter().map(|name| scope.claim(&leading_words(name, noun))).collect();
        Enum { name: self.types.claim(stem), variants }
    }
}

impl Namer for RustNamer {
    fn classes(&mut self, model: &Model) -> Enum {
        let stem = leading_words(&model.target.name, "class");
        self.named_enum(&stem, "class", &model.target.classes, "ALL")
    }

    fn slot(&mut self, stem: &str) -> String {
        self.slots.claim(stem)
    }

    fn field(&mut self, stem: &str) -> String {
        self.fields.claim(stem)
    }

    fn levels(&mut self, stem: &str, levels: &[String]) -> Levels {
        let known = self.named_enum(stem, "level", levels, "Missing Unseen");
        Levels { known, missing: "Missing".into(), unseen: "Unseen".into() }
    }
}

/// C has one namespace for all constants and one for all functions and types.
struct CNamer {
    prefix: String,
    symbols: Scope,
    constants: Scope,
    fields: Scope,
}

impl CNamer {
    fn new(name: &str) -> Result<Self, Error> {
        if !names::is_c_name(name) {
            return Err(Error::Usage(format!(
                "the name {name:?} cannot start a C symbol; use a letter, then letters, digits \
                 and underscores, such as {:?}",
                names::c_name(name)
            )));
        }
        Ok(Self {
            prefix: format!("{name}_"),
            symbols: Scope::new(Case::Snake, C_SYMBOLS),
            constants: Scope::new(Case::Shouting, C_CONSTANTS),
            fields: Scope::new(Case::Snake, "").escaping(C_KEYWORDS),
        })
    }

    fn constant(&mut self, stem: &str, name: &str) -> String {
        let words = format!("{stem}_{}", words(name));
        self.prefix.to_ascii_uppercase() + &self.constants.claim(words.trim_end_matches('_'))
    }
}

impl Namer for CNamer {
    fn classes(&mut self, model: &Model) -> Enum {
        let variants = model.target.classes.iter().map(|name| self.constant("class", name));
        Enum { variants: variants.collect(), name: format!("{}class", self.prefix) }
    }

    fn slot(&mut self, stem: &str) -> String {
        self.constant("slot", stem)
    }

    fn field(&mut self, stem: &str) -> String {
        self.fields.claim(stem)
    }

    fn levels(&mut self, stem: &str, levels: &[String]) -> Levels {
        let in_family = stem.split('_').next().is_some_and(|word| C_FAMILIES.contains(&word));
        let stem = if in_family { format!("feature_{stem}") } else { stem.into() };
        let stem = self.symbols.claim_family(&stem, &C_CATEGORY);
        let (missing, unseen) = (self.constant(&stem, "missing"), self.constant(&stem, "unseen"));
        let variants = levels.iter().map(|level| self.constant(&stem, level)).collect();
        Levels { known: Enum { name: format!("{}{stem}", self.prefix), variants }, missing, unseen }
    }
}
