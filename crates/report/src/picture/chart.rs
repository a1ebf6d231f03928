//! The small chart on a card.
//!
//! A split shows how its feature is spread, if rows were surveyed. Any other node shows a bar per
//! class, or where its values lie among those of the whole tree.

use std::collections::BTreeMap;

use treecast_model::{Axis, Bounds, Feature, Histogram, Outcome, Prediction, Split, Test, Value};

use super::card::Scale;
use crate::figures::{amount, extent, place, rounded};
use crate::label::{cut_to, label};
use crate::outline::{Entry, Outline};
use crate::palette::class_colour;

const MARGIN: f64 = 10.0;
const TOP: f64 = 27.0;
const FLOOR: f64 = 64.0;
const CAPTION_LINE: f64 = 75.0;
const CAPTION_COLUMN: f64 = 5.2;
const STRIP_TOP: f64 = 95.0;
const STRIP_HEIGHT: f64 = 4.0;

/// Shapes in the card's own coordinates, gathered into few paths to keep a large picture light.
#[derive(Default)]
pub(super) struct Chart {
    /// Path data by colour.
    pub solid: BTreeMap<&'static str, String>,
    pub faint: BTreeMap<&'static str, String>,
    pub axis: String,
    /// Where a split parts its rows.
    pub cuts: String,
    pub captions: Vec<Caption>,
}

pub(super) struct Caption {
    pub x: f64,
    pub y: f64,
    pub anchor: &'static str,
    pub text: String,
}

pub(super) fn draw(outline: &Outline<'_>, entry: &Entry<'_>, scale: Scale, width: f64) -> Chart {
    let mut pen = Pen { chart: Chart::default(), span: width - 2.0 * MARGIN };
    let view = outline.view;
    let histogram =
        view.survey.and_then(|survey| survey.histograms.get(entry.id.index())?.as_ref());
    match (entry.node.split().zip(histogram), entry.answer) {
        (Some((split, histogram)), _) => {
            pen.bins(histogram, scale);
            pen.feature_axis(histogram, split, view.model.feature(split.feature));
        }
        (None, Prediction::Value(value)) if entry.stats.is_some() => {
            pen.spread(entry.spread().unwrap_or((value, 0.0)), scale);
        }
        _ if !entry.shares.is_empty() => pen.class_bars(entry),
        _ => return pen.chart,
    }
    pen.chart.axis += &format!("M{MARGIN} {}h{}", FLOOR + 0.5, pen.span);
    pen.share_strip(&entry.shares);
    pen.chart
}

impl Chart {
    pub fn is_empty(&self) -> bool {
        self.axis.is_empty()
    }
}

/// Draws between the card's margins. Places across are given from 0 to 1.
struct Pen {
    chart: Chart,
    span: f64,
}

impl Pen {
    fn x(&self, across: f64) -> f64 {
        tenths(MARGIN + self.span * across)
    }

    fn rectangle(&self, (from, to): (f64, f64), top: f64, height: f64) -> String {
        let (left, right) = (self.x(from), self.x(to));
        format!("M{left} {}H{right}v{}H{left}z", tenths(top), tenths(height))
    }

    fn solid(&mut self, colour: &'static str, across: (f64, f64), top: f64, height: f64) {
        let shape = self.rectangle(across, top, height);
        self.chart.solid.entry(colour).or_default().push_str(&shape);
    }

    fn faint(&mut self, colour: &'static str, across: (f64, f64), top: f64, height: f64) {
        let shape = self.rectangle(across, top, height);
        self.chart.faint.entry(colour).or_default().push_str(&shape);
    }

    fn caption(&mut self, across: f64, anchor: &'static str, text: String) {
        self.chart.captions.push(Caption { x: self.x(across), y: CAPTION_LINE, anchor, text });
    }

    fn ends(&mut self, range: Bounds) {
        self.caption(0.0, "start", rounded(range.low));
        self.caption(1.0, "end", rounded(range.high));
    }

    fn cut(&mut self, across: f64) {
        self.chart.cuts += &format!("M{} {}V{}", self.x(across), TOP - 2.0, FLOOR + 3.0);
    }

    /// How many characters of a caption fit one of `count` equal parts.
    fn columns(&self, count: usize) -> usize {
        (self.span / count as f64 / CAPTION_COLUMN) as usize
    }

