//! Restates a model's cuts in a narrow input type, keeping its answer for every value of that type.

use treecast_model::{
    Bounds, Codes, Draft, Feature, FeatureId, FeatureKind, Model, NodeId, NodeKind, Split, Sprout,
    Test, Tree,
};

use super::refusals;
use super::scale::ENDLESS;
use crate::PerColumn;
use crate::{Error, Number, Options};

/// What the slots of a flat row hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    /// The type of every slot.
    pub number: Number,
    /// One for each feature.
    pub slots: Vec<Slot>,
}

/// What one slot holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// A slot `n` stands for the double `n / scale`.
    pub scale: f64,
    /// The slots that mean missing, as NaN always does.
    pub missing: Option<Bounds>,
}

impl Inputs {
    /// The inputs that `options` give to `model`.
    pub fn new(model: &Model, options: &Options) -> Result<Self, Error> {
        let number = options.input_type.number();
        if number.is_float() && !(options.scale.is_empty() && options.missing_code.is_empty()) {
            return Err(Error::Usage(
                "a scale or a missing code needs an integer input type, such as i16".into(),
            ));
        }
        let scales = PerColumn::resolve(&options.scale, model, "scale")?;
        let codes = PerColumn::resolve(&options.missing_code, model, "missing code")?;
        let mut inputs = Self { number, slots: Vec::new() };
        for (feature, (scale, code)) in model.features.iter().zip(scales.iter().zip(codes)) {
            let scale = scale.filter(|scale| feature.is_number() || scale.column.is_some());
            let slot = inputs.slot(feature, scale.map_or(1.0, |scale| scale.value), code)?;
            inputs.slots.push(slot);
        }
        match number.range() {
            Some(range) => {
                refusals::refuse_unscaled(model, number, range, |id| scales[id.index()].is_some())?;
                refusals::refuse_misfits(model, &inputs, range)?;
            }
            None if number == Number::F32 => {
                refusals::refuse_large_integers(model)?;
                refusals::refuse_lost_bands(model, &inputs)?;
            }
            None => {}
        }
        Ok(inputs)
    }

    /// Whether some value of this feature's slot means missing.
    pub fn can_be_missing(&self, id: FeatureId) -> bool {
        self.number.is_float() || self.slots[id.index()].missing.is_some()
    }

    /// The flat row that is nearest to the model's `row`.
    pub fn encode(&self, row: &[f64]) -> Vec<f64> {
        let scaled = row.iter().zip(&self.slots).map(|(value, slot)| value * slot.scale);
        self.fit(scaled.map(|slot| if self.number.is_float() { slot } else { slot.round() }))
    }

    /// Moves each slot to a value of the type: an integer up, and NaN to where missing values go.
    pub fn fit(&self, slots: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let fit = |(value, slot): (f64, &Slot)| match self.number.range() {
            None => self.number.precision().round(value),
            Some(range) if value.is_nan() => slot.missing.map_or(range.high, |band| band.low),
            Some(range) => value.ceil().clamp(range.low, range.high) + 0.0,
        };
        slots.into_iter().zip(&self.slots).map(fit).collect()
    }

    /// The model's row that a flat row stands for.
    pub fn decode(&self, row: &[f64]) -> Vec<f64> {
        let decode = |(&value, slot): (&f64, &Slot)| match slot.missing {
            Some(band) if !self.number.is_float() && band.contains(value) => f64::NAN,
            _ => value / slot.scale,
        };
        row.iter().zip(&self.slots).map(decode).collect()
    }

