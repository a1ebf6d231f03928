//! Lays whole trees out side by side, for the sweep across them.

use std::collections::BTreeMap;

use super::binary::Question;
use super::columns::Sources;
use super::cost;
use super::crown::Crown;
use super::lines::Lines;
use crate::kernel::across::{Across, CHUNK, LINES, NEVER, Step, TREES};
use crate::kernel::key::Column;
use crate::kernel::rank::SIGN;

/// Verdicts grow with levels times splits. Past this many bytes they are not worth their space.
const VERDICTS_ROOM: usize = 4 << 20;

/// The tables of an [`Across`], and what they cost.
#[derive(Default)]
pub(super) struct Abreast {
    lines: usize,
    categories: Vec<(Column, u32)>,
    groups: Vec<u32>,
    chunks: Vec<[Step; CHUNK]>,
    verdicts: Vec<[u8; TREES]>,
    firsts: Vec<[u8; 4]>,
    pub cost: f64,
}

impl Abreast {
    /// There is none if the whole `crowns` read too many lines or levels.
    pub fn new(crowns: &[Crown<'_>], sources: &Sources<'_>, lines: &Lines) -> Option<Self> {
        let mut abreast = Self { groups: vec![0], ..Self::default() };
        abreast.lines = lines.rankings.partition_point(|ranking| ranking.column.window.is_none());
        let (mut first_keys, mut keys) = (BTreeMap::new(), 0);
        for fork in crowns.iter().flat_map(|crown| &crown.forks) {
            if matches!(fork.question, Question::Among(_)) {
                first_keys.entry(fork.feature).or_insert_with(|| {
                    let (column, first) =
                        (sources.column(sources.category(fork.feature, None)), keys);
                    abreast.categories.push((column, first as u32));
                    keys += column.missing as usize + 1;
                    first
                });
            }
        }
        let mut chunks = 0;
        for group in crowns.chunks(TREES) {
            chunks += group.iter().map(|crown| crown.forks.len().div_ceil(CHUNK)).max()?;
            abreast.groups.push(chunks as u32);
        }
        if abreast.lines.max(first_keys.len()) > LINES || keys * chunks * TREES > VERDICTS_ROOM {
            return None;
        }

        abreast.chunks = vec![[[[0; TREES], [NEVER; TREES], [NEVER; TREES]]; CHUNK]; chunks];
        abreast.verdicts = vec![[0; TREES]; keys * chunks];
        let mut first_value = 0u32;
        for (tree, crown) in crowns.iter().enumerate() {
            abreast.firsts.push(first_value.to_le_bytes());
            first_value += crown.exits.len() as u32;
            let (lane, end) = (tree % TREES, CHUNK * abreast.groups[tree / TREES + 1] as usize);
            for fork in &crown.forks {
                let step = end - usize::from(fork.yes);
                let [step_lines, cuts, firsts] = &mut abreast.chunks[step / CHUNK][step % CHUNK];
                firsts[lane] = fork.no ^ SIGN;
                match *fork.question {
                    Question::Above { cut, missing } => {
                        let (line, rank) = lines.place(sources.number(fork.feature, missing), cut);
                        (step_lines[lane], cuts[lane]) = (line as u8, rank as u8 ^ SIGN);
                    }
                    Question::Among(ref members) => {
                        for key in
                            members.iter().map(|&key| first_keys[&fork.feature] + key as usize)
                        {
                            abreast.verdicts[key * chunks + step / CHUNK][lane] |=
                                0x80 >> (step % CHUNK);
                        }
                    }
                }
            }
        }
        let step = cost::ACROSS_STEP + cost::ACROSS_LINE * abreast.lines as f64;
        abreast.cost = lines.cost(cost::LONE_RANK_LEVEL)
            + chunks as f64 * (CHUNK as f64 * step + first_keys.len() as f64)
            + cost::WALK_ENDS * crowns.len() as f64;
        Some(abreast)
    }

    pub fn tables(&self) -> Across<'_> {
        let Self { lines, categories, groups, chunks, verdicts, firsts, .. } = self;
        Across { lines: *lines, categories, groups, chunks, verdicts, firsts }
    }
}
