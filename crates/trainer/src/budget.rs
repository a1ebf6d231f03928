//! Finds the most accurate model that fits a number of bytes.
//!
//! Each of a few recipes is trained a little too large and then cut back until it fits. They are
//! compared on held-out rows, and the best is followed again on all rows.

use treecast_data::Dataset;
use treecast_model::{Draft, Model, ScoreDetail, Scores};

use crate::folds::Folds;
use crate::score::{Answers, subset};
use crate::{
    Columns, Criterion, Error, Learner, ModelKind, Observer, Options, Progress, Sizes, Trained,
    train,
};

/// About what a leaf and its split take when packed. It only shapes the recipes.
const BYTES_PER_LEAF: usize = 4;
/// The numbers of trees among which a forest's leaves are shared.
const FOREST_SIZES: [usize; 3] = [4, 12, 36];
/// The leaves of each boosted tree.
const BOOSTED_SIZES: [usize; 3] = [4, 12, 40];
/// With room for more rounds than this, boosting is left to stop by itself.
const MOST_FIXED_ROUNDS: usize = 150;
/// Validation would be noise on fewer rows.
const LEAST_VALIDATED_ROWS: usize = 50;
/// Folds take turns at being held out until this many rows were.
const LEAST_HELD_OUT: usize = 2_000;
const FOLDS: usize = 5;

/// How large a model may be.
pub struct Budget<'a, E> {
    /// The most bytes.
    pub bytes: usize,
    /// The bytes that a model takes.
    pub measure: &'a dyn Fn(&Model) -> Result<usize, E>,
    /// Whether to try every kind of model that the options suit, and not only the one that they name.
    pub any_kind: bool,
}

