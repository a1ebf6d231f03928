//! The WHERE clause of a leaf's rule selects the rows of that leaf.

use treecast_codegen::sql::{Dialect, where_clause};
use treecast_codegen::{Language, generate};
use treecast_model::{Draft, Model, NodeId, NodeKind, Precision, Sprout, Tree};
use treecast_testkit::{Shape, random_model};
use treecast_verify::Witness;

use crate::models::sample;
use crate::session::Session;

/// Puts the sum of the answers of the rules that hold in place of the tree.
pub fn all(session: &mut Session) {
    let seeds = if session.dialect == Dialect::Spark { 0..2 } else { 0..8 };
    for seed in seeds {
        let shape = Shape { depth: 4, features: 3, classes: 0, ..Shape::default() };
        let model = numbering(random_model(seed, Shape { reading_rules: true, ..shape }));
        let (tree, mut terms) = (&model.trees[0], Vec::new());
        tree.visit_reachable(&model.features, |id, path| {
            if let Some(leaf) = tree[id].leaf() {
                let clause = where_clause(&model.features, path.conditions(), session.dialect);
                terms.push(format!(
                    "CASE WHEN {} THEN {} ELSE 0 END",
                    clause.unwrap(),
                    leaf.values[0]
                ));
            }
        });
        let file = generate(&model, Language::Sql, &session.options(None)).unwrap().text;
        let header =
            String::from_iter(file.split_inclusive('\n').filter(|it| it.starts_with("--")));
        let rows = sample(Witness::of(&model, Precision::F64).rows, 200);
        session.file_matches(&format!("rules {seed}"), model, header + &terms.join(" + "), rows);
    }
}

/// The same tree, with answers from 1 up, so that a sum of none or two of them is wrong.
fn numbering(model: Model) -> Model {
    let source = &model.trees[0];
    let tree = Tree::unfold(NodeId::ROOT, |id| match &source[id].kind {
        NodeKind::Leaf(leaf) => (Sprout::Leaf(vec![f64::from(leaf.number + 1)]), None),
        NodeKind::Split(split, children) => {
            (Sprout::Split(split.clone(), children.iter().collect()), None)
        }
    });
    Model::new(Draft { trees: vec![tree], ..model.into_draft() }).unwrap()
}
