//! A number's column: any numeric type, or text that holds numbers.

use treecast_model::{Bounds, Feature};

use super::{all_of, among, missing_texts};
use crate::lower::Check;
use crate::sentinels;
use crate::sql::grammar::{BadText, Failure, Grammar, Nan, fill};

/// Integers of these sizes change when they are made doubles.
const INEXACT_INTEGERS: std::ops::RangeInclusive<f64> = (1u64 << 53) as f64..=u64::MAX as f64;

pub(in crate::sql) struct Number {
    grammar: &'static Grammar,
    /// The number. It is missing if this is NULL, NaN or in a band.
    pub value: String,
    nan: Option<Nan>,
    bands: Vec<Bounds>,
    pub refusal: Option<Refusal>,
}

/// Stops the query at text that is neither a number nor a spelling of missing.
pub(in crate::sql) struct Refusal {
    pub test: String,
    pub failure: String,
}

impl Refusal {
    fn new(grammar: &Grammar, test: String, name: &str, text: &str) -> Self {
        let message = format!("not a number in {name}");
        match grammar.failure {
            Failure::Value(pattern) => {
                let parts = [grammar.text(&format!("{message}: ")), text.into()];
                Self { test, failure: fill(pattern, &grammar.concat(&parts)) }
            }
            Failure::Test(function) => {
                let test = format!("{function}(COALESCE({test}, 0), {})", grammar.text(&message));
                Self { test, failure: "NULL".into() }
            }
        }
    }
}

impl Number {
    pub fn new(
        grammar: &'static Grammar,
        feature: &Feature,
        column: &str,
        is_read_once: bool,
    ) -> Self {
        let text = fill(grammar.to_text, column);
        let spellings = Vec::from_iter(missing_texts(feature));
        let is_spelled = |is| among(grammar, &fill(grammar.bytewise, &text), &spellings, is);
        let cast = fill(grammar.to_double, column);
        let null_if = |test: String| format!("CASE WHEN {test} THEN NULL ELSE {cast} END");
        let refusal = |is_bad: String| {
            let test = format!("{is_bad} AND {}", is_spelled(false));
            Some(Refusal::new(grammar, test, &feature.name, &text))
        };

        let has_spellings = !feature.missing.is_empty();
        let (value, refusal) = match grammar.bad_text {
            BadText::Fails if has_spellings => (null_if(is_spelled(true)), None),
            BadText::FailsOrNull { lenient } if has_spellings || is_read_once => {
                let value = fill(lenient, column);
                let is_bad = format!("{value} IS NULL");
                (value, refusal(is_bad))
            }
            BadText::Fails | BadText::FailsOrNull { .. } => (cast, None),
            BadText::Misread { is_text, is_bad } => {
                let is_text = fill(is_text, column);
                let value = null_if(format!("{is_text} AND {}", is_spelled(true)));
                (value, refusal(format!("{is_text} AND {}", fill(is_bad, column))))
            }
            BadText::ActsAsNan => {
                let nan = grammar.nan.expect("a test for what acts as NaN");
                (column.into(), refusal(fill(nan.is, column)))
            }
        };
        Self { grammar, value, nan: grammar.nan, bands: missing_bands(feature), refusal }
    }

    pub fn move_to_stage(&mut self, stage: impl FnOnce(String) -> String) {
        let refused =
            self.refusal.take().map(|it| format!("WHEN {}\n    THEN {}", it.test, it.failure));
        let missing = self.is_nan().into_iter().chain(self.bands.iter().map(|b| self.within(b)));
        let arms = refused.into_iter().chain(missing.map(|test| format!("WHEN {test} THEN NULL")));
        self.value = stage(match Vec::from_iter(arms).as_slice() {
            [] => self.value.clone(),
            arms => format!("CASE\n  {}\n  ELSE {}\nEND", arms.join("\n  "), self.value),
        });
        (self.nan, self.bands) = (None, Vec::new());
    }

