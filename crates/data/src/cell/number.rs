//! Numbers as programs, spreadsheets and people write them.

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }

    /// The value of `text`, which is never NaN.
    pub(crate) fn read(self, text: &str) -> Option<f64> {
        // A point before anything but a group of three digits parts no thousands.
        let is_group = |after: &str| after.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if self == Self::Comma && text.split_once('.').is_some_and(|(_, after)| !is_group(after)) {
            return None;
        }
        let is_plain = self == Self::Point || !text.contains('.');
        let plain = if is_plain { plain_number(text.as_bytes()) } else { None };
        plain.or_else(|| plain_number(self.without_formatting(text)?.bytes()))
    }

    /// Respells `($1,234.50)` as `-1234.50`, and `25%` as `25e-2`.
    fn without_formatting(self, text: &str) -> Option<Plain> {
        let is_digit = |c: char| narrow(c).is_ascii_digit() || narrow(c) == char::from(self.byte());
        let start = text.find(is_digit)?;
        let number = text[start..].trim_end_matches(|c| !is_digit(c));
        let (negative, percent) = ornaments(&text[..start], &text[start + number.len()..])?;

        let mut plain = Plain { bytes: [0; 64], len: 0 };
        if negative {
            plain.push('-')?;
        }
        let mut chars = number.chars().map(narrow).peekable();
        let (mut groups, mut run) = (0, 0);
        while let Some(c) = chars.next_if(|&c| c.is_ascii_digit() || self.parts_thousands(c)) {
            if c.is_ascii_digit() {
                plain.push(c)?;
                run += 1;
                continue;
            }
            // India groups by two above the last three digits.
            let fits = match groups {
                0 => (1..=3).contains(&run) && !number.starts_with('0'),
                _ => run == 3 || run == 2 && c == ',',
            };
            (groups, run) = fits.then_some((groups + 1, 0))?;
        }
        if groups > 0 && run != 3 {
            return None;
        }
        if chars.next_if_eq(&char::from(self.byte())).is_some() {
            plain.push('.')?;
        }
        for c in chars.chain(if percent { "e-2" } else { "" }.chars()) {
            plain.push(Some(c).filter(|&c| c != '.')?)?;
        }
        Some(plain)
    }

    fn parts_thousands(self, c: char) -> bool {
        let other_mark = if self == Self::Point { ',' } else { '.' };
        c == other_mark || matches!(c, ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’')
    }
}

/// Whether the text around a number's digits makes it negative, and a percentage.
fn ornaments(before: &str, after: &str) -> Option<(bool, bool)> {
    let is_ignored = |c: &char| c.is_whitespace() || "$€£¥₹₩₽₺₪￥".contains(*c);
    let marks = |text: &str| {
        let mut marks = text.chars().map(narrow).filter(|c| !is_ignored(c));
        [marks.next(), marks.next(), marks.next()].map(|mark| mark.unwrap_or(' '))
    };
    let (after, percent) = match marks(after) {
        ['%', second, third] => ([second, third, ' '], true),
        other => (other, false),
    };
    match (marks(before), after) {
        ([' ' | '+', ' ', _], [' ', ..]) => Some((false, percent)),
        (['-', ' ', _], [' ', ..])
        | ([' ', ..], ['-', ' ', _])
        | (['(', ' ', _], [')', ' ', _]) => Some((true, percent)),
        _ => None,
    }
}

/// The ASCII character that a full-width one or a typographic minus stands for.
fn narrow(c: char) -> char {
    match c {
        '−' | '–' => '-',
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    }
}

/// A short ASCII text on the stack.
struct Plain {
    bytes: [u8; 64],
    len: usize,
}

