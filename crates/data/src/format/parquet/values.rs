//! From Parquet's typed values to cells: numbers as they are, and all else as CSV would spell it.

use std::fmt::{self, Display};

use chrono::{DateTime, NaiveDateTime, NaiveTime};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{DataType, Int96};
use parquet::schema::types::ColumnDescriptor;

use super::damaged;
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

/// Reads the next `rows` of a column that holds no lists.
pub(super) fn read(
    reader: &mut ColumnReader,
    leaf: &ColumnDescriptor,
    rows: usize,
    mode: Mode,
) -> Result<Cells, Error> {
    use ColumnReader::*;
    let mut sink = Sink { cells: Cells::new(mode, rows), mode, sense: Sense::of(leaf), leaf, rows };
    let is_unsigned = sink.sense == Sense::Unsigned;
    match reader {
        BoolColumnReader(reader) => {
            sink.drain(reader, |sink, &truth| sink.text(cell::spell_boolean(truth)))
        }
        Int32ColumnReader(reader) => sink.drain(reader, |sink, &bits| {
            sink.integer(if is_unsigned { bits.cast_unsigned().into() } else { bits.into() });
        }),
        Int64ColumnReader(reader) => sink.drain(reader, |sink, &bits| {
            sink.integer(if is_unsigned { bits.cast_unsigned().into() } else { bits.into() });
        }),
        Int96ColumnReader(reader) => sink.drain(reader, |sink, time: &Int96| {
            sink.spelled(moment(i128::from(time.to_micros()) * 1_000));
        }),
        FloatColumnReader(reader) => sink.drain(reader, |sink, &x| sink.number(x.into(), x)),
        DoubleColumnReader(reader) => sink.drain(reader, |sink, &x| sink.number(x, x)),
        ByteArrayColumnReader(reader) => sink.drain(reader, |sink, text| sink.bytes(text.data())),
        FixedLenByteArrayColumnReader(reader) => sink.drain(reader, |s, text| s.bytes(text.data())),
    }?;
    if sink.cells.texts.iter().any(|text| text.len() > limits::CELL_BYTES) {
        return Err(Error::CellTooLong(format!("the column {:?}", leaf.name())));
    }
    Ok(sink.cells)
}

struct Sink<'a> {
    cells: Cells,
    mode: Mode,
    sense: Sense,
    leaf: &'a ColumnDescriptor,
    rows: usize,
}

impl Sink<'_> {
    /// Gives each value to `push`, and adds an empty cell for each null.
    fn drain<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        push: impl Fn(&mut Self, &T::T),
    ) -> Result<(), Error> {
        let (mut levels, mut values) = (Vec::new(), Vec::with_capacity(self.rows));
        let read = reader.read_records(self.rows, Some(&mut levels), None, &mut values);
        if read.map_err(damaged)?.0 != self.rows {
            return Err(damaged("a column has fewer rows than the file states"));
        }
        if values.len() == self.rows {
            values.iter().for_each(|value| push(self, value));
            return Ok(());
        }
        let (present, mut values) = (self.leaf.max_def_level(), values.iter());
        for level in levels {
            match (level == present).then(|| values.next()).flatten() {
                Some(value) => push(self, value),
                None => self.text(""),
            }
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        self.cells.push(text, self.mode);
    }

    /// A value that has no spelling, such as a date at infinity, is missing.
    fn spelled(&mut self, value: Option<impl Display>) {
        self.text(&value.map(|value| value.to_string()).unwrap_or_default());
    }

    #[inline]
    fn number(&mut self, value: f64, spelling: impl Display) {
        if !self.cells.push_number(value) {
            self.spelled((!value.is_nan()).then_some(spelling));
        }
    }

    #[inline]
    fn integer(&mut self, value: i128) {
        match self.sense {
            Sense::Decimal(scale) => {
                let nearest = format!("{value}e-{scale}").parse().unwrap_or(f64::NAN);
                self.number(nearest, fmt::from_fn(|f| f.write_str(&decimal_text(value, scale))));
            }
            Sense::Date => {
                self.spelled(moment(value * 86_400 * NANOS_PER_SECOND).map(|m| m.date()))
            }
            Sense::Time(unit) => self.spelled(moment(value * unit).map(|moment| moment.time())),
            Sense::Timestamp(unit) => match moment(value * unit) {
                Some(day) if day.time() == NaiveTime::MIN => self.spelled(Some(day.date())),
                moment => self.spelled(moment),
            },
            // Converting 128 bits is a slow call.
            _ => {
                self.number(i64::try_from(value).map_or_else(|_| value as f64, |v| v as f64), value)
            }
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        match (self.sense, bytes) {
            (Sense::Decimal(_), [first, ..]) => {
                let sign = -i128::from(first >> 7);
                let shifted = |high: i128, &low| Some(high.checked_mul(256)? + i128::from(low));
                match bytes.iter().try_fold(sign, shifted) {
                    Some(value) => self.integer(value),
                    None => self.text("a decimal of more than 38 digits"),
                }
            }
            (Sense::HalfFloat, &[low, high]) => {
                let value = half::f16::from_le_bytes([low, high]).to_f64();
                self.number(value, cell::spell(value));
            }
            (Sense::Uuid, _) if bytes.len() == 16 => {
                let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                self.text(&[0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-"));
            }
            _ => match str::from_utf8(bytes) {
                Ok(text) => self.text(text),
                Err(_) => self.spelled(Some(bytes.escape_ascii())),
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
