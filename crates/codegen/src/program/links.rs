//! The constants of the generated `exp`, in floating point and in fixed point.

use std::f64::consts::{LN_2, LOG2_E};

use super::Syntax;
use crate::Number;
use crate::narrow::DECAY_BITS;

/// How far a result that passes through `exp` may be from the evaluator's, in units in the last
/// place. Where two classes share a score, the first has 1 less the second's probability, so its
/// unit is that of 1.
pub const LINK_ULPS: u32 = 8;

/// The constants of `exp` in one floating-point type.
pub(crate) struct Exp {
    /// Past this magnitude, the result has overflowed or vanished.
    pub limit: String,
    pub log2_e: String,
    /// Makes any exponent positive, so that a cast rounds it down; and the same plus a half.
    pub shift: (i32, String),
    /// `ln 2` without its last 12 bits, so that a product with any exponent is exact; and the rest.
    pub ln_2: [String; 2],
    /// `1/n!` down to `1/2!`. The first term left out is below a tenth of the last place.
    pub taylor: Vec<String>,
    /// The width of the type, the width of its fraction, and the bias of its exponent.
    pub format: [u32; 3],
}

impl Exp {
    pub fn new(number: Number, syntax: &impl Syntax) -> Self {
        let literal = |value: f64| syntax.literal(value, number);
        let (limit, shift, degree, format, ln_2) = if number == Number::F32 {
            let high = f64::from(f32::from_bits((LN_2 as f32).to_bits() >> 12 << 12));
            (105.0, 256, 7, [32, 23, 127], [high, LN_2 - high])
        } else {
            let high = f64::from_bits(LN_2.to_bits() >> 12 << 12);
            (750.0, 2048, 13, [64, 52, 1023], [high, 2.8235290563031577e-13])
        };
        Self {
            limit: literal(limit),
            log2_e: literal(LOG2_E),
            shift: (shift, literal(f64::from(shift) + 0.5)),
            ln_2: ln_2.map(literal),
            taylor: (2..=degree).rev().map(|n| literal(1.0 / factorial(n))).collect(),
            format,
        }
    }
}

/// The constants of `decay`, which gives `e^-x` in fixed point as a power of a half.
pub(crate) struct Decay {
    /// `gap * factor >> shift` is the number of halvings, with 24 bits after the point.
    pub factor: u32,
    pub shift: i32,
    /// `(ln 2)^n / n!` down to `n = 0`. The first term left out is below 2^-23.
    pub taylor: Vec<u32>,
}

impl Decay {
    /// For a gap between scores with `bits` after the point, multiplied by `steepness`.
    pub fn new(steepness: f64, bits: i32) -> Self {
        let halvings = steepness * LOG2_E * 2f64.powi(24 - bits);
        // At either end of the shifts, every result is 0 or 1 whatever the factor's exact value.
        let shift =
            (0..63).rev().find(|&shift| halvings * 2f64.powi(shift) < 2f64.powi(31)).unwrap_or(0);
        let term =
            |n: u32| (LN_2.powi(n as i32) / factorial(n) * 2f64.powi(DECAY_BITS)).round() as u32;
        Self {
            factor: (halvings * 2f64.powi(shift)).round() as u32,
            shift,
            taylor: (0..=8).rev().map(term).collect(),
        }
    }
}

fn factorial(n: u32) -> f64 {
    (1..=n).map(f64::from).product()
}
