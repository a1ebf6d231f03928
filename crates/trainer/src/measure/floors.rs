//! Lower bounds on the loss of dividing one cell between two sides, in a pass or two over the
//! classes. Each class is given by its weight on the left, in the cell and on the right.

use super::classes::x_log_x;

type Class = [i64; 3];

fn totals(classes: impl Iterator<Item = Class>) -> Class {
    classes.fold([0; 3], |sums, class| std::array::from_fn(|part| sums[part] + class[part]))
}

/// The greater of two bounds: one that is close where both sides are large, and one for the ends.
pub(super) fn gini(classes: impl Iterator<Item = Class> + Clone) -> f64 {
    let [left, cell, right] = totals(classes.clone()).map(|weight| weight as f64);
    let whole = left + cell + right;
    let per_whole = whole.recip();
    // A split gains the square of its left side's excess over each class's due share.
    let parts = classes.map(|class| {
        let [on_left, in_cell, on_right] = class.map(|weight| weight as f64);
        let share = (on_left + in_cell + on_right) * per_whole;
        (share, on_left - left * share, [on_left, in_cell, on_right])
    });
    let mean_excess: f64 = parts.clone().map(|(share, excess, _)| share * excess).sum();
    let (mut unsplit, mut squares, mut sides, mut heaviest) = (0.0, 0.0, [0.0; 2], 0.0);
    for (share, excess, [on_left, in_cell, on_right]) in parts {
        let reach = greater(in_cell * (1.0 - share), share * (cell - in_cell));
        squares += excess * excess + 2.0 * in_cell * greater(excess - mean_excess, 0.0);
        squares += reach * reach;
        unsplit += share * (whole - on_left - in_cell - on_right);
        sides[0] += on_left * (left - on_left);
        sides[1] += on_right * (right - on_right);
        heaviest = greater(heaviest, in_cell);
    }
    let by_excess = unsplit - squares * whole / (left * (cell + right)).min((left + cell) * right);
    // Joining rows never lowers the loss, and each part of the cell loses all but one class's worth.
    let apart = sides[0] / left.max(1.0) + sides[1] / right.max(1.0) + cell - 2.0 * heaviest;
    by_excess.max(apart)
}

/// The terms of the sides' sizes are convex, and so above their tangent at half the cell. What
/// remains is concave, and least where each class goes whole to the side that is better for it.
pub(super) fn entropy(classes: impl Iterator<Item = Class> + Clone) -> f64 {
    let [left, cell, right] = totals(classes.clone()).map(|weight| weight as f64);
    let [left_slope, right_slope] = [left, right].map(|side| libm::log2(side + cell / 2.0));
    let best_way = |[left, cell, right]: Class| {
        let leftwards = cell as f64 * left_slope - x_log_x(left + cell) - x_log_x(right);
        leftwards.min(cell as f64 * right_slope - x_log_x(left) - x_log_x(right + cell))
    };
    left * left_slope + right * right_slope + classes.map(best_way).sum::<f64>()
}

/// At best, each side's heaviest class has all its rows of the cell.
pub(super) fn error(classes: impl Iterator<Item = Class> + Clone) -> f64 {
    let heaviest = |side: usize| classes.clone().map(|class| class[side] + class[1]).max();
    let right = heaviest(0).unwrap_or(0) + heaviest(2).unwrap_or(0);
    (totals(classes.clone()).iter().sum::<i64>() - right) as f64
}

/// One instruction, where `max` takes several to pass over what is not a number.
#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
