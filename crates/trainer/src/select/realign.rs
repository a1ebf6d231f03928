//! Improves each split of a tree for the subtrees that it has, as in tree alternating optimisation.
//!
//! With both subtrees fixed, every row prefers one of them by some amount. The best split is then
//! the one with the fewest weighted errors on two classes, which the ordinary search finds exactly.

use std::sync::Mutex;

use treecast_model::Split;

use super::sides::Sides;
use super::sketch::{Part, Sketch, children, route};
use super::workshop::Workshop;

/// For each row of the table, the branch that it prefers and by how much.
struct Preferences {
    branches: Vec<u32>,
    strengths: Vec<f64>,
}

/// Realigns any number of trees, from any thread.
pub(super) struct Realigner<'a> {
    shop: &'a Workshop<'a>,
    /// Each is as long as the table, so they are used again.
    spare: Mutex<Vec<Preferences>>,
}

impl<'a> Realigner<'a> {
    pub fn new(shop: &'a Workshop<'a>) -> Self {
        Self { shop, spare: Mutex::default() }
    }

    /// Visits each split from the top, until the workshop's work reaches `deadline`. Returns the
    /// tree, refitted, if any split changed.
    pub fn realign(&self, sketch: &[Part], rows: &[u32], deadline: f64) -> Option<Sketch> {
        let spare = || self.spare.lock().expect("no thread panics with the lock");
        let length = self.shop.learner.data().row_count();
        let popped = spare().pop();
        let mut preferences = popped.unwrap_or_else(|| Preferences {
            branches: vec![0; length],
            strengths: vec![0.0; length],
        });
        let (mut sketch, mut changed) = (sketch.to_vec(), false);
        let mut pending = vec![(0, rows.to_vec())];
        while let Some((at, rows)) = pending.pop().filter(|_| self.shop.work() < deadline) {
            let span = sketch[at].span;
            changed |= self.realign_root(&mut sketch[at..at + span], &rows, &mut preferences);
            if let Some(split) = &sketch[at].split {
                let starts = children(&sketch, at).map(|child| child.start);
                pending.extend(starts.zip(self.shop.learner.partition(split, &rows)));
            }
        }
        spare().push(preferences);
        changed.then(|| self.shop.refit(&sketch, rows))
    }

    fn realign_root(
        &self,
        sketch: &mut [Part],
        rows: &[u32],
        preferences: &mut Preferences,
    ) -> bool {
        /// A lesser share of what is at stake could be rounding.
        const LEAST_GAIN: f64 = 1e-9;
        let (shop, Preferences { branches, strengths }) = (self.shop, preferences);
        let Some(split) = sketch[0].split.as_ref().filter(|split| split.branch_count() == 2) else {
            return false;
        };
        rows.iter().for_each(|&row| strengths[row as usize] = 0.0);
        for (child, sign) in children(sketch, 0).zip([1.0, -1.0]) {
            let subtree = &sketch[child];
            route(shop.columns, subtree, rows, |at, _, rows| {
                shop.charge(shop.tariff.visit(rows.len()) / 2.0);
                if let Part { split: None, summary, .. } = &subtree[at] {
                    for &row in rows {
                        strengths[row as usize] += sign * shop.loss.of_row(row, &summary.answer);
                    }
                }
            });
        }
        let caring =
            Vec::from_iter(rows.iter().copied().filter(|&row| strengths[row as usize].is_normal()));
        for &row in &caring {
            branches[row as usize] = u32::from(strengths[row as usize] > 0.0);
            strengths[row as usize] = strengths[row as usize].abs();
        }
        let at_stake: f64 = caring.iter().map(|&row| strengths[row as usize]).sum();
        let regret = |split: &Split| -> f64 {
            let sides = shop.learner.partition(split, &caring);
            let rows = (0..)
                .zip(&sides)
                .flat_map(|(side, rows)| rows.iter().map(move |&row| (side, row as usize)));
            rows.map(|(side, row)| strengths[row] * f64::from(branches[row] != side)).sum()
        };
        let bar = regret(split) - at_stake * LEAST_GAIN;
        if bar <= 0.0 {
            return false;
        }
        shop.charge(shop.tariff.search(caring.len(), 0) + 3.0 * shop.tariff.visit(caring.len()));
        let sides = Sides { learner: shop.learner, sides: branches, weights: Some(strengths) };
        let Some(rival) = sides.best_split(&caring) else { return false };
        let straight = regret(&rival);
        if straight.min(at_stake - straight) >= bar {
            return false;
        }
        if at_stake - straight < straight {
            let left = sketch[1].span;
            sketch[1..].rotate_left(left);
        }
        sketch[0].split = Some(rival);
        true
    }
}
