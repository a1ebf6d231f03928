//! Takes many paths down their trees in step, with no branch that depends on the data.
//!
//! The paths are independent, so the processor overlaps their loads. They are the rows of a batch
//! in one tree, or the trees of an ensemble for one row.

/// The most paths that go in step.
pub const LANES: usize = 256;
/// The number of paths that fit in registers.
pub const GROUP: usize = 8;

/// How far paths go before those that have ended are set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// The steps that every path takes, on the spot if it has ended.
    pub steps: u32,
    /// Whether some paths are longer than that.
    pub stragglers: bool,
}

/// A table of nodes, and the rows that go through it.
pub trait Paths: Copy {
    /// The node that `row` goes to from `node`. A leaf leads to itself.
    fn step(self, row: usize, node: u32) -> u32;
    /// Whether `node` is not a leaf.
    fn is_split(self, node: u32) -> bool;
    /// What a leaf holds.
    fn answer(self, leaf: u32) -> u64;

    /// Moves each node in `at` down to a leaf, for the rows from `first` on.
    #[inline(always)]
    fn descend_rows(self, first: usize, at: &mut [u32], pace: Pace) {
        let (groups, rest) = at.as_chunks_mut::<GROUP>();
        let mut row = first;
        for group in groups {
            let mut nodes = *group;
            for _ in 0..pace.steps {
                for (lane, node) in nodes.iter_mut().enumerate() {
                    *node = self.step(row + lane, *node);
                }
            }
            (*group, row) = (nodes, row + GROUP);
        }
        self.march(|lane| row + lane, rest, pace.steps);
        if pace.stragglers {
            self.finish(|lane| first + lane, at);
        }
    }

    /// Moves each node in `at` down to a leaf, for the first row.
    ///
    /// The trees share no cache lines, so this has more paths in flight than registers would hold.
    #[inline(always)]
    fn descend_trees(self, at: &mut [u32], pace: Pace) {
        self.march(|_| 0, at, pace.steps);
        if pace.stragglers {
            self.finish(|_| 0, at);
        }
    }

    /// Takes every path some steps on. Path `lane` follows row `row(lane)`.
    #[inline(always)]
    fn march(self, row: impl Fn(usize) -> usize, at: &mut [u32], steps: u32) {
        for _ in 0..steps {
            for (lane, node) in at.iter_mut().enumerate() {
                *node = self.step(row(lane), *node);
            }
        }
    }

    /// Takes the paths that have not ended to their leaves.
    #[inline(always)]
    fn finish(self, row: impl Fn(usize) -> usize, at: &mut [u32]) {
        let (mut moving, mut count) = ([0u8; LANES], 0);
        for (lane, &node) in at.iter().enumerate() {
            moving[count % LANES] = lane as u8;
            count += usize::from(self.is_split(node));
        }
        while count > 0 {
            for position in 0..core::mem::take(&mut count) {
                let lane = usize::from(moving[position % LANES]);
                at[lane] = self.step(row(lane), at[lane]);
                moving[count % LANES] = lane as u8;
                count += usize::from(self.is_split(at[lane]));
            }
        }
    }
}
