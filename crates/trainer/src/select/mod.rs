//! Chooses a single tree: searches beyond greedy growth, prunes, and scores the result.
//!
//! Trees are edited as *sketches*. A *grower* makes the unpruned contenders for any rows, and
//! *validation* picks a contender and a price per leaf by how they do on rows held out.

mod curve;
mod effort;
mod grower;
mod guide;
mod jitter;
mod lookahead;
mod loss;
mod pessimistic;
mod prune;
mod rare;
mod realign;
mod schedule;
mod shrink;
mod sides;
mod sizes;
mod sketch;
mod validation;
mod workshop;

use treecast_model::Tree;

pub use sizes::Sizes;

use crate::folds::Folds;
use crate::{Algorithm, Error, Learner, Observer, Options, Progress, Prune, Search, Trained};
use grower::Grower;
use sketch::{Sketch, route, to_tree};
use validation::Validation;

/// On fewer rows, validation is mostly noise, and the table is likelier a list of rules to learn.
const FEWEST_ROWS: usize = 50;

/// The options, with `auto` replaced wherever validation has no say.
struct Method {
    /// `Auto` leaves the choice between greedy and lookahead to validation.
    search: Search,
    prune: Prune,
    remark: Option<String>,
}

impl Method {
    fn new(learner: &Learner) -> Result<Self, Error> {
        let (options, data) = (learner.options(), learner.data());
        let (is_small, has_classes) =
            (data.row_count() < FEWEST_ROWS, data.target.is_classification());
        check(options, data.row_count(), has_classes)?;
        let unpruned =
            |cause: &str| (Prune::None, Some(format!("The tree is not pruned, because {cause}.")));
        let (prune, remark) = match (options.prune, options.algorithm) {
            (Prune::Auto, _)
                if options.search == Search::Optimal || options.ccp_alpha.is_some() =>
            {
                (Prune::None, None)
            }
            (Prune::Auto, Algorithm::Id3) => unpruned("ID3 does not prune"),
            (Prune::Auto, _) if is_small => {
                unpruned(&format!("there are fewer than {FEWEST_ROWS} rows"))
            }
            (Prune::Auto, _) if !has_measurable_loss(learner) => unpruned(match has_classes {
                true => "every row has the same class",
                false => "the target is constant, or too extreme to square",
            }),
            (Prune::Auto, Algorithm::C45) if has_classes => (Prune::Pessimistic, None),
            (prune, _) => (prune, None),
        };
        let is_classical = options.algorithm != Algorithm::Cart || options.ccp_alpha.is_some();
        let search = match (options.search, prune) {
            (Search::Auto, _) if is_small || is_classical => Search::Greedy,
            (Search::Auto, Prune::Auto) => Search::Auto,
            (Search::Auto, Prune::None) => Search::Lookahead,
            (Search::Auto, _) => Search::Greedy,
            (search, _) => search,
        };
        Ok(Self { search, prune, remark })
    }
}

fn has_measurable_loss(learner: &Learner) -> bool {
    let (_, stats) = learner.summarize(&Vec::from_iter(0..learner.data().row_count() as u32));
    stats.impurity.is_some_and(|impurity| (impurity * stats.weight).is_normal())
}

fn check(options: &Options, rows: usize, has_classes: bool) -> Result<(), Error> {
    let prune = options.prune;
    let fault = match (prune, options.ccp_alpha) {
        (_, Some(alpha)) if !(0.0..f64::INFINITY).contains(&alpha) => {
            "--ccp-alpha must be a finite number, and at least 0".into()
        }
        (Prune::Auto | Prune::None, _) => return Ok(()),
        (_, Some(_)) => {
            format!("--ccp-alpha and --prune {prune} both choose the size; give one of them")
        }
        (Prune::Pessimistic, _) if !has_classes => {
            "--prune pessimistic needs classes, and this is a regression; use auto, cv or holdout"
                .into()
        }
        (Prune::Cv | Prune::Cv1se | Prune::Holdout, _) if rows < schedule::FOLDS => {
            format!("--prune {prune} needs at least {} rows, and there are {rows}", schedule::FOLDS)
        }
        _ => return Ok(()),
    };
    Err(Error::Options(fault))
}

/// Learns one tree from all rows.
pub(crate) fn single_tree(learner: &Learner, observer: Observer) -> Result<Trained, Error> {
    let Method { search, prune, remark } = Method::new(learner)?;
    let options = learner.options();
    let rows = Vec::from_iter(0..learner.data().row_count() as u32);
    let alpha = options.ccp_alpha.filter(|&alpha| alpha > 0.0);
    let grower = Grower::new(learner, search, observer)?;
    let trained = |tree: Tree| learner.model(tree).map(Trained::new);
    let mut trained = match (prune, alpha) {
        (Prune::None, None) if search == Search::Greedy => {
            let progress = |done| observer(Progress { stage: "growing", done });
            trained(learner.grow_reporting(rows, options.limits, &progress))
        }
        (Prune::None, None) => trained(to_tree(&grower.unpruned(&rows))),
        (Prune::None, Some(alpha)) => {
            let sketch = grower.unpruned(&rows);
            let price = alpha * sketch[0].summary.stats.weight;
            trained(to_tree(&prune::at_price(&sketch, price, |at| sketch[at].impurity())))
        }
        (Prune::Pessimistic, _) => {
            trained(to_tree(&pessimistic::prune(&grower.workshop().loss, &grower.unpruned(&rows))))
        }
        (Prune::Holdout, _) => trained(to_tree(&reduced_error(&grower, &rows))),
        (Prune::Auto | Prune::Cv | Prune::Cv1se, _) => Validation::new(&grower, prune, &rows).run(),
    }?;
    trained.remarks.extend(remark);
    // What was proved of the grown tree does not hold for a pruned one.
    let is_pruned = prune != Prune::None || alpha.is_some();
    trained.proven = grower.proven().filter(|&finished| !(finished && is_pruned));
    Ok(trained)
}

/// Grows on two thirds of the rows, and keeps the splits that lower the errors on the other third.
/// Those rows then join in the leaves' values.
fn reduced_error(grower: &Grower, rows: &[u32]) -> Sketch {
    let shop = grower.workshop();
    let folds = Folds::new(shop.learner.data(), rows, 3, shop.learner.options().seed);
    let (sketch, plain) = (grower.unpruned(&folds.outside(&[0])), shop.loss.plain());
    let mut errors = vec![0.0; sketch.len()];
    route(shop.columns, &sketch, &folds.inside(0), |at, _, rows| {
        errors[at] = plain.of_rows(rows, &sketch[at].summary.answer);
    });
    shop.settle(shop.refit(&prune::at_price(&sketch, 0.0, |at| errors[at]), rows), rows)
}
