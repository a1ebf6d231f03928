//! The types of number in generated code.

use treecast_model::{Bounds, Precision};

use crate::literal::{c_float, c_type, rust_float, rust_type};

/// The type of a slot, a sum or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in Rust")]
pub enum Number {
    F64,
    F32,
    I64,
    I32,
    I16,
    U16,
    U8,
}

impl From<Precision> for Number {
    fn from(precision: Precision) -> Self {
        match precision {
            Precision::F64 => Self::F64,
            Precision::F32 => Self::F32,
        }
    }
}

impl Number {
    /// Its name in Rust.
    pub fn rust(self) -> &'static str {
        match self {
            Self::F64 | Self::F32 => rust_type(self.precision()),
            Self::I64 => "i64",
            Self::I32 => "i32",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::U8 => "u8",
        }
    }

    /// Its name in C.
    pub fn c(self) -> &'static str {
        match self {
            Self::F64 | Self::F32 => c_type(self.precision()),
            Self::I64 => "int64_t",
            Self::I32 => "int32_t",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::U8 => "uint8_t",
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        self.range().is_none()
    }

    /// The floating-point type in which treecast holds its values.
    pub fn precision(self) -> Precision {
        if self == Self::F32 { Precision::F32 } else { Precision::F64 }
    }

    /// The least and greatest value of an integer type.
    pub fn range(self) -> Option<Bounds> {
        let (low, high) = match self {
            Self::F64 | Self::F32 => return None,
            Self::I64 => (i64::MIN as f64, i64::MAX as f64),
            Self::I32 => (i32::MIN.into(), i32::MAX.into()),
            Self::I16 => (i16::MIN.into(), i16::MAX.into()),
            Self::U16 => (0.0, u16::MAX.into()),
            Self::U8 => (0.0, u8::MAX.into()),
        };
        Some(Bounds { low, high })
    }

    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::F64 | Self::I64 => 64,
            Self::F32 | Self::I32 => 32,
            Self::I16 | Self::U16 => 16,
            Self::U8 => 8,
        }
    }

    /// What ends the name of the function that reads such a field from a packed table.
    pub(crate) fn width_suffix(self) -> &'static str {
        if self.bits() == 64 { "_64" } else { "" }
    }

    /// The greatest value of the type that is at most `value`, if the type were wide enough. For an
    /// `x` of the type, `x <= value` holds exactly when `x <= floor(value)` does.
    pub(crate) fn floor(self, value: f64) -> f64 {
        if !self.is_float() {
            return value.floor();
        }
        let nearest = self.precision().round(value);
        if nearest > value { f64::from((nearest as f32).next_down()) } else { nearest }
    }

    /// The mirror image of [`Self::floor`].
    pub(crate) fn ceil(self, value: f64) -> f64 {
        -self.floor(-value)
    }

    pub(crate) fn rust_literal(self, value: f64) -> String {
        if self.is_float() {
            rust_float(value, self.precision())
        } else {
            (value as i64).to_string()
        }
    }

    pub(crate) fn c_literal(self, value: f64) -> String {
        match self {
            Self::F64 | Self::F32 => c_float(value, self.precision()),
            // Its digits without the sign would have a wider type.
            Self::I32 if value == f64::from(i32::MIN) => "(-2147483647 - 1)".into(),
            _ => (value as i64).to_string(),
        }
    }
}
