//! The comment that opens every file: what made it, and what its inputs and classes are.
//!
//! People read it, and so does treecast: [`Stamp`] and [`Legend`] each parse their own lines.

mod legend;
mod staleness;
mod stamp;

use std::fmt::Write;

use serde::Serialize;
use treecast_model::Model;

use crate::{Inputs, Language};
pub use legend::Legend;
pub use staleness::Staleness;
pub use stamp::Stamp;

const LINE_WIDTH: usize = 96;

/// The opening comment, to which a language adds its own lines.
pub(crate) fn render(stamp: &Stamp, model: &Model, language: Language) -> String {
    let mut lines = stamp.lines();
    // SQL reads columns and levels by name, so slots and codes mean nothing there.
    let marker = if language == Language::Sql {
        "--"
    } else {
        lines.extend([String::new(), summary(model), String::new()]);
        lines.extend(legend::lines(model, Inputs::new(model, &stamp.options).ok().as_ref()));
        "//"
    };
    comment(marker, &lines)
}

/// Each line behind the marker of a line comment.
pub(crate) fn comment(marker: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{marker} {line}").trim_end().to_owned() + "\n").collect()
}

/// A blank line and then each sentence on lines of its own, unless there are none.
pub(crate) fn paragraph(marker: &str, sentences: &[String]) -> String {
    let mut lines = Vec::new();
    for sentence in sentences {
        let mut line = String::new();
        for word in sentence.split(' ') {
            if line.len() + word.len() >= LINE_WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line = line + word + " ";
        }
        lines.push(line.trim_end().to_owned() + ".");
    }
    if !lines.is_empty() {
        lines.insert(0, String::new());
    }
    comment(marker, &lines)
}

pub(crate) fn summary(model: &Model) -> String {
    let (target, leaves) = (comment_json(&model.target.name), model.leaf_count());
    match (model.trees.len(), leaves) {
        (1, 1) => format!("Predicts {target} with a single leaf."),
        (1, _) => format!("Predicts {target} with a tree of {leaves} leaves."),
        (trees, _) => format!("Predicts {target} with {trees} trees of {leaves} leaves in all."),
    }
}

/// The text of each line of the comment that opens `text`.
fn comment_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let lines = lines.map(|line| line.strip_prefix("//").or_else(|| line.strip_prefix("--")));
    lines.skip_while(Option::is_none).map_while(|line| line.map(str::trim))
}

/// One line of JSON that is safe in any comment of any language. A text comes out in quotes.
///
/// Escaped are the characters that could end or open a comment, form a trigraph, start a variable
/// of a SQL client or a template, or hide and reorder text on screen.
pub(crate) fn comment_json(value: &(impl Serialize + ?Sized)) -> String {
    let json = serde_json::to_string(value).expect("names and options are plain data");
    let mut safe = String::with_capacity(json.len());
    let mut previous = ' ';
    for c in json.chars() {
        let completes_a_token = matches!(
            (previous, c),
            ('/', '*') | ('*', '/') | ('?', '?') | ('$', '{') | ('{', '{' | '%' | '#')
        );
        if completes_a_token || !(c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric()) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                write!(safe, "\\u{unit:04x}").expect("writing to a string");
            }
        } else {
            safe.push(c);
        }
        previous = c;
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_text_is_harmless_in_a_comment_and_reads_back() {
        for name in treecast_testkit::AWKWARD_NAMES.iter().chain(&["\u{202e}", "a\u{2028}b", "🌲"])
        {
            let safe = comment_json(name);
            for token in ["/*", "*/", "??", "${", "{{", "\n", "\r", "\u{202e}", "\u{2028}"] {
                assert!(!safe.contains(token), "{safe}");
            }
            assert_eq!(serde_json::from_str::<String>(&safe).unwrap(), *name);
        }
    }
}