    /// `model` as it reads flat rows: every threshold and band is a value of the input type. Cuts
    /// that become equal are left for simplifying to merge.
    pub fn restate(&self, model: &Model) -> Result<Model, Error> {
        if self.number == Number::F64 {
            return Ok(model.clone());
        }
        let feature = |(feature, slot): (&Feature, &Slot)| {
            let mut feature = Feature { missing_band: slot.missing, ..feature.clone() };
            match &mut feature.kind {
                _ if self.number.is_float() => {}
                FeatureKind::Number { range, .. } => *range = None,
                FeatureKind::Category { codes, .. } => *codes = Codes::Exact,
                FeatureKind::Boolean { .. } => {}
            }
            feature
        };
        Ok(Model::new(Draft {
            features: model.features.iter().zip(&self.slots).map(feature).collect(),
            trees: model.trees.iter().map(|tree| self.tree(tree)).collect(),
            ..model.clone().into_draft()
        })?)
    }

    fn tree(&self, wide: &Tree) -> Tree {
        let narrow = Tree::unfold(NodeId::ROOT, |id| {
            let sprout = match wide[id].kind.clone() {
                NodeKind::Leaf(leaf) => Sprout::Leaf(leaf.values),
                NodeKind::Split(split, children) => self.split(split, children.iter().collect()),
            };
            (sprout, wide[id].stats.as_deref().cloned())
        });
        narrow.adding_to(wide.first_score())
    }

    fn split(&self, mut split: Split, mut children: Vec<NodeId>) -> Sprout<NodeId> {
        if let Test::Threshold(cut) = &mut split.test {
            *cut = self.floor(*cut, self.slots[split.feature.index()].scale);
            // No integer is that low, so every one goes the same way.
            if *cut == f64::NEG_INFINITY && !self.number.is_float() {
                (*cut, split.missing) = (f64::INFINITY, 1 - split.missing);
                children.reverse();
            }
        }
        // A missing value that cannot occur joins the greatest or unseen one, and so needs no test.
        if !self.can_be_missing(split.feature) {
            split.missing = match split.test {
                Test::Threshold(cut) => usize::from(cut < f64::INFINITY),
                Test::Levels { unseen, .. } => unseen,
            };
        }
        Sprout::Split(split, children)
    }

    /// The greatest slot that stands for at most `value`. An integer may lie outside its type.
    pub(super) fn floor(&self, value: f64, scale: f64) -> f64 {
        if self.number.is_float() {
            return self.number.floor(value);
        }
        if value.abs() >= ENDLESS {
            return f64::INFINITY.copysign(value);
        }
        // The product and the quotient round apart, by less than one.
        let near = (value * scale).floor();
        [near + 1.0, near].into_iter().find(|slot| slot / scale <= value).unwrap_or(near - 1.0)
    }

    fn slot(&self, feature: &Feature, scale: f64, code: Option<&PerColumn>) -> Result<Slot, Error> {
        let (name, number) = (&feature.name, self.number.rust());
        if !(scale > 0.0 && scale.is_finite()) || (scale != 1.0 && !feature.is_number()) {
            return Err(Error::Usage(format!(
                "{name:?} is a {}, and cannot take the scale {scale}",
                feature.type_name()
            )));
        }
        let range =
            self.number.range().unwrap_or(Bounds { low: -f64::INFINITY, high: f64::INFINITY });
        let band = feature.missing_band.map(|Bounds { low, high }| Bounds {
            low: (-self.floor(-low, scale)).max(range.low),
            high: self.floor(high, scale).min(range.high),
        });
        let band = band.filter(|band| band.low <= band.high);
        let Some(&PerColumn { value: code, .. }) = code else {
            return Ok(Slot { scale, missing: band });
        };
        let fault = match band {
            _ if code.fract() != 0.0 || !range.contains(code) => format!("it is no {number}"),
            Some(band) if band.contains(code) => return Ok(Slot { scale, missing: Some(band) }),
            Some(band) => format!("the model already reads {} as missing there", band.low + 0.0),
            None if (0.0..f64::from(feature.level_count())).contains(&code) => {
                format!("it is the code of {:?}", feature.level_name(code as u32))
            }
            None => return Ok(Slot { scale, missing: Some(Bounds { low: code, high: code }) }),
        };
        Err(Error::Usage(format!("{code} cannot mean missing in {name:?}: {fault}")))
    }
}
