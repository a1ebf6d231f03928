//! One LightGBM tree. A number goes left if it is at most the threshold, after tiny magnitudes are
//! made zero; a category goes left if it is listed.

use treecast_model::{Bounds, LevelSet, Split, Sprout, Tree};

use super::text::Section;
use crate::Error;
use crate::tree::{self, Numbered, entry};

/// LightGBM reads any magnitude up to this as zero.
const ZERO: f64 = 1e-35_f32 as f64;

// The bits of `decision_type`.
const IS_CATEGORY: u8 = 0b0001;
const MISSING_LEFT: u8 = 0b0010;
const MISSING_TYPE: u8 = 0b1100;
const ZERO_IS_MISSING: u8 = 0b0100;
const NAN_IS_MISSING: u8 = 0b1000;

/// Translates trees, and gathers what their splits make of zero.
pub(super) struct Translator {
    zeros: Vec<ZeroUse>,
}

/// What the splits on one feature make of zero.
#[derive(Clone, Copy, Default)]
struct ZeroUse {
    /// Some split takes it for missing.
    as_missing: bool,
    /// Some split sends it one way and NaN the other.
    apart_from_nan: bool,
}

/// A tree's lists. Splits are numbered first, and then leaves.
struct Lists {
    split_feature: Vec<u32>,
    split_gain: Vec<f64>,
    threshold: Vec<f64>,
    decision_type: Vec<u8>,
    left_child: Vec<i32>,
    right_child: Vec<i32>,
    leaf_value: Vec<f64>,
    leaf_count: Vec<u64>,
    internal_count: Vec<u64>,
    /// Each is taken by the one split that uses it.
    sets: Vec<Option<LevelSet>>,
}

impl Translator {
    pub fn new(feature_count: usize) -> Self {
        Self { zeros: vec![ZeroUse::default(); feature_count] }
    }

    pub fn tree(&mut self, index: usize, section: &Section<'_>) -> Result<Tree, Error> {
        if section.text("is_linear").is_some_and(|flag| flag != "0") {
            let instead = "train with `linear_tree=False`";
            return Err(Error::unsupported("LightGBM's linear leaves", instead));
        }
        let mut lists = Lists::read(section)?;
        tree::assemble(index, 2 * lists.leaf_value.len() - 1, |node| self.node(&mut lists, node))
    }

    /// The values that mean missing in a feature, given all trees so far.
    pub fn missing_band(&self, slot: usize, name: &str) -> Result<Option<Bounds>, Error> {
        let ZeroUse { as_missing, apart_from_nan } = self.zeros[slot];
        if as_missing && apart_from_nan {
            return Err(Error::unsupported(
                format!("a model that takes zero in {name:?} for missing in only some trees"),
                "keep `zero_as_missing` the same when training continues",
            ));
        }
        Ok(as_missing.then_some(Bounds { low: -ZERO, high: ZERO }))
    }

    fn node(&mut self, lists: &mut Lists, node: usize) -> Result<Numbered, String> {
        let (sprout, rows, gain) = match node.checked_sub(lists.split_count()) {
            Some(leaf) => {
                (Sprout::Leaf(vec![lists.leaf_value[leaf]]), lists.leaf_count.get(leaf), None)
            }
            None => (
                self.split(lists, node)?,
                lists.internal_count.get(node),
                lists.split_gain.get(node),
            ),
        };
        // LightGBM's SHAP weighs nodes by their rows, not by their hessians.
        Ok((sprout, rows.and_then(|&rows| tree::stats(rows as f64, Some(rows), gain.copied()))))
    }

    fn split(&mut self, lists: &mut Lists, node: usize) -> Result<Sprout<usize>, String> {
        let slot = entry(&lists.split_feature, "split_feature", node)?;
        let feature = tree::feature(slot, self.zeros.len())?;
        let threshold = entry(&lists.threshold, "threshold", node)?;
        let decision = entry(&lists.decision_type, "decision_type", node)?;
        let children = [
            lists.number(entry(&lists.left_child, "left_child", node)?)?,
            lists.number(entry(&lists.right_child, "right_child", node)?)?,
        ];
        if decision & IS_CATEGORY != 0 {
            let listed = lists.sets.get_mut(threshold as usize).and_then(Option::take);
            let test = tree::by_levels(listed.ok_or("it has no category list of its own")?, 0);
            return Ok(Sprout::Split(Split { feature, test, missing: 1 }, children.into()));
        }

        let zero_left = 0.0 <= threshold;
        let missing_type = decision & MISSING_TYPE;
        let missing_left = match missing_type {
            ZERO_IS_MISSING | NAN_IS_MISSING => decision & MISSING_LEFT != 0,
            // Training had no gaps, and NaN is read as zero.
            _ => zero_left,
        };
        let zeros = &mut self.zeros[feature.index()];
        zeros.as_missing |= missing_type == ZERO_IS_MISSING;
        zeros.apart_from_nan |= missing_type == NAN_IS_MISSING && missing_left != zero_left;
        // A threshold among the values that are read as zero moves to their edge.
        let cut = match threshold.abs() <= ZERO {
            true if zero_left => ZERO,
            true => (-ZERO).next_down(),
            false => threshold,
        };
        Ok(tree::by_cut(feature, Some(cut), missing_left, children))
    }
}

impl Lists {
    fn read(section: &Section<'_>) -> Result<Self, Error> {
        let leaf_value = section.list("leaf_value")?;
        let (stated, found) = (section.value::<usize>("num_leaves")?, leaf_value.len());
        if stated != found || found == 0 {
            return Err(
                section.damaged(format!("`num_leaves` is {stated}, and it has {found} leaves"))
            );
        }
        let sets = level_sets(&section.list("cat_boundaries")?, &section.list("cat_threshold")?);
        Ok(Self {
            split_feature: section.list("split_feature")?,
            split_gain: section.list("split_gain")?,
            threshold: section.list("threshold")?,
            decision_type: section.list("decision_type")?,
            left_child: section.list("left_child")?,
            right_child: section.list("right_child")?,
            leaf_value,
            leaf_count: section.list("leaf_count")?,
            internal_count: section.list("internal_count")?,
            sets: sets.ok_or_else(|| section.damaged("its category lists disagree"))?,
        })
    }

    fn split_count(&self) -> usize {
        self.leaf_value.len() - 1
    }

    /// The number of a child, which the file gives as a split's index or a leaf's complement.
    fn number(&self, child: i32) -> Result<usize, String> {
        match usize::try_from(child) {
            Ok(split) if split < self.split_count() => Ok(split),
            Ok(split) => Err(format!("its child {split} does not exist")),
            Err(_) => Ok(self.split_count() + !child as usize),
        }
    }
}

/// Unpacks the bitsets that lie between the `boundaries` of `words`.
fn level_sets(boundaries: &[usize], words: &[u32]) -> Option<Vec<Option<LevelSet>>> {
    let set = |ends: &[usize]| Some(Some(tree::levels_in(words.get(ends[0]..ends[1])?)));
    boundaries.windows(2).map(set).collect()
}
