//! The options of `compile`, defined once.
//!
//! clap reads them from the command line, and serde from the macro's arguments and from a file's
//! stamp. A new option needs only a field here.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use treecast_model::{Cutoff, DecisionRule, Model, Precision};

use crate::interface::names;
use crate::per_column::{self, PerColumn};
use crate::sql::SqlOptions;
use crate::{Error, Language, Number};

/// How to compile a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(id = "source-options"))]
#[cfg_attr(feature = "clap", command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The prefix of every C symbol [default: the output file's stem]
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,

    /// The type of each input in Rust and C
    #[cfg_attr(feature = "clap", arg(long, value_enum, value_name = "TYPE", default_value_t))]
    #[serde(skip_serializing_if = "is_default")]
    pub input_type: InputType,

    /// With integer inputs: a slot holds COL times FACTOR. Without COL, every other number column
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "[COL=]FACTOR", allow_hyphen_values = true)
    )]
    #[serde(skip_serializing_if = "is_default", with = "per_column::texts")]
    pub scale: Vec<PerColumn>,

    /// With integer inputs: N means missing in COL. Without COL, in every other column
    #[cfg_attr(feature = "clap", arg(long, value_name = "[COL=]N", allow_hyphen_values = true))]
    #[serde(skip_serializing_if = "is_default", with = "per_column::texts")]
    pub missing_code: Vec<PerColumn>,

    /// The type of values, probabilities and raw scores in Rust and C [default: f64, or fixed with
    /// integer inputs]
    #[cfg_attr(feature = "clap", arg(long, value_enum, value_name = "TYPE"))]
    #[serde(skip_serializing_if = "is_default")]
    pub output_type: Option<OutputType>,

    /// In fixed point, the bits of a leaf's value [default: 32, or 16 when optimising for size]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    #[serde(skip_serializing_if = "is_default")]
    pub leaf_bits: Option<u8>,

    /// What Rust and C should save
    #[cfg_attr(feature = "clap", arg(long, value_enum, value_name = "GOAL", default_value_t))]
    #[serde(skip_serializing_if = "is_default")]
    pub optimize: Optimize,

    /// The form of the trees in Rust and C
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    #[serde(skip_serializing_if = "is_default")]
    pub style: Style,

    /// Leave out the vector code for particular CPUs, and with it all of Rust's `unsafe`
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub portable: bool,

    /// Leave out the AVX-512 code, so that AVX2 runs in its place
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub no_avx512: bool,

    /// Put every feature in the typed interface, read or not, so that retraining keeps it
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub all_features: bool,

    /// Predict CLASS whenever its probability is at least P
    #[cfg_attr(feature = "clap", arg(long, value_name = "CLASS=P", allow_hyphen_values = true))]
    #[serde(skip_serializing_if = "is_default", with = "cutoff_text")]
    pub cutoff: Option<Cutoff>,

    /// Also give the reason for each prediction, as `predict --explain` does
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "is_default")]
    pub explain: bool,

    /// What only SQL uses.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(skip_serializing_if = "is_default")]
    pub sql: SqlOptions,
}

/// The type of a slot in a flat row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum InputType {
    /// Doubles
    #[default]
    F64,
    /// Singles; the answer is the model's on the widened value
    F32,
    /// Signed 32-bit integers
    I32,
    /// Signed 16-bit integers
    I16,
    /// Unsigned 16-bit integers
    U16,
    /// Bytes
    U8,
}

/// The type of a value, probability or raw score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum OutputType {
    /// Doubles
    #[default]
    F64,
    /// Singles; with any input type but f64, the code has no double at all
    F32,
    /// 32-bit integers with a fixed point, within a bound that the file states
    Fixed,
}

/// What generated Rust and C save.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Optimize {
    /// Time per prediction
    #[default]
    Speed,
    /// Flash, by packing the trees into bits
    Size,
}

/// The form that trees take in Rust and C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Whatever is fastest for the model's shape; a small tree is if/else
    #[default]
    Auto,
    /// If/else alone, with no unsafe or vector code
    Branches,
    /// Tables, however small the model
    Tables,
}

impl InputType {
    /// The type of a slot.
    pub fn number(self) -> Number {
        match self {
            Self::F64 => Number::F64,
            Self::F32 => Number::F32,
            Self::I32 => Number::I32,
            Self::I16 => Number::I16,
            Self::U16 => Number::U16,
            Self::U8 => Number::U8,
        }
    }

    /// The floating-point type that holds a slot.
    pub fn precision(self) -> Precision {
        self.number().precision()
    }
}

impl OutputType {
    /// The type of a result.
    pub fn number(self) -> Number {
        match self {
            Self::F64 => Number::F64,
            Self::F32 => Number::F32,
            Self::Fixed => Number::I32,
        }
    }
}

impl Options {
    /// These options for the file at `path`, whose stem is the name unless one was given.
    #[must_use]
    pub fn for_file(&self, path: &Path) -> Self {
        let stem = || path.file_stem().map(|stem| names::c_name(&stem.to_string_lossy()));
        Self { name: self.name.clone().or_else(stem), ..self.clone() }
    }

    /// The output type, given or implied.
    pub fn output_type(&self) -> OutputType {
        let is_float = self.input_type.number().is_float();
        self.output_type.unwrap_or(if is_float { OutputType::F64 } else { OutputType::Fixed })
    }

    /// Whether the code is for a microcontroller, and so has no vector code or large buffers.
    pub fn is_for_small_target(&self) -> bool {
        self.optimize == Optimize::Size
            || self.output_type() == OutputType::Fixed
            || self.avoids_doubles()
            || !self.input_type.number().is_float()
    }

    pub(crate) fn avoids_doubles(&self) -> bool {
        self.input_type != InputType::F64 && self.output_type() != OutputType::F64
    }

    pub(crate) fn leaf_bits(&self) -> u8 {
        self.leaf_bits.unwrap_or(if self.optimize == Optimize::Size { 16 } else { 32 })
    }

    /// The model whose answers the generated code gives: `model` with the cut-off, if any.
    pub fn apply<'a>(&self, model: &'a Model) -> Result<Cow<'a, Model>, Error> {
        Ok(match &self.cutoff {
            Some(cutoff) => Cow::Owned(model.clone().with_cutoff(cutoff.clone())?),
            None => Cow::Borrowed(model),
        })
    }

    /// Only the options that change the file for `model` in `language`, so that `--check` does not
    /// depend on which other files were written beside it.
    pub(crate) fn relevant(&self, model: &Model, language: Language) -> Self {
        let cutoff = self.cutoff.clone();
        let cutoff = cutoff.filter(|cutoff| model.rule != DecisionRule::Cutoff(cutoff.clone()));
        match language {
            Language::Sql => {
                Self { cutoff, explain: self.explain, sql: self.sql.clone(), ..Self::default() }
            }
            _ => Self {
                name: self.name.clone().filter(|_| language.is_c()),
                cutoff,
                sql: SqlOptions::default(),
                ..self.clone()
            },
        }
    }
}

/// Whether an option can be left out of the stamp.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Spells a cut-off as the command line does.
mod cutoff_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use treecast_model::Cutoff;

    pub fn serialize<S: Serializer>(cutoff: &Option<Cutoff>, to: S) -> Result<S::Ok, S::Error> {
        cutoff.as_ref().map(Cutoff::to_string).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Cutoff>, D::Error> {
        String::deserialize(from)?.parse().map(Some).map_err(D::Error::custom)
    }
}
