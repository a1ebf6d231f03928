//! Results as CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

use crate::cell;

/// The cells of some neighbouring columns, one row after another.
pub enum Fields<'a> {
    /// Written in the fewest digits that give the same double back.
    Numbers(Vec<f64>),
    /// Written without a fraction.
    Integers(Vec<usize>),
    /// Quoted where CSV needs it.
    Texts(Vec<Cow<'a, str>>),
}

/// Rows of CSV.
#[derive(Debug, Default)]
pub struct CsvText {
    /// Each row ends with a line feed.
    pub text: String,
    /// How many cells got an apostrophe, so that no spreadsheet takes them for formulas.
    pub escaped: usize,
}

impl<'a> Fields<'a> {
    /// Cells of text.
    pub fn texts<T: Into<Cow<'a, str>>>(texts: impl IntoIterator<Item = T>) -> Self {
        Self::Texts(texts.into_iter().map(Into::into).collect())
    }

    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Integers(integers) => integers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

impl CsvText {
    /// Sets `groups` of columns side by side. With `raw`, no text is escaped.
    pub fn new(groups: &[Fields], row_count: usize, raw: bool) -> Self {
        let mut csv = Self::default();
        let widths: Vec<usize> = groups.iter().map(|group| group.len() / row_count).collect();
        let (mut double, mut integer) = (zmij::Buffer::new(), itoa::Buffer::new());
        for row in 0..row_count {
            let start = csv.text.len();
            for (group, width) in groups.iter().zip(&widths) {
                for at in row * width..(row + 1) * width {
                    match group {
                        Fields::Numbers(numbers) => csv.text += double.format(numbers[at]),
                        Fields::Integers(integers) => csv.text += integer.format(integers[at]),
                        Fields::Texts(texts) => csv.push_text(&texts[at], raw),
                    }
                    csv.text.push(',');
                }
            }
            csv.text.pop();
            // Readers skip an empty line.
            csv.text += if csv.text.len() == start { "\"\"\n" } else { "\n" };
        }
        csv
    }

    fn push_text(&mut self, text: &str, raw: bool) {
        let is_escaped = !raw && could_be_formula(text);
        // Some spreadsheets also split at semicolons and tabs, which would start a new cell.
        let is_quoted = text.bytes().any(|b| matches!(b, b',' | b';' | b'"' | b'\t'..=b'\r'));
        self.escaped += usize::from(is_escaped);
        self.text.extend(is_quoted.then_some('"'));
        self.text.extend(is_escaped.then_some('\''));
        if is_quoted {
            self.text += &text.replace('"', "\"\"");
            self.text.push('"');
        } else {
            self.text += text;
        }
    }
}

/// Numbers such as `-3` and bare signs are no formulas, and so are never altered.
fn could_be_formula(text: &str) -> bool {
    let shown = text.trim_start();
    shown.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !matches!(shown, "+" | "-")
        && cell::any_number(text).is_none()
        || text.starts_with(['\t', '\r'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_stand_side_by_side_and_numbers_keep_their_bits() {
        let groups = [
            Fields::texts(["a,b", "say \"hi\""]),
            Fields::Numbers(vec![0.1 + 0.2, -2.0, 1e-7, f64::INFINITY]),
            Fields::Integers(vec![7, 8]),
        ];
        let expected = "\"a,b\",0.30000000000000004,-2.0,7\n\"say \"\"hi\"\"\",1e-7,inf,8\n";
        assert_eq!(CsvText::new(&groups, 2, false).text, expected);
    }

    #[test]
    fn only_what_could_run_as_a_formula_is_escaped() {
        let texts = ["=1+1", "@x", "-a", "+A1,B1", "\t=1", "-3.5", "+4", "-1,5", "-", "a=b", ""];
        let csv = CsvText::new(&[Fields::texts(texts)], texts.len(), false);
        let expected = "'=1+1 '@x '-a \"'+A1,B1\" \"'\t=1\" -3.5 +4 \"-1,5\" - a=b \"\" ";
        assert_eq!((csv.text.replace('\n', " "), csv.escaped), (expected.into(), 5));
        assert_eq!(CsvText::new(&[Fields::texts(["=1+1"])], 1, true).text, "=1+1\n");
    }
}
