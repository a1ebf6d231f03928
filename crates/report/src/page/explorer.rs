//! The tree as data for the page's scripts, which fold it and trace rows through it.

use askama::Template;
use serde::Serialize;
use treecast_model::{Condition, Feature, LevelSet, NodeKind, Region, Test, number_text};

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
    /// What is known here of the parent's feature, unless that is nothing.
    condition: Option<String>,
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
    let entries = outline.entries.iter().zip(cards).zip(conditions(outline));
    let nodes = entries.map(|((entry, card), condition)| {
        Ok(NodeRecord {
            children: &entry.children,
            split: split_record(outline, entry),
            heading: match entry.node.leaf() {
                Some(leaf) => {
                    format!("Leaf {}: {}", leaf.number, outline.answer_text(entry.answer))
                }
                None => format!("Split on {}", card.title),
            },
            condition,
            facts: (outline.facts(entry).into_iter())
                .chain(entry.node.split().map(|_| format!("{} below", card.below)))
                .collect(),
            width: card.width,
            flow: card.flow,
            colour: card.colour,
            // Names are escaped, so these are all around attributes. JSON would escape each.
            card: card.render()?.replace('"', "'"),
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

/// For each entry of an outline that folds nothing, the merged condition on its parent's feature.
fn conditions(outline: &Outline<'_>) -> Vec<Option<String>> {
    let (model, entries) = (outline.view.model, &outline.entries);
    let mut conditions = Vec::new();
    outline.view.tree().visit_reachable(&model.features, |_, path| {
        let split = entries[conditions.len()].parent.and_then(|at| entries[at].node.split());
        conditions.push(split.and_then(|split| {
            let (feature, region) = (model.feature(split.feature), path.region(split.feature));
            (*region != Region::all(feature)).then(|| Condition::new(feature, &region).to_string())
        }));
    });
    conditions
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
