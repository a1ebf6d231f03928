//! Names, texts and numbers as an engine reads them.

use super::Dialect;
use super::grammar::{Double, Escape, Grammar, NameCase, fill};
use crate::Error;

/// Stands for a line break inside a name, so that indenting cannot change the name.
const HELD_LINE_BREAK: &str = "\0";

/// Puts back the line breaks in names, once the text is laid out.
pub(super) fn release_line_breaks(text: &str) -> String {
    text.replace(HELD_LINE_BREAK, "\n")
}

impl Dialect {
    /// A column's name in quotes.
    pub fn quoted(self, name: &str) -> Result<String, Error> {
        Ok(release_line_breaks(&self.grammar().name(name)?))
    }

    /// An expression for exactly this text.
    pub fn text(self, text: &str) -> String {
        self.grammar().text(text)
    }

    /// An expression for exactly this double, unless the engine has no such value.
    pub fn double(self, value: f64) -> Option<String> {
        let grammar = self.grammar();
        match value {
            f64::INFINITY => grammar.infinity.map(String::from),
            f64::NEG_INFINITY => grammar.infinity.map(|infinity| format!("-{infinity}")),
            // SQLite reads NaN as NULL.
            _ if value.is_nan() && self == Self::Sqlite => None,
            _ if value.is_nan() => grammar.nan.map(|_| fill(grammar.to_double, "'NaN'")),
            _ => Some(grammar.double(value)),
        }
    }

    /// An expression for `value` as text, to be compared byte by byte.
    pub fn bytewise(self, value: &str) -> String {
        fill(self.grammar().bytewise, value)
    }

    /// An expression that joins these texts, none of which is NULL.
    pub fn concat(self, parts: &[String]) -> String {
        self.grammar().concat(parts)
    }
}

impl Grammar {
    pub fn name(&self, name: &str) -> Result<String, Error> {
        if name.is_empty() || name.contains(HELD_LINE_BREAK) {
            return Err(Error::Unsupported(format!("SQL has no way to spell the name {name:?}")));
        }
        let [open, close] = self.name_quotes;
        let escaped = if self.backslash_in_names {
            let quoted = name.replace('\\', r"\\").replace(close, &format!(r"\{close}"));
            quoted.replace('\n', r"\n").replace('\r', r"\r")
        } else {
            name.replace(close, &format!("{close}{close}")).replace('\n', HELD_LINE_BREAK)
        };
        Ok(format!("{open}{}{close}", escaped.replace("${", self.dollar_brace)))
    }

    /// What two names have in common if the engine takes them for the same.
    pub fn name_key(&self, name: &str) -> String {
        if self.name_case == NameCase::Ignored { name.to_lowercase() } else { name.into() }
    }

    /// A table's name as the user would write it in SQL: parts between dots, in quotes or not.
    pub fn table(&self, path: &str) -> Result<String, Error> {
        let (mut parts, mut rest) = (Vec::new(), path);
        loop {
            let in_quotes = [('"', '"'), ('`', '`'), ('[', ']')].into_iter().find_map(|quotes| {
                let (name, after) = rest.strip_prefix(quotes.0)?.split_once(quotes.1)?;
                (after.is_empty() || after.starts_with('.')).then(|| (name.to_owned(), after))
            });
            let (name, after) = in_quotes.unwrap_or_else(|| {
                let (name, after) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
                (self.folded(name), after)
            });
            if name.is_empty() {
                return Err(Error::Usage(format!("the table name {path:?} has an empty part")));
            }
            parts.push(self.name(&name)?);
            match after.strip_prefix('.') {
                Some(next) => rest = next,
                None => return Ok(parts.join(".")),
            }
        }
    }

    /// What a name means without quotes, if it can do without them.
    fn folded(&self, name: &str) -> String {
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        match self.name_case {
            NameCase::FoldsLower if is_word => name.to_ascii_lowercase(),
            NameCase::FoldsUpper if is_word => name.to_ascii_uppercase(),
            _ => name.into(),
        }
    }

    pub fn text(&self, text: &str) -> String {
        let marked = || text.char_indices().map(|(at, c)| (c, needs_escape(&text[at..])));
        let escaped = |escape: fn(char) -> String| {
            let spell = |(c, is_awkward)| match c {
                '\'' | '\\' => format!(r"\{c}"),
                _ if is_awkward => escape(c),
                _ => c.to_string(),
            };
            format!("'{}'", marked().map(spell).collect::<String>())
        };
        let plain = |text: &str| format!("'{}'", text.replace('\'', "''"));
        match self.escape {
            Escape::Unicode => escaped(|c| format!(r"\u{:04x}", u32::from(c))),
            Escape::Bytes => escaped(|c| hexadecimal(&c.to_string(), r"\x")),
            Escape::Hexadecimal if marked().any(|(_, is_awkward)| is_awkward) => {
                format!("_utf8mb4 X'{}'", hexadecimal(text, ""))
            }
            Escape::Hexadecimal if text.is_ascii() => plain(text),
            Escape::Hexadecimal => format!("_utf8mb4{}", plain(text)),
            Escape::Call { pattern, prefix } => {
                let (mut parts, mut start) = (Vec::new(), 0);
                let literal = |text: &str| format!("{prefix}{}", plain(text));
                for (at, c) in text.char_indices().filter(|&(at, _)| needs_escape(&text[at..])) {
                    parts.extend((start < at).then(|| literal(&text[start..at])));
                    parts.push(fill(pattern, &u32::from(c).to_string()));
                    start = at + c.len_utf8();
                }
                let has_rest = start < text.len() || text.is_empty();
                parts.extend(has_rest.then(|| literal(&text[start..])));
                self.concat(&parts)
            }
        }
    }

