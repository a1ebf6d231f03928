//! The cards' texts and colours for Graphviz, which lays them out itself.

use askama::Template;

use super::{Card, Deck};
use crate::outline::{Entry, Outline};
use crate::palette::class_colour;
use crate::{View, summary};

const BAR_WIDTH: f64 = 100.0;

#[derive(Template)]
#[template(path = "dot/tree.dot")]
struct Graph<'a> {
    title: String,
    subtitle: String,
    vertices: Vec<Vertex<'a>>,
}

struct Vertex<'a> {
    card: Card,
    entry: &'a Entry<'a>,
    facts: Vec<String>,
    /// The colour and width of each class's part of a bar.
    bar: Vec<(&'static str, f64)>,
}

pub(super) fn render(view: View<'_>) -> askama::Result<String> {
    let outline = Outline::new(view);
    let vertices =
        Deck::new(&outline).cards.into_iter().zip(&outline.entries).map(|(card, entry)| {
            let parts = entry.shares.iter().map(|share| (BAR_WIDTH * share).round()).enumerate();
            let bar = parts
                .filter(|&(_, width)| width > 0.0)
                .map(|(class, width)| (class_colour(class), width));
            Vertex { card, entry, facts: outline.facts(entry), bar: bar.collect() }
        });
    let (title, subtitle) = (summary::title(view.model), summary::subtitle(view));
    Graph { title, subtitle, vertices: vertices.collect() }.render()
}
