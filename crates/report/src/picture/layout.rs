//! A tidy layout, after Reingold and Tilford: each subtree keeps its shape and moves as close to
//! its left neighbours as their outlines allow, and a parent is centred over its children.
//!
//! The page's `layout.js` does the same whenever a node folds.

use crate::outline::Entry;

/// The room between cards.
#[derive(Clone, Copy, serde::Serialize)]
pub(crate) struct Spacing {
    pub across: f64,
    pub down: f64,
}

pub(crate) const SPACING: Spacing = Spacing { across: 14.0, down: 78.0 };

/// The centre of each card, with the leftmost edge at 0.
pub(super) fn centres(entries: &[Entry<'_>], widths: &[f64]) -> Vec<f64> {
    // A subtree's left and right edge at each level, measured from its root.
    let mut contours: Vec<Vec<(f64, f64)>> = vec![Vec::new(); entries.len()];
    let mut offsets = vec![0.0; entries.len()];
    for (position, entry) in entries.iter().enumerate().rev() {
        let mut joined: Vec<(f64, f64)> = Vec::new();
        for &child in &entry.children {
            let contour = std::mem::take(&mut contours[child]);
            let needed =
                joined.iter().zip(&contour).map(|(left, right)| left.1 + SPACING.across - right.0);
            offsets[child] = needed.fold(0.0, f64::max);
            for (level, (left, right)) in contour.into_iter().enumerate() {
                match joined.get_mut(level) {
                    Some(edges) => edges.1 = right + offsets[child],
                    None => joined.push((left + offsets[child], right + offsets[child])),
                }
            }
        }
        let middle = entry.children.last().map_or(0.0, |&last| (offsets[last] / 2.0).round());
        entry.children.iter().for_each(|&child| offsets[child] -= middle);
        let own = (-widths[position] / 2.0, widths[position] / 2.0);
        let below = joined.into_iter().map(|(left, right)| (left - middle, right - middle));
        contours[position] = std::iter::once(own).chain(below).collect();
    }

    offsets[0] = contours[0].iter().map(|(left, _)| -left).fold(0.0, f64::max);
    for (position, entry) in entries.iter().enumerate() {
        offsets[position] += entry.parent.map_or(0.0, |parent| offsets[parent]);
    }
    offsets
}

#[cfg(test)]
mod tests {
    use treecast_testkit::{Random, Shape, random_model};

    use super::*;
    use crate::View;
    use crate::outline::Outline;

    #[test]
    fn cards_keep_their_order_and_never_overlap() {
        for seed in 0..60 {
            let model = random_model(seed, Shape { depth: 7, ..Shape::default() });
            let entries = Outline::new(View::of(&model)).entries;
            let mut random = Random::new(seed);
            let widths: Vec<f64> = entries.iter().map(|_| random.pick(&[90.0, 200.0])).collect();
            let mut free_from = [0.0; 8];
            for ((entry, centre), width) in
                entries.iter().zip(centres(&entries, &widths)).zip(&widths)
            {
                assert!(centre - width / 2.0 >= free_from[entry.depth], "seed {seed}");
                free_from[entry.depth] = centre + width / 2.0 + SPACING.across;
            }
        }
    }
}
