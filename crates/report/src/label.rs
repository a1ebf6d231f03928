//! Names from the data where they stand alone, and the room that they take.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A name as it is, unless it is blank or has characters that do not print as themselves.
///
/// Outside a rule, `<=50K` can be taken for nothing else and needs no quotes.
pub(crate) fn label(name: &str) -> String {
    let escaped = format!("{name:?}");
    let is_plain = escaped.len() == name.len() + 2 && !name.trim().is_empty();
    if is_plain { name.into() } else { escaped }
}

/// `text`, ending in an ellipsis if it is wider than `columns`.
pub(crate) fn cut_to(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_not_print_is_escaped() {
        let labels = ["<=50K", "O'Brien", "温度", "", "a\nb", "\u{202e}x"].map(label);
        assert_eq!(labels, ["<=50K", "O'Brien", "温度", r#""""#, r#""a\nb""#, r#""\u{202e}x""#]);
    }
}
