//! Simplifying changes no answer, and leaves no clutter.

use treecast_model::{
    Draft, Feature, FeatureId, Model, NodeKind, Output, Split, Sprout, Target, Test, Tree,
};
use treecast_testkit::{Shape, boundary_rows, chain, random_model};

fn simplified(model: &Model, output: Output) -> Model {
    Model::new(Draft { trees: model.simplified(output), ..model.clone().into_draft() }).unwrap()
}

#[test]
fn each_output_keeps_its_answers() {
    for seed in 0..400 {
        let model = random_model(seed, Shape::varied(seed));
        let [by_prediction, by_scores, by_leaf] =
            [Output::Prediction, Output::Scores, Output::Leaf].map(|each| simplified(&model, each));
        for row in boundary_rows(&model, seed, 100) {
            assert_eq!(by_prediction.predict(&row), model.predict(&row), "seed {seed}, {row:?}");
            assert_eq!(by_scores.margin(&row), model.margin(&row), "seed {seed}, {row:?}");
            for (simple, whole) in by_leaf.trees.iter().zip(&model.trees) {
                let features = &model.features;
                assert_eq!(simple.leaf_for(features, &row), whole.leaf_for(features, &row));
            }
        }
    }
}

#[test]
fn no_dead_branch_or_pair_of_equal_leaves_is_left() {
    for seed in 0..200 {
        let model = random_model(seed, Shape { features: 2, depth: 6, ..Shape::default() });
        let model = simplified(&model, Output::Prediction);
        let tree = &model.trees[0];
        let mut reachable = 0;
        tree.visit_reachable(&model.features, |id, _| {
            reachable += 1;
            if let NodeKind::Split(_, children) = tree[id].kind {
                let leaves = children.iter().filter_map(|child| tree[child].leaf());
                let classes: Vec<_> =
                    leaves.map(|leaf| model.prediction_from(&leaf.values)).collect();
                let repeats = (1..classes.len()).any(|at| classes[..at].contains(&classes[at]));
                assert!(!repeats, "seed {seed}, {id:?}");
            }
        });
        assert_eq!(reachable, tree.nodes().len(), "seed {seed}");
    }
}

#[test]
fn adjacent_ranges_with_one_answer_become_one_test() {
    let cut = |threshold, missing, seeds: [usize; 2]| {
        let split = Split { feature: FeatureId(0), test: Test::Threshold(threshold), missing };
        Sprout::Split(split, seeds.into())
    };
    let tree = Tree::unfold(0, |node| match node {
        0 => (cut(1.0, 0, [1, 2]), None),
        2 => (cut(2.0, 1, [1, 3]), None),
        value => (Sprout::Leaf(vec![value as f64]), None),
    });
    let target = Target { name: "y".into(), classes: Vec::new() };
    let model = Model::new(Draft::new(target, vec![Feature::number("x")], vec![tree])).unwrap();
    let splits: Vec<Split> = simplified(&model, Output::Prediction).splits().cloned().collect();
    assert_eq!(splits, [Split { feature: FeatureId(0), test: Test::Threshold(2.0), missing: 0 }]);
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    let model = chain(20_000);
    let reloaded = Model::from_json(model.to_json().as_bytes()).unwrap();
    assert_eq!(simplified(&reloaded, Output::Prediction).depth(), 20_000);
    assert_eq!(reloaded.margin(&[19_998.5]), [19_999.0]);
}
