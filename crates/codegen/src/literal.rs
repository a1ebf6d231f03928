//! Numbers and texts as literals of Rust and C.

use std::fmt::Write;

use treecast_model::Precision;

/// `f64` or `f32`.
pub(crate) fn rust_type(precision: Precision) -> &'static str {
    match precision {
        Precision::F64 => "f64",
        Precision::F32 => "f32",
    }
}

/// `double` or `float`.
pub(crate) fn c_type(precision: Precision) -> &'static str {
    match precision {
        Precision::F64 => "double",
        Precision::F32 => "float",
    }
}

/// The shortest Rust expression for `value`, rounded to `precision`.
pub(crate) fn rust_float(value: f64, precision: Precision) -> String {
    match precision.round(value) {
        f64::INFINITY => format!("{}::INFINITY", rust_type(precision)),
        f64::NEG_INFINITY => format!("{}::NEG_INFINITY", rust_type(precision)),
        finite => digits(finite, precision),
    }
}

/// The shortest constant C expression for `value`, rounded to `precision`. It needs `float.h`.
pub(crate) fn c_float(value: f64, precision: Precision) -> String {
    let (suffix, greatest) = match precision {
        Precision::F64 => ("", "DBL_MAX"),
        Precision::F32 => ("f", "FLT_MAX"),
    };
    // `INFINITY` is in `math.h`, which a freestanding build lacks.
    match precision.round(value) {
        f64::INFINITY => format!("({greatest} * 2)"),
        f64::NEG_INFINITY => format!("({greatest} * -2)"),
        finite => digits(finite, precision) + suffix,
    }
}

/// `Debug` always writes a point or an exponent, and the fewest digits that read back the same.
fn digits(value: f64, precision: Precision) -> String {
    match precision {
        Precision::F64 => format!("{value:?}"),
        Precision::F32 => format!("{:?}", value as f32),
    }
}

/// A Rust string literal.
pub(crate) fn rust_text(text: &str) -> String {
    let escape = |c: char| match c {
        // `\0` before a digit looks like an octal escape to clippy.
        '\0' => "\\u{0}".to_owned(),
        '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// A C string literal that holds UTF-8 whatever character sets the compiler assumes.
pub(crate) fn c_text(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => write!(literal, "\\{}", byte as char),
            // Two in a row could start a trigraph.
            b'?' if literal.ends_with('?') => write!(literal, "\\?"),
            b' '..=b'~' => write!(literal, "{}", byte as char),
            // Unlike a hex escape, an octal one ends after three digits.
            _ => write!(literal, "\\{byte:03o}"),
        }
        .expect("writing to a string");
    }
    literal + "\""
}
