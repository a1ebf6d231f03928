//! Finds what the statements said, in whatever frame a client prints it.

/// What one statement said.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Verdict<'a> {
    pub rows: usize,
    pub differing: usize,
    pub first: Option<Fault<'a>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Fault<'a> {
    pub row: usize,
    pub column: usize,
    pub found: &'a str,
}

/// The verdicts in a client's output. An echo of a statement has no figures, so it is not one.
pub(super) fn verdicts(output: &str) -> impl Iterator<Item = Verdict<'_>> {
    output.lines().filter_map(|line| {
        let (_, rest) = line.split_once("treecast checked ")?;
        let (rows, rest) = number_before(rest, " rows, and ")?;
        let (differing, rest) = number_before(rest, " differ")?;
        Some(Verdict { rows, differing, first: fault(rest) })
    })
}

fn fault(text: &str) -> Option<Fault<'_>> {
    let (row, rest) = number_before(text.strip_prefix(", first row ")?, ", where new column ")?;
    let (column, rest) = number_before(rest, " is <")?;
    let found = rest.rsplit_once('>').map_or(rest, |(found, _)| found);
    Some(Fault { row, column: column.checked_sub(1)?, found })
}

fn number_before<'a>(text: &'a str, words: &str) -> Option<(usize, &'a str)> {
    let (number, rest) = text.split_once(words)?;
    Some((number.parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_are_found_inside_a_box_and_not_in_an_echo() {
        let output = "SELECT 'treecast checked ' || n || ' rows, and ' || m || ' differ'\n\
            │ treecast checked 9 rows, and 2 differ, first row 007, where new column 2 is <x>5> │";
        let first = Some(Fault { row: 7, column: 1, found: "x>5" });
        assert_eq!(Vec::from_iter(verdicts(output)), [Verdict { rows: 9, differing: 2, first }]);
    }
}
