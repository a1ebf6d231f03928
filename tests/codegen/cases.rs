//! The models and options that generated code is tried on.

use treecast_codegen::{
    InputType, Language, Optimize, Options, OutputType, PerColumn, Style, generate,
};
use treecast_model::{
    BaseOrder, Bounds, Cutoff, Draft, Feature, FeatureId, LevelSet, Link, Model, NodeId, NodeKind,
    Split, Sprout, Sum, Target, Test, Tree,
};
use treecast_testkit::{AWKWARD_NAMES, Random, Shape, chain, random_model};

/// A model, and how to compile it.
pub struct Case {
    pub label: String,
    pub model: Model,
    pub options: Options,
}

impl Case {
    /// Compiles to if/else. The kernels have tests of their own.
    pub fn new(label: impl Into<String>, model: Model) -> Self {
        let options = Options { style: Style::Branches, ..Options::default() };
        Self { label: label.into(), model, options }
    }

    /// The source, whose C symbols start with `m<index>_`.
    pub fn source(&self, index: usize, language: Language) -> String {
        let options = Options { name: Some(format!("m{index}")), ..self.options.clone() };
        let generated = generate(&self.model, language, &options);
        generated.unwrap_or_else(|error| panic!("{}: {error}", self.label)).text
    }
}

/// Seeded models of every kind, under every combination of options.
pub fn random(count: u64) -> Vec<Case> {
    let case = |seed: u64| {
        let shape = Shape::varied(seed);
        let model = random_model(seed, Shape { depth: shape.depth.min(5), ..shape });
        let takes_cutoff = model.link == Link::Identity || model.score_count() == 1;
        let class = model.target.classes.last().filter(|_| takes_cutoff && seed % 7 == 3);
        let options = Options {
            input_type: if seed % 3 == 1 { InputType::F32 } else { InputType::F64 },
            output_type: (seed % 4 == 1).then_some(OutputType::F32),
            style: [Style::Auto, Style::Tables]
                .get(seed as usize % 11)
                .copied()
                .unwrap_or(Style::Branches),
            all_features: seed % 5 == 2,
            explain: seed % 5 < 2,
            cutoff: class.map(|class| Cutoff { class: class.clone(), probability: 0.3 }),
            ..Options::default()
        };
        Case { label: format!("seed {seed}"), model, options }
    };
    (0..count).map(case).collect()
}

/// Seeded models under every combination of the options for a microcontroller.
pub fn small_targets(count: u64) -> Vec<Case> {
    let case = |(seed, Case { model, options, .. }): (u64, Case)| {
        use InputType::{F32, F64, I16, I32, U8, U16};
        let mut random = Random::new(seed);
        let inputs = [(U8, 10.0), (U16, 3.0), (I16, 1000.0), (I32, 1e6), (F32, 1.0), (F64, 1.0)];
        let (input_type, scale) = random.pick(&inputs);
        let output = match input_type {
            F64 => random.pick(&[OutputType::Fixed, OutputType::F64]),
            F32 => random.pick(&[OutputType::Fixed, OutputType::F32, OutputType::F32]),
            _ if random.chance(0.7) => OutputType::Fixed,
            _ => random.pick(&[OutputType::F32, OutputType::F64]),
        };
        let mut options = Options {
            input_type,
            output_type: Some(output),
            optimize: if input_type == F64 || random.chance(0.5) {
                Optimize::Size
            } else {
                Optimize::Speed
            },
            style: random.pick(&[Style::Auto, Style::Tables]),
            leaf_bits: random.chance(0.2).then_some(8),
            explain: options.explain && (output != OutputType::Fixed || model.trees.len() == 1),
            ..options
        };
        let mut draft = model.into_draft();
        // No library has raw scores that leave the base out.
        draft.sum.undivided_margin &= draft.sum.base_order == BaseOrder::First;
        if let Some(range) = input_type.number().range() {
            let fitting =
                |cut: f64| if cut.abs() < 1e38 { cut.clamp(range.low.max(-5.0), 5.0) } else { cut };
            draft.trees = draft.trees.iter().map(|tree| with_cuts(tree, fitting)).collect();
            options.scale = vec![PerColumn { column: None, value: scale }];
            let value = random.pick(&[range.high, 100.0]);
            let free = draft
                .features
                .iter()
                .filter(|each| each.missing_band.is_none() && random.chance(0.4));
            options.missing_code =
                free.map(|each| PerColumn { column: Some(each.name.clone()), value }).collect();
        }
        Case {
            label: format!("seed {seed} with {options:?}"),
            model: Model::new(draft).unwrap(),
            options,
        }
    };
    (0..).zip(random(count)).map(case).collect()
}

fn with_cuts(tree: &Tree, change: impl Fn(f64) -> f64) -> Tree {
    let changed = Tree::unfold(NodeId::ROOT, |id| match tree[id].kind.clone() {
        NodeKind::Leaf(leaf) => (Sprout::Leaf(leaf.values), None),
        NodeKind::Split(mut split, children) => {
            if let Test::Threshold(cut) = &mut split.test {
                *cut = change(*cut);
            }
            (Sprout::Split(split, children.iter().collect()), None)
        }
    });
    changed.adding_to(tree.first_score())
}

