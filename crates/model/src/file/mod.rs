//! The model file: JSON that is exact, and simple enough to write by hand.
//!
//! `docs/model-file.md` describes the format. Nodes are a flat list that refers to children by id,
//! so the depth of a tree is not the depth of the JSON.

mod float;
mod layout;
mod read;
mod records;
mod write;

use serde::Deserialize;

use crate::{Error, Model};
use records::ModelRecord;

/// The version of the format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

const FORMAT_KEY: &[u8] = b"\"treecast_format\"";

/// Whether these bytes claim to be a treecast model file, rather than another library's.
pub fn is_model_file(bytes: &[u8]) -> bool {
    let followed_by_colon = |at: usize| bytes[at + FORMAT_KEY.len()..].trim_ascii_start().first();
    let mut windows = bytes.windows(FORMAT_KEY.len()).enumerate();
    windows.any(|(at, window)| window == FORMAT_KEY && followed_by_colon(at) == Some(&b':'))
}

impl Model {
    /// Reads a model file, and checks all of it.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        // Editors on Windows may save JSON with a byte-order mark.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        match serde_json::from_slice::<ModelRecord<'_>>(bytes) {
            Ok(record) => {
                supported(record.treecast_format)?;
                Self::new(read::draft(record)?)
            }
            Err(error) => {
                // A later format fails on its new keys, and its version is the better message.
                #[derive(Deserialize)]
                struct Versioned {
                    treecast_format: u32,
                }
                if let Ok(file) = serde_json::from_slice::<Versioned>(bytes) {
                    supported(file.treecast_format)?;
                }
                Err(Error::Json(error))
            }
        }
    }

    /// The model file. Equal models give equal bytes.
    pub fn to_json(&self) -> String {
        layout::to_string(&write::record(self))
    }

    /// Sixteen hex digits that tell this model from others. It is a checksum, not a signature.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh64::xxh64(self.to_json().as_bytes(), 0))
    }
}

fn supported(version: u32) -> Result<(), Error> {
    match version {
        0 => Err(Error::at("treecast_format", "versions start at 1")),
        FORMAT_VERSION => Ok(()),
        later => Err(Error::Version(later)),
    }
}
