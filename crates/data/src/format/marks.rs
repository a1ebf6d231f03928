//! Finds separators and quotes 64 bytes at a time, as a bit for each byte.
//!
//! For matches that are a few bytes apart, this is about three times as fast as `memchr`.

const BLOCK: usize = 64;

/// Where cells and lines end in one block.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub offset: usize,
    pub cells: u64,
    /// Those of `cells` that are a CR or LF.
    pub lines: u64,
}

/// Gives the ends of each block of whole lines to `visit`, and tells whether all quoting is plain.
/// It stops where that is not so.
///
/// Plain quotes stand right around a cell, with no quote or line break between them.
pub(super) fn scan_plain(bytes: &[u8], delimiter: u8, mut visit: impl FnMut(Ends)) -> bool {
    let has_quotes = memchr::memchr(b'"', bytes).is_some();
    // What the last byte of the block before was, each in the lowest bit.
    let (mut was_end, mut was_closing, mut was_inside) = (1, 0, 0u64);
    let mut scan = |offset, block: &[u8; BLOCK]| {
        let lines = matches(block, [b'\n', b'\r']);
        let mut cells = lines | matches(block, [delimiter]);
        if has_quotes {
            let quotes = matches(block, [b'"']);
            let inside = running_parity(quotes) ^ was_inside.wrapping_neg();
            let (opening, closing) = (quotes & inside, quotes & !inside);
            cells &= !inside;
            let opens_late = opening & !(cells << 1 | was_end);
            let closes_early = (closing << 1 | was_closing) & !cells;
            if opens_late | closes_early | lines & inside != 0 {
                return false;
            }
            (was_end, was_closing, was_inside) = (cells >> 63, closing >> 63, inside >> 63);
        }
        visit(Ends { offset, cells, lines });
        true
    };
    let (blocks, last) = blocks(bytes);
    blocks.iter().chain([&last]).enumerate().all(|(index, block)| scan(index * BLOCK, block))
}

/// Where `bytes` holds a quote.
pub(super) fn quotes(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (blocks, last) = blocks(bytes);
    let masks = blocks.iter().map(|block| matches(block, [b'"'])).chain([matches(&last, [b'"'])]);
    masks.enumerate().flat_map(|(index, mask)| bits(mask).map(move |bit| index * BLOCK + bit))
}

/// The positions of the bits that are set, from the lowest.
#[inline]
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let bit = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        bit
    })
}

/// The whole blocks, and the rest filled up with a byte that UTF-8 never holds.
fn blocks(bytes: &[u8]) -> (&[[u8; BLOCK]], [u8; BLOCK]) {
    let (blocks, rest) = bytes.as_chunks();
    let mut last = [0xFF; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    (blocks, last)
}

/// Each bit tells whether an odd number of bits are set up to and including it.
fn running_parity(mask: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(mask, |mask, shift| mask ^ mask << shift)
}

/// A bit for each byte that is wanted, in a form that compilers turn into vector code.
#[inline(always)]
fn matches<const N: usize>(block: &[u8; BLOCK], wanted: [u8; N]) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = wanted.iter().fold(0, |any, other| any | u8::from(byte == other));
    }
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |mask, eight| mask >> 8 | gather(eight) & 0xFF << 56)
}
