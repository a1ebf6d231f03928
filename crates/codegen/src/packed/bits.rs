//! A stream of fields of any width, lowest bit first.

/// The width of a field that can hold `greatest`. The reader needs at least one bit.
pub(super) fn width_of(greatest: u64) -> u32 {
    (u64::BITS - greatest.leading_zeros()).max(1)
}

/// Fields of one width, one after another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct List {
    /// The address of the first, in bits.
    pub at: u64,
    pub width: u32,
}

#[derive(Default)]
pub(super) struct Bits {
    pub bytes: Vec<u8>,
    pub len: u64,
}

impl Bits {
    pub fn push(&mut self, field: u64, width: u32) {
        debug_assert!(width_of(field) <= width.max(1));
        let (first, shift) = ((self.len / 8) as usize, self.len % 8);
        self.len += u64::from(width);
        self.bytes.resize(self.len.div_ceil(8) as usize, 0);
        let shifted = (u128::from(field) << shift).to_le_bytes();
        self.bytes[first..].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }

    /// Appends `fields` at the least width that holds them all.
    pub fn list(&mut self, fields: impl IntoIterator<Item = u64>) -> List {
        let fields = Vec::from_iter(fields);
        let list =
            List { at: self.len, width: width_of(fields.iter().fold(0, |all, each| all | each)) };
        fields.into_iter().for_each(|field| self.push(field, list.width));
        list
    }
}
