//! The fast ways from one column of a grid to [`Cells`]. Odd cells take the general way.

use super::{Grid, Row};
use crate::cell::{self, DecimalMark};
use crate::cells::{Cells, Mode, Store};

/// A text is its own key if it is shorter than this many words.
const KEY_WORDS: usize = 3;
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// For each length of text, the bytes past its end as 0xFF, which UTF-8 never holds.
const PAST_END: [[u64; KEY_WORDS]; 8 * KEY_WORDS] = {
    let mut table = [[0; KEY_WORDS]; 8 * KEY_WORDS];
    let mut length = table.len();
    let mut filled = [0; KEY_WORDS];
    while length > 0 {
        length -= 1;
        filled[length / 8] |= 0xFF << (length % 8 * 8);
        table[length] = filled;
    }
    table
};

impl Grid {
    /// The eight bytes from `start`, with the first lowest.
    #[inline]
    fn word(&self, start: usize) -> u64 {
        u64::from_le_bytes(self.text.as_bytes()[start..start + 8].try_into().expect("eight bytes"))
    }

    /// Reads one column of every row.
    pub fn column(&self, column: usize, mode: Mode) -> Cells {
        let mut cells = Cells::new(mode, self.rows.len());
        let mut rows = &self.rows[..];
        let mut recent = Vec::new();
        loop {
            let taken = match (&mut cells.store, mode) {
                (Store::Numbers { values, verbatim, .. }, Mode::Numbers { notation, .. }) => {
                    let mark = notation.0.unwrap_or(DecimalMark::Point).byte();
                    self.take_decimals(rows, column, mark, values, verbatim)
                }
                (Store::Texts(codes), _) => self.take_recent(rows, column, &mut recent, codes),
                _ => 0,
            };
            let [row, rest @ ..] = &rows[taken..] else { return cells };
            cells.push(self.cell(*row, column), mode);
            rows = rest;
        }
    }

    /// Takes rows for as long as they hold plain numbers or nothing, and tells how many did.
    fn take_decimals(
        &self,
        rows: &[Row],
        column: usize,
        mark: u8,
        values: &mut Vec<f64>,
        verbatim: &mut bool,
    ) -> usize {
        let (bytes, before) = (self.text.as_bytes(), values.len());
        let mut is_respelled = false;
        for &row in rows {
            let (start, end) = self.span(row, column);
            // Signs are often random, so nothing branches on them.
            let negative = bytes[start] == b'-';
            let digits = start + usize::from(negative);
            let length = end.wrapping_sub(digits);
            let word = self.word(digits);
            let Some((value, has_mark)) = cell::short_decimal(word, length, mark) else {
                let text = &bytes[start..end];
                let long = if mark == b'.' { cell::plain_number(text) } else { None };
                let Some(value) = long.or(text.is_empty().then_some(f64::NAN)) else { break };
                values.push(value);
                is_respelled = is_respelled || !text.is_empty() && !cell::is_plain_integer(text);
                continue;
            };
            values.push(f64::from_bits(value.to_bits() | u64::from(negative) << 63));
            is_respelled |= has_mark | (word as u8 == b'0') & (end - start > 1);
        }
        *verbatim &= !is_respelled;
        values.len() - before
    }

    /// Takes rows for as long as they hold short texts that `recent` knows, and tells how many did.
    ///
    /// `recent` maps a text's bytes to a row that held them, with no branch on the text's length.
    fn take_recent(
        &self,
        rows: &[Row],
        column: usize,
        recent: &mut Vec<([u64; KEY_WORDS], usize)>,
        codes: &mut Vec<u32>,
    ) -> usize {
        const SLOT_BITS: u32 = 10;
        if self.rows.len() < 1 << SLOT_BITS {
            return 0;
        }
        // No key is all zeros, since each ends in 0xFF.
        recent.resize(1 << SLOT_BITS, ([0; KEY_WORDS], 0));
        let before = codes.len();
        for &row in rows {
            let (start, end) = self.span(row, column);
            let Some(past_end) = PAST_END.get(end - start) else { break };
            let words = self.text.as_bytes()[start..start + 8 * KEY_WORDS].as_chunks().0;
            let mut key = *past_end;
            key.iter_mut().zip(words).for_each(|(key, &word)| *key |= u64::from_le_bytes(word));
            let mix = |hash: u64, word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(MIXER);
            let first = (key.iter().fold(0, mix) >> (64 - SLOT_BITS)) as usize;
            // With a second slot, two common texts that share one do not keep evicting each other.
            let second = first ^ 1;
            let slot = std::hint::select_unpredictable(recent[second].0 == key, second, first);
            if recent[slot].0 != key {
                recent[second] = std::mem::replace(&mut recent[first], (key, codes.len()));
                break;
            }
            codes.push(codes[recent[slot].1]);
        }
        codes.len() - before
    }
}