impl Plain {
    fn push(&mut self, c: char) -> Option<()> {
        *self.bytes.get_mut(self.len)? = u8::try_from(c).ok()?;
        self.len += 1;
        Some(())
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// How one column writes its numbers: with a known decimal mark, or with no sign of either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Notation(pub Option<DecimalMark>);

impl Notation {
    /// The value of `text`. With no known mark, `1,234` has none, since it could have two.
    pub fn read(self, text: &str) -> Option<f64> {
        match self.0 {
            Some(mark) => mark.read(text),
            None if !text.contains(',') => DecimalMark::Point.read(text),
            None => DecimalMark::Point.read(text).xor(DecimalMark::Comma.read(text)),
        }
    }

    /// The value of a number that is followed by a unit, such as `12 kg`.
    pub fn read_quantity(self, text: &str) -> Option<f64> {
        let (number, unit) = text.split_at(text.find(|c: char| c.is_alphabetic() || c == '°')?);
        let digits = unit.bytes().filter(u8::is_ascii_digit).count();
        // One digit may close a unit, as in `m2`.
        let is_unit = digits == 0 || digits == 1 && unit.ends_with(['2', '3']);
        self.read(number).filter(|_| is_unit)
    }
}

/// The value of a number as programs write it, which is never NaN.
#[inline]
pub(crate) fn plain_number(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|value: &f64| !value.is_nan())
}

/// The value of a text under either decimal mark.
pub(crate) fn any_number(text: &str) -> Option<f64> {
    DecimalMark::Point.read(text).or_else(|| DecimalMark::Comma.read(text))
}

/// Reads a decimal of one to eight characters, with no sign, from the low bytes of `word`, and
/// tells whether it has a mark.
///
/// It takes no branch on the digits, and is exact, since it divides two exact doubles.
#[inline]
pub(crate) fn short_decimal(word: u64, length: usize, mark: u8) -> Option<(f64, bool)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    const POWERS: [f64; 9] = [1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0, 1e0];
    if !(1..=8).contains(&length) {
        return None;
    }
    // Digits become their values, with the last in the top byte and zeros before the first.
    let values = (word ^ (EACH * u64::from(b'0'))) << (64 - 8 * length);
    let other_than_mark = values ^ (EACH * u64::from(mark ^ b'0'));
    let marks = other_than_mark.wrapping_sub(EACH) & !other_than_mark & (EACH * 0x80);
    let through_mark = if marks == 0 { 0 } else { marks ^ (marks - 1) };
    let digits = (values & !through_mark) | ((values << 8) & through_mark);
    let above_nine = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
    if above_nine != 0 || (length == 1 && marks != 0) {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let whole = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    Some((f64::from(whole) / POWERS[marks.trailing_zeros() as usize / 8], marks != 0))
}

/// Whether [`spell`] gives this text back from its value.
#[inline]
pub(crate) fn is_plain_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    text == b"0"
        || matches!(digits, [b'1'..=b'9', ..])
            && digits.len() <= 15
            && digits.iter().all(u8::is_ascii_digit)
}

/// Whether a text starts as a code such as `007` does.
pub(crate) fn is_zero_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// The shortest text for a number, or the empty text for NaN.
pub(crate) fn spell(value: f64) -> String {
    if value.is_nan() { String::new() } else { (value + 0.0).to_string() }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn formatted_numbers_have_their_plain_values() {
        let cases = [
            (Point, "1,234.5", 1234.5),
            (Point, "12,34,567", 1_234_567.0),
            (Point, "1'234", 1234.0),
            (Point, "($1,234.50)", -1234.5),
            (Point, "-$3", -3.0),
            (Point, "3.5-", -3.5),
            (Point, "−2e−3", -0.002),
            (Point, "１２．５", 12.5),
            (Point, "7.3%", 0.073),
            (Point, "\u{a0}5\t", 5.0),
            (Comma, "1.234,5", 1234.5),
            (Comma, "1\u{a0}234,5 €", 1234.5),
            (Comma, "-,5", -0.5),
            (Comma, "1,5E-3", 0.0015),
        ];
        for (mark, text, value) in cases {
            assert_eq!(mark.read(text), Some(value), "{text}");
        }
    }

    #[test]
    fn what_only_resembles_a_number_is_not_one() {
        for text in "1,5|0,123|1,2345|1,234,5|1 2|1.2.3|12 kg|5+|--1|(1|.|-|$|nan|1e|1-2".split('|')
        {
            assert_eq!(Point.read(text), None, "{text}");
        }
        assert_eq!(Comma.read("1.5"), None);
        assert_eq!(Notation(None).read("1,234"), None);
    }

    #[test]
    fn the_short_path_agrees_with_the_standard_library() {
        let alphabet = b"0179./:e";
        for length in 1..=8 {
            for pattern in (0..8usize.pow(length)).step_by(if length > 5 { 331 } else { 1 }) {
                let mut word = *b"9,9.9,9.";
                let text = &mut word[..length as usize];
                (0..)
                    .zip(&mut *text)
                    .for_each(|(at, byte)| *byte = alphabet[pattern >> (3 * at) & 7]);
                let text = String::from_utf8(text.to_vec()).unwrap();
                let expected = text.parse().ok().filter(|_| !text.contains('e'));
                let expected = expected.map(|value| (value, text.contains('.')));
                assert_eq!(short_decimal(u64::from_le_bytes(word), text.len(), b'.'), expected);
            }
        }
    }
}
