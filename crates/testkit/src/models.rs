//! Random models that use every part of a model's meaning.

use treecast_model::{
    BaseOrder, Bounds, Codes, Cutoff, DecisionRule, Draft, Feature, FeatureId, FeatureKind,
    LevelSet, Link, Model, Precision, Split, Sprout, Stats, Sum, Target, Test, Tree,
};

use crate::Random;

/// Names that break naive generators: keywords, collisions, quotes, comment ends and markup.
#[rustfmt::skip]
pub const AWKWARD_NAMES: &[&str] = &[
    "type", "self", "Self", "select", "int", "class", "a b", "a_b", "a-b", "1x", "%", "é", "温度",
    "O'Brien", "a,b", "*/", "/*", "??/", "\\", "${x}", "x<5", "x>5", "-1", "1", "two\nlines",
    "\"quoted\"", "`tick`", "--", "</script>", "Missing", "Unseen", "{{x}}", "_", "cr\rlf", "=1+1",
];

const AWKWARD_THRESHOLDS: &[f64] = &[
    0.0,
    -0.0,
    0.1,
    -0.5,
    1e-35,
    5e-324,
    1e300,
    -1e300,
    16_777_217.0,
    1_700_000_000_000.5,
    f64::MAX,
    f64::INFINITY,
    f64::NEG_INFINITY,
];

/// The size and kind of a random model.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// More than one tree also brings base scores, links, divisors and f32 sums.
    pub trees: usize,
    /// The greatest depth.
    pub depth: usize,
    /// The number of features.
    pub features: usize,
    /// The most levels in a category. With 0, every feature is a number.
    pub levels: usize,
    /// With 0, the model is a regression.
    pub classes: usize,
    /// Whether names come from [`AWKWARD_NAMES`].
    pub awkward_names: bool,
    /// Whether features may have missing bands and truncated codes, as imports do.
    pub reading_rules: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            trees: 1,
            depth: 5,
            features: 6,
            levels: 6,
            classes: 3,
            awkward_names: false,
            reading_rules: false,
        }
    }
}

impl Shape {
    /// A small shape that differs from seed to seed, so that a range of seeds meets every kind.
    pub fn varied(seed: u64) -> Self {
        let mut random = Random::new(!seed);
        Self {
            trees: random.pick(&[1, 1, 1, 2, 7, 12]),
            depth: random.pick(&[0, 1, 3, 4, 5, 6, 7]),
            features: 1 + random.below(8),
            levels: random.pick(&[0, 3, 6, 6, 70]),
            classes: random.pick(&[0, 0, 2, 2, 3, 5]),
            awkward_names: random.chance(0.3),
            reading_rules: random.chance(0.3),
        }
    }
}

/// A model of this shape. It has redundant tests and equal leaves, for simplifying to find.
pub fn random_model(seed: u64, shape: Shape) -> Model {
    let mut maker = Maker { random: Random::new(seed), shape };
    let target = Target { name: "target".into(), classes: maker.names("class", shape.classes) };
    let names = maker.names("feature", shape.features);
    let features = names.into_iter().map(|name| maker.feature(name)).collect();
    let mut draft = Draft::new(target, features, Vec::new());
    let boosted = shape.trees > 1 && maker.random.chance(0.7);
    if boosted {
        maker.boost(&mut draft);
    } else {
        draft.sum.divisor = shape.trees as f64;
    }
    let takes_cutoff = draft.link == Link::Identity || draft.sum.base.len() == 1;
    if shape.classes > 0 && takes_cutoff && maker.random.chance(0.25) {
        let class = maker.random.pick(&draft.target.classes);
        draft.rule = DecisionRule::Cutoff(Cutoff { class, probability: 0.25 });
    }
    draft.trees = (0..shape.trees).map(|index| maker.tree(&draft, index, boosted)).collect();
    Model::new(draft).expect("random models are valid")
}

/// A regression tree that is `depth` deep: it answers the ceiling of `x`, clamped to `0..=depth`.
pub fn chain(depth: usize) -> Model {
    let tree = Tree::unfold((0, depth == 0), |(step, is_leaf): (usize, bool)| {
        if is_leaf {
            return (Sprout::Leaf(vec![step as f64]), None);
        }
        let split = Split { feature: FeatureId(0), test: Test::Threshold(step as f64), missing: 1 };
        (Sprout::Split(split, vec![(step, true), (step + 1, step + 1 == depth)]), None)
    });
    let target = Target { name: "y".into(), classes: Vec::new() };
    Model::new(Draft::new(target, vec![Feature::number("x")], vec![tree])).expect("a valid chain")
}

struct Maker {
    random: Random,
    shape: Shape,
}

impl Maker {
    fn names(&mut self, stem: &str, count: usize) -> Vec<String> {
        let start = self.random.below(AWKWARD_NAMES.len());
        let name = |index: usize| {
            if self.shape.awkward_names && index < AWKWARD_NAMES.len() {
                AWKWARD_NAMES[(start + index) % AWKWARD_NAMES.len()].into()
            } else {
                format!("{stem} {index}")
            }
        };
        (0..count).map(name).collect()
    }

