//! Packed tables are as small as they are said to be.

use treecast_codegen::{InputType, Optimize, Options, Stamp, footprint};
use treecast_model::{Feature, FeatureId, Model, NodeId, NodeKind, Split, Sprout, Test, Tree};
use treecast_testkit::chain;

use crate::support::{Scratch, repo};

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

#[test]
fn a_budget_is_kept_and_a_larger_one_buys_accuracy() {
    let (scratch, data) = (Scratch::default(), repo("examples/data/penguins.csv"));
    let train = |bytes: usize| {
        let options = format!(
            "--target species --search greedy --model tree --input-type i16 --scale 10 --scale body_mass_g=1 --max-bytes {bytes} -o m.json -o m.h"
        );
        scratch.treecast(&Vec::from_iter(["train", &data].into_iter().chain(options.split(' '))))
    };
    let accuracies = [40, 600].map(|bytes| {
        train(bytes).succeeds();
        let model = Model::from_json(scratch.read("m.json").as_bytes()).unwrap();
        let options = Stamp::read(&scratch.read("m.h")).unwrap().options;
        assert_eq!(options.optimize, Optimize::Size);
        assert!(footprint(&model, &options).unwrap().unwrap().flash() <= bytes);
        let scores = scratch.treecast(&["eval", "m.json", &data, "--json"]).succeeds().stdout;
        serde_json::from_str::<serde_json::Value>(&scores).unwrap()["accuracy"].as_f64().unwrap()
    });
    assert!(accuracies[0] < 0.9 && accuracies[1] > 0.95, "{accuracies:?}");
    train(4).fails(2, &["--max-bytes 4 is too few"]);
}
