//! XGBoost's JSON, which departs from the standard by writing `NaN` and `Infinity` bare.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(&quote_non_finite(bytes))
}

fn quote_non_finite(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut quoted = Vec::new();
    let (mut copied, mut at) = (0, 0);
    while let Some(skipped) = bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'N' | b'I'))
    {
        at += skipped;
        let rest = &bytes[at..];
        if let Some(word) =
            [&b"NaN"[..], b"Infinity"].into_iter().find(|word| rest.starts_with(word))
        {
            let start = at - usize::from(bytes[..at].ends_with(b"-"));
            at += word.len();
            for part in [&bytes[copied..start], b"\"", &bytes[start..at], b"\""] {
                quoted.extend_from_slice(part);
            }
            copied = at;
        } else {
            at += if rest[0] == b'"' { string_length(rest) } else { 1 };
        }
    }
    if copied == 0 {
        return Cow::Borrowed(bytes);
    }
    quoted.extend_from_slice(&bytes[copied..]);
    Cow::Owned(quoted)
}

/// The length of the string that opens `text`, with its quotes.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' {
            break;
        }
    }
    at.min(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bare_words_are_quoted() {
        let words: Vec<String> = parse(br#"[NaN,"a\"NaN\\",-Infinity, Infinity]"#).unwrap();
        assert_eq!(words, ["NaN", "a\"NaN\\", "-Infinity", "Infinity"]);
    }
}
