//! Size against score: what the tree would lose if it stopped earlier.

use std::collections::BinaryHeap;

use treecast_model::{Prediction, SizeScore, Stats};

use super::plot::{Plot, Series};
use crate::View;
use crate::outline::{Entry, Outline};
use crate::rules::loss;

/// The loss of a single tree as it grows, best split first, on each set of rows that is known.
pub(super) fn plot(view: View<'_>, validated: &[SizeScore]) -> Option<Plot> {
    view.model.single_tree()?;
    let entries = Outline::new(View { depth: None, survey: None, ..view }).entries;
    let order = best_first(&entries);
    let surveyed = |entry: &Entry<'_>| view.survey?.stats.get(entry.id.index());
    let point = |size: &SizeScore| (size.leaves as f64, size.loss);
    let chosen = validated.iter().filter(|size| size.chosen);
    let mut series = vec![
        Series {
            name: "training rows",
            style: "dashed",
            points: curve(&entries, &order, |entry| entry.stats).unwrap_or_default(),
        },
        Series {
            name: "given rows",
            style: "line",
            points: curve(&entries, &order, surveyed).unwrap_or_default(),
        },
        Series { name: "validation", style: "line", points: validated.iter().map(point).collect() },
        Series { name: "chosen", style: "mark", points: chosen.map(point).collect() },
    ];
    series.retain(|series| !series.points.is_empty());
    let loss_name = crate::scores::loss_name(view.model);
    let has_curve = series.iter().any(|series| series.points.len() > 1);
    has_curve.then(|| Plot::of_losses(["leaves", loss_name], series))
}

/// The splits, each after its parent, taking the greatest recorded gain first.
fn best_first(entries: &[Entry<'_>]) -> Vec<usize> {
    // The bits of doubles that are not negative sort as the doubles do.
    let candidate = |position: usize| {
        let stats = entries[position].stats;
        let worth = stats.map_or(0.0, |stats| stats.gain.unwrap_or(stats.weight));
        (worth.max(0.0).abs().to_bits(), position)
    };
    let mut frontier = BinaryHeap::from([candidate(0)]);
    let mut order = Vec::new();
    while let Some((_, position)) = frontier.pop() {
        let children = &entries[position].children;
        order.extend((!children.is_empty()).then_some(position));
        frontier.extend(children.iter().map(|&child| candidate(child)));
    }
    order
}

/// The number of leaves and the loss, before any split and after each.
fn curve<'a>(
    entries: &[Entry<'a>],
    order: &[usize],
    stats_of: impl Fn(&Entry<'a>) -> Option<&'a Stats>,
) -> Option<Vec<(f64, f64)>> {
    let loss_at = |position: usize| loss(stats_of(&entries[position])?, entries[position].answer);
    let weight = Some(stats_of(&entries[0])?.weight).filter(|&weight| weight > 0.0)?;
    let point = |leaves: usize, total: f64| match entries[0].answer {
        Prediction::Class(_) => (leaves as f64, total.max(0.0) / weight),
        Prediction::Value(_) => (leaves as f64, (total.max(0.0) / weight).sqrt()),
    };
    let (mut leaves, mut total) = (1, loss_at(0)?);
    let mut points = vec![point(leaves, total)];
    for &position in order {
        let children = &entries[position].children;
        total +=
            children.iter().map(|&child| loss_at(child)).sum::<Option<f64>>()? - loss_at(position)?;
        leaves += children.len() - 1;
        points.push(point(leaves, total));
    }
    Some(points)
}
