//! From the file's records to a draft. Errors name nodes by the ids that the file gives them.

use std::collections::HashMap;

use super::float::Float;
use super::records::{
    DecisionRecord, FeatureRecord, ModelRecord, NodeRecord, StatsRecord, TreeRecord,
};
use crate::error::require;
use crate::{
    Bounds, DecisionRule, Draft, Error, Feature, FeatureId, FeatureKind, LevelSet, Outcome, Split,
    Sprout, Stats, Sum, Test, Tree, check,
};

/// The id of a node's parent, and its own.
type Seed = (u32, u32);

pub(super) fn draft(record: ModelRecord<'_>) -> Result<Draft, Error> {
    let features = record.features.into_iter().map(|record| {
        let place = format!("feature {:?}", record.name);
        feature(record).map_err(|cause| Error::at(place, cause))
    });
    let plain = Draft::new(record.target, features.collect::<Result<_, _>>()?, Vec::new());
    let mut draft = Draft {
        origin: record.origin,
        sum: Sum {
            base: record.sum.base.unwrap_or(plain.sum.base),
            base_order: record.sum.base_order,
            precision: record.sum.precision,
            divisor: record.sum.divisor.unwrap_or(plain.sum.divisor),
            undivided_margin: record.sum.undivided_margin,
        },
        link: record.link,
        rule: match record.decision {
            None => DecisionRule::Greatest,
            Some(DecisionRecord::Above(cut)) => DecisionRule::Above(cut.0),
            Some(DecisionRecord::Cutoff(cutoff)) => DecisionRule::Cutoff(cutoff),
        },
        ..plain
    };
    check::schema(&draft)?;
    let reader = TreeReader::new(&draft);
    let trees = record.trees.into_iter().enumerate().map(|(index, tree)| reader.tree(index, tree));
    draft.trees = trees.collect::<Result<_, _>>()?;
    Ok(draft)
}

fn feature(mut record: FeatureRecord) -> Result<Feature, String> {
    use std::mem::take;
    let bounds = |[low, high]: [Float; 2]| Bounds { low: low.0, high: high.0 };
    let type_name = take(&mut record.r#type);
    let kind = match type_name.as_str() {
        "number" => FeatureKind::Number {
            range: record.range.take().map(bounds),
            integers: take(&mut record.integers),
        },
        "boolean" => FeatureKind::Boolean {
            false_spellings: record.r#false.take().unwrap_or_else(|| vec!["false".into()]),
            true_spellings: record.r#true.take().unwrap_or_else(|| vec!["true".into()]),
        },
        "category" => FeatureKind::Category {
            levels: record.levels.take().ok_or("a category needs `levels`")?,
            codes: take(&mut record.codes),
        },
        other => return Err(format!("the type {other:?} is not number, boolean or category")),
    };
    let feature = Feature {
        name: take(&mut record.name),
        kind,
        missing: take(&mut record.missing),
        missing_band: record.missing_band.take().map(bounds),
        left_out: record.left_out.take(),
    };
    nothing_left(&record, &type_name)?;
    Ok(feature)
}

/// Refuses keys that were not taken out of `record`, since they would silently have no effect.
fn nothing_left<R: Default + PartialEq + serde::Serialize>(
    record: &R,
    noun: &str,
) -> Result<(), String> {
    if *record == R::default() {
        return Ok(());
    }
    let [given, blank] = [record, &R::default()].map(|record| serde_json::json!(record));
    let mut keys = given.as_object().into_iter().flat_map(|object| object.keys());
    let key = keys.find(|&key| blank.get(key).is_none()).map_or("", String::as_str);
    Err(format!("`{key}` does not belong in this {noun}"))
}

/// Turns the names in nodes into codes.
struct TreeReader<'a> {
    draft: &'a Draft,
    features: HashMap<&'a str, (FeatureId, HashMap<&'a str, u32>)>,
}

impl<'a> TreeReader<'a> {
    fn new(draft: &'a Draft) -> Self {
        let features = draft.features.iter().zip(0..).map(|(feature, slot)| {
            (feature.name.as_str(), (FeatureId(slot), feature.level_names().zip(0..).collect()))
        });
        Self { draft, features: features.collect() }
    }