/// The awkward models as packed tables that explain, and their extreme scores in each narrow sum.
pub fn awkward_packed() -> Vec<Case> {
    let packed = Options { optimize: Optimize::Size, style: Style::Tables, ..Options::default() };
    let mut cases = awkward();
    cases.iter_mut().for_each(|case| case.options = Options { explain: true, ..packed.clone() });
    for output in [OutputType::F32, OutputType::Fixed] {
        let options =
            Options { input_type: InputType::F32, output_type: Some(output), ..packed.clone() };
        let links = [
            extreme_scores(&["a", "b"], Link::Sigmoid(0.3)),
            extreme_scores(&["a", "b", "c"], Link::Softmax),
            extreme_scores(
                &[],
                if output == OutputType::F32 { Link::Exp } else { Link::SignedSquare },
            ),
        ];
        cases.extend(links.map(|case| Case { options: options.clone(), ..case }));
    }
    cases
}

/// The models on which tree compilers are known to go wrong.
pub fn awkward() -> Vec<Case> {
    let number = || Feature::number("x");
    let cut = |threshold| Test::Threshold(threshold);
    let banded =
        Feature { missing_band: Some(Bounds { low: -f64::INFINITY, high: 0.0 }), ..number() };
    let no_levels = Feature::category("empty", Vec::<String>::new());
    let unseen_only = Test::Levels { groups: vec![LevelSet::default(); 2], unseen: 0 };
    let many_levels = Feature::category("id", (0..1000).map(|level| format!("level {level}")));
    let groups = (0..3).map(|class| (class..1000).step_by(3).collect()).collect();
    let mut cases = vec![
        Case::new("no features", model(&[], vec![], vec![leaf(&[1.5])])),
        Case::new("one class", model(&["only"], vec![number()], vec![leaf(&[1.0])])),
        Case::new("one class, two trees", model(&["only"], vec![], vec![leaf(&[0.5]); 2])),
        Case::new("a tie", model(&["a", "b"], vec![number()], vec![leaf(&[0.5, 0.5]); 2])),
        Case::new("no levels", stump(no_levels, unseen_only)),
        Case::new("infinity", stump(number(), cut(f64::INFINITY))),
        Case::new("negative infinity", stump(number(), cut(f64::NEG_INFINITY))),
        Case::new("an endless band", stump(banded, cut(3.0))),
        Case::new("a timestamp", stump(number(), cut(1_700_000_000_000.5))),
        Case::new("a famous number", stump(number(), cut(std::f64::consts::PI))),
        Case::new("many levels", stump(many_levels, Test::Levels { groups, unseen: 1 })),
        Case::new("a deep chain", chain(2000)),
    ];
    cases.extend([all_names(), extreme_scores(&[], Link::Exp)]);
    cases.push(extreme_scores(&["a", "b"], Link::Sigmoid(0.3)));
    cases.push(extreme_scores(&["a", "b", "c"], Link::Softmax));
    cases
}

/// Every awkward name as a column, a level and a class, beside those that the code itself uses.
fn all_names() -> Case {
    let own = "features|option|result|fn|slot|row|code|predict|predict row|class name|score|link|exp|\
               kernel|tree 0|group 0 has|feature|count|boolean|true|all|a b c|linux|errno|\u{202e}|\
               nul\u{0}1|[link]|<b>|```";
    let names: Vec<&str> = AWKWARD_NAMES.iter().copied().chain(own.split('|')).collect();
    let levels = |name: &str| if name == "type" { names.clone() } else { vec!["count", "code"] };
    let features = names.iter().map(|&name| Feature::category(name, levels(name))).collect();
    let mut case = Case::new("names", model(&names, features, vec![leaf(&vec![0.5; names.len()])]));
    case.options.all_features = true;
    case
}

/// Scores from one end of the range of `exp` to the other, and past both.
fn extreme_scores(classes: &[&str], link: Link) -> Case {
    let steps = chain(150).into_draft().trees.remove(0);
    let scaled = Tree::unfold(NodeId::ROOT, |id| match steps[id].kind.clone() {
        NodeKind::Split(split, children) => (Sprout::Split(split, children.iter().collect()), None),
        NodeKind::Leaf(leaf) => (Sprout::Leaf(vec![(leaf.values[0] - 75.0).powi(3) / 400.0]), None),
    });
    let mut draft =
        Draft::new(target(classes), vec![Feature::number("x")], vec![scaled, leaf(&[0.1])]);
    draft.sum = Sum::plain(if classes.len() > 2 { classes.len() } else { 1 });
    Case::new(format!("{link:?}"), Model::new(Draft { link, ..draft }).unwrap())
}

fn target(classes: &[&str]) -> Target {
    Target { name: "y".into(), classes: classes.iter().map(|&class| class.into()).collect() }
}

fn model(classes: &[&str], features: Vec<Feature>, trees: Vec<Tree>) -> Model {
    Model::new(Draft::new(target(classes), features, trees)).unwrap()
}

fn leaf(values: &[f64]) -> Tree {
    Tree::unfold((), |()| (Sprout::Leaf(values.to_vec()), None))
}

/// A regression that answers the number of the branch taken.
pub fn stump(feature: Feature, test: Test) -> Model {
    let split = Split { feature: FeatureId(0), test, missing: 1 };
    let tree = Tree::unfold(None, |branch: Option<usize>| match branch {
        Some(branch) => (Sprout::Leaf(vec![branch as f64]), None),
        None => (Sprout::Split(split.clone(), (0..split.branch_count()).map(Some).collect()), None),
    });
    model(&[], vec![feature], vec![tree])
}
