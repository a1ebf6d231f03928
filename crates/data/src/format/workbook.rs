//! A sheet of an xlsx workbook, as the rows that saving it as CSV would give.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use self_cell::{MutBorrow, self_cell};

use super::{Grid, RowChunk, RowSource};
use crate::note::{List, Quoted};
use crate::{DecimalMark, Error, Note, Place, ReadOptions, cell, limits};

/// A chunk ends with the row in which it reaches this much text, and has enough rows.
const CHUNK_BYTES: usize = 256 << 10;
const FEWEST_ROWS: usize = 64;

type Workbook = Xlsx<BufReader<File>>;
type CellReader<'a> = XlsxCellReader<'a, BufReader<File>>;

self_cell!(
    struct OpenSheet {
        owner: MutBorrow<Workbook>,
        #[not_covariant]
        dependent: CellReader,
    }
);

pub(super) fn open(
    mut file: File,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<RowSource<'static>, Error> {
    let allowance = limits::most_unpacked(file.metadata()?.len());
    check_archive(&file, allowance)?;
    file.rewind()?;
    let mut workbook = Xlsx::new(BufReader::new(file)).map_err(damaged)?;
    let name = match &options.sheet {
        Some(given) => named_sheet(&workbook, given)?,
        None => first_sheet(&mut workbook, notes)?,
    };
    let cells = OpenSheet::try_new(MutBorrow::new(workbook), |workbook| {
        workbook.borrow_mut().worksheet_cells_reader(&name).map_err(damaged)
    })?;
    let mark = options.decimal.unwrap_or(DecimalMark::Point);
    let mut sheet = Sheet { cells, mark, ahead: None, next_row: 0, width: 0, allowance };
    sheet.ahead = sheet.next_cell()?;
    let sample = sheet.next_grid()?;
    let rest = std::iter::from_fn(move || sheet.ahead.is_some().then(|| sheet.next_grid()))
        .map(|grid| grid.map(|grid| Box::new(move || Ok(grid)) as RowChunk));
    Ok(RowSource {
        sample,
        rest: Box::new(rest),
        decimal: Some(mark),
        commas_part_thousands: true,
        points_may_part_thousands: false,
    })
}

fn damaged(cause: impl Display) -> Error {
    Error::Damaged { format: "workbook", cause: cause.to_string() }
}

/// Unpacks every part once, since the sizes that an archive states may be false.
fn check_archive(file: &File, mut allowance: u64) -> Result<(), Error> {
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let mut has_workbook = false;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        has_workbook |= part.name_raw().ends_with(b".xml.rels");
        let size = io::copy(&mut part.take(allowance + 1), &mut io::sink()).map_err(damaged)?;
        allowance = allowance.checked_sub(size).ok_or(Error::Expands)?;
    }
    if has_workbook { Ok(()) } else { Err(Error::Unsupported("a zip archive other than xlsx")) }
}

fn named_sheet(workbook: &Workbook, given: &str) -> Result<String, Error> {
    let names = workbook.sheet_names();
    let by_name = names.iter().find(|name| name.trim().to_lowercase() == given.to_lowercase());
    let by_number = || names.get(given.parse::<usize>().ok()?.checked_sub(1)?);
    let found = names.iter().find(|&name| name == given).or(by_name).or_else(by_number);
    found.cloned().ok_or_else(|| Error::NoSuchSheet {
        name: Quoted(given).to_string(),
        sheets: List(&names).to_string(),
    })
}

/// The first sheet that is shown and holds a table, rather than a title or a few remarks.
fn first_sheet(workbook: &mut Workbook, notes: &mut Vec<Note>) -> Result<String, Error> {
    let (mut others, mut first_table) = (Vec::new(), None);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let filled = std::iter::from_fn(|| next_filled(&mut cells, DecimalMark::Point).transpose());
        let rows = filled.take(100).map(|cell| Ok(cell?.row)).collect::<Result<Vec<_>, Error>>()?;
        if rows.len() == 100 || rows.chunk_by(u64::eq).filter(|row| row.len() > 1).count() > 1 {
            first_table.get_or_insert(others.len());
        }
        others.extend((!rows.is_empty()).then_some(sheet.name));
    }
    if others.is_empty() {
        return Err(Error::NoRows);
    }
    let name = others.remove(first_table.unwrap_or(0));
    notes.extend((!others.is_empty()).then(|| Note::Sheet { name: name.clone(), others }));
    Ok(name)
}

