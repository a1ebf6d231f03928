//! The colours of classes. A class's name always stands beside its colour.

use anstyle::{Ansi256Color, Style};

/// The nearest terminal colours to Okabe and Ito's, which colour-blind readers can tell apart.
const TERMINAL: [u8; 8] = [32, 214, 36, 175, 166, 117, 185, 103];

/// `text` in the colour of `class`.
pub(crate) fn in_class_colour(class: usize, text: &str) -> String {
    styled(Ansi256Color(TERMINAL[class % TERMINAL.len()]).on_default(), text)
}

pub(crate) fn bold(text: &str) -> String {
    styled(Style::new().bold(), text)
}

pub(crate) fn dim(text: &str) -> String {
    styled(Style::new().dimmed(), text)
}

fn styled(style: Style, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") }
}
