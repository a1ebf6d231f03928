//! Random forests: each tree is grown on a bootstrap sample, and scored on the rows outside it.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use treecast_model::{Model, Tree};

use super::{member, member_manner};
use crate::columns::divide;
use crate::grow::Growth;
use crate::random::Random;
use crate::score::Answers;
use crate::summary::weight_of;
use crate::{Error, Learner, Limits, Observer, Options, Progress, Trained};

const TREES: usize = 100;

/// Grows a forest, and scores each row by the trees that did not see it.
pub(crate) fn forest(
    learner: &Learner,
    options: &Options,
    observer: Observer,
) -> Result<Trained, Error> {
    /// Enough to keep each thread busy, and few enough that their votes take little memory.
    const TREES_PER_THREAD: usize = 16;
    let (data, count) = (learner.data(), options.ensemble.trees.unwrap_or(TREES));
    let (planter, done) = (Planter::new(learner, options), AtomicUsize::new(0));
    let plant = |index: usize| {
        let planted = planter.plant(index);
        let done = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / count as f64;
        observer(Progress { stage: "growing", done });
        planted
    };
    let (mut trees, mut poll) = (Vec::new(), Poll::new(learner));
    while trees.len() < count {
        let end = count.min(trees.len() + TREES_PER_THREAD * rayon::current_num_threads());
        let batch: Vec<_> = (trees.len()..end).into_par_iter().with_max_len(1).map(plant).collect();
        for (tree, votes) in batch {
            poll.add(&votes);
            trees.push(tree);
        }
    }
    let mut draft = learner.draft("forest", trees);
    draft.sum.divisor = count as f64;
    let model = Model::new(draft)?;
    let held_out = poll.answers(&model, learner).map(|answers| answers.score(&data.target));
    let remark = "Each row was scored out of bag, by the trees that were grown without it.";
    let remarks = Vec::from_iter(held_out.is_some().then(|| remark.into()));
    Ok(Trained { held_out, remarks, ..Trained::new(model) })
}

/// Grows the trees of one forest, in any order.
struct Planter<'a> {
    learner: &'a Learner<'a>,
    limits: Limits,
    draws: usize,
    feature_share: f64,
    random: Random,
    threads: usize,
}

/// What one tree says of the rows outside its sample.
struct Votes {
    /// Each row, and the index of its leaf among `leaves`.
    rows: Vec<(u32, u32)>,
    /// The values of those leaves, one after another.
    leaves: Vec<f64>,
}

impl<'a> Planter<'a> {
    fn new(learner: &'a Learner, options: &Options) -> Self {
        let (data, asked) = (learner.data(), &options.ensemble);
        let usual_share = match data.target.is_classification() {
            true => (learner.columns().all().len() as f64).sqrt().recip(),
            false => 0.5,
        };
        Self {
            learner,
            limits: options.limits,
            draws: (data.row_count() as f64 * asked.row_share.unwrap_or(1.0)).ceil() as usize,
            feature_share: asked.feature_share.unwrap_or(usual_share),
            random: Random::new(options.seed),
            threads: (rayon::current_num_threads() / asked.trees.unwrap_or(TREES)).max(1),
        }
    }

    fn plant(&self, index: usize) -> (Tree, Votes) {
        let Self { learner, limits, threads, .. } = *self;
        let (row_count, mut random) = (learner.data().row_count(), self.random.fork(index));
        let mut weights = vec![0.0; row_count];
        for _ in 0..self.draws {
            let row = random.below(row_count);
            weights[row] += weight_of(learner.weights(), row as u32);
        }
        let rows = (0..row_count as u32).collect();
        let (inside, mut outside) = divide(rows, |row| weights[row as usize] == 0.0);

        let manner = member_manner(learner.manner(limits), learner, self.feature_share, random);
        let growth = Growth { threads, ..learner.growth(limits) };
        let sapling = learner.sapling(&growth, inside, Some(&weights), manner);
        let summarizer = learner.summarizer(Some(&weights));
        let mut values = vec![Vec::new(); sapling.nodes.len()];
        sapling.leaves().for_each(|(id, rows)| values[id] = summarizer.leaf(rows));

        let mut votes = Votes { rows: Vec::with_capacity(outside.len()), leaves: Vec::new() };
        for (leaf, (id, rows)) in (0..).zip(sapling.route(learner.columns(), &mut outside, threads))
        {
            votes.rows.extend(rows.iter().map(|&row| (row, leaf)));
            votes.leaves.extend(&values[id]);
        }
        (member(sapling, Some(&weights), |id| std::mem::take(&mut values[id])), votes)
    }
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
        for &(row, leaf) in &votes.rows {
            let values = &votes.leaves[leaf as usize * self.width..][..self.width];
            let sums = &mut self.sums[row as usize * self.width..];
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            self.counts[row as usize] += 1;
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
