//! What is drawn for each node. The still picture and the page show the same cards.

use askama::Template;
use treecast_model::{Bounds, Condition, Feature, NodeKind, Prediction, Region};
use unicode_width::UnicodeWidthStr;

use super::chart::{self, Chart};
use crate::figures::{comparison, counted, extent, percent, rounded, size_phrase};
use crate::label::{cut_to, label};
use crate::outline::{Entry, Outline};
use crate::palette::{RAMP, class_colour};

/// Fonts differ between viewers, so text is given the room that a wide one needs.
const TITLE_COLUMN: f64 = 8.0;
const TEXT_COLUMN: f64 = 6.6;
const MOST_COLUMNS: usize = 34;
const THICKEST_EDGE: f64 = 26.0;

/// A card for each entry of an outline.
pub(crate) struct Deck {
    pub cards: Vec<Card>,
    pub legend: Vec<Swatch>,
}

pub(crate) struct Swatch {
    pub colour: &'static str,
    pub name: String,
}

#[derive(Template)]
#[template(path = "svg/card.svg", whitespace = "suppress")]
pub(crate) struct Card {
    pub width: f64,
    pub height: f64,
    pub colour: &'static str,
    /// The thickness of the edge from the parent.
    pub flow: f64,
    pub is_leaf: bool,
    /// The feature asked about, or the answer.
    pub title: String,
    pub footer: String,
    /// The whole of what the card shortens.
    pub tooltip: String,
    pub tag: Option<Tag>,
    /// What a split hides while it is folded.
    pub below: String,
    chart: Chart,
}

/// The label on the edge into a card.
pub(crate) struct Tag {
    pub text: String,
    pub also: &'static str,
    width: f64,
}

impl Deck {
    pub fn new(outline: &Outline<'_>) -> Self {
        let scale = Scale::of(outline);
        let mut cards: Vec<Card> =
            outline.entries.iter().map(|entry| Card::new(outline, entry, scale)).collect();
        let tallest = cards.iter().map(|card| card.height).fold(0.0, f64::max);
        cards.iter_mut().for_each(|card| card.height = tallest);
        Self { cards, legend: legend(outline, scale) }
    }
}

impl Card {
    fn new(outline: &Outline<'_>, entry: &Entry<'_>, scale: Scale) -> Self {
        let title = shortened(&match &entry.node.kind {
            NodeKind::Leaf(_) => outline.answer_text(entry.answer),
            NodeKind::Split(split, _) => label(&outline.view.model.feature(split.feature).name),
        });
        let tag = entry.way_in.as_ref().map(|(feature, region)| Tag::new(feature, region));
        let footer = footer(entry);
        let is_leaf = entry.node.leaf().is_some();
        let needs = [
            if is_leaf { 92.0 } else { 140.0 },
            TITLE_COLUMN * title.width() as f64 + 20.0,
            text_width(&footer) + 4.0,
            tag.as_ref().map_or(0.0, |tag| tag.width),
        ];
        let width = 2.0 * (needs.into_iter().fold(0.0, f64::max) / 2.0).ceil();
        let chart = chart::draw(outline, entry, scale, width);
        let share =
            entry.stats.zip(outline.entries[0].stats).map(|(own, all)| own.weight / all.weight);
        let flow = share
            .filter(|share| share.is_finite())
            .map_or(2.0, |share| THICKEST_EDGE * share.min(1.0));
        Self {
            width,
            height: match (chart.is_empty(), footer.is_empty()) {
                (false, _) => 104.0,
                (true, false) => 50.0,
                (true, true) => 30.0,
            },
            colour: scale.colour(entry.answer),
            flow: (2.0 * flow).round().max(2.0) / 2.0,
            is_leaf,
            title,
            footer,
            tooltip: tooltip(outline, entry),
            tag,
            below: counted(entry.leaves, "leaf", "leaves"),
            chart,
        }
    }
}

impl Tag {
    fn new(feature: &Feature, region: &Region) -> Self {
        let condition = Condition::new(feature, region);
        let text = match comparison(&region.present) {
            Some(comparison) => comparison.replace("<=", "≤").replace(">=", "≥"),
            None => shortened(&condition.values),
        };
        Self {
            width: text_width(&text).max(0.8 * text_width(condition.also)).ceil(),
            text,
            also: condition.also,
        }
    }

    /// The label ends just above the card, and starts higher if it has two lines.
    fn top(&self) -> i32 {
        if self.also.is_empty() { -27 } else { -37 }
    }
}

fn footer(entry: &Entry<'_>) -> String {
    let detail = match (entry.answer, entry.spread()) {
        _ if entry.node.split().is_some() => None,
        (_, Some((_, deviation))) => Some(format!("± {}", rounded(deviation))),
        (Prediction::Class(class), _) => entry.shares.get(class).map(|&share| percent(share)),
        _ => None,
    };
    entry.stats.map(size_phrase).into_iter().chain(detail).collect::<Vec<_>>().join(" · ")
}

fn tooltip(outline: &Outline<'_>, entry: &Entry<'_>) -> String {
    let condition = entry.way_in.as_ref().map(|(feature, region)| Condition::new(feature, region));
    let lines = condition.iter().map(Condition::to_string).chain(outline.facts(entry));
    lines.collect::<Vec<_>>().join("\n")
}

fn legend(outline: &Outline<'_>, scale: Scale) -> Vec<Swatch> {
    let classes = (0..outline.view.model.target.classes.len()).map(|class| Swatch {
        colour: class_colour(class),
        name: shortened(&outline.class_name(class)),
    });
    if let Prediction::Class(_) = outline.entries[0].answer {
        return classes.collect();
    }
    let marks =
        [("lowest", scale.values.low), ("mean", scale.middle), ("highest", scale.values.high)];
    let swatch = |(name, value)| Swatch {
        colour: scale.colour(Prediction::Value(value)),
        name: format!("{name} {}", rounded(value)),
    };
    // A boosted tree answers with values, but the rows in its histograms have classes.
    classes.filter(|_| outline.view.survey.is_some()).chain(marks.map(swatch)).collect()
}

/// The values of a tree's nodes, which all its cards share.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    values: Bounds,
    /// The root's value.
    pub middle: f64,
    /// The values with their spread.
    pub axis: Bounds,
}

impl Scale {
    fn of(outline: &Outline<'_>) -> Self {
        let value = |entry: &Entry<'_>| match entry.answer {
            Prediction::Value(value) => value,
            Prediction::Class(_) => 0.0,
        };
        let spreads = outline.entries.iter().filter_map(Entry::spread);
        let ends = spreads.flat_map(|(mean, deviation)| [mean - deviation, mean + deviation]);
        let values = || outline.entries.iter().map(value);
        Self {
            values: extent(values()),
            middle: value(&outline.entries[0]),
            axis: extent(values().chain(ends)),
        }
    }

    pub fn colour(self, answer: Prediction) -> &'static str {
        match answer {
            Prediction::Class(class) => class_colour(class),
            Prediction::Value(value) => {
                let end = if value < self.middle { self.values.low } else { self.values.high };
                let steps = 3.0 * (value - self.middle) / (end - self.middle).abs();
                RAMP[(3 + steps.round().clamp(-3.0, 3.0) as isize) as usize]
            }
        }
    }
}

/// The room that ordinary text needs, with its margins.
pub(super) fn text_width(text: &str) -> f64 {
    TEXT_COLUMN * text.width() as f64 + 14.0
}

fn shortened(text: &str) -> String {
    cut_to(text, MOST_COLUMNS)
}
