//! The colours of classes. A class's name always stands beside its colour.

use anstyle::{Ansi256Color, Style};

/// The first are after Okabe and Ito, for colour-blind readers. All show on light and on dark.
#[rustfmt::skip]
const CLASSES: [&str; 16] = [
    "#2b7bc0", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#c4b51c", "#8a7fc0",
    "#a33a6d", "#44aa99", "#8f8f2e", "#b455b4", "#a9744f", "#d4707f", "#3f8f3f", "#8c939c",
];

/// The nearest terminal colours to the first of those.
const TERMINAL: [u8; 8] = [32, 214, 36, 175, 166, 117, 185, 103];

/// From low values, through the mean, to high ones.
pub(crate) const RAMP: [&str; 7] =
    ["#2b6cb8", "#5590cc", "#84aed6", "#a3aab4", "#e0b074", "#e28f35", "#d1620f"];

pub(crate) fn class_colour(class: usize) -> &'static str {
    CLASSES[class % CLASSES.len()]
}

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
