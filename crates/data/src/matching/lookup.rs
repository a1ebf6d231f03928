//! From a cell's text to the code of a model's level or class.

use foldhash::HashMap;
use treecast_model::{Feature, FeatureKind};

use crate::cell::{self, DecimalMark};

/// Finds a name exactly, or else as a program that re-saves a table may have respelled it: `2.0`
/// for `2`, `TRUE` for `true`, or with its accents apart.
pub(crate) struct Lookup {
    exact: HashMap<String, u32>,
    /// None where two names share a form.
    by_form: HashMap<String, Option<u32>>,
}

impl Lookup {
    pub fn new<'a>(names: impl IntoIterator<Item = (&'a str, u32)>) -> Self {
        let mut lookup = Self { exact: HashMap::default(), by_form: HashMap::default() };
        for (name, code) in names {
            lookup.exact.insert(name.into(), code);
            let known = lookup.by_form.entry(form(name)).or_insert(Some(code));
            *known = known.filter(|&other| other == code);
        }
        lookup
    }

    pub fn for_feature(feature: &Feature) -> Self {
        let usual = matches!(feature.kind, FeatureKind::Boolean { .. });
        let usual = [("false", 0), ("true", 1)].into_iter().filter(|_| usual);
        Self::new(usual.chain(feature.spellings()))
    }

    pub fn exact_code(&self, text: &str) -> Option<u32> {
        self.exact.get(text).copied()
    }

    pub fn code(&self, text: &str) -> Option<u32> {
        if self.exact.is_empty() {
            return None;
        }
        self.exact_code(text).or_else(|| *self.by_form.get(&form(text))?)
    }
}

/// What the respellings of a text have in common.
fn form(text: &str) -> String {
    // Leading zeros make a code, and longer numbers than this lose digits as doubles.
    let is_decimal = !cell::is_zero_padded(text)
        && text.len() <= 16
        && text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    // Programs write an exponent with its sign, which a code such as `1e5` lacks.
    let has_exponent = text.contains("e-") || text.contains("e+");
    let number = (is_decimal || has_exponent).then(|| DecimalMark::Point.read(text)).flatten();
    let number = number.or_else(|| cell::boolean(text).map(f64::from));
    number.map_or_else(|| cell::composed(text), cell::spell)
}
