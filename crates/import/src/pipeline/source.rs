//! Works out the feature that a raw column becomes, from all that the trees read of it.

use std::collections::HashSet;

use treecast_model::{Bounds, Feature, FeatureKind, Value, last_double_where};

use super::column::{Cell, Column, Operation};
use crate::Error;

/// A transformed column, with the estimator's own way of reading it.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub column: &'a Column,
    pub feature: &'a Feature,
    pub is_split: bool,
}

/// A raw column as a feature.
pub(super) struct Source {
    pub feature: Feature,
    /// The cell for each level, if an encoder names them.
    pub levels: Option<Vec<Cell>>,
    /// The cell for a missing value: NaN, or the number that an imputer takes for missing.
    pub missing: Cell,
}

impl Source {
    pub fn new(name: &str, uses: &[Use<'_>]) -> Result<Self, Error> {
        let refuse = |what: &str, instead: &str| {
            Err(Error::unsupported(format!("a pipeline that {what} {name:?}"), instead))
        };
        let source = |feature| Self { feature, levels: None, missing: Cell::Missing };
        if let [Use { column, feature, .. }] = uses
            && column.operations.is_empty()
        {
            return Ok(source(Feature { name: name.into(), ..(*feature).clone() }));
        }

        let splits: Vec<Use<'_>> = uses.iter().copied().filter(|used| used.is_split).collect();
        let any_split = |test: fn(&Use<'_>) -> bool| splits.iter().any(test);
        // An indicator of gaps asks nothing of the values, so it suits a category too.
        let reads_number = any_split(|Use { column, .. }| {
            column.levels().is_none()
                && !matches!(column.operations[..], [Operation::Indicate(_), ..])
        });
        if any_split(|used| used.column.levels().is_some()) && reads_number {
            return refuse("both encodes and compares", "give each column one treatment");
        }
        if let Some(levels) = levels(uses).filter(|_| !reads_number) {
            let truths = vec![Cell::Number(0.0), Cell::Number(1.0)];
            let is_boolean =
                |used: &Use<'_>| used.column.levels().is_some() && used.column.encodes_booleans();
            if uses.iter().any(is_boolean) && levels.iter().all(|level| truths.contains(level)) {
                return Ok(Self { levels: Some(truths), ..source(boolean(name)) });
            }
            let feature = Feature::category(name, levels.iter().filter_map(Cell::name));
            return Ok(Self { levels: Some(levels), ..source(feature) });
        }
        if any_split(|used| !used.feature.is_number()) {
            return refuse("changes the category codes in", "encode it with `OrdinalEncoder`");
        }

        let mut sentinels = HashSet::new();
        for Use { column, .. } in &splits {
            let mut is_raw = true;
            for operation in &column.operations {
                match operation {
                    Operation::Replace(Cell::Missing, _) | Operation::Indicate(Cell::Missing) => {}
                    Operation::Replace(old, _) | Operation::Indicate(old) if is_raw => {
                        sentinels.insert(old);
                    }
                    Operation::Replace(..) | Operation::Indicate(_) | Operation::Encode(_) => {
                        return refuse("imputes or encodes after it changes", "do that first");
                    }
                    _ => {}
                }
                // From here on, all numbers are alike.
                if let Operation::Indicate(_) = operation {
                    break;
                }
                is_raw = false;
            }
        }
        let missing = sentinels.iter().next().map_or(Cell::Missing, |&cell| cell.clone());
        let sentinel = missing.slot();
        let own_band = (!sentinel.is_nan()).then_some(Bounds { low: sentinel, high: sentinel });
        let band = splits.iter().find_map(raw_band);
        // A feature has one band, and every split must send it where it sends a missing value.
        let is_gap = |used: &Use<'_>| {
            let gap = used.column.apply(Cell::Missing).slot();
            raw_band(used) == band && used.feature.read(gap) == Value::Missing
        };
        if sentinels.len() > 1
            || band.is_some() && (own_band.is_some() || !splits.iter().all(is_gap))
        {
            return refuse(
                "has two kinds of missing value in",
                "if XGBoost is given a sparse matrix, whose zeros it takes for missing, fit with \
                 `sparse_threshold=0`",
            );
        }
        let spellings =
            if let Cell::Text(text) = &missing { vec![text.clone()] } else { Vec::new() };
        let feature = Feature {
            missing: spellings,
            missing_band: band.or(own_band),
            ..Feature::number(name)
        };
        Ok(Self { missing, ..source(feature) })
    }
}

/// A boolean, which pandas spells with a capital.
fn boolean(name: &str) -> Feature {
    let [false_spellings, true_spellings] =
        [["false", "False"], ["true", "True"]].map(|texts| texts.map(Into::into).into());
    Feature::new(name, FeatureKind::Boolean { false_spellings, true_spellings })
}

/// Every cell that an encoder of the column knows, unless it has no encoder.
fn levels(uses: &[Use<'_>]) -> Option<Vec<Cell>> {
    // The columns of one one-hot encoder are adjacent, and there may be thousands.
    let encoders = uses.chunk_by(|a, b| a.column.shares_an_encoder(b.column));
    let mut lists = encoders.filter_map(|run| run[0].column.levels()).peekable();
    lists.peek()?;
    let mut seen = HashSet::from([&Cell::Missing]);
    Some(lists.flatten().filter(|&cell| seen.insert(cell)).cloned().collect())
}

/// The greatest raw number that `column` makes into one that passes `test`, as all lesser ones do.
pub(super) fn last_raw(column: &Column, test: impl Fn(f64) -> bool) -> Option<f64> {
    last_double_where(|raw| test(column.apply_to_present(raw)))
}

/// The raw numbers that the estimator takes for missing, if any.
fn raw_band(Use { column, feature, .. }: &Use<'_>) -> Option<Bounds> {
    let band = feature.missing_band?;
    let low = last_raw(column, |slot| slot < band.low).map_or(f64::NEG_INFINITY, f64::next_up);
    let high = last_raw(column, |slot| slot <= band.high)?;
    (low <= high).then_some(Bounds { low, high })
}
