//! Gives back a leaf to a rare class that pruning has dropped.
//!
//! A price per leaf that suits the common classes can exceed all that a rare one weighs, however
//! plainly its rows stand apart.

use treecast_data::Labels;
use treecast_model::Outcome;

use super::prune;
use super::sides::Sides;
use super::sketch::{Part, Sketch, grafted, leaf_count, leaves};
use super::workshop::Workshop;

/// Each added leaf must set right this many of the class's rows. One at a time is memorising.
const ROWS_PER_LEAF: f64 = 1.5;
/// The added leaves must set right this share of the class, beyond their price.
const LEAST_SHARE: f64 = 0.2;
/// Each class takes a search of its own.
const MOST_CLASSES: usize = 16;

/// The classes that no leaf predicts.
fn unpredicted(sketch: &[Part]) -> Vec<usize> {
    let mut is_predicted = vec![false; sketch[0].summary.answer.values.len()];
    leaves(sketch).for_each(|leaf| is_predicted[leaf.summary.answer.class] = true);
    (0..is_predicted.len()).filter(|&class| !is_predicted[class]).collect()
}

/// Adds leaves for each class that has none, where a few can find a fair share of it.
pub(super) fn rescued(shop: &Workshop, mut sketch: Sketch, rows: &[u32]) -> Sketch {
    let Labels::Classes(labels) = &shop.learner.data().labels else { return sketch };
    for class in unpredicted(&sketch).into_iter().take(MOST_CLASSES) {
        let weight = |part: &Part| match &part.summary.stats.outcome {
            Some(Outcome::Classes(classes)) => classes[class],
            _ => 0.0,
        };
        // The errors of telling this class from all the rest.
        let errors = |part: &Part| match part.summary.answer.class == class {
            true => part.summary.stats.weight - weight(part),
            false => weight(part),
        };
        let members = rows.iter().filter(|&&row| labels[row as usize] as usize == class).count();
        if members < 2 || shop.limits.max_leaves.is_some_and(|max| leaf_count(&sketch) >= max) {
            continue;
        }
        let sides = Vec::from_iter(labels.iter().map(|&label| u32::from(label as usize == class)));
        let sides = Sides { learner: shop.learner, sides: &sides, weights: shop.learner.weights() };
        let total = weight(&sketch[0]);
        // A large class is not to be pieced together from many small leaves either.
        let price = total * (ROWS_PER_LEAF / members as f64).max(LEAST_SHARE / 8.0);
        let cost = |sketch: &[Part]| leaves(sketch).map(|leaf| errors(leaf) + price).sum::<f64>();
        let mut spare = shop.limits.max_leaves.map_or(usize::MAX, |max| max - leaf_count(&sketch));
        let wider = grafted(shop.columns, &sketch, rows, |leaf, depth, rows| {
            /// A class that takes more leaves than this to find is not plainly apart.
            const MOST_LEAVES: usize = 16;
            if weight(leaf) <= price || spare == 0 {
                return None;
            }
            let limits = shop.limits_below(depth, Some(MOST_LEAVES.min(spare.saturating_add(1))));
            let grown = shop.sketch(&sides.tree(rows, limits), rows);
            let graft = prune::at_price(&grown, price, |at| errors(&grown[at]));
            spare -= leaf_count(&graft) - 1;
            Some(graft)
        });
        if cost(&sketch) - cost(&wider) >= LEAST_SHARE * total {
            sketch = wider;
        }
    }
    sketch
}
