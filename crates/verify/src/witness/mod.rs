//! Witness rows: inputs built from the model alone, on which a wrong translation of it shows.
//!
//! There is a row for every reachable leaf, and at every split a row for each value on which the
//! split could be misspelt. That row's other features are chosen so that the wrong branch would
//! give another answer, since a wrong turn that ends at an equal leaf shows nothing.

mod contrast;
mod values;

use std::collections::HashSet;

use rayon::prelude::*;
use treecast_model::{Leaf, Model, NodeKind, Precision, Tree};

use contrast::{Conditions, Contrast};
use values::Values;

/// Flat rows that exercise a model.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    /// The rows. Every slot is exact in the input type.
    pub rows: Vec<Vec<f64>>,
    /// How many leaves the rows reach. No input of this type reaches the others.
    pub leaves_covered: usize,
}

impl Witness {
    /// Rows for every tree of `model`, for code whose inputs have the type `input`.
    pub fn of(model: &Model, input: Precision) -> Self {
        Self::of_trees(model, &model.trees, input)
    }

    /// Rows for some of the trees of `model`, so that a large one can be checked in parts.
    pub fn of_trees(model: &Model, trees: &[Tree], input: Precision) -> Self {
        let values = Values::new(&model.features, input);
        let parts: Vec<Self> = trees.par_iter().map(|tree| of_tree(model, tree, &values)).collect();
        Self {
            leaves_covered: parts.iter().map(|part| part.leaves_covered).sum(),
            rows: parts.into_iter().flat_map(|part| part.rows).collect(),
        }
    }
}

fn of_tree(model: &Model, tree: &Tree, values: &Values<'_>) -> Witness {
    let decides_alone = model.target.is_classification() && model.single_tree().is_some();
    let class = |leaf: &Leaf| model.prediction_from(&model.totals_of([leaf]));
    let classes_differ = |a: &Leaf, b: &Leaf| class(a) != class(b);
    let values_differ = |a: &Leaf, b: &Leaf| a.values != b.values;

    let mut witness = Witness::default();
    let mut seen_rows = HashSet::new();
    let mut seen_features = HashSet::new();
    let mut add = |row: Vec<f64>| {
        if seen_rows.insert(row.iter().map(|slot| slot.to_bits()).collect::<Vec<_>>()) {
            witness.rows.push(row);
        }
    };
    tree.visit_reachable(&model.features, |id, path| {
        let here: Conditions =
            path.conditions().into_iter().map(|(id, region)| (id, region.clone())).collect();
        let Some(row) = values.row_within(&here) else { return };
        let NodeKind::Split(split, children) = &tree[id].kind else {
            witness.leaves_covered += 1;
            return add(row);
        };

        let feature = model.feature(split.feature);
        let mut probes = values.probes(split);
        if seen_features.insert(split.feature) {
            probes.extend(values.oddities(split.feature));
        }
        let region = path.region(split.feature);
        for slot in probes.into_iter().filter(|&slot| region.contains(feature.read(slot))) {
            let taken = split.branch(feature.read(slot));
            let sides = [taken, (taken + 1) % split.branch_count()].map(|b| children.get(b));
            let contrast = Contrast { tree, values, pinned: (split.feature, slot), sides };
            let by_class = decides_alone.then(|| contrast.find(&here, classes_differ)).flatten();
            let telling = by_class.or_else(|| contrast.find(&here, values_differ));
            let mut row = telling.unwrap_or_else(|| row.clone());
            row[split.feature.index()] = slot;
            add(row);
        }
    });
    witness
}

#[cfg(test)]
mod tests {
    use treecast_model::{Draft, NodeId, Split, Sprout, Test};
    use treecast_testkit::{Shape, boundary_rows, random_model};

    use super::*;

    #[test]
    fn every_leaf_that_any_row_reaches_has_a_witness() {
        for seed in 0..150 {
            let model = random_model(seed, Shape::varied(seed));
            let input = if seed % 2 == 0 { Precision::F64 } else { Precision::F32 };
            let reached = |rows: &[Vec<f64>]| {
                let mut leaves = HashSet::new();
                for row in rows {
                    let row: Vec<f64> = row.iter().map(|&slot| input.round(slot)).collect();
                    let ends = model.trees.iter().map(|tree| tree.leaf_for(&model.features, &row));
                    leaves.extend(ends.map(|leaf| leaf.number).enumerate());
                }
                leaves
            };
            let witness = Witness::of(&model, input);
            let covered = reached(&witness.rows);
            assert_eq!(covered.len(), witness.leaves_covered, "seed {seed}");
            assert!(reached(&boundary_rows(&model, seed, 200)).is_subset(&covered), "seed {seed}");
        }
    }

    fn with_changed_split(model: &Model, at: NodeId, change: impl Fn(&mut Split)) -> Model {
        let source = &model.trees[0];
        let tree = Tree::unfold(NodeId::ROOT, |id| match source[id].kind.clone() {
            NodeKind::Leaf(leaf) => (Sprout::Leaf(leaf.values), None),
            NodeKind::Split(mut split, children) => {
                if id == at {
                    change(&mut split);
                }
                (Sprout::Split(split, children.iter().collect()), None)
            }
        });
        Model::new(Draft { trees: vec![tree], ..model.clone().into_draft() }).unwrap()
    }

    #[test]
    fn a_nudged_split_that_changes_any_label_changes_a_witnesss_label() {
        let changes: [fn(&mut Split); 3] = [
            |split| split.missing = (split.missing + 1) % split.branch_count(),
            |split| {
                if let Test::Threshold(cut) = &mut split.test {
                    *cut = cut.next_up();
                }
            },
            |split| {
                if let Test::Threshold(cut) = &mut split.test {
                    *cut = cut.next_down();
                }
            },
        ];
        let mut caught = 0;
        for seed in 0..25 {
            let model = random_model(seed, Shape { depth: 4, features: 3, ..Shape::default() });
            let (witness, others) =
                (Witness::of(&model, Precision::F64), boundary_rows(&model, seed, 300));
            for (id, change) in model.trees[0].ids().flat_map(|id| changes.map(|each| (id, each))) {
                let wrong = with_changed_split(&model, id, change);
                let shows = |row: &Vec<f64>| wrong.predict(row) != model.predict(row);
                if others.iter().any(shows) {
                    assert!(witness.rows.iter().any(shows), "seed {seed}, {id:?}");
                    caught += 1;
                }
            }
        }
        assert!(caught > 100, "only {caught} changes mattered");
    }
}
