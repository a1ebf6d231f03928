//! Sizes past which a table is refused, so that no input can exhaust memory by surprise.

pub(crate) const COLUMNS: usize = 100_000;
/// Training numbers rows in 31 bits.
pub(crate) const ROWS: usize = (1 << 31) - 1;
pub(crate) const CELL_BYTES: usize = 1 << 20;
pub(crate) const ROW_BYTES: usize = 16 << 20;
pub(crate) const LEVELS: usize = 100_000;
pub(crate) const CLASSES: usize = 2_000;

/// Real tables shrink 3 to 30 times, and a file of one repeated row about 1,000 times.
pub(crate) const EXPANSION: u64 = 200;
/// Up to this size, a file may expand at any rate.
const HARMLESS_BYTES: u64 = 16 << 20;

/// The most bytes that `packed` ones of a compressed file may give.
pub(crate) fn most_unpacked(packed: u64) -> u64 {
    HARMLESS_BYTES.max(packed.saturating_mul(EXPANSION))
}
