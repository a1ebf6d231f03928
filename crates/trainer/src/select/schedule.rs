//! Divides the work of a validated run between its trials and their searches.

use super::grower::Allowance;
use super::guide::Guide;
use super::lookahead::FAIR_EFFORT;
use super::workshop::Workshop;
use crate::{Criterion, Prune, Search};

pub(super) const FOLDS: usize = 10;
/// The trials that hold out every row once, since each holds out two folds.
pub(super) const ROUND: usize = FOLDS / 2;
/// With this many rows held out in all, more trials would add little.
const ENOUGH_ROWS: usize = 8000;
/// More rows settle the splits by themselves, and the work is better spent on lookahead.
const MOST_GUIDED_ROWS: usize = 5000;
/// The final tree gets the work of this many trials.
const FINAL_SHARES: usize = 2;
/// With less work than this many greedy trees, lookahead achieves nothing.
const LEAST_EFFORT: f64 = 4.0;

/// How many trials there are, and what each may spend.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub trials: usize,
    pub allowance: Allowance,
}

impl Schedule {
    pub fn new(shop: &Workshop, search: Search, prune: Prune) -> Self {
        let (learner, budget) = (shop.learner, shop.tariff.budget());
        let rows = learner.data().row_count();
        let growth = shop.tariff.growth(rows, shop.limits.max_leaves);
        let search_work = if search == Search::Greedy { growth } else { FAIR_EFFORT * growth };
        let guide = Guide::modest(rows);
        let guided_work = search_work / 2.0 + 2.0 * guide.work(shop);
        // The lesson knows nothing of the cut-off's prices, of medians or of the real rows' gains.
        let is_guided = search == Search::Auto
            && learner.options().cutoff.is_none()
            && learner.criterion() != Criterion::Mae
            && shop.limits.min_gain == 0.0
            && rows <= MOST_GUIDED_ROWS
            && 4.0 * guided_work <= budget;

        let each = if is_guided { guided_work } else { search_work };
        let wanted = (ENOUGH_ROWS * ROUND).div_ceil(rows).min(2 * ROUND);
        let trials = match prune {
            Prune::Auto => ((budget / each) as usize).saturating_sub(FINAL_SHARES).clamp(1, wanted),
            _ => wanted.max(ROUND),
        };
        let share = budget / (trials + FINAL_SHARES) as f64;
        let allowance = match search {
            Search::Greedy | Search::Optimal => Allowance::default(),
            Search::Lookahead => Allowance { lookahead: Some(share.max(search_work)), guide: None },
            Search::Auto if is_guided => {
                let half = (share - guide.work(shop)) / 2.0;
                Allowance { lookahead: Some(half), guide: Some(guide.with_budget(half)) }
            }
            Search::Auto => Allowance {
                lookahead: (share >= LEAST_EFFORT * growth).then_some(share),
                guide: None,
            },
        };
        Self { trials, allowance }
    }

    /// What the final tree may spend. That makes it better, and leaves its prices as they were.
    pub fn final_allowance(self) -> Allowance {
        let Allowance { lookahead, guide } = self.allowance;
        let lookahead = lookahead.map(|work| work * FINAL_SHARES as f64);
        Allowance { lookahead, guide: guide.map(|guide| guide.times(FINAL_SHARES)) }
    }
}
