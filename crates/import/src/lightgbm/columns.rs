//! What LightGBM recorded of each column in training.

use treecast_model::{Bounds, FeatureKind};

use super::text::File;
use crate::{Error, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Column {
    /// Numbers in this range.
    Number(Bounds),
    /// Codes below `code_count`. Rare ones at the top may have been dropped.
    Category { code_count: usize },
    /// Too nearly constant to split, so that only the parameters can tell its type.
    Unused { is_category: bool },
}

impl Column {
    /// The feature's type, until its levels are known.
    pub fn as_number(self) -> FeatureKind {
        let range = if let Self::Number(range) = self { Some(range) } else { None };
        FeatureKind::Number { range, integers: false }
    }

    /// Reads `none`, a range `[low:high]`, or codes parted by colons.
    fn parse(info: &str) -> Option<Self> {
        if info == "none" {
            return Some(Self::Unused { is_category: false });
        }
        if let Some(range) = info.strip_prefix('[') {
            let (low, high) = range.strip_suffix(']')?.split_once(':')?;
            return Some(Self::Number(Bounds { low: low.parse().ok()?, high: high.parse().ok()? }));
        }
        let mut codes = info.split(':').map(str::parse::<i32>);
        let greatest =
            codes.try_fold(0, |greatest, code| code.map(|code| code.max(greatest))).ok()?;
        Some(Self::Category { code_count: greatest as usize + 1 })
    }
}

/// The name and record of each column.
pub(super) fn read<'a>(file: &File<'a>) -> Result<(Vec<&'a str>, Vec<Column>), Error> {
    let header = &file.header;
    let count =
        limits::FEATURES.admit(header.value::<usize>("max_feature_idx")?.saturating_add(1))?;
    let names: Vec<&str> = header.words("feature_names").collect();
    let columns = header.words("feature_infos").map(|info| {
        Column::parse(info)
            .ok_or_else(|| header.damaged(format!("`feature_infos` cannot hold {info:?}")))
    });
    let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
    if names.len() != count || columns.len() != count {
        return Err(header.damaged(format!("it does not name and describe {count} features")));
    }
    let declared = file.parameter("categorical_feature").unwrap_or_default().split(',');
    for slot in declared.filter_map(|slot| slot.parse::<usize>().ok()) {
        if let Some(Column::Unused { is_category }) = columns.get_mut(slot) {
            *is_category = true;
        }
    }
    Ok((names, columns))
}
