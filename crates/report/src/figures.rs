//! Numbers rounded for reading, and scaled for drawing.

use treecast_model::{Bounds, Model, Present, Stats, number_text};

/// `value` to about four significant digits, keeping all those before the point.
pub(crate) fn rounded(value: f64) -> String {
    let text = if (1e3..1e16).contains(&value.abs()) {
        format!("{value:.0}")
    } else {
        format!("{value:.3e}")
    };
    text.parse().map_or(text, |value: f64| number_text(value + 0.0))
}

/// A whole percentage, which is 0% or 100% only if that is exact.
pub(crate) fn percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 - 1e-12 => ">99%".into(),
        whole => format!("{whole}%"),
    }
}

/// A number of rows or a weight, with commas between the thousands.
pub(crate) fn amount(value: f64) -> String {
    let mut text = rounded(value);
    if (1e3..1e16).contains(&value) {
        (1..=text.len() - 3).rev().step_by(3).for_each(|at| text.insert(at, ','));
    }
    text
}

/// `1 leaf`, or `1,200 leaves`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", amount(count as f64), if count == 1 { one } else { many })
}

/// Such as `12 rows` or `weight 3.5`.
pub(crate) fn size_phrase(stats: &Stats) -> String {
    match stats.rows {
        Some(rows) => counted(rows as usize, "row", "rows"),
        None => format!("weight {}", amount(stats.weight)),
    }
}

/// Three decimals, as in the textbooks, unless the target's own scale decides.
pub(crate) fn impurity_text(model: &Model, value: f64) -> String {
    if model.target.is_classification() {
        format!("{:.3}", value.max(0.0) + 0.0)
    } else {
        rounded(value)
    }
}

/// One side of a threshold, such as `<= 2.5`. Any other set of values has no such text.
///
/// An imported cut lies a hair beside a short number, as 7261.999755859374 does, and reads better
/// against that number: `< 7262`. Every value of up to seven digits keeps its side.
pub(crate) fn comparison(values: &Present) -> Option<String> {
    let (cut, operators) = match *values {
        Present::Numbers { above: Some(cut), .. } => (cut, [">", ">="]),
        Present::Numbers { at_most: cut, .. } if cut < f64::INFINITY => (cut, ["<=", "<"]),
        _ => return None,
    };
    let has_tail = number_text(cut).len() > 14 && cut.abs() < 1e7;
    let shown = format!("{cut:.6e}").parse().ok().filter(|_| has_tail).unwrap_or(cut);
    Some(format!("{} {}", operators[usize::from(shown > cut)], number_text(shown)))
}

/// The least and the greatest of `values`.
pub(crate) fn extent(values: impl Iterator<Item = f64>) -> Bounds {
    let none = Bounds { low: f64::INFINITY, high: f64::NEG_INFINITY };
    values.fold(none, |all, value| Bounds { low: all.low.min(value), high: all.high.max(value) })
}

/// Where `value` lies in `range`, from 0 to 1. A range with no finite length has only a middle.
pub(crate) fn place(range: Bounds, value: f64) -> f64 {
    let place = (value - range.low) / (range.high - range.low);
    if place.is_nan() { 0.5 } else { place.clamp(0.0, 1.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_four_digits_and_every_whole_one() {
        let texts = [2.0, 0.123_456, -0.0, 999.99, 123_456.7, 1.234_56e-9, 1e300].map(rounded);
        assert_eq!(texts, ["2", "0.1235", "0", "1000", "123457", "1.235e-9", "1e300"]);
        assert_eq!(
            [12.5, 1000.0, 123_456.0, 1e6].map(amount),
            ["12.5", "1,000", "123,456", "1,000,000"]
        );
    }

    #[test]
    fn a_shortened_cut_leaves_the_number_that_it_shows_on_its_own_side() {
        let sides = |cut| {
            [(None, cut), (Some(cut), f64::INFINITY)]
                .map(|(above, at_most)| comparison(&Present::Numbers { above, at_most }).unwrap())
        };
        assert_eq!(sides(7_261.999_755_859_374), ["< 7262", ">= 7262"]);
        assert_eq!(sides(2.5f64.next_up()), ["<= 2.5", "> 2.5"]);
        assert_eq!(sides(0.123_456_789), ["<= 0.123456789", "> 0.123456789"]);
        assert_eq!(sides(1_700_000_000_000.5)[0], "<= 1700000000000.5");
    }

    #[test]
    fn a_near_miss_is_not_called_all_or_nothing() {
        assert_eq!(
            [0.0, 0.001, 0.5, 0.999, 1.0].map(percent),
            ["0%", "<1%", "50%", ">99%", "100%"]
        );
    }
}
