//! Finds the best subtree of a sketch, for a price per leaf or for a number of leaves.
//!
//! Each function is told what every node would lose as a leaf, so one pruning serves for impurity,
//! for estimated errors and for errors on other rows.

use std::collections::BinaryHeap;

use super::sketch::{Part, Sketch, children, cost, cut, fall, leaf_count};

/// A gain below this share of a node's loss is rounding.
const ROUNDING: f64 = 1e-12;
/// The most cells that the exact choice of leaves may fill.
const MOST_CELLS: usize = 1 << 22;

/// The smallest subtree with the least loss plus `price` for each leaf.
pub(super) fn at_price(sketch: &[Part], price: f64, loss: impl Fn(usize) -> f64) -> Sketch {
    let (mut least, mut keeps) = (vec![0.0; sketch.len()], vec![false; sketch.len()]);
    for at in (0..sketch.len()).rev() {
        let as_leaf = loss(at) + price;
        let as_split: f64 = children(sketch, at).map(|child| least[child.start]).sum();
        keeps[at] = sketch[at].split.is_some() && as_split < as_leaf * (1.0 - ROUNDING);
        least[at] = if keeps[at] { as_split } else { as_leaf };
    }
    cut(sketch, |at| keeps[at])
}

/// For each node, the price from which [`at_price`] no longer keeps its split. These are the steps
/// of weakest-link pruning. A leaf has 0.
pub(super) fn breaking_prices(sketch: &[Part], loss: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut prices = vec![0.0; sketch.len()];
    // The groups of splits that fall together in each subtree, by price and by the leaves that they
    // add. Prices are never negative, so their bits sort as they do.
    let mut subtrees: Vec<BinaryHeap<(u64, usize)>> = Vec::new();
    for (at, part) in sketch.iter().enumerate().rev() {
        let mut groups = BinaryHeap::new();
        let below = subtrees.len() - part.branch_count();
        subtrees.drain(below..).for_each(|mut more| groups.append(&mut more));
        if part.split.is_some() {
            let (mut gain, mut added) = (fall(sketch, at, &loss), part.branch_count() - 1);
            while let Some(&(price, leaves)) = groups.peek()
                && f64::from_bits(price) * added as f64 >= gain
            {
                gain += f64::from_bits(price) * leaves as f64;
                added += leaves;
                groups.pop();
            }
            prices[at] = if gain > loss(at) * ROUNDING { gain / added as f64 } else { 0.0 };
            groups.push((prices[at].to_bits(), added));
        }
        subtrees.push(groups);
    }
    for at in 0..sketch.len() {
        children(sketch, at)
            .for_each(|child| prices[child.start] = prices[child.start].min(prices[at]));
    }
    prices
}

/// The subtree of at most `room` leaves with the least [`cost`]. Past thousands of leaves it is the
/// largest that fits of those that some price gives.
pub(super) fn within(sketch: &[Part], price: f64, room: usize) -> Sketch {
    let sketch = at_price(sketch, price, |at| sketch[at].summary.loss);
    if leaf_count(&sketch) <= room {
        return sketch;
    }
    if sketch.len() * room > MOST_CELLS {
        return on_path(&sketch, room);
    }
    // The least cost of the nodes from each place on, with each number of leaves to spend.
    let cell = |at: usize, leaves: usize| at * (room + 1) + leaves;
    let mut least = vec![f64::INFINITY; cell(sketch.len(), 0)];
    least.resize(cell(sketch.len() + 1, 0), 0.0);
    let mut keeps = vec![false; least.len()];
    for (at, part) in sketch.iter().enumerate().rev() {
        for leaves in 1..=room {
            let as_leaf = part.summary.loss + price + least[cell(at + part.span, leaves - 1)];
            let as_split = least[cell(at + 1, leaves)];
            let is_kept = part.split.is_some() && as_split < as_leaf;
            keeps[cell(at, leaves)] = is_kept;
            least[cell(at, leaves)] = if is_kept { as_split } else { as_leaf };
        }
    }
    let mut leaves = room;
    let best = cut(&sketch, |at| {
        let is_kept = keeps[cell(at, leaves)];
        leaves -= usize::from(!is_kept);
        is_kept
    });
    debug_assert!(cost(&best, price) <= cost(&on_path(&sketch, room), price) * (1.0 + 1e-9));
    best
}

fn on_path(sketch: &[Part], room: usize) -> Sketch {
    let prices = breaking_prices(sketch, |at| sketch[at].summary.loss);
    let mut dearest_first = Vec::from_iter((0..sketch.len()).filter(|&at| prices[at] > 0.0));
    // Stable, so that a split comes before those below it.
    dearest_first.sort_by(|&a, &b| prices[b].total_cmp(&prices[a]));
    let (mut keeps, mut leaves) = (vec![false; sketch.len()], 1);
    for at in dearest_first {
        leaves += sketch[at].branch_count() - 1;
        keeps[at] = leaves <= room;
    }
    cut(sketch, |at| keeps[at])
}
