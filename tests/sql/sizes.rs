//! Models at the sizes that break a plain translation.

use treecast_model::{
    Draft, Feature, FeatureId, Link, Model, Precision, Split, Sprout, Target, Test, Tree,
};
use treecast_testkit::{Random, chain};
use treecast_verify::Witness;

use crate::models::sample;
use crate::session::Session;

const FEATURES: usize = 10;

pub fn deep_trees(session: &mut Session) {
    // A full tree needs the most nesting, and hangs here at the end of a long chain.
    let tree = grown(&mut Random::new(1), 29, 40);
    assert!(tree.leaf_count() > 2000 && tree.depth() == 40);
    let model = Model::new(draft(vec![tree], &[])).unwrap();
    let rows = sample(Witness::of(&model, Precision::F64).rows, 300);
    session.matches("2,000 leaves", model.clone(), &session.options(None), rows.clone());
    session.matches("2,000 leaves, selected", model, &session.options(Some("t")), rows);

    let rows = [-1.0, 0.5, 1000.0, 1999.5, f64::NAN].map(|x| vec![x]).into();
    session.matches("a chain of 2,000", chain(2000), &session.options(Some("t")), rows);
}

pub fn many_trees(session: &mut Session) {
    let random = &mut Random::new(2);
    for (title, count, depth) in [("500 trees", 500, 6), ("1,200 stumps", 1200, 1)] {
        let trees = (0..count).map(|_| grown(random, 0, depth)).collect();
        let mut draft = draft(trees, &["no", "yes"]);
        (draft.link, draft.sum.base) = (Link::Sigmoid(1.0), vec![0.25]);
        let model = Model::new(draft).unwrap();
        let mut options = session.options(Some("t"));
        (options.sql.proba, options.sql.margin) = (true, true);
        let rows = sample(Witness::of_trees(&model, &model.trees[..2], Precision::F64).rows, 40);
        session.matches(title, model, &options, rows);
    }
}

fn draft(trees: Vec<Tree>, classes: &[&str]) -> Draft {
    let target =
        Target { name: "y".into(), classes: classes.iter().map(|&it| it.into()).collect() };
    let features = (0..FEATURES).map(|slot| Feature::number(format!("x{slot}"))).collect();
    Draft::new(target, features, trees)
}

/// A chain of `stem` splits, and then a full tree. Every leaf can be reached.
fn grown(random: &mut Random, stem: usize, most_depth: usize) -> Tree {
    Tree::unfold((0, [(0.0, 1.0); FEATURES]), |(depth, bounds)| {
        if depth == most_depth {
            return (Sprout::Leaf(vec![random.unit() - 0.5]), None);
        }
        let slot = random.below(FEATURES);
        let (low, high) = bounds[slot];
        let cut = low + (high - low) * (0.25 + random.unit() / 2.0);
        let (mut left, mut right) = (bounds, bounds);
        (left[slot].1, right[slot].0) = (cut, cut);
        let left_depth = if depth < stem { most_depth } else { depth + 1 };
        let (feature, missing) = (FeatureId(slot as u32), random.below(2));
        let split = Split { feature, test: Test::Threshold(cut), missing };
        (Sprout::Split(split, vec![(left_depth, left), (depth + 1, right)]), None)
    })
}
