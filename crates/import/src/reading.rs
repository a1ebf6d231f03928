//! A model on its way in: translated, but open to overrides and not yet checked.

use std::collections::BTreeMap;

use treecast_model::{Draft, FeatureId, Model, Origin, Target};

use crate::{Error, Loaded};

/// Why a feature takes codes, if its library knew it only by codes too.
pub(crate) const NO_NAMES: &str = "the file has no level names";

pub(crate) struct Reading {
    pub draft: Draft,
    pub notes: Vec<String>,
    /// The features that take codes in place of level names, each with the reason.
    pub unnamed: BTreeMap<FeatureId, &'static str>,
    /// Whether the library rounds its input to f32, and so a value that means missing.
    pub rounds_input: bool,
}

impl Reading {
    pub fn new(draft: Draft) -> Self {
        Self { draft, notes: Vec::new(), unnamed: BTreeMap::new(), rounds_input: false }
    }

    pub fn finish(self) -> Result<Loaded, Error> {
        let Self { draft, mut notes, unnamed, .. } = self;
        let model = Model::new(draft)?;
        let mut names_by_reason = BTreeMap::<_, Vec<_>>::new();
        for feature in model.used_features() {
            if let Some(reason) = unnamed.get(&feature) {
                let name = format!("{:?}", model.feature(feature).name);
                names_by_reason.entry(reason).or_default().push(name);
            }
        }
        let lost_names = names_by_reason.keys().any(|&&reason| reason != NO_NAMES);
        notes.extend(names_by_reason.into_iter().map(|(reason, names)| {
            format!(
                "give {} as codes, because {reason}; or name the levels with `treecast import \
                 --levels`",
                names.join(", ")
            )
        }));
        Ok(Loaded { model, notes, lost_names })
    }
}

/// A target whose classes, if it has any, are known only by number.
pub(crate) fn numbered_target(class_count: usize) -> Target {
    let classes = (0..class_count).map(|class| class.to_string()).collect();
    Target { name: "target".into(), classes }
}

pub(crate) fn origin(library: &str, learner: &str, objective: Option<&str>) -> Origin {
    Origin {
        library: Some(library.into()),
        learner: Some(learner.into()),
        criterion: objective.map(Into::into),
    }
}
