//! Weights by class, and how they combine with weights by row.

use std::borrow::Cow;
use std::str::FromStr;

use treecast_data::{Dataset, Labels};

use crate::Error;

/// How much more or less the rows of each class count.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassWeight {
    /// Every class weighs the same in all. Written `balanced`.
    Balanced,
    /// A factor for some classes, and 1 for the rest. Written `CLASS=W,CLASS=W`.
    Given(Vec<(String, f64)>),
}

impl FromStr for ClassWeight {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "balanced" {
            return Ok(Self::Balanced);
        }
        let (mut given, mut entry) = (Vec::new(), String::new());
        // A class may hold `,` and `=`, so an entry runs on until it ends in a number.
        for piece in text.split(',') {
            entry.push_str(piece);
            let parts = entry.rsplit_once('=');
            match parts.and_then(|(class, weight)| Some((class, weight.trim().parse().ok()?))) {
                Some((class, weight)) => {
                    given.push((class.trim_matches(' ').to_owned(), weight));
                    entry.clear();
                }
                None => entry.push(','),
            }
        }
        let expected = "expected `balanced`, or CLASS=WEIGHT with commas between, such as `bad=5`";
        if entry.is_empty() { Ok(Self::Given(given)) } else { Err(expected.into()) }
    }
}

/// Each row's weight times its class's.
pub(crate) fn combined<'a>(
    data: &'a Dataset,
    class_weight: Option<&ClassWeight>,
) -> Result<Option<Cow<'a, [f64]>>, Error> {
    let by_row = data.weights.as_deref();
    let weights = match (class_weight, &data.labels) {
        (None, _) => by_row.map(Cow::Borrowed),
        (Some(_), Labels::Values(_)) => {
            return Err(Error::options("--class-weight needs classes, and this is a regression"));
        }
        (Some(class_weight), Labels::Classes(labels)) => {
            let rows = (0..).zip(labels);
            let rows =
                rows.map(|(row, &class)| (class as usize, crate::summary::weight_of(by_row, row)));
            let factors = match class_weight {
                ClassWeight::Balanced => balanced(data.target.classes.len(), rows.clone()),
                ClassWeight::Given(given) => by_name(&data.target.classes, given)?,
            };
            Some(rows.map(|(class, weight)| weight * factors[class]).collect())
        }
    };
    let is_usable = |all: &Cow<[f64]>| {
        all.iter().all(|&weight| weight > 0.0) && all.iter().sum::<f64>().is_finite()
    };
    if weights.iter().all(is_usable) { Ok(weights) } else { Err(Error::ExtremeWeights) }
}

fn balanced(class_count: usize, rows: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
    let mut totals = vec![0.0; class_count];
    rows.for_each(|(class, weight)| totals[class] += weight);
    let present = totals.iter().filter(|&&total| total > 0.0).count();
    let even = totals.iter().sum::<f64>() / present as f64;
    totals.iter().map(|total| even / total).collect()
}

fn by_name(classes: &[String], given: &[(String, f64)]) -> Result<Vec<f64>, Error> {
    let mut factors = vec![None; classes.len()];
    for (name, weight) in given {
        let fault = |cause: &str| Error::options(format!("--class-weight names {name:?}{cause}"));
        let class = classes.iter().position(|class| class == name);
        let class = class.ok_or_else(|| fault(&format!(", but the classes are {classes:?}")))?;
        if !(*weight > 0.0 && weight.is_finite()) {
            return Err(fault(&format!(" with {weight}, and a weight must be above 0 and finite")));
        }
        if factors[class].replace(*weight).is_some() {
            return Err(fault(" twice"));
        }
    }
    Ok(factors.into_iter().map(|factor| factor.unwrap_or(1.0)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_names_may_hold_commas_and_equals_signs() {
        let given = vec![("<=50K".into(), 1.5), ("a,b".into(), 2.0)];
        assert_eq!("<=50K=1.5, a,b=2".parse(), Ok(ClassWeight::Given(given)));
        assert!("bad".parse::<ClassWeight>().is_err());
    }
}
