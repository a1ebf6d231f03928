//! Grows the trees that pruning starts from, by whichever search was asked for.

use super::curve::{Basis, Curve, Ladder, first_least};
use super::guide::Guide;
use super::lookahead::{FAIR_EFFORT, Lookahead};
use super::sketch::{Part, Sketch, leaf_count, leaves, to_tree};
use super::workshop::Workshop;
use crate::folds::Folds;
use crate::optimal::Optimal;
use crate::{Error, Learner, Limits, Observer, Progress, Search};

/// A price per leaf, as a share of the root's loss, that only breaks ties.
const TOKEN_PRICE: f64 = 1e-10;

/// The most work for the tree that an optimal search starts from, which no time limit cuts short.
const MOST_START_WORK: f64 = 2e8;

/// The work that each contender may take. One without any is not made.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    pub lookahead: Option<f64>,
    pub guide: Option<Guide>,
}

/// Makes unpruned trees from any rows. It reads no other rows' labels.
pub(super) struct Grower<'a> {
    learner: &'a Learner<'a>,
    pub search: Search,
    limits: Limits,
    pub observer: Observer<'a>,
    optimal: Option<Optimal<'a>>,
}

impl<'a> Grower<'a> {
    pub fn new(
        learner: &'a Learner<'a>,
        search: Search,
        observer: Observer<'a>,
    ) -> Result<Self, Error> {
        let optimal = (search == Search::Optimal).then(|| Optimal::new(learner, learner.options()));
        let limits = learner.options().limits;
        Ok(Self { learner, search, limits, observer, optimal: optimal.transpose()? })
    }

    pub fn workshop(&self) -> Workshop<'a> {
        Workshop::new(self.learner, self.limits)
    }

    /// After an optimal search, whether it ran to its end.
    pub fn proven(&self) -> Option<bool> {
        self.optimal.as_ref().map(Optimal::proven)
    }

    /// The tree that fits `rows` best within the limits, as far as the search can tell.
    pub fn unpruned(&self, rows: &[u32]) -> Sketch {
        let mut shop = self.workshop();
        shop.loss = shop.loss.sharp();
        let report = |stage| move |done| (self.observer)(Progress { stage, done });
        let greedy = shop.greedy(rows, &report("growing"));
        let fair = FAIR_EFFORT * shop.work();
        if let Some(optimal) = &self.optimal {
            // Two levels are solved in one sweep, which a better start would not shorten.
            let budget = if self.limits.max_depth.is_some_and(|depth| depth <= 2) {
                0.0
            } else {
                fair.min(MOST_START_WORK)
            };
            let start = to_tree(&closer_fit(&shop, greedy, rows, budget, &|_| {}));
            return shop.sketch(&optimal.tree(rows.to_vec(), &start, &report("searching")), rows);
        }
        let budget = match (self.search, self.learner.options().search) {
            (Search::Greedy, _) => 0.0,
            (_, Search::Auto) => shop.tariff.budget() - shop.work(),
            _ => shop.tariff.budget().max(fair),
        };
        closer_fit(&shop, greedy, rows, budget, &report("searching"))
    }

    /// The trees among whose subtrees validation is to choose. A guided one comes last.
    pub fn contenders(
        &self,
        limits: Limits,
        rows: &[u32],
        allowance: Allowance,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<Sketch>, Error> {
        if self.optimal.is_some() {
            return Ok(vec![self.unpruned(rows)]);
        }
        let shop = Workshop::new(self.learner, limits);
        let part = if allowance.lookahead.is_some() { 0.0 } else { 1.0 };
        let mut contenders = vec![shop.greedy(rows, &|done| progress(done * part))];
        let Some(budget) = allowance.lookahead else { return Ok(contenders) };
        let price = fair_price(&shop, &contenders[0][0], rows);
        let search = Lookahead::new(&shop, price, budget - shop.work());
        contenders.push(search.outgrown(&search.run(&contenders[0], rows, progress), rows));
        if self.search == Search::Lookahead {
            contenders.remove(0);
        }
        if let Some(guide) = allowance.guide {
            contenders.push(guide.tree(&shop, rows, price)?);
        }
        Ok(contenders)
    }
}

/// A tree with no more errors than `greedy` on `rows`, and no more leaves if it has as many errors.
pub(super) fn closer_fit(
    shop: &Workshop,
    greedy: Sketch,
    rows: &[u32],
    budget: f64,
    progress: &dyn Fn(f64),
) -> Sketch {
    let root_loss = greedy[0].summary.loss;
    if !root_loss.is_normal() || budget <= 0.0 {
        return greedy;
    }
    let found = Lookahead::new(shop, root_loss * TOKEN_PRICE, budget).run(&greedy, rows, progress);
    // The search may trade an error for better probabilities.
    let plain = shop.loss.plain();
    let errors = |sketch: &[Part]| -> f64 {
        leaves(sketch).map(|leaf| plain.of_node(&leaf.summary.stats, &leaf.summary.answer)).sum()
    };
    if (errors(&found), leaf_count(&found)) <= (errors(&greedy), leaf_count(&greedy)) {
        found
    } else {
        greedy
    }
}

/// The price per leaf at which greedy trees do best on a part of `rows` that is held out. Lookahead
/// works at this price, so that it improves the tree that is wanted and not the noise below it.
fn fair_price(shop: &Workshop, root: &Part, rows: &[u32]) -> f64 {
    const FOLDS: usize = 4;
    const ENOUGH_ROWS: usize = 1000;
    let ladder = Ladder::new(Basis::Loss, root);
    let folds = Folds::new(shop.learner.data(), rows, FOLDS, !shop.learner.options().seed);
    let curve = |fold| {
        let sketch = shop.grow(&folds.outside(&[fold]), shop.limits, 0.0);
        ladder.curve(shop.columns, &shop.loss, &sketch, &folds.inside(fold))
    };
    let used = (ENOUGH_ROWS * FOLDS).div_ceil(rows.len()).min(FOLDS);
    let curve = Curve::sum(&Vec::from_iter((0..used).map(curve)));
    let rung = first_least(&curve.losses());
    let leaves = curve.0[rung].leaves / curve.0[rung].weight;
    // A tree that wants all the leaves that it may have should not be made to save any.
    let is_full = shop.limits.max_leaves.is_some_and(|max| leaves >= 0.9 * max as f64);
    // The first of the best rungs is the dearest, and too low a price is the lesser evil.
    ladder.price(rung) * if is_full { 0.1 } else { 0.7 }
}
