//! From Parquet's typed values to cells: numbers as they are, and all else as CSV would spell it.

use std::fmt::Display;

use chrono::{DateTime, NaiveDateTime, NaiveTime};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{DataType, Int96};
use parquet::schema::types::ColumnDescriptor;

use super::damaged;
use super::dictionary::Dictionary;
use crate::cells::{Cells, Mode};
use crate::{Error, cell, limits};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// What a column's integers or bytes stand for.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Plain,
    Unsigned,
    /// With this many digits after the point.
    Decimal(usize),
    HalfFloat,
    Date,
    /// In units of this many nanoseconds.
    Time(i128),
    Timestamp(i128),
    Uuid,
}

impl Sense {
    fn of(leaf: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        let nanos = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        // Older writers give only the converted type.
        match (leaf.logical_type_ref(), leaf.converted_type()) {
            (Some(LogicalType::Time(time)), _) => Self::Time(nanos(&time.unit)),
            (Some(LogicalType::Timestamp(time)), _) => Self::Timestamp(nanos(&time.unit)),
            (Some(LogicalType::Float16), _) => Self::HalfFloat,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => Self::Unsigned,
            (_, DECIMAL) => Self::Decimal(leaf.type_scale().clamp(0, 76) as usize),
            (_, DATE) => Self::Date,
            (_, TIME_MILLIS) => Self::Time(1_000_000),
            (_, TIME_MICROS) => Self::Time(1_000),
            (_, TIMESTAMP_MILLIS) => Self::Timestamp(1_000_000),
            (_, TIMESTAMP_MICROS) => Self::Timestamp(1_000),
            _ => Self::Plain,
        }
    }
}

pub(super) fn are_numbers(leaf: &ColumnDescriptor) -> bool {
    match Sense::of(leaf) {
        Sense::Plain => {
            matches!(leaf.physical_type(), Type::INT32 | Type::INT64 | Type::FLOAT | Type::DOUBLE)
        }
        sense => matches!(sense, Sense::Unsigned | Sense::Decimal(_) | Sense::HalfFloat),
    }
}

/// One column of one row group.
pub(super) enum Reader {
    Values(ColumnReader),
    Codes(Dictionary),
}

/// Reads the next `rows` of a column that holds no lists.
pub(super) fn read(
    reader: &mut Reader,
    leaf: &ColumnDescriptor,
    rows: usize,
    mode: Mode,
) -> Result<Cells, Error> {
    let batch = Batch { mode, sense: Sense::of(leaf), present: leaf.max_def_level(), rows };
    let cells = match reader {
        Reader::Values(reader) => batch.read_values(reader),
        Reader::Codes(Dictionary { entries, codes }) => {
            let mut first_rows = vec![None; entries.len()];
            batch.drain(codes, |cells, &code| {
                let push = |cells: &mut Cells| batch.bytes(cells, &entries[code as usize]);
                cells.push_entry(&mut first_rows[code as usize], push);
            })
        }
    }?;
    if cells.texts.iter().any(|text| text.len() > limits::CELL_BYTES) {
        return Err(Error::CellTooLong(format!("the column {:?}", leaf.name())));
    }
    Ok(cells)
}

/// How some rows of a column are read.
struct Batch {
    mode: Mode,
    sense: Sense,
    /// The definition level of a value that is not null.
    present: i16,
    rows: usize,
}

impl Batch {
    fn read_values(&self, reader: &mut ColumnReader) -> Result<Cells, Error> {
        use ColumnReader::*;
        match (reader, self.sense) {
            (BoolColumnReader(reader), _) => self
                .drain(reader, |cells, &truth| cells.push(cell::spell_boolean(truth), self.mode)),
            (Int32ColumnReader(reader), Sense::Plain) => self.numbers(reader, f64::from),
            (Int64ColumnReader(reader), Sense::Plain) => self.numbers(reader, |x| x as f64),
            (FloatColumnReader(reader), _) => self.numbers(reader, f64::from),
            (DoubleColumnReader(reader), _) => self.numbers(reader, |x| x),
            (Int32ColumnReader(reader), Sense::Unsigned) => {
                self.drain(reader, |cells, bits| self.integer(cells, bits.cast_unsigned().into()))
            }
            (Int64ColumnReader(reader), Sense::Unsigned) => {
                self.drain(reader, |cells, bits| self.integer(cells, bits.cast_unsigned().into()))
            }
            (Int32ColumnReader(reader), _) => self.drain(reader, |c, &x| self.integer(c, x.into())),
            (Int64ColumnReader(reader), _) => self.drain(reader, |c, &x| self.integer(c, x.into())),
            (Int96ColumnReader(reader), _) => self.drain(reader, |cells, time: &Int96| {
                self.timestamp(cells, i128::from(time.to_micros()) * 1_000);
            }),
            (ByteArrayColumnReader(reader), _) => {
                self.drain(reader, |cells, value| self.bytes(cells, value.data()))
            }
            (FixedLenByteArrayColumnReader(reader), _) => {
                self.drain(reader, |cells, value| self.bytes(cells, value.data()))
            }
        }
    }

