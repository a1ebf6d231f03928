//! One pass over a table whose columns are known: the same cells from every format.

use std::collections::BTreeSet;

use rayon::prelude::*;
use treecast_model::Model;

use crate::cell::{Evidence, Missing, Notation, Profile};
use crate::cells::{Cells, Mode};
use crate::format::{
    ColumnChunk, ColumnSource, Grid, Layout, Row, RowChunk, RowSource, Skipped, Source,
};
use crate::names::Names;
use crate::place::Places;
use crate::training::census::advice;
use crate::{DecimalMark, Error, Header, Note, Place, Table, limits, pipeline};

/// What is known of a table from its start.
pub(crate) struct Head {
    pub names: Names,
    pub profiles: Vec<Profile>,
    pub missing: Missing,
    pub has_header: bool,
}

/// The rest of a table.
pub(crate) enum Scan<'a> {
    Rows { source: Box<RowSource<'a>>, layout: Layout, skipped: Skipped },
    Columns(Box<dyn ColumnSource>),
}

/// Some rows of the requested columns.
pub(crate) struct Piece {
    pub columns: Vec<Cells>,
    pub places: Places,
}

impl Head {
    pub fn number_mode(&self, column: usize, drop_units: bool) -> Mode {
        Mode::Numbers { notation: self.profiles[column].notation, drop_units }
    }

    /// The names of those of `columns` that pass `test`, if any do.
    pub fn named(&self, columns: &[usize], test: fn(&Profile) -> bool) -> Option<Vec<String>> {
        let chosen = columns.iter().filter(|&&column| test(&self.profiles[column]));
        let names: Vec<String> = chosen.map(|&column| self.names.get(column).into()).collect();
        Some(names).filter(|names| !names.is_empty())
    }

    /// Notes on the notations of these number columns.
    pub fn notation_notes(&self, columns: &[usize]) -> impl Iterator<Item = Note> {
        let commas =
            self.named(columns, |p| p.has_commas && p.notation.0 == Some(DecimalMark::Comma));
        let percentages = self.named(columns, |profile| profile.has_percentages);
        let commas = commas.map(|columns| Note::DecimalCommas { columns });
        commas.into_iter().chain(percentages.map(|columns| Note::Percentages { columns }))
    }
}

impl<'a> Scan<'a> {
    /// Finds the columns. `wanted` are names that the caller expects among them.
    pub fn start(table: Table<'a>, wanted: &[&str]) -> Result<(Head, Self, Vec<Note>), Error> {
        Self::start_knowing(table, wanted, [])
    }

    /// Finds the columns of a table that holds the features of `model`, and perhaps a `target`.
    pub fn start_for(
        table: Table<'a>,
        model: &Model,
        target: Option<&str>,
    ) -> Result<(Head, Self, Vec<Note>), Error> {
        let wanted = Vec::from_iter(model.features.iter().map(|f| &*f.name).chain(target));
        Self::start_knowing(table, &wanted, model.features.iter().flat_map(|f| &f.missing))
    }

