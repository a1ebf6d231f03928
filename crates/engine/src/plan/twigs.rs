//! Lays out what is below a crown as twigs.

use super::binary::{Kind, Question};
use super::columns::Sources;
use super::crown::Crown;
use super::lines::Lines;

/// A rank in a twig has two bytes, and so has the position of an answer.
pub(super) const MAX_CUTS: usize = u16::MAX as usize;
/// A twig names its line in a byte, and line 0 is for leaves.
pub(super) const MAX_LINES: usize = u8::MAX as usize;
/// The distance to a node's children is a byte, and spans its smaller sibling's descendants.
const MAX_SIBLING_LEAVES: usize = 127;

/// Whether twigs can hold all that is below `crown`.
pub(super) fn fit(crown: &Crown<'_>) -> bool {
    let leaves = crown.tree.end_counts(|_| true);
    leaves[0] <= MAX_CUTS
        && crown.forks_below().all(|(_, question, no)| {
            matches!(question, Question::Above { .. })
                && leaves[no].min(leaves[no + 1]) <= MAX_SIBLING_LEAVES
        })
}

/// Adds twigs that [`fit`] to `table`, and returns the node at each exit and the leaves' answers.
pub(super) fn add(
    crown: &Crown<'_>,
    sources: &Sources<'_>,
    lines: &Lines,
    table: &mut Vec<[u8; 4]>,
) -> (Vec<u32>, Vec<u64>) {
    let leaves = crown.tree.end_counts(|_| true);
    let (mut starts, mut answers) = (Vec::new(), Vec::new());
    for &exit in &crown.exits {
        starts.push(table.len() as u32);
        let mut pending = vec![(exit, table.len())];
        table.push([0; 4]);
        while let Some((index, place)) = pending.pop() {
            let (cut, line, distance) = match crown.tree.nodes[index].kind {
                Kind::Leaf(answer) => {
                    answers.push(answer);
                    (answers.len() - 1, 0, 0)
                }
                Kind::Fork { feature, question: Question::Above { cut, missing }, no } => {
                    let (line, rank) = lines.place(sources.number(feature, missing), cut);
                    let (pair, smaller) = (table.len(), usize::from(leaves[no + 1] < leaves[no]));
                    table.extend([[0; 4]; 2]);
                    pending.extend([1 - smaller, smaller].map(|side| (no + side, pair + side)));
                    (rank, 1 + line, pair - place)
                }
                Kind::Fork { .. } => unreachable!("twigs hold no sets"),
            };
            let [low, high] = (cut as u16).to_le_bytes();
            table[place] = [low, high, line as u8, distance as u8];
        }
    }
    (starts, answers)
}
