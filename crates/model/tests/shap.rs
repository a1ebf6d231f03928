//! TreeSHAP equals the definition of a Shapley value, worked out over every set of features.

use treecast_model::{
    Draft, Feature, FeatureId, Model, NodeKind, Shap, Split, Sprout, Target, Test, Tree,
};
use treecast_testkit::{Shape, boundary_rows, chain, random_model};

/// The expected sum of the leaves when only the slots in the bit set `known` are known.
fn expectation(model: &Model, row: &[f64], known: usize) -> Vec<f64> {
    let mut totals = vec![0.0; model.score_count()];
    for tree in &model.trees {
        let mut chances = vec![1.0; tree.nodes().len()];
        for id in tree.ids() {
            let chance = chances[id.index()];
            match &tree[id].kind {
                NodeKind::Leaf(leaf) => {
                    let totals = totals[tree.first_score()..].iter_mut();
                    totals.zip(&leaf.values).for_each(|(total, value)| *total += chance * value);
                }
                NodeKind::Split(split, children) => {
                    let slot = split.feature.index();
                    let taken = children.get(split.branch(model.features[slot].read(row[slot])));
                    let weight = |child| match known >> slot & 1 {
                        1 => f64::from(child == taken),
                        _ => tree[child].weight().unwrap_or(1.0),
                    };
                    let total: f64 = children.iter().map(weight).sum();
                    for child in children.iter() {
                        chances[child.index()] = chance * weight(child) / total;
                    }
                }
            }
        }
    }
    totals
}

fn shapley_values(model: &Model, row: &[f64]) -> Vec<f64> {
    let slots = model.features.len();
    let divisor = if model.sum.undivided_margin { 1.0 } else { model.sum.divisor };
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    let worth: Vec<_> = (0..1 << slots).map(|known| expectation(model, row, known)).collect();
    let value = |score: usize, slot: usize| {
        let others = (0..worth.len()).filter(|known| known >> slot & 1 == 0);
        let gains = others.map(|known| {
            let size = known.count_ones() as usize;
            let orders = factorial(size) * factorial(slots - size - 1);
            orders * (worth[known | 1 << slot][score] - worth[known][score])
        });
        gains.sum::<f64>() / factorial(slots) / divisor
    };
    (0..model.score_count() * slots).map(|at| value(at / slots, at % slots)).collect()
}

#[test]
fn values_equal_the_definition_on_random_models() {
    for seed in 0..60 {
        let shape = Shape::varied(seed);
        let model = random_model(seed, Shape { trees: shape.trees.min(3), ..shape });
        // More rows than go through a tree at once.
        let rows = boundary_rows(&model, seed, 131);
        let values = Shap::new(&model).values(&rows.concat(), rows.len());
        for (row, values) in rows.iter().zip(values.chunks(values.len() / rows.len())).step_by(65) {
            let slots = model.features.len();
            let values = values.chunks(slots + 1).flat_map(|score| &score[..slots]);
            for (value, expected) in values.zip(shapley_values(&model, row)) {
                assert!((value - expected).abs() < 1e-12, "seed {seed}: {value} for {expected}");
            }
        }
    }
}

fn assert_adds_up(model: &Model, row: &[f64]) {
    let total: f64 = Shap::new(model).values(row, 1).iter().sum();
    assert!((total - model.margin(row)[0]).abs() < 1e-9, "{total} for {:?}", model.margin(row));
}

#[test]
fn values_add_up_to_the_score_on_very_long_paths() {
    assert_adds_up(&chain(2000), &[1500.0]);
    for slots in [4, 8, 12, 16, 32, 64, 300] {
        let tree = Tree::unfold((0, false), |(slot, is_leaf)| {
            if is_leaf || slot == slots {
                return (Sprout::Leaf(vec![f64::from(slot)]), None);
            }
            let split = Split { feature: FeatureId(slot), test: Test::Threshold(0.0), missing: 0 };
            (Sprout::Split(split, vec![(slot, true), (slot + 1, false)]), None)
        });
        let features = (0..slots).map(|slot| Feature::number(slot.to_string())).collect();
        let model = Model::new(Draft::new(Target::default(), features, vec![tree])).unwrap();
        assert_adds_up(&model, &vec![1.0; slots as usize]);
    }
}
