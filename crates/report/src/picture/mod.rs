//! A tree as a picture: a card per node, joined by edges as thick as their rows are many.

mod card;
mod chart;
mod dot;
mod layout;
mod svg;

use std::path::Path;

pub(crate) use card::{Card, Deck, Swatch};
pub(crate) use layout::{SPACING, Spacing};

use crate::{Evidence, View, page};

/// A kind of file that shows a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// A still picture.
    Svg,
    /// Input for Graphviz.
    Dot,
    /// An interactive page that needs no other file.
    Html,
}

impl Picture {
    /// The kind that a file's extension asks for.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "dot" | "gv" => Some(Self::Dot),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// The file's text. Only a page shows the `evidence`.
    pub fn render(self, view: View<'_>, evidence: Evidence<'_>) -> String {
        let text = match self {
            Self::Svg => svg::render(view),
            Self::Dot => dot::render(view),
            Self::Html => page::render(view, evidence),
        };
        text.expect("the templates print only texts and numbers") + "\n"
    }
}
