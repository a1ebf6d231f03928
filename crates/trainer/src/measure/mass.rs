//! Counts rows and sums their weights with one addition.

/// Sums stay below two to this power, which leaves a bit for rounding up.
pub(super) const SUM_BITS: u32 = 62;
/// A single weight stays below two to this power.
const ROUNDED_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// How a mass is read: its low bits count rows, and the rest are their weight in whole units.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    count_bits: u32,
    units_per_weight: f64,
    /// Whether every weight is a whole number of units.
    exact: bool,
}

impl Scale {
    /// The scale for `rows`. Without `weights`, each weighs 1.
    pub fn of(weights: Option<&[f64]>, rows: &[u32]) -> Self {
        let Some(weights) = weights else { return Self::whole(rows.len()) };
        let weights = || rows.iter().map(|&row| weights[row as usize]);
        let fine = Self::fine(rows.len(), weights().sum());
        let is_whole = |weight: f64| weight == weight as i64 as f64;
        let whole = fine.units_per_weight >= 1.0 && weights().all(is_whole);
        if whole { Self::whole(rows.len()) } else { fine }
    }

    fn whole(rows: usize) -> Self {
        Self { count_bits: usize::BITS - rows.leading_zeros(), units_per_weight: 1.0, exact: true }
    }

    /// The finest scale on which this many rows can weigh `total`.
    fn fine(rows: usize, total: f64) -> Self {
        let Self { count_bits, .. } = Self::whole(rows);
        let units_per_weight = factor_to_fill(total, (SUM_BITS - count_bits).min(ROUNDED_BITS));
        Self { count_bits, units_per_weight, exact: false }
    }

    /// A row's weight in units: at least one, so that no row vanishes.
    #[inline]
    fn units_of(self, weight: f64) -> i64 {
        // Adding this leaves the nearest integer in the low bits, quicker than a cast would.
        const SHIFT: f64 = (1u64 << ROUNDED_BITS) as f64;
        (((weight * self.units_per_weight + SHIFT).to_bits() - SHIFT.to_bits()) as i64).max(1)
    }

    #[inline]
    pub fn row_units(self, weights: Option<&[f64]>, row: u32) -> i64 {
        weights.map_or(1, |weights| self.units_of(weights[row as usize]))
    }

    /// The mass of one row.
    #[inline]
    pub fn mass(self, units: i64) -> i64 {
        units << self.count_bits | 1
    }

    #[inline]
    pub fn rows(self, mass: i64) -> usize {
        (mass & ((1 << self.count_bits) - 1)) as usize
    }

    #[inline]
    pub fn units(self, mass: i64) -> i64 {
        mass >> self.count_bits
    }

    /// [`Self::units`], where they are known to be few.
    #[inline]
    pub fn small_units(self, mass: i64) -> u32 {
        (mass as u64 >> self.count_bits) as u32
    }

    /// Turns units back into weight.
    pub fn natural(self, units: f64) -> f64 {
        units / self.units_per_weight
    }

    /// Whether the rows of `mass` are so light that rounding has blurred their weights.
    pub fn is_coarse(self, mass: i64) -> bool {
        const ENOUGH_UNITS: i64 = 1 << 12;
        !self.exact && self.units(mass) < self.rows(mass) as i64 * ENOUGH_UNITS
    }
}

/// A power of two that takes `amount` close to two to the power `bits`, and not past it.
pub(super) fn factor_to_fill(amount: f64, bits: u32) -> f64 {
    let (_, exponent) = libm::frexp(amount);
    libm::ldexp(1.0, (bits as i32 - exponent).min(f64::MAX_EXP - 1))
}
