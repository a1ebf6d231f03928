//! The tree as data for the page's scripts, which fold it and trace rows through it.

use askama::Template;
use serde::Serialize;
use treecast_model::{Feature, LevelSet, NodeKind, Test, number_text, rule_text};

use crate::outline::{Entry, Outline};
use crate::picture::{Card, SPACING, Spacing};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Explorer<'a> {
    spacing: Spacing,
    card_height: f64,
    first_depth: Option<usize>,
    features: Vec<Reading<'a>>,
    nodes: Vec<NodeRecord<'a>>,
}

/// How a feature's value can be missing. Bounds are texts, because they may be infinite.
#[derive(Serialize)]
struct Reading<'a> {
    spellings: &'a [String],
    band: Option<[String; 2]>,
}

#[derive(Serialize)]
struct NodeRecord<'a> {
    children: &'a [usize],
    split: Option<SplitRecord<'a>>,
    heading: String,
    rule: String,
    facts: Vec<String>,
    width: f64,
    flow: f64,
    colour: &'a str,
    /// SVG, with every name escaped.
    card: String,
}

#[derive(Serialize)]
struct SplitRecord<'a> {
    slot: usize,
    #[serde(flatten)]
    test: TestRecord<'a>,
    missing: usize,
    /// The node at the end of each branch that some row can take.
    targets: Vec<Option<usize>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum TestRecord<'a> {
    Threshold { threshold: String },
    Levels { groups: Vec<&'a [u32]>, unseen: usize },
}

/// JSON that is safe inside a `<script>` element.
pub(super) fn json(
    outline: &Outline<'_>,
    cards: &[Card],
    first_depth: Option<usize>,
) -> askama::Result<String> {
    let features = &outline.view.model.features;
    let mut rules = Vec::new();
    outline
        .view
        .tree()
        .visit_reachable(features, |_, path| rules.push(rule_text(features, path.conditions())));
    let nodes = outline.entries.iter().zip(cards).zip(rules).map(|((entry, card), rule)| {
        Ok(NodeRecord {
            children: &entry.children,
            split: split_record(outline, entry),
            heading: match entry.node.leaf() {
                Some(leaf) => {
                    format!("Leaf {}: {}", leaf.number, outline.answer_text(entry.answer))
                }
                None => format!("Split on {}, above {}", card.title, card.below),
            },
            rule,
            facts: outline.facts(entry),
            width: card.width,
            flow: card.flow,
            colour: card.colour,
            card: card.render()?,
        })
    });
    let explorer = Explorer {
        spacing: SPACING,
        card_height: cards[0].height,
        first_depth,
        features: features.iter().map(reading).collect(),
        nodes: nodes.collect::<askama::Result<_>>()?,
    };
    let text = serde_json::to_string(&explorer).map_err(askama::Error::custom)?;
    // Only these two can end a script element early, or keep it from ending.
    Ok(text.replace("</", r"<\/").replace("<!", r"\u003c!"))
}

fn reading(feature: &Feature) -> Reading<'_> {
    let band = feature.missing_band.map(|band| [band.low, band.high].map(script_number));
    Reading { spellings: &feature.missing, band }
}

fn split_record<'a>(outline: &Outline<'_>, entry: &Entry<'a>) -> Option<SplitRecord<'a>> {
    let NodeKind::Split(split, children) = &entry.node.kind else { return None };
    let mut listed = entry.children.iter().copied().peekable();
    Some(SplitRecord {
        slot: split.feature.index(),
        test: match &split.test {
            Test::Threshold(cut) => TestRecord::Threshold { threshold: script_number(*cut) },
            Test::Levels { groups, unseen } => TestRecord::Levels {
                groups: groups.iter().map(LevelSet::codes).collect(),
                unseen: *unseen,
            },
        },
        missing: split.missing,
        targets: children
            .iter()
            .map(|id| listed.next_if(|&at| outline.entries[at].id == id))
            .collect(),
    })
}

/// A text that JavaScript's `Number` reads as `value`.
fn script_number(value: f64) -> String {
    number_text(value).replace("inf", "Infinity")
}