    /// Gives each value to `push`, and adds an empty cell for each null.
    fn drain<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        mut push: impl FnMut(&mut Cells, &T::T),
    ) -> Result<Cells, Error> {
        let (mut levels, mut values) = (Vec::new(), Vec::with_capacity(self.rows));
        let read = reader.read_records(self.rows, Some(&mut levels), None, &mut values);
        if read.map_err(damaged)?.0 != self.rows {
            return Err(damaged("a column has fewer rows than the file states"));
        }
        let mut cells = Cells::new(self.mode, self.rows);
        if values.len() == self.rows {
            values.iter().for_each(|value| push(&mut cells, value));
            return Ok(cells);
        }
        let mut values = values.iter();
        for level in levels {
            match (level == self.present).then(|| values.next()).flatten() {
                Some(value) => push(&mut cells, value),
                None => cells.push("", self.mode),
            }
        }
        Ok(cells)
    }

    fn numbers<T: DataType<T: Copy>>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        widen: impl Fn(T::T) -> f64,
    ) -> Result<Cells, Error> {
        self.drain(reader, |cells, &value| self.number(cells, widen(value), value))
    }

    /// A value that has no spelling, such as a date at infinity, is missing.
    #[inline(never)]
    fn spelled(&self, cells: &mut Cells, value: Option<impl Display>) {
        cells.push(&value.map(|value| value.to_string()).unwrap_or_default(), self.mode);
    }

    #[inline]
    fn number(&self, cells: &mut Cells, value: f64, spelling: impl Display) {
        if !cells.push_number(value) {
            self.spelled(cells, (!value.is_nan()).then_some(spelling));
        }
    }

    fn integer(&self, cells: &mut Cells, value: i128) {
        match self.sense {
            Sense::Decimal(scale) => {
                let text = decimal_text(value, scale);
                self.number(cells, text.parse().expect("plain digits"), text);
            }
            Sense::Date => self.timestamp(cells, value * 86_400 * NANOS_PER_SECOND),
            Sense::Time(unit) => self.spelled(cells, moment(value * unit).map(|at| at.time())),
            Sense::Timestamp(unit) => self.timestamp(cells, value * unit),
            _ => self.number(cells, value as f64, value),
        }
    }

    fn timestamp(&self, cells: &mut Cells, nanos: i128) {
        match moment(nanos) {
            Some(day) if day.time() == NaiveTime::MIN => self.spelled(cells, Some(day.date())),
            moment => self.spelled(cells, moment),
        }
    }

    fn bytes(&self, cells: &mut Cells, bytes: &[u8]) {
        match (self.sense, bytes) {
            (Sense::Decimal(_), [first, ..]) => {
                let sign = -i128::from(first >> 7);
                let shifted = |high: i128, &low| Some(high.checked_mul(256)? + i128::from(low));
                match bytes.iter().try_fold(sign, shifted) {
                    Some(value) => self.integer(cells, value),
                    None => cells.push("a decimal of more than 38 digits", self.mode),
                }
            }
            (Sense::HalfFloat, &[low, high]) => {
                let value = half::f16::from_le_bytes([low, high]).to_f64();
                self.number(cells, value, value);
            }
            (Sense::Uuid, _) if bytes.len() == 16 => {
                let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                let parts = [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]);
                cells.push(&parts.join("-"), self.mode);
            }
            _ => match str::from_utf8(bytes) {
                Ok(text) => cells.push(text, self.mode),
                Err(_) => self.spelled(cells, Some(bytes.escape_ascii())),
            },
        }
    }
}

/// Every digit of a decimal, less the zeros that end its fraction.
fn decimal_text(unscaled: i128, scale: usize) -> String {
    let digits = format!("{:01$}", unscaled.unsigned_abs(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let text = format!("{}{whole}.{fraction}", if unscaled < 0 { "-" } else { "" });
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// The time in UTC, this long after the start of 1970.
fn moment(nanos: i128) -> Option<NaiveDateTime> {
    let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
    Some(DateTime::from_timestamp(seconds, nanos.rem_euclid(NANOS_PER_SECOND) as u32)?.naive_utc())
}
