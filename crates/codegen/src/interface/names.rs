//! Turns names from the data into identifiers that are legal, distinct and still recognisable.

use std::collections::HashSet;

use heck::ToSnakeCase;

/// Every edition's keywords, reserved ones included.
pub(super) const RUST_KEYWORDS: &str = "\
    Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual where \
    while yield";

/// The keywords of C and C++, and the lower-case macros of common compilers and headers.
pub(super) const C_KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t \
    char8_t class co_await co_return co_yield compl complex concept const const_cast consteval \
    constexpr constinit continue contract_assert decltype default delete do double dynamic_cast \
    else enum errno explicit export extern false far float for friend goto i386 if imaginary \
    inline int interface linux long math_errhandling mips mutable namespace near new noexcept \
    noreturn not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof small sparc static \
    static_assert static_cast stderr stdin stdout struct sun switch template this thread_local \
    throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using virtual \
    void volatile wchar_t while xor xor_eq";

/// The signs that often carry a name's whole meaning, as in `<=50K` beside `>50K`.
const SIGNS: [(&str, &str); 6] = [
    ("<=", " at most "),
    (">=", " at least "),
    ("<", " below "),
    (">", " above "),
    ("%", " percent "),
    ("+", " plus "),
];

/// How words are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    Snake,
    Shouting,
    Camel,
}

/// The ASCII words of a name, in lower case and joined by underscores. There may be none.
pub(super) fn words(name: &str) -> String {
    let mut text = deunicode::deunicode_with_tofu(name, " ").replace('\'', "");
    if text.strip_prefix('-').is_some_and(starts_with_digit) {
        text.replace_range(..1, "minus ");
    }
    SIGNS.iter().fold(text, |text, (sign, word)| text.replace(sign, word)).to_snake_case()
}

/// Like [`words`], behind `noun` if they could not start an identifier.
pub(super) fn leading_words(name: &str, noun: &str) -> String {
    match words(name) {
        words if words.is_empty() => noun.into(),
        words if starts_with_digit(&words) => format!("{noun}_{words}"),
        words => words,
    }
}

/// Whether `name` can start a C symbol as it is.
pub(super) fn is_c_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `stem`, changed only if it cannot start a C symbol.
pub(crate) fn c_name(stem: &str) -> String {
    if is_c_name(stem) { stem.into() } else { leading_words(stem, "model") }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

impl Case {
    fn join(self, words: &str) -> String {
        match self {
            Self::Snake => words.into(),
            Self::Shouting => words.to_ascii_uppercase(),
            Self::Camel => words.split('_').fold(String::new(), |joined, word| {
                // Keeps `1_10` apart from `11_0`.
                let between_digits =
                    joined.ends_with(|c: char| c.is_ascii_digit()) && starts_with_digit(word);
                let (initial, rest) = word.split_at(1);
                let gap = if between_digits { "_" } else { "" };
                joined + gap + &initial.to_ascii_uppercase() + rest
            }),
        }
    }
}

/// A namespace. The first to claim a name gets it, and later claims get a suffix from 2 up.
pub(super) struct Scope {
    case: Case,
    keywords: &'static str,
    taken: HashSet<String>,
}

impl Scope {
    /// A scope in which `reserved` names, parted by spaces, are already taken.
    pub fn new(case: Case, reserved: &str) -> Self {
        Self { case, keywords: "", taken: reserved.split(' ').map(String::from).collect() }
    }

    /// Makes these keywords get a trailing underscore.
    pub fn escaping(self, keywords: &'static str) -> Self {
        Self { keywords, ..self }
    }

    /// A free identifier made of `words`.
    pub fn claim(&mut self, words: &str) -> String {
        self.claim_family(words, &[""])
    }

    /// Like [`Self::claim`], for a stem that must be free with each of these endings.
    pub fn claim_family(&mut self, words: &str, endings: &[&str]) -> String {
        let mut plain = self.case.join(words);
        if self.keywords.split(' ').any(|keyword| keyword == plain) {
            plain.push('_');
        }
        let numbered = (2..).map(|number| self.case.join(&format!("{words}_{number}")));
        let is_free =
            |stem: &String| endings.iter().all(|end| !self.taken.contains(&format!("{stem}{end}")));
        let stem = [plain].into_iter().chain(numbered).find(is_free).expect("endless suffixes");
        self.taken.extend(endings.iter().map(|end| format!("{stem}{end}")));
        stem
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed<const N: usize>(case: Case, names: [&str; N]) -> [String; N] {
        let mut scope = Scope::new(case, "Missing").escaping(RUST_KEYWORDS);
        names.map(|name| scope.claim(&leading_words(name, "level")))
    }

    #[test]
    fn signs_become_words() {
        assert_eq!(
            claimed(Case::Camel, ["<=50K", ">50K", "-1", "1", "10-20", "%", "O'Brien", "é", "?"]),
            [
                "AtMost50k",
                "Above50k",
                "Minus1",
                "Level1",
                "Level10_20",
                "Percent",
                "OBrien",
                "E",
                "Level"
            ]
        );
    }

    #[test]
    fn keywords_are_escaped_and_collisions_are_numbered_in_order() {
        assert_eq!(
            claimed(Case::Snake, ["type", "Type", "a b", "a_b", "a-b", "petalWidth"]),
            ["type_", "type_2", "a_b", "a_b_2", "a_b_3", "petal_width"]
        );
        assert_eq!(claimed(Case::Camel, ["self", "missing"]), ["Self_", "Missing2"]);
    }
}
