//! Reads the labels, and chooses the task.

use treecast_model::Target;

use super::census::{Census, Meaning, Verdict, distinct};
use crate::cells::{Cells, Mode};
use crate::matching::numeric_advice;
use crate::place::Tally;
use crate::scan::{Head, Piece};
use crate::{Error, Labels, Note, Task, limits};

pub(crate) fn task_of(target: &Target) -> Task {
    if target.is_classification() { Task::Classification } else { Task::Regression }
}

/// Numbers are read as such, so that `1.0` and `1` are one class. Codes keep their spelling.
pub(crate) fn mode(head: &Head, column: usize, task: Option<Task>, is_numeric: bool) -> Mode {
    let profile = head.profiles[column];
    let is_number = task == Some(Task::Regression) || profile.all_numbers && !profile.has_codes;
    if is_number { head.number_mode(column, is_numeric) } else { Mode::Texts }
}

/// Drops the rows that have no label in the first of the piece's columns. In one that
/// `is_numeric`, a word is no label.
pub(crate) fn drop_unlabelled(
    piece: &mut Piece,
    head: &Head,
    column: usize,
    is_numeric: bool,
    earlier: Option<&Target>,
    notes: &mut Vec<Note>,
) -> Result<(), Error> {
    let cells = std::mem::replace(&mut piece.columns[0], Cells::new(Mode::Texts, 0));
    let mut census = Census::new(cells, head, column, &piece.places);
    if census.cells.overflowed() {
        return Err(Error::TooManyClasses(census.name.into()));
    }
    census.settle_na(earlier.map(|target| &target.classes[..]), &mut Vec::new());

    let sentinels: Vec<f64> = head.missing.sentinels().map(|(_, value)| value).collect();
    let is_missing = |value: &f64| value.is_nan() || sentinels.contains(value);
    let mut lacks_label: Vec<bool> = census.cells.values().iter().map(is_missing).collect();
    lacks_label.resize(piece.places.len(), false);
    for (row, code) in census.cells.text_cells() {
        let meaning = census.meanings[code];
        lacks_label[row] = meaning == Meaning::Missing || is_numeric && meaning == Meaning::Word;
    }
    piece.columns[0] = census.cells;

    let dropped: Vec<u32> = (0..).zip(lacks_label).filter(|row| row.1).map(|row| row.0).collect();
    let tally = Tally(dropped.first().map(|&row| (dropped.len(), piece.places.get(row as usize))));
    notes.extend(tally.skipped("with no target"));
    piece.drop_rows(&dropped);
    match piece.places.len() {
        0 => Err(Error::NoLabels(head.names.get(column).into())),
        _ => Ok(()),
    }
}

/// Reads a column that has a label in every row. An `earlier` target's classes keep their codes.
pub(crate) fn read(
    census: Census,
    task: Option<Task>,
    earlier: Option<&Target>,
    notes: &mut Vec<Note>,
) -> Result<(Target, Labels), Error> {
    let name = earlier.map_or(census.name, |target| &target.name).to_owned();
    let (classes, labels) = match task.map_or_else(|| choose_task(&census), Ok)? {
        Task::Classification => classes(census, earlier.map(|t| &t.classes[..]), notes)?,
        Task::Regression => (Vec::new(), values(census)?),
    };
    Ok((Target { name, classes }, labels))
}

fn choose_task(census: &Census) -> Result<Task, Error> {
    if let Verdict::Levels(_) = census.verdict() {
        return Ok(Task::Classification);
    }
    let otherwise = numeric_advice(census.name);
    census.require_numbers(&format!("{otherwise}, or --task classification to make it a class"))?;
    let numbers = || census.numbers().map(|(value, _)| value);
    let values = distinct(numbers(), 21);
    let are_few = values <= 10 || values <= 20 && census.places.len() >= 5 * values;
    if values == 2 {
        Ok(Task::Classification)
    } else if values > 2 && are_few && numbers().all(|value| value.fract() == 0.0) {
        Err(Error::TaskNeeded { column: census.name.into(), values })
    } else {
        Ok(Task::Regression)
    }
}

fn classes(
    census: Census,
    known: Option<&[String]>,
    notes: &mut Vec<Note>,
) -> Result<(Vec<String>, Labels), Error> {
    let too_many = Error::TooManyClasses(census.name.into());
    let most = limits::CLASSES.max(known.map_or(0, <[String]>::len));
    if distinct(census.cells.values().iter().copied(), most + 2) > most + 1 {
        return Err(too_many);
    }
    let mut census = census.into_texts();
    census.settle_na(known, notes);
    let levels = census.into_levels(known.unwrap_or_default(), notes);
    if levels.names.len() > most {
        return Err(too_many);
    }
    Ok((levels.names, Labels::Classes(levels.codes)))
}

fn values(census: Census) -> Result<Labels, Error> {
    census.require_numbers(&numeric_advice(census.name))?;
    let places = census.places;
    let values = census.into_numbers();
    match values.iter().position(|value| !value.is_finite()) {
        Some(row) => Err(Error::InfiniteTarget(places.get(row))),
        None => Ok(Labels::Values(values)),
    }
}
