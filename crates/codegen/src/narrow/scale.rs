//! Which columns need a scale before an integer can hold them, and a scale that would do.

use treecast_model::{Bounds, FeatureKind, Model, Test};

/// From here on, a threshold only parts missing values from present ones, as LightGBM's 1e300 does.
pub(super) const ENDLESS: f64 = f32::MAX as f64;

/// What a model knows of the values in one number column.
pub(super) struct Evidence {
    /// Its finite thresholds, and the ends of its range in training.
    points: Vec<f64>,
    /// Whether it held only integers, if training said.
    integers: Option<bool>,
}

impl Evidence {
    /// One for each feature.
    pub fn all(model: &Model) -> Vec<Self> {
        let is_ours = model.origin.library.is_none();
        let evidence = model.features.iter().map(|feature| match feature.kind {
            FeatureKind::Number { range, integers } => Self {
                points: range.iter().flat_map(|range| [range.low, range.high]).collect(),
                integers: (integers || (is_ours && range.is_some())).then_some(integers),
            },
            _ => Self { points: Vec::new(), integers: Some(true) },
        });
        let mut all: Vec<Self> = evidence.collect();
        for split in model.splits() {
            if let Test::Threshold(cut) = split.test {
                all[split.feature.index()].points.push(cut);
            }
        }
        all.iter_mut().for_each(|each| each.points.retain(|point| point.abs() < ENDLESS));
        all
    }

    pub fn held_fractions(&self) -> bool {
        !self.integers.unwrap_or_else(|| self.is_whole_at(1.0))
    }

    /// The least power of ten that keeps the column's digits, or else the greatest that fits.
    pub fn suggestion(&self, range: Bounds) -> Option<f64> {
        let fits = |scale: &f64| self.points.iter().all(|point| range.contains(point * scale));
        let powers = (-9..=9).filter_map(|power| format!("1e{power}").parse().ok());
        let fitting: Vec<f64> = powers.filter(fits).collect();
        let least = if self.integers == Some(false) { 10.0 } else { 1.0 };
        let keeps_digits = |scale: &&f64| **scale >= least && self.is_whole_at(**scale);
        fitting.iter().find(keeps_digits).or(fitting.last()).copied()
    }

    /// A library cuts between integers at one of them or half way, give or take an f32's last bit.
    fn is_whole_at(&self, scale: f64) -> bool {
        self.points.iter().map(|point| 2.0 * point * scale).all(|halves| {
            (halves - halves.round()).abs() <= f64::from(f32::EPSILON) * halves.abs().max(1e-20)
        })
    }
}