struct Sheet {
    cells: OpenSheet,
    /// Numbers are spelled with the mark that they will be read with.
    mark: DecimalMark,
    /// The first cell that no grid has yet.
    ahead: Option<Filled>,
    next_row: u64,
    /// The number of cells in the longest row so far.
    width: usize,
    /// How much more text the rows may hold. One shared string can fill any number of cells.
    allowance: u64,
}

/// A cell that is not empty, at a position counted from 0.
struct Filled {
    row: u64,
    column: usize,
    text: String,
    /// Whether it is a formula that a program wrote, and that no spreadsheet has yet worked out.
    is_pending: bool,
}

impl Sheet {
    fn next_cell(&mut self) -> Result<Option<Filled>, Error> {
        self.cells.with_dependent_mut(|_, cells| next_filled(cells, self.mark))
    }

    fn next_grid(&mut self) -> Result<Grid, Error> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while self.ahead.is_some() && (bytes < CHUNK_BYTES || rows.len() < FEWEST_ROWS) {
            let row = self.next_row()?;
            bytes += self.width + 1 + row.iter().map(|cell| cell.text.len()).sum::<usize>();
            rows.push(row);
            if bytes as u64 > self.allowance {
                return Err(Error::Expands);
            }
        }
        let mut grid = Grid::default();
        for (row, number) in rows.iter().zip(self.next_row + 1 - rows.len() as u64..) {
            let mut cells = vec![""; self.width];
            row.iter().for_each(|cell| cells[cell.column] = &cell.text);
            grid.push_row(cells, Place::Row(number));
        }
        self.allowance -= bytes as u64;
        grid.is_last = self.ahead.is_none();
        grid.check_limits()?;
        Ok(grid)
    }

    fn next_row(&mut self) -> Result<Vec<Filled>, Error> {
        let (mut row, mut bytes, place) = (Vec::new(), 0, Place::Row(self.next_row + 1));
        while let Some(cell) = self.ahead.take_if(|cell| cell.row <= self.next_row) {
            bytes += cell.text.len();
            self.width = self.width.max(cell.column + 1);
            if cell.row < self.next_row {
                return Err(damaged(format_args!("{place} is followed by an earlier one")));
            } else if cell.is_pending {
                return Err(Error::PendingFormula(place));
            } else if self.width > limits::COLUMNS {
                return Err(Error::TooManyColumns);
            } else if bytes > limits::ROW_BYTES {
                return Err(Error::RowTooLong(place));
            }
            row.push(cell);
            self.ahead = self.next_cell()?;
        }
        self.next_row += 1;
        Ok(row)
    }
}

fn next_filled(cells: &mut CellReader, mark: DecimalMark) -> Result<Option<Filled>, Error> {
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let (row, column) = (u64::from(cell.pos.0), cell.pos.1 as usize);
        let is_pending = cell.formula.is_some() && cell.value == DataRef::Empty;
        let text = text_of(&cell.value, mark);
        if is_pending || !text.is_empty() {
            return Ok(Some(Filled { row, column, text: text.into(), is_pending }));
        }
    }
    Ok(None)
}

fn text_of<'a>(value: &'a DataRef, mark: DecimalMark) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) if mark == DecimalMark::Point => cell::spell(*number).into(),
        DataRef::Float(number) => cell::spell(*number).replace('.', ",").into(),
        DataRef::Bool(truth) => truth.to_string().into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.into()
        }
        DataRef::DateTime(moment) => moment_text(moment).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

fn moment_text(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * 86_400.0).round() as i64;
        let (sign, whole) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
        return format!("{sign}{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