    fn feature(&mut self, name: String) -> Feature {
        let has_rule = self.shape.reading_rules && self.random.chance(0.6);
        if self.shape.levels == 0 || self.random.chance(0.55) {
            let (low, high) = self.random.pick(&[(-1e-35, 1e-35), (-2.0, -2.0), (0.75, 1.25)]);
            let missing_band = has_rule.then_some(Bounds { low, high });
            return Feature { missing_band, missing: vec!["?".into()], ..Feature::number(name) };
        }
        if self.random.chance(0.25) {
            return Feature::boolean(name);
        }
        let count = 1 + self.random.below(self.shape.levels);
        let rule = self.random.pick(&[Codes::Truncated, Codes::TruncatedF32]);
        let codes = if has_rule { rule } else { Codes::Exact };
        Feature::new(name, FeatureKind::Category { levels: self.names("level", count), codes })
    }

    fn boost(&mut self, draft: &mut Draft) {
        let random = &mut self.random;
        let (sigmoid, steep) = (Link::Sigmoid(1.0), Link::Sigmoid(2.0));
        let (scores, links) = match self.shape.classes {
            0 => (1, vec![Link::Identity, Link::Identity, Link::Exp, Link::SignedSquare, sigmoid]),
            2 => (1, vec![sigmoid, sigmoid, steep, Link::Step]),
            classes => (classes, vec![Link::Softmax, Link::Softmax, steep]),
        };
        let precision = random.pick(&[Precision::F64, Precision::F32]);
        draft.link = random.pick(&links);
        draft.sum = Sum {
            base: (0..scores).map(|_| precision.round(random.unit() - 0.5)).collect(),
            base_order: random.pick(&[BaseOrder::First, BaseOrder::First, BaseOrder::Last]),
            precision,
            divisor: random.pick(&[1.0, 1.0, 1.0, 3.0]),
            undivided_margin: random.chance(0.2),
        };
        if self.shape.classes == 2 && random.chance(0.3) {
            draft.rule = DecisionRule::Above(1.192_092_9e-7);
        }
    }

    fn tree(&mut self, draft: &Draft, index: usize, boosted: bool) -> Tree {
        let with_stats = self.random.chance(0.7);
        let tree = Tree::unfold((0, 1024.0), |(depth, weight): (usize, f64)| {
            let stats = with_stats.then(|| Stats { weight, ..Stats::default() });
            if depth == self.shape.depth || (depth > 1 && self.random.chance(0.15)) {
                return (Sprout::Leaf(self.leaf(draft, boosted)), stats);
            }
            let split = self.split(&draft.features);
            let parts: Vec<f64> =
                (0..split.branch_count()).map(|_| 0.1 + self.random.unit()).collect();
            let total: f64 = parts.iter().sum();
            let seeds = parts.iter().map(|part| (depth + 1, weight * part / total)).collect();
            (Sprout::Split(split, seeds), stats)
        });
        tree.adding_to(if boosted { index % draft.sum.base.len() } else { 0 })
    }

    fn leaf(&mut self, draft: &Draft, boosted: bool) -> Vec<f64> {
        if boosted || self.shape.classes == 0 {
            let value = if self.random.chance(0.3) { 0.5 } else { 4.0 * self.random.unit() - 2.0 };
            return vec![draft.sum.precision.round(value)];
        }
        let mut counts: Vec<f64> =
            (0..self.shape.classes).map(|_| self.random.pick(&[0.0, 0.0, 1.0, 2.0])).collect();
        counts[self.random.below(self.shape.classes)] += 1.0;
        let total: f64 = counts.iter().sum();
        counts.iter().map(|count| count / total).collect()
    }

    fn split(&mut self, features: &[Feature]) -> Split {
        let random = &mut self.random;
        let slot = random.below(features.len());
        let (feature, levels) = (FeatureId(slot as u32), features[slot].level_count());
        if features[slot].is_number() {
            let threshold = match random.below(10) {
                0 => random.pick(AWKWARD_THRESHOLDS),
                1..5 => random.below(13) as f64 / 2.0 - 3.0,
                _ => 6.0 * random.unit() - 3.0,
            };
            return Split { feature, test: Test::Threshold(threshold), missing: random.below(2) };
        }
        let branches = if random.chance(0.2) { (levels as usize).clamp(2, 4) } else { 2 };
        // A home past the last branch leaves the level unlisted.
        let homes: Vec<usize> = (0..levels).map(|_| random.below(branches + 1)).collect();
        let group = |branch| (0..levels).filter(|&code| homes[code as usize] == branch).collect();
        let groups: Vec<LevelSet> = (0..branches).map(group).collect();
        let test = Test::Levels { groups, unseen: random.below(branches) };
        Split { feature, test, missing: random.below(branches) }
    }
}
