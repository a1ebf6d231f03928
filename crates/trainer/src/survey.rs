//! Sends labelled rows down a finished tree, and summarises them for pictures and rules.

use rayon::prelude::*;
use treecast_data::{Dataset, Labels};
use treecast_model::{
    Axis, Bounds, Histogram, Model, NodeId, NodeKind, Outcome, Prediction, Split, Stats, Survey,
    Test, Tree, Value,
};

const BINS: usize = 20;
/// The rows that decide a histogram's range, and the points of a scatter plot.
const SAMPLE_ROWS: usize = 2000;

/// Summarises the rows of `data` at each node of `tree`, which is one of the model's.
///
/// `data` must have the model's features. A row of a class that the model lacks adds to a node's
/// weight and to none of its classes.
pub fn survey(model: &Model, tree: &Tree, data: &Dataset) -> Survey {
    let surveyor = Surveyor { model, data };
    let nodes = at_each_node(model, tree, data, |id, rows| {
        (surveyor.stats(rows), tree[id].split().and_then(|split| surveyor.histogram(split, rows)))
    });
    let (stats, histograms) = nodes.into_iter().unzip();
    Survey { stats, histograms, fits: surveyor.fits(), gains: Vec::new() }
}

/// Calls `measure` with the rows that reach each node, and lists its results in the nodes' order.
pub(crate) fn at_each_node<T: Send>(
    model: &Model,
    tree: &Tree,
    data: &Dataset,
    measure: impl Fn(NodeId, &[u32]) -> T + Sync,
) -> Vec<T> {
    let descend = |id: NodeId, rows: Vec<u32>| {
        let NodeKind::Split(split, children) = &tree[id].kind else { return Vec::new() };
        let (feature, column) =
            (model.feature(split.feature), &data.columns[split.feature.index()]);
        let mut parts: Vec<_> = children.iter().map(|child| (child, Vec::new())).collect();
        for row in rows {
            parts[split.branch(feature.read(column.slot(row as usize)))].1.push(row);
        }
        parts
    };
    let mut results = Vec::new();
    let mut level = vec![(NodeId::ROOT, (0..data.row_count() as u32).collect::<Vec<_>>())];
    while !level.is_empty() {
        results.par_extend(level.par_iter().map(|(id, rows)| (*id, measure(*id, rows))));
        level = level.into_par_iter().flat_map_iter(|(id, rows)| descend(id, rows)).collect();
    }
    results.sort_by_key(|&(id, _)| id);
    results.into_iter().map(|(_, result)| result).collect()
}

struct Surveyor<'a> {
    model: &'a Model,
    data: &'a Dataset,
}

impl Surveyor<'_> {
    fn stats(&self, rows: &[u32]) -> Stats {
        let weight_of = |row: usize| self.data.weights.as_ref().map_or(1.0, |weights| weights[row]);
        let weighted = || rows.iter().map(|&row| (row as usize, weight_of(row as usize)));
        let weight = weighted().fold(0.0, |total, (_, weight)| total + weight);
        let outcome = match &self.data.labels {
            Labels::Classes(classes) => {
                let mut weights = vec![0.0; self.data.target.classes.len()];
                weighted().for_each(|(row, weight)| weights[classes[row] as usize] += weight);
                weights.truncate(self.model.target.classes.len());
                Some(Outcome::Classes(weights))
            }
            Labels::Values(_) if rows.is_empty() => None,
            Labels::Values(values) => {
                let mean_of = |term: &dyn Fn(f64) -> f64| {
                    weighted().map(|(row, part)| part * term(values[row])).sum::<f64>() / weight
                };
                let mean = mean_of(&|value| value);
                let deviation = mean_of(&|value| (value - mean).powi(2)).sqrt();
                Some(Outcome::Spread { mean, deviation })
            }
        };
        Stats { weight, rows: Some(rows.len() as u64), outcome, ..Stats::default() }
    }

    fn histogram(&self, split: &Split, rows: &[u32]) -> Option<Histogram> {
        let feature = self.model.feature(split.feature);
        let column = &self.data.columns[split.feature.index()];
        let value = |row: u32| feature.read(column.slot(row as usize));
        let axis = match split.test {
            Test::Threshold(cut) => number_axis(sample(rows.len()).map(|at| value(rows[at])), cut)?,
            Test::Levels { .. } => level_axis(rows.iter().map(|&row| value(row)), split)?,
        };
        let bin_count = match &axis {
            Axis::Range(_) => BINS,
            Axis::Integers(range) => (range.high - range.low) as usize + 1,
            Axis::Levels(codes) => codes.len(),
        };
        let bin = |value: Value| match (&axis, value) {
            (Axis::Range(range), Value::Number(x)) if range.contains(x) => {
                let place = (x - range.low) / (range.high - range.low);
                Some(((place * BINS as f64) as usize).min(BINS - 1))
            }
            (Axis::Integers(range), Value::Number(x)) if range.contains(x) => {
                Some((x - range.low) as usize)
            }
            (Axis::Levels(codes), Value::Level(code)) => codes.iter().position(|&c| c == code),
            _ => None,
        };
        let mut bins = vec![Vec::new(); bin_count];
        for &row in rows {
            if let Some(bin) = bin(value(row)) {
                bins[bin].push(row);
            }
        }
        Some(Histogram { bins: bins.iter().map(|rows| self.stats(rows)).collect(), axis })
    }

    fn fits(&self) -> Vec<(f64, f64)> {
        let Labels::Values(targets) = &self.data.labels else { return Vec::new() };
        let fit = |row: usize| match self.model.predict(&self.data.flat_row(row)) {
            Prediction::Value(value) => Some((targets[row], value)),
            Prediction::Class(_) => None,
        };
        sample(targets.len()).filter_map(fit).collect()
    }
}

/// Evenly spaced positions below `count`.
fn sample(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(SAMPLE_ROWS).max(1))
}

/// A range that holds the cut, and all but the extreme hundredth of the values at each end.
fn number_axis(values: impl Iterator<Item = Value>, cut: f64) -> Option<Axis> {
    let finite = |value| match value {
        Value::Number(x) if x.is_finite() => Some(x),
        _ => None,
    };
    let mut numbers: Vec<f64> = values.filter_map(finite).collect();
    numbers.sort_by(f64::total_cmp);
    let usual = &numbers[numbers.len() / 100..numbers.len() - numbers.len() / 100];
    let (mut low, mut high) = (*usual.first()?, *usual.last()?);
    let first_right = numbers.partition_point(|&x| x <= cut);
    for &beside_cut in numbers.iter().skip(first_right.saturating_sub(1)).take(2) {
        (low, high) = (low.min(beside_cut), high.max(beside_cut));
    }
    if high - low < (2 * BINS) as f64 && numbers.iter().all(|x| x.fract() == 0.0) {
        return Some(Axis::Integers(Bounds { low, high }));
    }
    (high - low).is_normal().then_some(Axis::Range(Bounds { low, high }))
}

/// The levels that occur, unless they are too many to draw.
fn level_axis(values: impl Iterator<Item = Value>, split: &Split) -> Option<Axis> {
    let mut codes = Vec::new();
    for value in values {
        match value {
            Value::Level(code) if codes.contains(&code) => {}
            Value::Level(_) if codes.len() == 2 * BINS => return None,
            Value::Level(code) => codes.push(code),
            _ => {}
        }
    }
    codes.sort_by_key(|&code| (split.branch(Value::Level(code)), code));
    (!codes.is_empty()).then_some(Axis::Levels(codes))
}
