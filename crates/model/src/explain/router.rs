//! A tree's splits as one formula, so that following many rows mispredicts no jump.
//!
//! Each split has a short table of branches, which a cell indexes. For a threshold the table is
//! `[missing, left, right]`, and for levels it is `[missing, level 0, level 1, …, unseen]`.

use crate::{Feature, LevelSet, NodeKind, Test, Tree, Value};

/// A split whose table would have more entries than this per level that it lists gets none.
const SPARSEST_TABLE: usize = 64;

/// One value of a row, in the form that indexes the tables.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// NaN for anything but a number, so that it is above no threshold.
    number: f64,
    entry: u32,
}

/// The forks of one tree, in the order of its nodes.
#[derive(Debug)]
pub(super) struct Router<'a> {
    tree: &'a Tree,
    forks: Vec<Fork>,
    branches: Vec<u32>,
}

/// What is needed of a node to pass it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fork {
    pub slot: u32,
    /// The position of the first child, or 0 in a leaf.
    pub first_child: u32,
    threshold: f64,
    table: u32,
    /// The table's last entry, or 0 if there is no table.
    last: u32,
}

impl Cell {
    pub fn read(feature: &Feature, slot: f64) -> Self {
        let (number, entry) = match feature.read(slot) {
            Value::Missing => (f64::NAN, 0),
            Value::Number(number) => (number, 1),
            Value::Level(code) => (f64::NAN, code + 1),
            Value::Unseen => (f64::NAN, u32::MAX),
        };
        Self { number, entry }
    }
}

impl<'a> Router<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut branches = Vec::new();
        let forks = tree.nodes().iter().map(|node| {
            let NodeKind::Split(split, children) = &node.kind else { return Fork::default() };
            let table = branches.len();
            branches.push(split.missing as u32);
            let mut threshold = f64::INFINITY;
            match &split.test {
                Test::Threshold(cut) => {
                    threshold = *cut;
                    branches.extend([0, 1]);
                }
                Test::Levels { groups, unseen } => branches.extend(level_table(groups, *unseen)),
            }
            let (slot, first_child) = (split.feature.0, children.get(0).index() as u32);
            let last = (branches.len() - 1 - table) as u32;
            Fork { slot, first_child, threshold, table: table as u32, last }
        });
        Self { tree, forks: forks.collect(), branches }
    }

    pub fn fork(&self, node: usize) -> &Fork {
        &self.forks[node]
    }

    /// The branch that `cell` takes at the split in position `node`.
    #[inline]
    pub fn branch(&self, node: usize, cell: Cell) -> u32 {
        let fork = self.fork(node);
        if fork.last == 0 {
            return self.searched_branch(node, cell);
        }
        let entry = cell.entry.min(fork.last) + u32::from(cell.number > fork.threshold);
        self.branches[(fork.table + entry) as usize]
    }

    #[cold]
    fn searched_branch(&self, node: usize, cell: Cell) -> u32 {
        // A code that is in no group goes where an unseen value does.
        let value = cell.entry.checked_sub(1).map_or(Value::Missing, Value::Level);
        self.tree.nodes()[node].split().expect("only splits have branches").branch(value) as u32
    }
}

/// The branch of each code up to the greatest that is listed, and then that of all others.
fn level_table(groups: &[LevelSet], unseen: usize) -> Vec<u32> {
    let greatest = groups.iter().filter_map(|group| group.codes().last()).max();
    let length = greatest.map_or(1, |&code| code as usize + 2);
    if length > SPARSEST_TABLE * groups.iter().map(LevelSet::len).sum::<usize>() {
        return Vec::new();
    }
    let mut table = vec![unseen as u32; length];
    for (group, branch) in groups.iter().zip(0..) {
        group.iter().for_each(|code| table[code as usize] = branch);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FeatureId, Split, Sprout};

    #[test]
    fn every_cell_takes_the_branch_that_its_split_defines() {
        let category = Feature::category("c", (0..1000).map(|code| code.to_string()));
        let levels = |groups: &[&[u32]]| Test::Levels {
            groups: groups.iter().map(|codes| codes.iter().copied().collect()).collect(),
            unseen: 1,
        };
        let cases = [
            (Feature::number("x"), Test::Threshold(2.0)),
            (Feature::number("x"), Test::Threshold(f64::NEG_INFINITY)),
            (category.clone(), levels(&[&[2], &[], &[0, 3]])),
            (category.clone(), levels(&[&[900], &[2]])),
            (category, levels(&[&[], &[]])),
        ];
        for (feature, test) in cases {
            let split = Split { feature: FeatureId(0), test, missing: 0 };
            let tree = Tree::unfold(true, |is_root| match is_root {
                true => (Sprout::Split(split.clone(), vec![false; split.branch_count()]), None),
                false => (Sprout::Leaf(vec![0.0]), None),
            });
            for slot in [f64::NAN, f64::NEG_INFINITY, 0.0, 1.0, 2.0, 2.5, 3.0, 4.0, 900.0, 1e9] {
                let branch = Router::new(&tree).branch(0, Cell::read(&feature, slot));
                assert_eq!(branch as usize, split.branch(feature.read(slot)), "{slot}, {split:?}");
            }
        }
    }
}
