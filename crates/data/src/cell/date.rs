//! Telling dates and times from other text. Their values are never needed, so neither is their
//! order of day and month.

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

pub(crate) fn is_date_or_time(text: &str) -> bool {
    let Some(shape) = shape(text) else { return false };
    let shape = shape.trim_start_matches(['W', ',', '.', ' ']);
    let words: Vec<&str> =
        shape.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_named = matches!(words[..], ["M", "d" | "Y", ..] | ["d" | "Y", "M", ..] | ["dx", "M", ..])
            || matches!(words[..], ["M", "dx", ..] | ["dMd" | "dMY", ..])
            // A month in another language, as in `31. Januar 2024` and `3 de mayo de 2024`.
            || matches!(words[..], ["d", "x", "Y", ..] | ["d", "x", "x" | "M", "x", "Y", ..]);
    let has_parts = |mark: char| {
        let parts: Vec<&str> =
            shape.split([' ', 'x', ',']).next().unwrap_or("").split(mark).collect();
        matches!(parts[..], ["Y", "d", "d"] | ["d", "d", "Y" | "d"])
            || mark != '.' && matches!(parts[..], ["Y", "d"] | ["d", "Y"])
    };
    // `1.2.3` is a version: a year or a second takes two digits.
    let ends_short = shape == "d.d.d" && text.rsplit('.').next().is_some_and(|end| end.len() < 2);
    let is_time = shape.starts_with("d:d") && text.split(':').nth(1).is_some_and(is_minute);
    let is_spaced = ["Yxdxdx", "Y. d. d", "d. d. Y"].iter().any(|start| shape.starts_with(start));
    is_named || is_time || is_spaced || ['-', '/', '.'].into_iter().any(has_parts) && !ends_short
}

fn is_minute(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'5', b'0'..=b'9', ..])
}

/// The text with each run of digits or letters as one letter: `Y` a year, `d` one or two digits,
/// `n` other digits, `M` a month, `W` a weekday and `x` any other word.
fn shape(text: &str) -> Option<String> {
    if text.len() > 64 {
        return None;
    }
    let (mut shape, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let (length, symbol) = if first.is_ascii_digit() {
            let length = run(|c| c.is_ascii_digit());
            let is_year = length == 4 && ("1600".."2200").contains(&&rest[..4]);
            (length, if is_year { 'Y' } else { ['n', 'd'][usize::from(length <= 2)] })
        } else if first.is_alphabetic() {
            let length = run(char::is_alphabetic);
            let word = rest[..length].to_lowercase();
            let starts = |names: &[&str]| length >= 3 && names.iter().any(|n| n.starts_with(&word));
            (length, if starts(&MONTHS) { 'M' } else { ['x', 'W'][usize::from(starts(&WEEKDAYS))] })
        } else {
            (first.len_utf8(), first)
        };
        shape.push(symbol);
        rest = &rest[length..];
    }
    Some(shape)
}

/// Whether a number spells a date, as 20240131 does.
pub(crate) fn is_packed_date(value: f64) -> bool {
    let digits = value as u32;
    f64::from(digits) == value
        && (1900..2100).contains(&(digits / 10_000))
        && (1..=12).contains(&(digits / 100 % 100))
        && (1..=31).contains(&(digits % 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_times_are_known_in_their_usual_spellings() {
        let spellings = "2024-01-31|2024-01-31T10:00:00Z|2024-01-31 10:00|31/01/2024|1/31/24|\
            31.01.2024|2024/1/31|31 Jan 2024|January 31, 2024|Jan 31st 2024|31-Jan-24|31JAN2024|\
            Wed, 31 Jan 2024 10:00:00 GMT|2024-01|01/2024|Sept 2024|18:00|6:30 PM|18.00.00|\
            2024年1月31日|31. 1. 2024|1st March 2024|3 févr. 2024|3 de mayo de 2024";
        for text in spellings.split('|') {
            assert!(is_date_or_time(text), "{text}");
        }
    }

    #[test]
    fn ranges_versions_and_names_are_not_dates() {
        for text in "10-19|1.2.3|may|Mon|1/2|3:1|2024|10.0.0.1|A-12-3|555-12-3456|Mary 2".split('|')
        {
            assert!(!is_date_or_time(text), "{text}");
        }
    }
}
