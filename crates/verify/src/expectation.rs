//! Compares a model with predictions that its own library made, which checks the import itself.
//!
//! Libraries return labels, class indices, probabilities or raw scores, and a saved column does not
//! say which. So each reading that fits the number of columns is tried, and one must fit every row.

use treecast_data::Block;
use treecast_model::{Model, trim_spaces};

use crate::answer::Answer;
use crate::report::describe_row;
use crate::{Error, Mismatch, Report};

/// Libraries use their platform's `exp`, and some add a softmax up in f32.
const LIBRARY_ULPS: u32 = 16;
/// A number with this many digits may have been rounded when it was saved. A shorter one, such as
/// `1` or `0.5`, is taken at its word, or nearly anything would match it.
const ROUNDED_DIGITS: usize = 6;

/// What a set of columns might hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reading {
    ClassName,
    SecondProbability,
    Numbers(Answer),
}

/// A comparison with one or more columns of saved predictions.
pub struct Expectation<'a> {
    model: &'a Model,
    columns: &'a [String],
    readings: Vec<Reading>,
}

/// How some rows fared under each reading of the columns.
#[derive(Clone, Debug, Default)]
pub struct Tally(Vec<Report>);

impl<'a> Expectation<'a> {
    /// Fails if no answer of the model fills this number of columns.
    pub fn new(model: &'a Model, columns: &'a [String]) -> Result<Self, Error> {
        let classes = &model.target.classes;
        // Where labels are numbers, reading one as an index would hide classes in the wrong order.
        let labels_are_numbers = classes.iter().any(|class| class.parse::<f64>().is_ok());
        let fits = |reading: &Reading| match *reading {
            Reading::ClassName => columns.len() == 1 && !classes.is_empty(),
            Reading::SecondProbability => columns.len() == 1 && classes.len() == 2,
            Reading::Numbers(Answer::Prediction) if labels_are_numbers => false,
            Reading::Numbers(answer) => columns.len() == answer.width(model),
        };
        let all = [
            Reading::ClassName,
            Reading::Numbers(Answer::Prediction),
            Reading::SecondProbability,
            Reading::Numbers(Answer::Probabilities),
            Reading::Numbers(Answer::Margin),
        ];
        let readings: Vec<Reading> = all.into_iter().filter(fits).collect();
        if readings.is_empty() {
            return Err(Error::Columns { given: columns.len(), classes: classes.len() });
        }
        Ok(Self { model, columns, readings })
    }

    /// Compares some rows, whose kept columns are the saved ones.
    pub fn compare(&self, block: &Block) -> Tally {
        let mut tally = Tally::default();
        for row in 0..block.row_count() {
            let cells =
                Vec::from_iter((0..self.columns.len()).map(|column| block.kept(row, column)));
            self.compare_row(&mut tally, block.row(row), &cells, block.place(row));
        }
        tally
    }

    /// Adds a flat row, with its cell from each column and its place in the file.
    fn compare_row(&self, tally: &mut Tally, row: &[f64], cells: &[&str], place: impl ToString) {
        let model = self.model;
        let totals = model.totals(row);
        tally.0.resize_with(self.readings.len(), Report::default);
        for (&reading, report) in self.readings.iter().zip(&mut tally.0) {
            let (answer, skipped) = match reading {
                Reading::ClassName => (Answer::Prediction, 0),
                Reading::SecondProbability => (Answer::Probabilities, 1),
                Reading::Numbers(answer) => (answer, 0),
            };
            let expected = answer.of(model, &totals);
            let slack = answer.slack(model, &expected, model.sum.precision, LIBRARY_ULPS);
            let (expected, slack) = (&expected[skipped..], &slack[skipped..]);
            let agrees = |((cell, &expected), &slack): ((&&str, &f64), &f64)| match reading {
                Reading::ClassName => names(cell, &model.target.classes[expected as usize]),
                _ => self.spells(trim_spaces(cell), expected, slack),
            };
            if cells.iter().zip(expected).zip(slack).all(agrees) {
                report.pass();
            } else {
                report.fail(|| Mismatch {
                    source: format!("{} at {}", self.columns.join(", "), place.to_string()),
                    found: cells.join(", ").escape_debug().to_string(),
                    expected: answer.describe(model, expected),
                    row: describe_row(model, row),
                });
            }
        }
    }

