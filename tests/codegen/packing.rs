//! Packed tables are as small as they are said to be.

use treecast_codegen::{InputType, Optimize, Options, footprint};
use treecast_model::{Feature, FeatureId, Model, NodeId, NodeKind, Split, Sprout, Test, Tree};
use treecast_testkit::chain;

#[test]
fn equal_subtrees_are_packed_once() {
    let subtree = chain(40).into_draft().trees.remove(0);
    let bytes = |copies: usize| {
        let on_top = |index: usize| {
            let split =
                Split { feature: FeatureId(1), test: Test::Threshold(index as f64), missing: 0 };
            Tree::unfold(Err(true), |seed: Result<NodeId, bool>| {
                match seed.map(|id| &subtree[id].kind) {
                    Err(true) => {
                        (Sprout::Split(split.clone(), vec![Err(false), Ok(NodeId::ROOT)]), None)
                    }
                    Err(false) => (Sprout::Leaf(vec![0.0]), None),
                    Ok(NodeKind::Leaf(leaf)) => (Sprout::Leaf(leaf.values.clone()), None),
                    Ok(NodeKind::Split(split, below)) => {
                        (Sprout::Split(split.clone(), below.iter().map(Ok).collect()), None)
                    }
                }
            })
        };
        let mut draft = chain(1).into_draft();
        draft.features.push(Feature::number("z"));
        draft.trees = (0..copies).map(on_top).collect();
        let options =
            Options { input_type: InputType::U8, optimize: Optimize::Size, ..Options::default() };
        footprint(&Model::new(draft).unwrap(), &options).unwrap().unwrap().tables
    };
    assert!(bytes(20) < 2 * bytes(2), "{} and {}", bytes(20), bytes(2));
}