impl<E: From<Error>> Budget<'_, E> {
    /// Like [`train`], for the most accurate model found within this budget.
    pub fn train(
        &self,
        data: &Dataset,
        options: &Options,
        observer: Observer,
    ) -> Result<Trained, E> {
        let recipes = self.recipes(data, options)?;
        let mut ranked: Vec<(&Options, Option<Scores>)> =
            recipes.iter().map(|each| (each, None)).collect();
        if recipes.len() > 1 && data.row_count() >= LEAST_VALIDATED_ROWS {
            let scores = self.validate(data, &recipes, observer)?;
            ranked = recipes.iter().zip(scores).collect();
            // Stable, so that on a tie the simpler model wins.
            ranked.sort_by(|a, b| {
                loss(a.1.as_ref(), options).total_cmp(&loss(b.1.as_ref(), options))
            });
        }
        let mut least = usize::MAX;
        for (recipe, scores) in ranked {
            match self.fit(data, recipe, observer)? {
                Ok(trained) => return Ok(self.remarked(trained, scores, recipes.len(), options)),
                Err(bytes) => least = least.min(bytes),
            }
        }
        let cause =
            format!("--max-bytes {} is too few: the smallest such model takes {least}", self.bytes);
        Err(Error::options(cause).into())
    }

    fn remarked(
        &self,
        mut trained: Trained,
        scores: Option<Scores>,
        tried: usize,
        options: &Options,
    ) -> Trained {
        let bytes = self.bytes;
        if scores.is_some() {
            // They count the classes' weights, which the scores that users see do not.
            trained.held_out = scores.filter(|_| options.class_weight.is_none());
            trained.remarks = vec![format!(
                "Of {tried} ways to spend {bytes} bytes, this did best on the held-out rows, so \
                 their scores flatter it a little."
            )];
        }
        trained
    }

    /// The options of each model to try, the simplest first.
    fn recipes(&self, data: &Dataset, options: &Options) -> Result<Vec<Options>, Error> {
        let (leaves, asked) = (self.bytes / BYTES_PER_LEAF, &options.ensemble);
        let shaped = |model, leaves: usize, trees: Option<usize>| {
            let mut recipe = Options { model, ..options.clone() };
            recipe.limits.max_leaves = options.limits.max_leaves.or(Some(leaves.max(2)));
            recipe.ensemble.trees = asked.trees.or(trees);
            recipe
        };
        let forests =
            FOREST_SIZES.map(|trees| shaped(ModelKind::Forest, leaves / trees, Some(3 * trees)));
        let trees_per_round =
            Some(data.target.classes.len()).filter(|&count| count > 2).unwrap_or(1);
        let boosted = BOOSTED_SIZES.map(|size| {
            let rounds = (leaves
                / (options.limits.max_leaves.unwrap_or(size).max(1) * trees_per_round))
                .max(1);
            let is_fixed = rounds <= MOST_FIXED_ROUNDS;
            let mut recipe = shaped(ModelKind::Boost, size, is_fixed.then_some(2 * rounds));
            // A few rounds must take long steps to get anywhere.
            let rate = is_fixed.then(|| (2.0 / (rounds as f64).sqrt()).min(1.0));
            recipe.ensemble.learning_rate = asked.learning_rate.or(rate);
            recipe
        });
        let tree = Options { model: ModelKind::Tree, ..options.clone() };
        let mut recipes: Vec<Options> = [tree].into_iter().chain(forests).chain(boosted).collect();
        recipes.retain(|recipe| {
            (self.any_kind || recipe.model == options.model) && recipe.check_kind().is_ok()
        });
        recipes.dedup_by_key(|recipe| (recipe.model, recipe.limits, recipe.ensemble.clone()));
        if recipes.is_empty() {
            options.check_kind()?;
        }
        Ok(recipes)
    }

    /// Each recipe's scores on held-out rows, unless it does not fit.
    fn validate(
        &self,
        data: &Dataset,
        recipes: &[Options],
        observer: Observer,
    ) -> Result<Vec<Option<Scores>>, E> {
        let rows = Vec::from_iter(0..data.row_count() as u32);
        let folds = Folds::new(data, &rows, FOLDS, recipes[0].seed);
        let used = (LEAST_HELD_OUT * FOLDS).div_ceil(rows.len()).min(FOLDS);
        let weights = Learner::new(&Columns::new(data), &recipes[0])?.weights().map(Vec::from);
        let weighted = Dataset { weights, ..data.clone() };
        let mut answers: Vec<Option<Answers>> =
            recipes.iter().map(|_| Some(Answers::default())).collect();
        for fold in 0..used {
            let (part, held_out) = (subset(data, &folds.outside(&[fold])), folds.inside(fold));
            for (turn, (recipe, answers)) in recipes.iter().zip(&mut answers).enumerate() {
                let Some(given) = answers else { continue };
                let done = (fold * recipes.len() + turn) as f64 / (used * recipes.len()) as f64;
                match self
                    .fit(&part, recipe, &|_| observer(Progress { stage: "comparing", done }))?
                {
                    Ok(trained) => given.ask(&trained.model, &weighted, &held_out),
                    Err(_) => *answers = None,
                }
            }
        }
        Ok(answers.into_iter().map(|answers| Some(answers?.score(&data.target))).collect())
    }

    /// Trains by `recipe` and cuts the model back. If that cannot fit, gives its least bytes.
    fn fit(
        &self,
        data: &Dataset,
        recipe: &Options,
        observer: Observer,
    ) -> Result<Result<Trained, usize>, E> {
        let trained = train(data, recipe, observer)?;
        let whole = &trained.model;
        if (self.measure)(whole)? <= self.bytes {
            return Ok(Ok(trained));
        }
        let model = if recipe.model == ModelKind::Tree {
            let columns = Columns::new(data);
            let sizes = Sizes::new(&columns, recipe, whole)?;
            self.largest(sizes.most_leaves(), |leaves| sizes.model(leaves))?
        } else {
            let trees_per_round = whole.score_count() / whole.trees[0].width();
            self.largest(whole.trees.len() / trees_per_round, |rounds| {
                let mut draft = Draft {
                    trees: whole.trees[..rounds * trees_per_round].into(),
                    ..whole.clone().into_draft()
                };
                if recipe.model == ModelKind::Forest {
                    draft.sum.divisor = rounds as f64;
                }
                Ok(Model::new(draft)?)
            })?
        };
        Ok(model.map(Trained::new))
    }

    /// Bisects for the model of the greatest size below `too_large` that fits. If not even that of
    /// size 1 does, gives its bytes.
    fn largest(
        &self,
        mut too_large: usize,
        of_size: impl Fn(usize) -> Result<Model, Error>,
    ) -> Result<Result<Model, usize>, E> {
        let (mut size, mut best) = (1, of_size(1)?);
        let least = (self.measure)(&best)?;
        if least > self.bytes {
            return Ok(Err(least));
        }
        while size + 1 < too_large {
            let middle = size.midpoint(too_large);
            let model = of_size(middle)?;
            if (self.measure)(&model)? <= self.bytes {
                (size, best) = (middle, model);
            } else {
                too_large = middle;
            }
        }
        Ok(Ok(best))
    }
}

/// What "most accurate" lowers. A recipe that did not fit comes last.
fn loss(scores: Option<&Scores>, options: &Options) -> f64 {
    match scores.map(|scores| &scores.detail) {
        None => f64::INFINITY,
        Some(ScoreDetail::Classes(classes)) => {
            classes.cost.as_ref().map_or(1.0 - classes.accuracy, |cost| cost.mean)
        }
        Some(ScoreDetail::Values(values)) if options.criterion == Some(Criterion::Mae) => {
            values.mae
        }
        Some(ScoreDetail::Values(values)) => values.rmse,
    }
}
