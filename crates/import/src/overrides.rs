//! What a user supplies because the library's file lacks it.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;

use treecast_model::{Bounds, DecisionRule, Draft, FeatureId, FeatureKind, Link, trim_spaces};

use crate::reading::Reading;
use crate::{Error, cut, levels};

/// Additions to a file. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// A name for every feature, in the model's order.
    pub feature_names: Option<Vec<String>>,
    /// A name for every class, in the model's order. Two names make a classifier of a model that
    /// predicts a probability.
    pub class_names: Option<Vec<String>>,
    /// The name of the column that the model predicts.
    pub target: Option<String>,
    /// Features, by their final names, each with its levels in code order.
    pub levels: Vec<(String, Vec<String>)>,
    /// What means missing in every feature: at most one number, and any texts.
    pub missing: Vec<String>,
    /// Which boosting rounds count.
    pub rounds: Rounds,
}

/// Which boosting rounds count. A round holds a tree for each class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounds {
    /// Up to the best one if the file records early stopping, else all.
    #[default]
    Best,
    /// All in the file.
    All,
    /// This many from the start.
    First(NonZeroUsize),
}

impl FromStr for Rounds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "best" => Ok(Self::Best),
            "all" => Ok(Self::All),
            _ => text.parse().map(Self::First).or(Err("expected `best`, `all` or a count from 1")),
        }
    }
}

impl Rounds {
    /// How many of the `stored` rounds to keep, if early stopping chose `best` of them.
    pub(crate) fn count(self, stored: usize, best: Option<usize>) -> Result<usize, Error> {
        match self {
            Self::Best => Ok(best.unwrap_or(stored).min(stored)),
            Self::All => Ok(stored),
            Self::First(count) if count.get() <= stored => Ok(count.get()),
            Self::First(count) => Err(Error::misfit(
                "--trees",
                format!("{count} rounds were asked for, and the file has {stored}"),
            )),
        }
    }

    /// For formats that do not say which trees make a round.
    pub(crate) fn require_all(self) -> Result<(), Error> {
        if let Self::First(_) = self {
            return Err(Error::misfit("--trees", "only XGBoost and LightGBM files record rounds"));
        }
        Ok(())
    }
}

impl Overrides {
    pub(crate) fn apply(&self, reading: &mut Reading) -> Result<(), Error> {
        let draft = &mut reading.draft;
        if let Some(names) = &self.feature_names {
            require_count("--feature-names", names, draft.features.len(), "features")?;
            for (feature, name) in draft.features.iter_mut().zip(names) {
                feature.name.clone_from(name);
            }
        }
        if let Some(names) = &self.class_names {
            name_classes(draft, names)?;
        }
        if let Some(name) = &self.target {
            draft.target.name.clone_from(name);
        }
        if !self.levels.is_empty() {
            let lists = self.level_lists(draft)?;
            levels::name(reading, lists)?;
        }
        self.mark_missing(reading)
    }

    fn level_lists(&self, draft: &Draft) -> Result<BTreeMap<FeatureId, Vec<String>>, Error> {
        let misfit = |cause: String| Err(Error::misfit("--levels", cause));
        let needed = levels::counts_in_splits(&draft.trees);
        let mut lists = BTreeMap::new();
        for (name, levels) in &self.levels {
            let Some(slot) = draft.features.iter().position(|feature| feature.name == *name) else {
                return misfit(format!("the model has no feature {name:?}"));
            };
            if let FeatureKind::Boolean { .. } = draft.features[slot].kind {
                return misfit(format!("{name:?} is a boolean, which has no levels"));
            }
            let feature = FeatureId(slot as u32);
            let (given, needed) = (levels.len(), needed.get(&feature).copied().unwrap_or(1));
            if given < needed {
                return misfit(format!("{name:?} needs at least {needed} names, and has {given}"));
            }
            let levels = levels.iter().map(|level| trim_spaces(level).into()).collect();
            if lists.insert(feature, levels).is_some() {
                return misfit(format!("{name:?} is given twice"));
            }
        }
        Ok(lists)
    }

    fn mark_missing(&self, reading: &mut Reading) -> Result<(), Error> {
        for text in self.missing.iter().map(|text| trim_spaces(text)) {
            if let Some(sentinel) = text.parse::<f64>().ok().filter(|number| !number.is_nan()) {
                mark_sentinel(reading, sentinel)?;
            } else if !text.is_empty() {
                for feature in &mut reading.draft.features {
                    // A text that names a level goes on naming it.
                    let is_level = feature.spellings().iter().any(|&(level, _)| level == text);
                    if !is_level && !feature.missing.iter().any(|known| known == text) {
                        feature.missing.push(text.into());
                    }
                }
            }
        }
        Ok(())
    }
}

/// Makes `sentinel` mean missing in every feature.
pub(crate) fn mark_sentinel(reading: &mut Reading, sentinel: f64) -> Result<(), Error> {
    let exact = Bounds { low: sentinel, high: sentinel };
    let band = if reading.rounds_input { cut::rounds_to(sentinel as f32) } else { exact };
    for feature in &mut reading.draft.features {
        if !feature.missing_band.get_or_insert(band).contains(sentinel) {
            let cause = format!("another number already means missing in {:?}", feature.name);
            return Err(Error::misfit("--missing", cause));
        }
    }
    Ok(())
}

fn name_classes(draft: &mut Draft, names: &[String]) -> Result<(), Error> {
    let classes = &draft.target.classes;
    let gives_probability = matches!(draft.link, Link::Sigmoid(_));
    let count = if classes.is_empty() && gives_probability { 2 } else { classes.len() };
    require_count("--class-names", names, count, "classes")?;
    if let DecisionRule::Cutoff(cutoff) = &mut draft.rule
        && let Some(class) = classes.iter().position(|class| *class == cutoff.class)
    {
        cutoff.class.clone_from(&names[class]);
    }
    draft.target.classes = names.to_vec();
    Ok(())
}

fn require_count(
    flag: &'static str,
    names: &[String],
    count: usize,
    of: &str,
) -> Result<(), Error> {
    if names.len() != count {
        let cause = format!("{} names were given, and the model has {count} {of}", names.len());
        return Err(Error::misfit(flag, cause));
    }
    Ok(())
}
