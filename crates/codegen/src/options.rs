//! The options of `compile`, defined once.
//!
//! clap reads them from the command line, and serde from the macro's arguments and from a file's
//! stamp. A new option needs only a field here.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use treecast_model::{Cutoff, DecisionRule, Model, Precision};

use crate::interface::names;
use crate::sql::SqlOptions;
use crate::{Error, Language};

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

    /// The type of values, probabilities and raw scores in Rust and C [default: f64]
    #[cfg_attr(feature = "clap", arg(long, value_enum, value_name = "TYPE"))]
    #[serde(skip_serializing_if = "is_default")]
    pub output_type: Option<OutputType>,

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
}

/// The type of a value, probability or raw score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum OutputType {
    /// Doubles
    #[default]
    F64,
    /// Singles; each result is rounded once, at the end
    F32,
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
    /// The floating-point type of a slot.
    pub fn precision(self) -> Precision {
        match self {
            Self::F64 => Precision::F64,
            Self::F32 => Precision::F32,
        }
    }
}

impl OutputType {
    /// The floating-point type of a result.
    pub fn precision(self) -> Precision {
        match self {
            Self::F64 => Precision::F64,
            Self::F32 => Precision::F32,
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
        self.output_type.unwrap_or_default()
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
