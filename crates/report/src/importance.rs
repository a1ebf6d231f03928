//! How much each feature matters to a model.

use treecast_model::{FeatureId, Model, Tree};

/// One feature's part in a model.
#[derive(Clone, Copy)]
pub(crate) struct Importance {
    pub feature: FeatureId,
    /// Its share of [`Importances::basis`].
    pub share: f64,
    pub splits: usize,
}

pub(crate) struct Importances {
    /// `gain` if every split records one, else `splits`.
    pub basis: &'static str,
    /// The features that some split reads, the most important first.
    pub ranked: Vec<Importance>,
}

impl Importances {
    pub fn of(model: &Model) -> Self {
        let nodes = model.trees.iter().flat_map(Tree::nodes);
        let splits: Vec<(FeatureId, Option<f64>)> = nodes
            .filter_map(|node| {
                Some((node.split()?.feature, node.stats.as_ref().and_then(|stats| stats.gain)))
            })
            .collect();
        let total_gain: Option<f64> = splits.iter().map(|&(_, gain)| Some(gain?.max(0.0))).sum();
        let total_gain = total_gain.filter(|total| total.is_normal());

        let blank = |slot| Importance { feature: FeatureId(slot), share: 0.0, splits: 0 };
        let mut ranked: Vec<_> = (0..model.features.len() as u32).map(blank).collect();
        for &(feature, gain) in &splits {
            let importance = &mut ranked[feature.index()];
            importance.splits += 1;
            importance.share += match gain.zip(total_gain) {
                Some((gain, total)) => gain.max(0.0) / total,
                None => 1.0 / splits.len() as f64,
            };
        }
        ranked.retain(|importance| importance.splits > 0);
        ranked.sort_by(|a, b| b.share.total_cmp(&a.share));
        Self { basis: if total_gain.is_some() { "gain" } else { "splits" }, ranked }
    }
}
