//! Random rows made of the values on which generated code goes wrong.

use treecast_model::{Model, Test};

use crate::Random;

/// Flat rows whose slots sit on and beside thresholds, or are missing, unseen or extreme.
pub fn boundary_rows(model: &Model, seed: u64, count: usize) -> Vec<Vec<f64>> {
    let around = |x: f64| {
        let single = x as f32;
        let singles = [single.next_down(), single, single.next_up()].map(f64::from);
        [x.next_down(), x, x.next_up()].into_iter().chain(singles)
    };
    let mut pools: Vec<Vec<f64>> = vec![Vec::new(); model.features.len()];
    for (pool, feature) in pools.iter_mut().zip(&model.features) {
        pool.extend((0..=feature.level_count()).map(f64::from));
        for band in feature.missing_band.iter() {
            pool.extend(around(band.low).chain(around(band.high)));
        }
    }
    for split in model.splits() {
        if let Test::Threshold(threshold) = split.test {
            pools[split.feature.index()].extend(around(threshold));
        }
    }

    let odd = [-0.0, -0.5, -1.0, 0.999_999_999, 2.7, 64.0, 256.0, 2e9, 5e9, 1e300, f64::INFINITY];
    let mut random = Random::new(seed);
    let mut slot = |pool: &Vec<f64>| match random.below(20) {
        0 | 1 => f64::NAN,
        2 => random.pick(&odd),
        3 => -random.pick(&odd),
        _ => random.pick(pool),
    };
    (0..count).map(|_| pools.iter().map(&mut slot).collect()).collect()
}
