//! Draws a regression's values towards those of their ancestors: hierarchical shrinkage.

use std::sync::Arc;

use super::loss::Loss;
use super::sketch::{Part, Sketch, children};

/// Scales each step from a node of `n` rows to its child by `n / (n + strength)`. It changes no
/// node's training loss, and so no pruning.
pub(super) fn shrunk(loss: &Loss, sketch: &[Part], strength: f64) -> Sketch {
    let mut shrunk = sketch.to_vec();
    let value = |part: &Part| part.summary.answer.values[0];
    for (at, part) in sketch.iter().enumerate().filter(|_| strength > 0.0) {
        let trust = part.rows() as f64 / (part.rows() as f64 + strength);
        for child in children(sketch, at).map(|child| child.start) {
            let step = (value(&sketch[child]) - value(part)) * trust;
            let answer = loss.answer(vec![value(&shrunk[at]) + step]);
            Arc::make_mut(&mut shrunk[child].summary).answer = answer;
        }
    }
    shrunk
}
