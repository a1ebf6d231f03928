//! Cuts a column of numbers into ranges that hold about equally many rows.

use std::sync::OnceLock;

use treecast_model::Bounds;

use super::finder::Finder;
use super::{BYTE_BINS, MISSING_BIN};
use crate::threshold;

/// Gives each bin over a hundred sampled values.
const SAMPLE_SIZE: usize = 1 << 15;
/// Searches that run in step, so that each hides the others' loads.
const LANES: usize = 8;

/// The least and greatest value in each bin of a column, in ascending order from bin 1.
pub(crate) struct NumberBins {
    ranges: Vec<Bounds>,
    any_mixed: bool,
    /// The threshold after each bin from 1, worked out when one is first needed.
    thresholds: OnceLock<Vec<f64>>,
}

impl NumberBins {
    /// Chooses the bins, and gives each number its own.
    pub fn assign(numbers: &[f64]) -> (Self, Vec<u8>) {
        let finder = Finder::new(&limits(&sorted_sample(numbers)));
        let mut ranges = [Bounds { low: f64::INFINITY, high: f64::NEG_INFINITY }; BYTE_BINS];
        let mut bytes = vec![0; numbers.len()];
        let mut record = |number: f64, below: usize, byte: &mut u8| {
            *byte = if number.is_nan() { MISSING_BIN } else { below + 1 } as u8;
            let range = &mut ranges[usize::from(*byte)];
            // Soon rare, so a branch costs less than storing the range every time.
            if number < range.low || number > range.high {
                *range = Bounds { low: range.low.min(number), high: range.high.max(number) };
            }
        };
        let (blocks, rest) = numbers.as_chunks::<LANES>();
        let (byte_blocks, rest_bytes) = bytes.as_chunks_mut::<LANES>();
        for (block, bytes) in blocks.iter().zip(byte_blocks) {
            let below = finder.limits_below(block);
            (0..LANES).for_each(|lane| record(block[lane], below[lane], &mut bytes[lane]));
        }
        for (&number, byte) in rest.iter().zip(rest_bytes) {
            record(number, finder.limits_below(&[number])[0], byte);
        }
        // Every limit is a value of the column, so only the bin above them all can be empty.
        let filled = ranges[1..].iter().take_while(|range| range.low <= range.high).count();
        let any_mixed = ranges.iter().any(|range| range.low < range.high);
        let ranges = ranges[..=filled].to_vec();
        (Self { ranges, any_mixed, thresholds: OnceLock::new() }, bytes)
    }

    /// The number of bins, the missing one included.
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn range(&self, bin: usize) -> Bounds {
        self.ranges[bin]
    }

    /// Whether `bin` holds different numbers, so that a threshold could fall inside it.
    #[inline]
    pub fn is_mixed(&self, bin: usize) -> bool {
        self.ranges[bin].low < self.ranges[bin].high
    }

    pub fn any_mixed(&self) -> bool {
        self.any_mixed
    }

    /// The threshold between `bin` and the next.
    pub fn threshold_after(&self, bin: usize) -> f64 {
        let between = |pair: &[Bounds]| threshold::between(pair[0].high, pair[1].low);
        self.thresholds.get_or_init(|| self.ranges[1..].windows(2).map(between).collect())[bin - 1]
    }

    /// The last bin with a value of at most `threshold`, or the missing bin if there is none.
    pub fn last_reaching(&self, threshold: f64) -> usize {
        self.ranges[1..].partition_point(|range| range.low <= threshold)
    }
}

fn sorted_sample(numbers: &[f64]) -> Vec<f64> {
    let stride = numbers.len().div_ceil(SAMPLE_SIZE).max(1);
    // The place within each stretch varies, so that periodic data cannot fall in step with it.
    let place = |stretch: usize| (stretch as u32).wrapping_mul(0x9E37_79B9) as usize >> 8;
    let stretches = numbers.chunks(stride).enumerate();
    let picked = stretches.map(|(index, stretch)| stretch[place(index) % stretch.len()]);
    let mut sample: Vec<f64> = picked.filter(|number| !number.is_nan()).collect();
    sample.sort_unstable_by(f64::total_cmp);
    sample
}

/// The greatest value of each bin but the last. A frequent value gets a bin to itself, and so does
/// every value once there are bins enough.
fn limits(sample: &[f64]) -> Vec<f64> {
    let runs: Vec<&[f64]> = sample.chunk_by(|a, b| a == b).collect();
    let mut bins_left = BYTE_BINS - 1;
    let frequent = sample.len().div_ceil(bins_left);
    let is_frequent = |run: &[f64]| run.len() >= frequent;
    let mut frequent_left = runs.iter().filter(|run| is_frequent(run)).count();
    let mut others_left: usize =
        runs.iter().filter(|run| !is_frequent(run)).map(|run| run.len()).sum();
    let (mut limits, mut held) = (Vec::new(), 0);
    for (index, run) in runs.iter().enumerate() {
        if is_frequent(run) {
            frequent_left -= 1;
        } else {
            held += run.len();
        }
        let closes = runs.len() - index < bins_left
            || runs[index..].iter().take(2).any(|run| is_frequent(run))
            || held * bins_left.saturating_sub(frequent_left) >= others_left;
        if closes && bins_left > 1 {
            limits.push(run[0]);
            bins_left -= 1;
            others_left -= std::mem::take(&mut held);
        }
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_values_get_a_bin_each() {
        let (bins, bytes) = NumberBins::assign(&[2.0, f64::NAN, -0.0, f64::INFINITY, 0.0, -1.0]);
        assert_eq!(bytes, [3, 0, 2, 4, 2, 1]);
        assert!(bins.len() == 5 && !(0..5).any(|bin| bins.is_mixed(bin)));
    }

    #[test]
    fn a_frequent_value_leaves_the_other_bins_to_the_rest() {
        let number = |row: u32| if row % 10 == 3 { f64::from(row) } else { 50_000.5 };
        let numbers: Vec<f64> = (0..100_000).map(number).collect();
        let (bins, bytes) = NumberBins::assign(&numbers);
        assert!(bins.len() > 250 && !bins.is_mixed(bytes[0].into()));
        assert!(numbers.iter().zip(&bytes).all(|(&x, &bin)| bins.range(bin.into()).contains(x)));
        assert!((2..bins.len()).all(|bin| bins.range(bin - 1).high < bins.range(bin).low));
    }
}