    fn tree(&self, index: usize, record: TreeRecord<'_>) -> Result<Tree, Error> {
        let at = |id: u32, cause: String| Error::at(format!("tree {index}, node {id}"), cause);
        let root = record.nodes.first().map(|node| node.id);
        let root = root.ok_or_else(|| Error::at(format!("tree {index}"), "it has no nodes"))?;
        let mut unvisited = HashMap::with_capacity(record.nodes.len());
        for node in record.nodes {
            if let Some(twin) = unvisited.insert(node.id, node) {
                return Err(at(twin.id, "two nodes have this id".into()));
            }
        }

        let first_score = record.score.unwrap_or(0);
        let width = if record.score.is_some() { 1 } else { self.draft.sum.base.len() };
        let tree = Tree::try_unfold((root, root), |(parent, id)| {
            let node = unvisited.remove(&id).ok_or_else(|| {
                at(parent, format!("its child {id} does not exist, or is reached twice"))
            })?;
            self.node(node, first_score, width).map_err(|cause| at(id, cause))
        })?;
        match unvisited.keys().min() {
            Some(&id) => Err(at(id, format!("no path leads here from the first node, {root}"))),
            None => Ok(tree.adding_to(first_score)),
        }
    }

    fn node(
        &self,
        mut node: NodeRecord<'_>,
        first_score: usize,
        width: usize,
    ) -> Result<(Sprout<Seed>, Option<Stats>), String> {
        let id = std::mem::take(&mut node.id);
        let stats = node.stats.take().map(|record| self.stats(*record)).transpose()?;
        let sprout = if let Some(name) = node.feature.take() {
            let (split, children) = self.split(&name, &mut node)?;
            nothing_left(&node, "split")?;
            Sprout::Split(split, children.into_iter().map(|child| (id, child)).collect())
        } else {
            let values = self.leaf_values(&mut node)?;
            nothing_left(&node, "leaf")?;
            let count = values.len();
            require!(count == width, "the leaf has {count} values, and its tree needs {width}");
            check::leaf(self.draft, &values, first_score, width)?;
            Sprout::Leaf(values)
        };
        Ok((sprout, stats))
    }

    fn leaf_values(&self, node: &mut NodeRecord<'_>) -> Result<Vec<f64>, String> {
        if let Some(name) = node.class.take() {
            let classes = &self.draft.target.classes;
            require!(classes.contains(&name), "{name:?} is not among the classes, {classes:?}");
            return Ok(classes.iter().map(|class| f64::from(*class == name)).collect());
        }
        let values = node.value.take().map(|value| vec![value]);
        values.or_else(|| node.values.take().map(Into::into)).ok_or_else(|| {
            "a split needs `feature`, and a leaf needs `class`, `value` or `values`".into()
        })
    }

    fn split(&self, name: &str, node: &mut NodeRecord<'_>) -> Result<(Split, Vec<u32>), String> {
        let (feature, codes) =
            self.features.get(name).ok_or_else(|| format!("{name:?} is not among the features"))?;
        let branch_to = |children: &[u32], key: &str, child: Option<u32>| {
            let position = children.iter().position(|&id| Some(id) == child);
            position.ok_or_else(|| format!("`{key}` must be the id of a child, {children:?}"))
        };
        let (test, children) = if self.draft.features[feature.index()].is_number() {
            let (Some(threshold), Some(left), Some(right)) =
                (node.threshold.take(), node.left.take(), node.right.take())
            else {
                return Err(format!("the number {name:?} needs `threshold`, `left` and `right`"));
            };
            (Test::Threshold(threshold.0), vec![left, right])
        } else {
            let branches = node.branches.take().ok_or_else(|| {
                format!("{name:?} is not a number, so it is split by `branches` of levels")
            })?;
            let children: Vec<u32> = branches.iter().map(|branch| branch.to).collect();
            let code = |level: &str| {
                codes.get(level).copied().ok_or_else(|| format!("{name:?} has no level {level:?}"))
            };
            let groups = branches
                .iter()
                .map(|branch| branch.levels.iter().map(|level| code(level)).collect())
                .collect::<Result<Vec<LevelSet>, _>>()?;
            let unseen = branch_to(&children, "unseen", node.unseen.take())?;
            (Test::Levels { groups, unseen }, children)
        };
        let missing = branch_to(&children, "missing", node.missing.take())?;
        let split = Split { feature: *feature, test, missing };
        check::split(self.draft, &split)?;
        Ok((split, children))
    }

    fn stats(&self, record: StatsRecord<'_>) -> Result<Stats, String> {
        let weight = record.weight.or(record.rows.map(|rows| rows as f64));
        let stats = Stats {
            weight: weight.ok_or("`stats` needs `rows` or `weight`")?,
            rows: record.rows,
            impurity: record.impurity.map(|impurity| impurity.0),
            gain: record.gain.map(|gain| gain.0),
            outcome: match (record.classes, record.mean, record.deviation) {
                (None, None, None) => None,
                (Some(weights), None, None) => Some(Outcome::Classes(weights.into())),
                (None, Some(Float(mean)), Some(Float(deviation))) => {
                    Some(Outcome::Spread { mean, deviation })
                }
                _ => return Err("`stats` takes `classes`, or both `mean` and `deviation`".into()),
            },
        };
        check::stats(self.draft, &stats)?;
        Ok(stats)
    }
}
