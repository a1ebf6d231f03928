//! Line and scatter plots with round ticks.

use askama::Template;
use treecast_model::Bounds;

use crate::figures::{extent, place, rounded};

const LEFT: f64 = 64.0;
const RIGHT: f64 = 464.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 214.0;

#[derive(Template)]
#[template(path = "html/plot.html")]
pub(super) struct Plot {
    across: Axis,
    up: Axis,
    /// Each series with its path data.
    paths: Vec<(Series, String)>,
}

pub(super) struct Series {
    /// For the legend, unless it is empty.
    pub name: &'static str,
    /// A class of the style sheet: `line`, `dashed`, `dots` or `mark`.
    pub style: &'static str,
    pub points: Vec<(f64, f64)>,
}

struct Axis {
    name: &'static str,
    range: Bounds,
    scale: Scale,
    ends: (f64, f64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Whole,
    Logarithmic,
}

impl Plot {
    /// A plot of counts across, such as leaves, and a loss upwards from zero.
    pub fn of_losses(names: [&'static str; 2], series: Vec<Series>) -> Self {
        let points = || series.iter().flat_map(|series| series.points.iter().copied());
        let counts = extent(points().map(|(x, _)| x));
        let scale = if counts.high > 40.0 { Scale::Logarithmic } else { Scale::Whole };
        let across = Axis { name: names[0], range: counts, scale, ends: (LEFT, RIGHT) };
        let up = Axis::upwards(names[1], extent(points().map(|(_, y)| y).chain([0.0])));
        Self::new(across, up, series)
    }

    /// The errors of pairs of target and prediction, against the prediction.
    pub fn of_residuals(fits: &[(f64, f64)]) -> Option<Self> {
        let points: Vec<_> = fits.iter().map(|(target, fit)| (*fit, target - fit)).collect();
        let range = extent(points.iter().map(|&(x, _)| x));
        let margin = (range.high - range.low) / 30.0;
        let range = Bounds { low: range.low - margin, high: range.high + margin };
        let across = Axis { name: "predicted", range, scale: Scale::Linear, ends: (LEFT, RIGHT) };
        let up = Axis::upwards(
            "actual − predicted",
            extent(points.iter().map(|&(_, y)| y).chain([0.0])),
        );
        let zero =
            Series { name: "", style: "dashed", points: vec![(range.low, 0.0), (range.high, 0.0)] };
        let dots = Series { name: "", style: "dots", points };
        (!fits.is_empty()).then(|| Self::new(across, up, vec![dots, zero]))
    }

    fn new(across: Axis, up: Axis, series: Vec<Series>) -> Self {
        let path = |series: Series| {
            let is_line = matches!(series.style, "line" | "dashed");
            let steps = series.points.iter().enumerate().map(|(index, &(x, y))| {
                let (x, y) = (across.position(x), up.position(y));
                // A stroke of no length, with round caps, is a dot.
                if is_line && index > 0 {
                    format!("L{x:.1} {y:.1}")
                } else {
                    format!("M{x:.1} {y:.1}h0")
                }
            });
            let data = steps.collect();
            (series, data)
        };
        Self { paths: series.into_iter().map(path).collect(), across, up }
    }
}

impl Axis {
    fn upwards(name: &'static str, range: Bounds) -> Self {
        Self { name, range, scale: Scale::Linear, ends: (BOTTOM, TOP) }
    }

    fn position(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.scale == Scale::Logarithmic { value.ln() } else { value };
        let range = Bounds { low: scaled(self.range.low), high: scaled(self.range.high) };
        self.ends.0 + (self.ends.1 - self.ends.0) * place(range, scaled(value))
    }

    /// The position and text of a few round values.
    fn ticks(&self) -> Vec<(f64, String)> {
        let Bounds { low, high } = self.range;
        let values: Vec<f64> = if self.scale == Scale::Logarithmic {
            (0..10).flat_map(|power| [1.0, 3.0].map(|digit| digit * 10f64.powi(power))).collect()
        } else {
            let least =
                ((high - low) / 6.0).max(if self.scale == Scale::Whole { 1.0 } else { 0.0 });
            let decade = 10f64.powf(least.log10().floor());
            let step =
                [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= least).unwrap_or(10.0)
                    * decade;
            (0..8).map(|index| ((low / step).ceil() + f64::from(index)) * step).collect()
        };
        let inside = values.into_iter().filter(|&value| self.range.contains(value));
        inside.map(|value| (self.position(value).round(), rounded(value))).collect()
    }
}