    pub fn test(&self, present: &Check, missing: Option<bool>) -> String {
        match *present {
            Check::Always => self.between(None, f64::INFINITY, missing),
            Check::AtMost(cut) => self.between(None, cut, missing),
            Check::Above(cut) => self.between(Some(cut), f64::INFINITY, missing),
            _ => self.between(Some(f64::INFINITY), f64::INFINITY, missing),
        }
    }

    /// Tests `above < x <= at_most`. Two infinities make a range that holds no number.
    pub fn between(&self, above: Option<f64>, at_most: f64, missing: Option<bool>) -> String {
        let holds = |x: f64| above.is_none_or(|above| above < x) && x <= at_most;
        let is_empty = above == Some(f64::INFINITY);
        let lower = above.filter(|_| !is_empty).map(|cut| self.above(cut));
        let upper = (at_most < f64::INFINITY).then(|| self.at_most(at_most));
        let is_greatest = self.nan.is_some_and(|nan| nan.is_greatest);
        let nan_passes = !is_empty && upper.is_none() && (lower.is_none() || is_greatest);

        let mut terms = Vec::from_iter(lower.into_iter().chain(upper));
        match missing {
            Some(true) => {
                let numbers = (!terms.is_empty()).then(|| terms.join(" AND "));
                terms = Vec::from_iter(numbers);
                terms.push(format!("{} IS NULL", self.value));
                terms.extend(self.is_nan().filter(|_| !nan_passes));
                let failing =
                    self.bands.iter().filter(|band| !holds(band.low) || !holds(band.high));
                terms.extend(failing.map(|band| self.within(band)));
                terms.join(" OR ")
            }
            Some(false) => {
                if terms.is_empty() {
                    terms.push(format!("{} IS NOT NULL", self.value));
                }
                terms
                    .extend(self.nan.filter(|_| nan_passes).map(|it| fill(it.is_not, &self.value)));
                let meets = |band: &&Bounds| {
                    above.is_none_or(|above| above < band.high) && band.low <= at_most
                };
                let passing = self.bands.iter().filter(meets);
                terms.extend(passing.map(|band| format!("NOT ({})", self.within(band))));
                all_of(&terms)
            }
            None => terms.join(" AND "),
        }
    }

    fn is_nan(&self) -> Option<String> {
        self.nan.map(|nan| fill(nan.is, &self.value))
    }

    fn within(&self, &Bounds { low, high }: &Bounds) -> String {
        match (low, high) {
            (_, f64::INFINITY) => self.above(low.next_down()),
            (f64::NEG_INFINITY, _) => self.at_most(high),
            _ if low == high => self.compare("=", low),
            _ => format!("{} AND {}", self.compare(">=", low), self.at_most(high)),
        }
    }

    // Not every engine can spell infinity, so these two go round it.
    fn at_most(&self, cut: f64) -> String {
        if cut.is_finite() { self.compare("<=", cut) } else { self.compare("<", f64::MIN) }
    }

    fn above(&self, cut: f64) -> String {
        if cut.is_finite() { self.compare(">", cut) } else { self.compare(">=", f64::MIN) }
    }

    fn compare(&self, operator: &str, cut: f64) -> String {
        let Self { grammar, value, .. } = self;
        let threshold = grammar.threshold(cut);
        let (BadText::ActsAsNan, Some(nan)) = (grammar.bad_text, self.nan) else {
            return format!("{value} {operator} {threshold}");
        };
        let threshold = fill(grammar.to_double, &threshold);
        if !INEXACT_INTEGERS.contains(&cut.abs()) {
            return format!("{value} {operator} {threshold}");
        }
        let (is_nan, double) = (fill(nan.is, value), fill(grammar.to_double, value));
        format!("CASE WHEN {is_nan} THEN {value} ELSE {double} END {operator} {threshold}")
    }
}

/// The numbers that mean missing. A spelling such as `-999` is one once it is in a table.
fn missing_bands(feature: &Feature) -> Vec<Bounds> {
    let points = sentinels::outside_band(feature).map(|x| Bounds { low: x, high: x });
    feature.missing_band.into_iter().chain(points).collect()
}
