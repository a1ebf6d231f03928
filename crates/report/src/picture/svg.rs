//! The still picture.

use askama::Template;

use super::card::{Swatch, text_width};
use super::layout::centres;
use super::{Card, Deck, SPACING};
use crate::outline::Outline;
use crate::{View, summary};

const MARGIN: f64 = 24.0;
const LEGEND_TOP: f64 = 68.0;
const LEGEND_LINE: f64 = 20.0;

#[derive(Template)]
#[template(path = "svg/tree.svg")]
struct Drawing {
    width: f64,
    height: f64,
    title: String,
    subtitle: String,
    legend: Vec<Placed<Swatch>>,
    edges: Vec<Edge>,
    /// Each with whether it is folded.
    cards: Vec<Placed<(Card, bool)>>,
}

struct Placed<T> {
    x: f64,
    y: f64,
    item: T,
}

struct Edge {
    path: String,
    colour: &'static str,
    flow: f64,
}

pub(super) fn render(view: View<'_>) -> askama::Result<String> {
    let outline = Outline::new(view);
    let Deck { cards, legend } = Deck::new(&outline);
    let (title, subtitle) = (summary::title(view.model), summary::subtitle(view));

    let widths: Vec<f64> = cards.iter().map(|card| card.width).collect();
    let centres = centres(&outline.entries, &widths);
    let tree_width =
        centres.iter().zip(&widths).map(|(x, width)| x + width / 2.0).fold(0.0, f64::max);
    let inner = tree_width.max(1.5 * text_width(&title)).max(text_width(&subtitle)).ceil();
    let legend = flow_into_lines(legend, inner);
    let top = legend.last().map_or(LEGEND_TOP, |last| last.y) + 1.5 * LEGEND_LINE;
    let left = MARGIN + ((inner - tree_width) / 2.0).floor();

    let card_height = cards[0].height;
    let corner = |at: usize| {
        (left + centres[at], top + outline.entries[at].depth as f64 * (card_height + SPACING.down))
    };
    let mut edges = Vec::new();
    for (position, entry) in outline.entries.iter().enumerate() {
        let (x, y) = corner(position);
        // The edges leave side by side, like the arms of a river.
        let mut bank = x - entry.children.iter().map(|&child| cards[child].flow).sum::<f64>() / 2.0;
        for &child in &entry.children {
            let Card { colour, flow, .. } = cards[child];
            edges.push(Edge {
                path: curve((bank + flow / 2.0, y + card_height), corner(child)),
                colour,
                flow,
            });
            bank += flow;
        }
    }
    let cards: Vec<_> = (cards.into_iter().zip(&outline.entries).enumerate())
        .map(|(position, (card, entry))| {
            let (x, y) = corner(position);
            Placed { x: x - card.width / 2.0, y, item: (card, entry.is_folded()) }
        })
        .collect();
    let height = cards.iter().map(|card| card.y).fold(0.0, f64::max) + card_height + 1.5 * MARGIN;
    Drawing { width: inner + 2.0 * MARGIN, height, title, subtitle, legend, edges, cards }.render()
}

/// Bends in the upper part of the gap, and runs straight down behind the edge's label.
fn curve((from_x, from_y): (f64, f64), (to_x, to_y): (f64, f64)) -> String {
    let (bend, straight) = (from_y + 0.35 * SPACING.down, from_y + 0.7 * SPACING.down);
    format!("M{from_x} {from_y}C{from_x} {bend:.0} {to_x} {bend:.0} {to_x} {straight:.0}V{to_y}")
}

fn flow_into_lines(legend: Vec<Swatch>, width: f64) -> Vec<Placed<Swatch>> {
    let (mut used, mut y) = (0.0, LEGEND_TOP);
    let place = |item: Swatch| {
        let room = text_width(&item.name).ceil() + 16.0;
        if used > 0.0 && used + room > width {
            (used, y) = (0.0, y + LEGEND_LINE);
        }
        used += room;
        Placed { x: MARGIN + used - room, y, item }
    };
    legend.into_iter().map(place).collect()
}