    pub fn concat(&self, parts: &[String]) -> String {
        match (parts, self.concat) {
            ([only], _) => only.clone(),
            (_, Some(operator)) => format!("({})", parts.join(&format!(" {operator} "))),
            (_, None) => format!("CONCAT({})", parts.join(", ")),
        }
    }

    /// A finite double.
    pub fn double(&self, value: f64) -> String {
        let digits = format!("{value:?}");
        match self.double {
            Double::Exponent if digits.contains('e') => digits,
            Double::Exponent => format!("{}e0", digits.strip_suffix(".0").unwrap_or(&digits)),
            Double::Cast(pattern) => fill(pattern, &digits),
            Double::Plain => for_inexact_parser(value),
        }
    }

    /// A finite double that is compared with another, which converts a whole number exactly.
    pub fn threshold(&self, value: f64) -> String {
        if value.fract() == 0.0 && value.abs() < 1e9 {
            (value + 0.0).to_string()
        } else {
            self.double(value)
        }
    }

    /// The greatest of several values.
    pub fn greatest(&self, values: &[String]) -> String {
        /// Older SQLite takes 127 arguments.
        const MOST_ARGUMENTS: usize = 100;
        match values {
            [only] => only.clone(),
            _ if values.len() <= MOST_ARGUMENTS => {
                format!("{}({})", self.greatest, values.join(", "))
            }
            _ => {
                let parts = values.chunks(MOST_ARGUMENTS).map(|part| self.greatest(part));
                self.greatest(&Vec::from_iter(parts))
            }
        }
    }
}

/// Whether the first character of `rest` could be changed on its way to the engine: by an editor,
/// by a client that reads backslashes or variables, or by dbt's templates.
fn needs_escape(rest: &str) -> bool {
    let opens_variable = ["${", "$(", "{{", "{%", "{#"].iter().any(|token| rest.starts_with(token));
    opens_variable
        || rest.starts_with(|c: char| c.is_control() || matches!(c, '\\' | '\u{2028}' | '\u{2029}'))
}

fn hexadecimal(text: &str, prefix: &str) -> String {
    text.bytes().map(|byte| format!("{prefix}{byte:02x}")).collect()
}

/// Spells a double for SQLite, whose parser is a few parts in 2⁶⁴ out, and far more at extreme
/// exponents.
fn for_inexact_parser(value: f64) -> String {
    if value != 0.0 && !(1e-46..1e39).contains(&value.abs()) {
        as_powers_of_two(value)
    } else if shortest_digits_have_room(value.abs()) {
        format!("{value:?}")
    } else {
        format!("{value:.16e}")
    }
}

/// Whether the shortest digits of `size` still give it when they are read a part in 2⁵⁹ out.
fn shortest_digits_have_room(size: f64) -> bool {
    const DIGITS: usize = 24;
    let shortest = format!("{size:e}");
    let (digits, exponent) = shortest.split_once('e').expect("an exponent");
    let padded: u128 = format!("{:0<DIGITS$}", digits.replace('.', "")).parse().expect("digits");
    let exponent = exponent.parse::<i32>().expect("an integer") + 1 - DIGITS as i32;
    let misread = [padded - (padded >> 59), padded + (padded >> 59)];
    misread.iter().all(|digits| format!("{digits}e{exponent}").parse() == Ok(size))
}

/// An integer, scaled by integers that are powers of two. Every step is exact.
fn as_powers_of_two(value: f64) -> String {
    const STEP: u32 = 62;
    let (mut whole, mut halvings) = (value, 0i32);
    while whole.fract() != 0.0 {
        (whole, halvings) = (whole * 2.0, halvings - 1);
    }
    while (whole / 2.0).fract() == 0.0 {
        (whole, halvings) = (whole / 2.0, halvings + 1);
    }
    let (operator, bits) = (if halvings < 0 { '/' } else { '*' }, halvings.unsigned_abs());
    let steps = (0..bits).step_by(STEP as usize).map(|done| STEP.min(bits - done));
    let scaling: String = steps.map(|bits| format!(" {operator} {}", 1u64 << bits)).collect();
    format!("({whole} * 1.0{scaling})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sqlite_gets_short_digits_only_where_it_reads_them_right() {
        assert_eq!(for_inexact_parser(42.35), "42.35");
        assert_eq!(for_inexact_parser(0.0), "0.0");
        assert_eq!(for_inexact_parser(4.563245373405478e-5), "4.5632453734054783e-5");
        assert_eq!(as_powers_of_two(-3.0 / 2f64.powi(64)), "(-3 * 1.0 / 4611686018427387904 / 4)");
    }

    #[test]
    fn a_table_name_means_what_it_would_in_sql() {
        let table = |dialect: Dialect, path| dialect.grammar().table(path).unwrap();
        assert_eq!(table(Dialect::Postgres, r#"Sales."Q1.Loans""#), r#""sales"."Q1.Loans""#);
        assert_eq!(table(Dialect::Snowflake, "db.loans"), r#""DB"."LOANS""#);
        assert_eq!(table(Dialect::SqlServer, "t]; DROP TABLE t"), "[t]]; DROP TABLE t]");
        assert!(Dialect::Sqlite.grammar().table("a..b").is_err());
    }
}
