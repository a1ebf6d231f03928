//! Random forests: each tree is grown on a bootstrap sample, and scored on the rows outside it.

mod planter;
mod sizing;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use treecast_model::Model;

use crate::score::Answers;
use crate::{Error, Learner, Limits, Observer, Options, Progress, Prune, Trained};
use planter::{Planter, Seedling, Votes};

const TREES: usize = 100;

/// Grows a forest, and scores each row by the trees that did not see it.
pub(crate) fn forest(
    learner: &Learner,
    options: &Options,
    observer: Observer,
) -> Result<Trained, Error> {
    /// Enough to keep each thread busy, and few enough that their votes take little memory.
    const TREES_PER_THREAD: usize = 24;
    let (data, count) = (learner.data(), options.ensemble.trees.unwrap_or(TREES));
    let (planter, done) = (Planter::new(learner, options, count), AtomicUsize::new(0));
    let plant = |index: usize, limits: Limits| {
        let seedling = planter.plant(index, limits);
        let done = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / count as f64;
        observer(Progress { stage: "growing", done });
        seedling
    };

    let (mut limits, mut batch, mut remarks) = (options.limits, Vec::new(), Vec::new());
    if options.prune == Prune::default() && limits == Limits::default() {
        let pilots = (0..sizing::pilot_count(data.row_count(), count)).into_par_iter();
        let pilots: Vec<Seedling> = pilots.map(|index| plant(index, limits)).collect();
        limits.min_split = sizing::min_split(&planter, &pilots, count);
        let finish = |Seedling { sapling, sample }| {
            planter.finish(sapling.cut_back(limits.min_split), &sample)
        };
        batch = pilots.into_par_iter().map(finish).collect();
        if limits.min_split > options.limits.min_split {
            remarks.push(format!(
                "Nodes of fewer than {} rows were not split, since that did not help out of bag; \
                 --prune none splits them.",
                limits.min_split
            ));
        }
    }
    let (mut trees, mut poll) = (Vec::new(), Poll::new(learner));
    while trees.len() < count {
        for (tree, votes) in batch {
            poll.add(&votes);
            trees.push(tree);
        }
        let end = count.min(trees.len() + TREES_PER_THREAD * rayon::current_num_threads());
        let grow = |index| {
            let Seedling { sapling, sample } = plant(index, limits);
            planter.finish(sapling, &sample)
        };
        batch = (trees.len()..end).into_par_iter().with_max_len(1).map(grow).collect();
    }

    let mut draft = learner.draft("forest", trees);
    draft.sum.divisor = count as f64;
    let model = Model::new(draft)?;
    let held_out = poll.answers(&model, learner).map(|answers| answers.score(&data.target));
    if held_out.is_some() {
        remarks.push("Each row was scored out of bag, by the trees grown without it.".into());
    }
    Ok(Trained { held_out, remarks, ..Trained::new(model) })
}

/// The sum of each row's votes.
struct Poll {
    width: usize,
    sums: Vec<f64>,
    counts: Vec<u32>,
}

impl Poll {
    fn new(learner: &Learner) -> Self {
        let (rows, width) =
            (learner.data().row_count(), learner.data().target.classes.len().max(1));
        Self { width, sums: vec![0.0; rows * width], counts: vec![0; rows] }
    }

    fn add(&mut self, votes: &Votes) {
        for (row, values) in votes.iter() {
            let sums = &mut self.sums[row * self.width..];
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            self.counts[row] += 1;
        }
    }

    /// What `model` would say of each row that has a vote, if all its trees voted as these did.
    fn answers(self, model: &Model, learner: &Learner) -> Option<Answers> {
        let mut answers = None::<Answers>;
        let Self { width, mut sums, counts } = self;
        for (row, (sums, count)) in (0..).zip(sums.chunks_exact_mut(width).zip(counts)) {
            if count > 0 {
                sums.iter_mut().for_each(|sum| *sum = *sum / f64::from(count) * model.sum.divisor);
                answers.get_or_insert_default().tell(model, learner.data(), row, sums);
            }
        }
        answers
    }
}
