//! Builds tables, and fits them.

use treecast_data::{Column, Dataset, Labels};
use treecast_model::{Feature, Model, Target};
use treecast_testkit::Random;
use treecast_trainer::{Options, Prune, Search, train};

/// Names the columns `x0`, `x1` and so on, and levels and classes by their codes.
pub fn table(columns: Vec<Column>, labels: Labels) -> Dataset {
    let names = |codes: &[u32]| {
        let greatest = codes.iter().copied().filter(|&code| code != Column::MISSING).max();
        Vec::from_iter((0..=greatest.unwrap_or(0)).map(|code| code.to_string()))
    };
    let feature = |(slot, column): (usize, &Column)| match column {
        Column::Codes(codes) => Feature::category(format!("x{slot}"), names(codes)),
        _ => Feature::number(format!("x{slot}")),
    };
    let classes = match &labels {
        Labels::Classes(classes) => names(classes),
        Labels::Values(_) => Vec::new(),
    };
    let features = columns.iter().enumerate().map(feature).collect();
    let target = Target { name: "y".into(), classes };
    Dataset { features, columns, target, labels, weights: None }
}

/// Noisy rows with every kind of column, some with gaps. No classes make a regression.
pub fn mixed(seed: u64, rows: usize, classes: usize) -> Dataset {
    let mut random = Random::new(seed);
    let mut draw =
        |value: fn(&mut Random) -> f64| Vec::from_iter((0..rows).map(|_| value(&mut random)));
    let smooth = draw(|random| random.unit() * 2.0 - 1.0);
    let gappy = draw(|random| if random.chance(0.2) { f64::NAN } else { random.unit() });
    let skewed = draw(|random| (random.unit() * 40.0).exp() * f64::from(random.chance(0.7)));
    let whole = draw(|random| random.below(7) as f64);
    let level = draw(|random| random.below(6) as f64);
    let noise = draw(|random| random.unit() + random.unit() - 1.0);
    let signal = |row: usize| {
        let gap = if gappy[row].is_nan() { 0.2 } else { gappy[row] };
        smooth[row].abs() + gap * 0.7 + (level[row] % 3.0 + whole[row] % 2.0) * 0.2 + noise[row]
    };
    let values = (0..rows).map(signal);
    let labels = match classes as u32 {
        0 => Labels::Values(values.collect()),
        count => {
            let class = |value: f64| ((value * f64::from(count) / 2.4) as u32).min(count - 1);
            Labels::Classes(values.map(class).collect())
        }
    };
    let code = |&level: &f64| if level == 5.0 { Column::MISSING } else { level as u32 };
    let codes = Column::Codes(level.iter().map(code).collect());
    let numbers = [smooth, gappy, skewed, whole].map(Column::Numbers);
    table(numbers.into_iter().chain([codes]).collect(), labels)
}

/// The textbook algorithm.
pub fn greedy() -> Options {
    Options { search: Search::Greedy, prune: Prune::None, ..Options::default() }
}

pub fn fit(data: &Dataset, options: &Options) -> Model {
    train(data, options, &|_| {}).unwrap().model
}