    fn class_bars(&mut self, entry: &Entry<'_>) {
        let (count, greatest) = (entry.shares.len(), extent(entry.shares.iter().copied()).high);
        for (class, &share) in entry.shares.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
            let height = ((FLOOR - TOP) * share / greatest).max(1.0);
            self.solid(class_colour(class), part(class, count), FLOOR - height, height);
        }
        if let Some(Outcome::Classes(weights)) =
            entry.stats.and_then(|stats| stats.outcome.as_ref())
        {
            let texts: Vec<String> = weights.iter().map(|&weight| amount(weight)).collect();
            if texts.iter().all(|text| text.len() <= self.columns(count)) {
                for (class, text) in texts.into_iter().enumerate() {
                    self.caption((class as f64 + 0.5) / count as f64, "middle", text);
                }
            }
        }
    }

    /// The mean and one deviation each way, beside a tick at the whole tree's mean.
    fn spread(&mut self, (mean, deviation): (f64, f64), scale: Scale) {
        let (colour, at) =
            (scale.colour(Prediction::Value(mean)), |value| place(scale.axis, value));
        let half_mark = 1.5 / self.span;
        self.faint(colour, (at(mean - deviation), at(mean + deviation)), TOP + 11.0, 16.0);
        self.solid(colour, (at(mean) - half_mark, at(mean) + half_mark), TOP + 6.0, 26.0);
        self.chart.axis += &format!("M{} {}v7", self.x(at(scale.middle)), FLOOR - 4.0);
        self.ends(scale.axis);
    }

    /// Classes stacked in each bin, or each bin's mean and deviation.
    fn bins(&mut self, Histogram { bins, .. }: &Histogram, scale: Scale) {
        let heaviest = extent(bins.iter().map(|bin| bin.weight)).high;
        let reach = extent(bins.iter().flat_map(|bin| match bin.outcome {
            Some(Outcome::Spread { mean, deviation }) => vec![mean - deviation, mean + deviation],
            _ => Vec::new(),
        }));
        let level = |value| FLOOR - 2.0 - (FLOOR - TOP - 2.0) * place(reach, value);
        for (index, bin) in bins.iter().enumerate() {
            let across = part(index, bins.len());
            match bin.outcome {
                Some(Outcome::Classes(ref weights)) => {
                    let mut top = FLOOR;
                    for (class, weight) in weights.iter().enumerate().filter(|&(_, &w)| w > 0.0) {
                        let height = (FLOOR - TOP) * weight / heaviest;
                        top -= height;
                        self.solid(class_colour(class), across, top, height);
                    }
                }
                Some(Outcome::Spread { mean, deviation }) => {
                    let (colour, top) =
                        (scale.colour(Prediction::Value(mean)), level(mean + deviation));
                    self.faint(colour, across, top, level(mean - deviation) - top);
                    self.solid(colour, across, level(mean) - 1.0, 2.0);
                }
                None => {}
            }
        }
    }

    fn feature_axis(&mut self, histogram: &Histogram, split: &Split, feature: &Feature) {
        match (&histogram.axis, &split.test) {
            (&Axis::Range(range), &Test::Threshold(cut)) => {
                self.cut(place(range, cut));
                self.ends(range);
            }
            (&Axis::Integers(range), &Test::Threshold(cut)) => {
                self.cut(place(Bounds { high: range.high + 1.0, ..range }, cut.floor() + 1.0));
                self.ends(range);
            }
            (Axis::Levels(codes), _) => {
                let (count, branch) =
                    (codes.len(), |at: usize| split.branch(Value::Level(codes[at])));
                for at in (1..count).filter(|&at| branch(at) != branch(at - 1)) {
                    self.cut(at as f64 / count as f64);
                }
                let columns = self.columns(count);
                for (at, &code) in codes.iter().enumerate().filter(|_| columns >= 5) {
                    let name = cut_to(&label(feature.level_name(code)), columns);
                    self.caption((at as f64 + 0.5) / count as f64, "middle", name);
                }
            }
            _ => {}
        }
    }

    fn share_strip(&mut self, shares: &[f64]) {
        let mut from = 0.0;
        for (class, share) in shares.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
            self.solid(
                class_colour(class),
                (from, (from + share).min(1.0)),
                STRIP_TOP,
                STRIP_HEIGHT,
            );
            from += share;
        }
    }
}

/// The bar in one of `count` equal parts.
fn part(index: usize, count: usize) -> (f64, f64) {
    let gap = if count > 8 { 0.07 } else { 0.15 };
    ((index as f64 + gap) / count as f64, (index as f64 + 1.0 - gap) / count as f64)
}

fn tenths(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}
