//! Turns a slot into an integer key, so that every split is one integer comparison.

/// How to read one slot. A feature can have several columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// The slot's position in a row.
    pub slot: u32,
    /// What the slot holds.
    pub reading: Reading,
    /// A category's number of levels. It is also the key of an unseen value.
    pub levels: u32,
    /// The first key of the run of levels that the column tests, if it tests a set.
    pub window: Option<u32>,
    /// A value whose [`order`] is above this is missing.
    pub top: u64,
    /// So is one whose order is from the first of these to the sum of both.
    pub band: (u64, u64),
    /// The key of a missing value.
    pub missing: u64,
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A number, whose key is its [`order`].
    Number,
    /// A level's code, which is its key.
    Code,
    /// A code, once its fraction is dropped.
    Truncated,
    /// A code, once it is rounded to f32 and then down.
    TruncatedF32,
}

/// Numbers the doubles in order, from 0 for negative infinity. Every NaN comes after infinity.
#[inline(always)]
pub fn order(x: f64) -> u64 {
    let bits = x.to_bits();
    let flipped = bits ^ ((bits as i64 >> 63) as u64 >> 1);
    flipped.wrapping_sub(0x800f_ffff_ffff_ffff)
}

impl Column {
    /// The key of `x`. Without `bands`, the column must have none.
    #[inline(always)]
    pub fn number_key(&self, x: f64, bands: bool) -> u64 {
        self.unless_missing(order(x), x, bands)
    }

    /// The key of `x`, for a category.
    #[inline(always)]
    pub fn level_key(&self, x: f64, bands: bool) -> u64 {
        let single = self.reading == Reading::TruncatedF32;
        let read = if single { f64::from(x as f32) } else { x };
        let code = (read as u32).min(self.levels);
        let known = match self.reading {
            Reading::Truncated => read > -1.0,
            Reading::TruncatedF32 => read >= 0.0,
            _ => read == f64::from(code),
        };
        self.unless_missing(u64::from(if known { code } else { self.levels }), x, bands)
    }

    #[inline(always)]
    fn unless_missing(&self, key: u64, x: f64, bands: bool) -> u64 {
        let in_band = bands && order(x).wrapping_sub(self.band.0) <= self.band.1;
        core::hint::select_unpredictable((order(x) > self.top) | in_band, self.missing, key)
    }
}