    /// What the columns most nearly hold, and how they fared when read as that.
    pub fn conclude(&self, mut tally: Tally) -> (String, Report) {
        tally.0.resize_with(self.readings.len(), Report::default);
        let readings = self.readings.iter().zip(tally.0);
        let (reading, report) = readings
            .min_by_key(|(_, report)| report.mismatched_rows)
            .expect("an expectation has a reading");
        let classes = &self.model.target.classes;
        let meaning = match reading {
            Reading::ClassName => "the class".into(),
            Reading::SecondProbability => format!("the probability of {:?}", classes[1]),
            Reading::Numbers(Answer::Prediction) if classes.is_empty() => "the value".into(),
            Reading::Numbers(Answer::Prediction) => "the class's index".into(),
            Reading::Numbers(Answer::Probabilities) => "the probabilities".into(),
            Reading::Numbers(Answer::Margin) => "the raw score".into(),
        };
        (meaning, report)
    }

    fn spells(&self, cell: &str, expected: f64, slack: f64) -> bool {
        // An f32 is usually saved in the fewest digits that tell it from other f32s.
        let round = |value| self.model.sum.precision.round(value);
        cell.parse::<f64>().is_ok_and(|saved| {
            round(saved) == round(expected) || (saved - expected).abs() <= slack + rounding(cell)
        })
    }
}

impl Tally {
    /// Adds the tally of later rows.
    pub fn extend(&mut self, later: Self) {
        self.0.resize_with(self.0.len().max(later.0.len()), Report::default);
        for (report, later) in self.0.iter_mut().zip(later.0) {
            *report = std::mem::take(report).and(later);
        }
    }
}

/// Python writes the label 1 as `1.0`, and true as `True`.
fn names(cell: &str, class: &str) -> bool {
    let cell = trim_spaces(cell);
    let as_number = |text: &str| text.parse::<f64>().ok();
    let as_boolean = |text: &str| text.to_ascii_lowercase().parse::<bool>().ok();
    cell == class
        || as_number(cell).is_some_and(|number| Some(number) == as_number(class))
        || as_boolean(cell).is_some_and(|boolean| Some(boolean) == as_boolean(class))
}

/// How far saving can have moved a number that is spelled like this.
fn rounding(cell: &str) -> f64 {
    /// From here on, the digits tell one double from the next.
    const FULL_DIGITS: usize = 16;

    let (digits, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let all = digits.bytes().filter(u8::is_ascii_digit);
    let significant = all.skip_while(|&digit| digit == b'0').count();
    if significant.max(decimals) < ROUNDED_DIGITS || significant >= FULL_DIGITS {
        return 0.0;
    }
    0.5 * 10f64.powf(exponent.parse::<f64>().unwrap_or(0.0) - decimals as f64)
}

#[cfg(test)]
mod tests {
    use treecast_model::{Draft, Link, Precision, Sprout, Sum, Target, Tree};

    use super::*;

    /// Answers the second class, with a raw score of 0.1 in f32.
    fn constant_model(classes: [&str; 2]) -> Model {
        let tree = Tree::unfold((), |()| (Sprout::Leaf(vec![f64::from(0.1f32)]), None));
        let target = Target { name: "y".into(), classes: classes.map(String::from).into() };
        let sum = Sum { precision: Precision::F32, ..Sum::plain(1) };
        let draft = Draft::new(target, Vec::new(), vec![tree]);
        Model::new(Draft { sum, link: Link::Sigmoid(1.0), ..draft }).unwrap()
    }

    fn meaning(model: &Model, cells: &[&str]) -> Option<String> {
        let columns = vec!["saved".to_string(); cells.len()];
        let expectation = Expectation::new(model, &columns).ok()?;
        let mut tally = Tally::default();
        expectation.compare_row(&mut tally, &[], cells, "line 2");
        let (meaning, report) = expectation.conclude(tally);
        report.passed().then_some(meaning)
    }

    #[test]
    fn each_kind_of_saved_prediction_is_recognised() {
        let model = constant_model(["no", "yes"]);
        assert_eq!(meaning(&model, &["yes"]).unwrap(), "the class");
        assert_eq!(meaning(&model, &["1"]).unwrap(), "the class's index");
        assert_eq!(meaning(&model, &["0.1"]).unwrap(), "the raw score");
        assert_eq!(meaning(&model, &["0.524979"]).unwrap(), "the probability of \"yes\"");
        assert_eq!(meaning(&model, &["0.4750208", "0.5249792"]).unwrap(), "the probabilities");
    }

    #[test]
    fn near_misses_and_swapped_classes_do_not_match() {
        let model = constant_model(["no", "yes"]);
        for cell in ["no", "0", "0.5", "0.4750208", "0.10000001", "0.52499", "", "nan"] {
            assert_eq!(meaning(&model, &[cell]), None, "{cell}");
        }
        assert_eq!(meaning(&constant_model(["1", "0"]), &["1"]), None);
    }
}
