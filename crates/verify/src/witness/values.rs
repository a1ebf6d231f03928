//! Chooses slot values that are exact in the input type.

use treecast_model::{
    Feature, FeatureId, FeatureKind, LevelSet, Precision, Present, Region, Split, Test,
};

use super::contrast::Conditions;

/// Up to this many levels, each is tried at each split. Past it, only those that the split lists.
const FEW_LEVELS: u32 = 256;

pub(super) struct Values<'a> {
    features: &'a [Feature],
    input: Precision,
    /// What a slot holds when nothing constrains it.
    ordinary_row: Vec<f64>,
}

impl<'a> Values<'a> {
    pub fn new(features: &'a [Feature], input: Precision) -> Self {
        let mut values = Self { features, input, ordinary_row: Vec::new() };
        let free = |(feature, slot)| values.within(FeatureId(slot), &Region::all(feature));
        let row = features.iter().zip(0..).map(free).map(|slot| slot.unwrap_or(f64::NAN)).collect();
        values.ordinary_row = row;
        values
    }

    pub fn feature(&self, id: FeatureId) -> &'a Feature {
        &self.features[id.index()]
    }

    /// A row that meets every condition, unless the input type has no such values.
    pub fn row_within(&self, conditions: &Conditions) -> Option<Vec<f64>> {
        let mut row = self.ordinary_row.clone();
        for (id, region) in conditions {
            row[id.index()] = self.within(*id, region)?;
        }
        Some(row)
    }

    /// A slot value in `region`. Ordinary ones come first, since any database can hold those.
    pub fn within(&self, id: FeatureId, region: &Region) -> Option<f64> {
        let feature = self.feature(id);
        let fits = |slot: &f64| region.contains(feature.read(*slot));
        let present = match region.present {
            Present::Nothing => None,
            Present::Only(ref levels) => levels.iter().map(f64::from).find(fits),
            Present::Except(_) => (0..=feature.level_count() + 1).map(f64::from).find(fits),
            Present::Numbers { above, at_most } => {
                let typical = match feature.kind {
                    FeatureKind::Number { range: Some(range), .. } => {
                        range.low.midpoint(range.high)
                    }
                    _ => 1.0,
                };
                let low = above.unwrap_or(f64::NEG_INFINITY);
                let inside = [typical.round(), low.floor() + 1.0, at_most.ceil() - 1.0];
                let edges = [at_most, low].into_iter().chain(band_ends(feature));
                let candidates = inside
                    .into_iter()
                    .map(|x| self.input.round(x))
                    .chain(edges.flat_map(|edge| self.around(edge)));
                candidates.filter(fits).min_by_key(|slot| slot.is_infinite())
            }
        };
        present.or(region.missing.then_some(f64::NAN))
    }

    /// The values on which `split` could be misspelt.
    pub fn probes(&self, split: &Split) -> Vec<f64> {
        let level_count = self.feature(split.feature).level_count();
        let mut probes = match &split.test {
            Test::Threshold(threshold) => self.around(*threshold).to_vec(),
            Test::Levels { .. } if level_count <= FEW_LEVELS => {
                (0..=level_count).map(f64::from).collect()
            }
            Test::Levels { groups, .. } => {
                groups.iter().flat_map(LevelSet::iter).chain([level_count]).map(f64::from).collect()
            }
        };
        probes.push(f64::NAN);
        probes
    }

    /// The values on which the reading of a feature could be misspelt, whatever the split.
    pub fn oddities(&self, id: FeatureId) -> Vec<f64> {
        let feature = self.feature(id);
        let mut slots = vec![0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY];
        slots.extend(band_ends(feature).flat_map(|end| self.around(end)));
        if !feature.is_number() {
            // Fractions, and codes that wrap to a valid one in a narrow integer or a bit mask.
            slots.extend([-1.0, -0.5, 0.5, 1f64.next_down(), 2.7, -1e-60]);
            slots.extend([5, 6, 8, 16, 31, 32, 64].map(|bits| 2f64.powi(bits)));
        }
        slots.into_iter().map(|slot| self.input.round(slot)).collect()
    }

    /// The greatest input that is at most `x`, and then its neighbours below and above.
    fn around(&self, x: f64) -> [f64; 3] {
        match self.input {
            Precision::F64 => [x, x.next_down(), x.next_up()],
            Precision::F32 => {
                let nearest = x as f32;
                let on = if f64::from(nearest) > x { nearest.next_down() } else { nearest };
                [on, on.next_down(), on.next_up()].map(f64::from)
            }
        }
    }
}

fn band_ends(feature: &Feature) -> impl Iterator<Item = f64> {
    feature.missing_band.into_iter().flat_map(|band| [band.low, band.high])
}
