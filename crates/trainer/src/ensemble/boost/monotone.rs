//! Makes a boosted model's score move only one way as chosen features grow.
//!
//! The search takes a split on such a feature only if its two sides are in order. Deeper splits
//! can undo that, so the finished tree's leaves are then drawn in until they are in order too.

use treecast_data::Dataset;

use crate::measure::Direction;
use crate::sapling::Bud;
use crate::{EnsembleOptions, Error};

/// The direction of each feature.
pub(super) fn directions(
    data: &Dataset,
    options: &EnsembleOptions,
) -> Result<Vec<Option<Direction>>, Error> {
    let slot = |name: &str| data.features.iter().position(|feature| feature.name == name);
    let mut directions = vec![None; data.features.len()];
    let lists = [
        ("--increasing", &options.increasing, Direction::Up),
        ("--decreasing", &options.decreasing, Direction::Down),
    ];
    for (option, list, direction) in lists {
        // A column's own name may hold commas.
        let names = list.iter().flat_map(|entry| match slot(entry) {
            Some(_) => vec![entry.as_str()],
            None => entry.split(',').map(|name| name.trim_matches(' ')).collect(),
        });
        for name in names {
            let fault = |cause| Err(Error::options(format!("{option} names {name:?}, {cause}")));
            let Some(slot) = slot(name) else { return fault("which is not a feature") };
            if data.target.classes.len() > 2 {
                return fault("but among more than two classes there is no up or down");
            } else if !data.features[slot].is_number() {
                return fault("which is not a number, so its values have no order");
            } else if directions[slot].replace(direction).is_some_and(|other| other != direction) {
                return fault("and so does --increasing");
            }
        }
    }
    Ok(directions)
}

/// Puts every leaf on the low side of a constrained split at or below every leaf on its high side.
///
/// Capping all of one side alike keeps the order within it, so the deepest splits go first.
pub(super) fn enforce(nodes: &mut [Bud], directions: &[Option<Direction>]) {
    if directions.iter().all(Option::is_none) {
        return;
    }
    let mut leaves_below = vec![Vec::new(); nodes.len()];
    for id in (0..nodes.len()).rev() {
        let Some((best, first)) = &nodes[id].fork else {
            leaves_below[id].push(id);
            continue;
        };
        let direction = directions[best.split.feature.index()];
        let mut sides = [*first, first + 1].map(|child| std::mem::take(&mut leaves_below[child]));
        if direction == Some(Direction::Down) {
            sides.reverse();
        }
        if direction.is_some() {
            let leaf = |&id: &usize| (nodes[id].step, nodes[id].rows.len() as f64);
            let [low, high] = sides.each_ref().map(|side| Vec::from_iter(side.iter().map(leaf)));
            let cap = fairest_cap(&low, &high);
            sides[0].iter().for_each(|&id| nodes[id].step = nodes[id].step.min(cap));
            sides[1].iter().for_each(|&id| nodes[id].step = nodes[id].step.max(cap));
        }
        leaves_below[id] = sides.concat();
    }
}

/// The value between two sides that moves their leaves least, by squared error. A leaf is a step
/// and a weight.
fn fairest_cap(low: &[(f64, f64)], high: &[(f64, f64)]) -> f64 {
    let mut above = low.iter().map(|leaf| leaf.0).fold(f64::MIN, f64::max);
    let mut below = high.iter().map(|leaf| leaf.0).fold(f64::MAX, f64::min);
    for _ in 0..if above > below { f32::MANTISSA_DIGITS } else { 0 } {
        let cap = below.midpoint(above);
        let lowered: f64 = low.iter().map(|(step, weight)| weight * (step - cap).max(0.0)).sum();
        let raised: f64 = high.iter().map(|(step, weight)| weight * (cap - step).max(0.0)).sum();
        if lowered > raised { below = cap } else { above = cap }
    }
    below.midpoint(above)
}
