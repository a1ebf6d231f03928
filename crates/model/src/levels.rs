//! Names of levels and classes: how they are matched, ordered and grouped.

/// Strips the spaces around a cell, as is done before any text is looked up.
///
/// Only U+0020 counts, because that is what `TRIM` removes on every SQL engine.
pub fn trim_spaces(text: &str) -> &str {
    text.trim_matches(' ')
}

/// Sorts level or class names: as numbers if all are numbers, else by bytes.
pub fn sort_levels(names: &mut [String]) {
    let number = |name: &str| name.parse::<f64>().ok().filter(|value| value.is_finite());
    names.sort_unstable();
    if names.iter().all(|name| number(name).is_some()) {
        // Stable, so two spellings of one number stay in byte order.
        names.sort_by(|a, b| number(a).partial_cmp(&number(b)).expect("finite numbers"));
    }
}

/// A set of level codes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LevelSet(Vec<u32>);

impl LevelSet {
    /// The codes in ascending order.
    pub fn codes(&self) -> &[u32] {
        &self.0
    }

    /// The codes in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().copied()
    }

    /// The number of codes.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no codes.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `code` is in the set.
    pub fn contains(&self, code: u32) -> bool {
        self.0.binary_search(&code).is_ok()
    }

    /// The codes in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        let (few, many) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        few.iter().filter(|&code| many.contains(code)).collect()
    }

    /// The codes in this set and not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        self.iter().filter(|&code| !other.contains(code)).collect()
    }

    /// The codes in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }
}

impl FromIterator<u32> for LevelSet {
    fn from_iter<I: IntoIterator<Item = u32>>(codes: I) -> Self {
        let mut codes = Vec::from_iter(codes);
        codes.sort_unstable();
        codes.dedup();
        Self(codes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(names: &[&str]) -> Vec<String> {
        let mut names: Vec<String> = names.iter().map(|&name| name.into()).collect();
        sort_levels(&mut names);
        names
    }

    #[test]
    fn numbers_sort_by_value_and_anything_else_by_bytes() {
        assert_eq!(sorted(&["10", "2", "-1", "02"]), ["-1", "02", "2", "10"]);
        assert_eq!(sorted(&["10", "2", "5more"]), ["10", "2", "5more"]);
        assert_eq!(sorted(&["10", "2", "nan"]), ["10", "2", "nan"]);
    }
}
