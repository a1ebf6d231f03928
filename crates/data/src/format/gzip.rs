//! Unpacks gzip, and refuses a file that expands absurdly.

use std::io::{self, BufReader, Read, Take};

use flate2::bufread::MultiGzDecoder;

use crate::{Error, limits};

pub(super) struct Gunzip<R> {
    /// `Take` counts the bytes that pass.
    decoder: MultiGzDecoder<Take<BufReader<R>>>,
    unpacked: u64,
}

impl<R: Read> Gunzip<R> {
    pub fn new(reader: R) -> Self {
        let packed = BufReader::with_capacity(1 << 17, reader).take(u64::MAX);
        Self { decoder: MultiGzDecoder::new(packed), unpacked: 0 }
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the gzip data is damaged or cut short: {error}"))
        })?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > limits::most_unpacked(packed) {
            return Err(io::Error::other(Error::Expands));
        }
        Ok(count)
    }
}
