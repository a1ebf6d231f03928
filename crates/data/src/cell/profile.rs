//! What a column's first cells tell about how to read the rest.

use super::{DecimalMark, Missing, Notation, is_plain_integer, is_zero_padded};

/// How a column is best read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    pub notation: Notation,
    /// Whether every cell so far is a number or missing.
    pub all_numbers: bool,
    /// Whether some numbers are spelled as codes are, such as `007`.
    pub has_codes: bool,
    pub has_percentages: bool,
    /// Whether some numbers hold a comma.
    pub has_commas: bool,
}

/// The counts behind a [`Profile`].
#[derive(Default)]
pub(crate) struct Evidence {
    present: usize,
    with_point: usize,
    with_comma: usize,
    has_codes: bool,
    has_percentages: bool,
    has_commas: bool,
}

impl Evidence {
    pub fn gather(cells: impl Iterator<Item = impl AsRef<str>>, missing: &Missing) -> Self {
        let mut found = Self::default();
        for text in cells {
            let text = text.as_ref().trim();
            let (point, comma) = if is_plain_integer(text.as_bytes()) {
                (true, true)
            } else if missing.contains(text) {
                continue;
            } else {
                let reads = |mark: DecimalMark| mark.read(text).is_some();
                let (point, comma) = (reads(DecimalMark::Point), reads(DecimalMark::Comma));
                let is_long_code = text.bytes().all(|byte| byte.is_ascii_digit());
                found.has_codes |= is_zero_padded(text) || is_long_code;
                found.has_percentages |= (point || comma) && text.ends_with('%');
                found.has_commas |= comma && text.contains(',');
                (point, comma)
            };
            found.present += 1;
            found.with_point += usize::from(point);
            found.with_comma += usize::from(comma);
        }
        found
    }

    /// The mark that makes more of the cells numbers, if it makes most of them so.
    fn mark(&self) -> Option<DecimalMark> {
        let beats = |own: usize, other: usize| own > other && own * 2 > self.present;
        let point = beats(self.with_point, self.with_comma).then_some(DecimalMark::Point);
        point.or(beats(self.with_comma, self.with_point).then_some(DecimalMark::Comma))
    }
}

impl Profile {
    /// A column that shows no decimal mark of its own takes the one that all others agree on, or
    /// else `fallback`.
    pub fn of_columns(
        columns: &[Evidence],
        chosen: Option<DecimalMark>,
        fallback: Option<DecimalMark>,
    ) -> Vec<Self> {
        let mut marks = columns.iter().filter_map(Evidence::mark);
        let shared = marks.next().filter(|&first| marks.all(|mark| mark == first));
        let profile = |found: &Evidence| {
            let mark = chosen.or(found.mark()).or(shared).or(fallback);
            let is_comma = mark == Some(DecimalMark::Comma);
            Self {
                notation: Notation(mark),
                all_numbers: found.present
                    == if is_comma { found.with_comma } else { found.with_point },
                has_codes: found.has_codes,
                has_percentages: found.has_percentages,
                has_commas: found.has_commas,
            }
        };
        columns.iter().map(profile).collect()
    }
}