    /// A first row of these `spellings` of missing is data, and not the columns' units.
    fn start_knowing<'s>(
        table: Table<'a>,
        wanted: &[&str],
        spellings: impl IntoIterator<Item = &'s String>,
    ) -> Result<(Head, Self, Vec<Note>), Error> {
        let Table { source, options, mut notes } = table;
        let missing = Missing::new(&options);
        let mut decimal = options.decimal;
        let (mut names, evidence, fallback, scan): (_, Vec<Evidence>, _, _) = match source {
            Source::Rows(mut source) => {
                let mut skipped = Skipped::default();
                let sample = &mut source.sample;
                let mut wider = options.clone();
                wider.also_missing.extend(BTreeSet::from_iter(spellings).into_iter().cloned());
                let gaps = Missing::new(&wider);
                let layout = Layout::find(sample, &options, &gaps, wanted, &mut skipped)?;
                let names = Names::new(layout.names(), &mut notes);
                let (rows, _) = layout.data_rows(sample)?;
                let gather = |&column: &usize| {
                    Evidence::gather(rows.iter().map(|&row| sample.cell(row, column)), &missing)
                };
                let evidence = layout.columns.par_iter().map(gather).collect();
                decimal = source.decimal;
                let fallback = source.commas_part_thousands.then_some(DecimalMark::Point);
                (names, evidence, fallback, Self::Rows { source: source.into(), layout, skipped })
            }
            Source::Columns(source) => {
                let names = Names::new(source.names().iter().map(String::as_str), &mut notes);
                let gather = |column| Ok(Evidence::gather(source.sample(column)?.iter(), &missing));
                let evidence = (0..names.len()).map(gather).collect::<Result<_, Error>>()?;
                (names, evidence, None, Self::Columns(source))
            }
        };
        if names.len() > limits::COLUMNS {
            return Err(Error::TooManyColumns);
        }
        let profiles = Profile::of_columns(&evidence, decimal, fallback);
        names.elsewhere = notes.iter().find(|note| matches!(note, Note::Sheet { .. })).cloned();
        let has_header = options.header != Header::Absent;
        Ok((Head { names, profiles, missing, has_header }, scan, notes))
    }

    /// Reads a row of bare separators as missing values, rather than as a gap.
    pub fn keep_empty_rows(&mut self) {
        if let Self::Rows { layout, .. } = self {
            layout.keep_empty_rows = true;
        }
    }

    /// Gives pieces of the requested columns to `work` on all threads, and its results to `sink`
    /// in order.
    pub fn for_each<T: Send, E: From<Error> + Send>(
        self,
        requests: &[(usize, Mode)],
        notes: &mut Vec<Note>,
        work: impl Fn(Piece) -> Result<T, E> + Sync,
        mut sink: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        match self {
            Self::Rows { source, layout, mut skipped } => {
                if source.points_may_part_thousands {
                    refuse_unclear_points(&source.sample, &layout, requests)?;
                }
                let RowSource { sample, rest, .. } = *source;
                let first: RowChunk = Box::new(move || Ok(sample));
                let read = |chunk: Result<RowChunk, Error>| {
                    let mut grid = chunk?()?;
                    let skipped;
                    (grid.rows, skipped) = layout.data_rows(&grid)?;
                    Ok((work(Piece::of_grid(&grid, &layout, requests))?, skipped))
                };
                pipeline::in_order([Ok(first)].into_iter().chain(rest), read, |(result, more)| {
                    skipped.append(more);
                    sink(result)
                })?;
                notes.extend(skipped.notes());
                Ok(())
            }
            Self::Columns(source) => {
                let mut next = Place::Row(1);
                let chunks = source.chunks(requests.to_vec()).map(|chunk| {
                    let (count, read) = chunk?;
                    let mut places = Places::default();
                    places.push(next, count);
                    next = next.plus(count);
                    Ok::<_, Error>((places, read))
                });
                let read = |chunk: Result<(Places, ColumnChunk), Error>| {
                    let (places, read) = chunk?;
                    work(Piece { columns: read()?, places })
                };
                pipeline::in_order(chunks, read, sink)
            }
        }
    }

    /// Reads the requested columns whole.
    pub fn collect(
        self,
        requests: &[(usize, Mode)],
        notes: &mut Vec<Note>,
    ) -> Result<Piece, Error> {
        let columns = requests.iter().map(|&(_, mode)| Cells::new(mode, 0)).collect();
        let mut whole = Piece { columns, places: Places::default() };
        self.for_each(requests, notes, Ok, |piece: Piece| {
            if whole.places.len() + piece.places.len() > limits::ROWS {
                return Err(Error::TooManyRows);
            }
            whole.places.append(&piece.places);
            whole.columns.iter_mut().zip(&piece.columns).for_each(|(all, more)| all.append(more));
            Ok(())
        })?;
        if whole.places.len() == 0 { Err(Error::NoRows) } else { Ok(whole) }
    }
}

/// Refuses `1.234` in a column of numbers whose decimal mark nothing has shown.
fn refuse_unclear_points(
    sample: &Grid,
    layout: &Layout,
    requests: &[(usize, Mode)],
) -> Result<(), Error> {
    let (rows, _) = layout.data_rows(sample)?;
    let is_unclear = |text: &str| {
        text.contains('.')
            && [DecimalMark::Point, DecimalMark::Comma].iter().all(|mark| mark.read(text).is_some())
    };
    for &(column, mode) in requests {
        if let Mode::Numbers { notation: Notation(None), .. } = mode {
            let cell = |row: &Row| sample.cell(*row, layout.columns[column]).trim();
            if let Some(row) = rows.iter().find(|row| is_unclear(cell(row))) {
                let (place, text) = (row.place, cell(row));
                return Err(Error::Format(format!("{place} has {text}; {}", advice(text, ""))));
            }
        }
    }
    Ok(())
}

impl Piece {
    fn of_grid(grid: &Grid, layout: &Layout, requests: &[(usize, Mode)]) -> Self {
        let read = |&(column, mode): &(usize, Mode)| grid.column(layout.columns[column], mode);
        let places = grid.rows.iter().map(|row| row.place).collect();
        Self { columns: requests.iter().map(read).collect(), places }
    }

    /// Removes the rows in `dropped`, which ascend.
    pub fn drop_rows(&mut self, dropped: &[u32]) {
        if !dropped.is_empty() {
            self.columns.par_iter_mut().for_each(|cells| cells.drop_rows(dropped));
            let kept =
                (0..self.places.len()).filter(|&row| dropped.binary_search(&(row as u32)).is_err());
            self.places = kept.map(|row| self.places.get(row)).collect();
        }
    }
}
