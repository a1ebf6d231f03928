//! The level names that XGBoost stores from release 3.1.

use std::collections::BTreeMap;

use treecast_model::FeatureId;

use super::records::{StoredLevels, Version};
use crate::reading::Reading;
use crate::{Error, levels};

/// Before this release, offsets could count characters while the names were cut as bytes. The
/// pieces may still be valid text, so no name beyond ASCII can be trusted.
const UNICODE_FROM: Version = [3, 4, 0];

pub(super) fn apply(
    reading: &mut Reading,
    columns: Vec<StoredLevels>,
    version: Version,
) -> Result<(), Error> {
    let mut lists = BTreeMap::new();
    for (feature, column) in (0..).map(FeatureId).zip(columns) {
        if let Some(reason) = reading.unnamed.get_mut(&feature)
            && !column.values.is_empty()
        {
            match names(&column, version) {
                Some(names) => drop(lists.insert(feature, names)),
                None => {
                    *reason = "XGBoost garbled the level names, as it does beyond ASCII before 3.4"
                }
            }
        }
    }
    levels::name_as_stored(reading, lists)
}

fn names(column: &StoredLevels, version: Version) -> Option<Vec<String>> {
    let Some(offsets) = &column.offsets else {
        // Unsigned integers are stored in signed lists of the same width.
        let mask = match column.r#type {
            Some(12) => u16::MAX.into(),
            Some(14) => u32::MAX.into(),
            _ => -1,
        };
        return Some(column.values.iter().map(|value| (value & mask).to_string()).collect());
    };
    let text = String::from_utf8(column.values.iter().map(|&byte| byte as u8).collect()).ok()?;
    if version < UNICODE_FROM && !text.is_ascii() {
        return None;
    }
    offsets.windows(2).map(|ends| text.get(ends[0]..ends[1]).map(String::from)).collect()
}
