//! What can differ between engines. In each pattern, `{}` stands for the operand.

/// The description of one engine.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grammar {
    pub title: &'static str,
    /// Whether our tests run it, rather than only parse it.
    pub is_run: bool,

    pub name_quotes: [char; 2],
    /// Whether a backslash escapes inside a quoted name. If not, a closing quote is doubled.
    pub backslash_in_names: bool,
    /// How a name holds `${`.
    pub dollar_brace: &'static str,
    pub name_case: NameCase,
    pub escape: Escape,

    /// Makes a double of digits that hold a point or an exponent.
    pub double: Double,
    pub infinity: Option<&'static str>,
    pub to_double: &'static str,
    /// Rounds to an f32, on an engine that adds two of those as f32.
    pub to_single: Option<&'static str>,
    pub nan: Option<Nan>,
    pub bad_text: BadText,
    pub failure: Failure,
    /// Whether `EXP` fails where it would overflow or underflow.
    pub exp_fails: bool,
    pub greatest: &'static str,

    /// Any type as text, without the spaces around it.
    pub to_text: &'static str,
    /// Such a text without a point and zeros at its end.
    pub without_zero_fraction: &'static str,
    /// Such a text without any zeros that end its fraction, where the engine can say so.
    pub without_padding: Option<&'static str>,
    /// Makes `=` compare bytes.
    pub bytewise: &'static str,
    /// The name of a value's type, on an engine that loads `yes` and `no` as booleans.
    pub type_name: Option<&'static str>,
    /// The operator that joins texts. Without one, `CONCAT` does.
    pub concat: Option<&'static str>,

    pub staging: Staging,
    /// Keeps the planner from copying a stage's value into each place that uses it.
    pub fence: &'static str,
    /// How many CASEs may enclose one another.
    pub most_nesting: usize,
    /// How many trees one stage may add.
    pub trees_per_stage: usize,
    /// Whether each tree is a column of its own, which a later stage adds.
    pub column_per_tree: bool,
    /// Past this many leaves, in a single tree and in an ensemble, the trees are arrays that a loop
    /// walks.
    pub most_leaves_as_case: Option<(usize, usize)>,
    pub limits: Limits,
    /// What to tell the user of a query with more than so many bytes.
    pub advice: Option<(usize, &'static str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NameCase {
    Ignored,
    Exact,
    /// Exact in quotes, and else made lower case.
    FoldsLower,
    /// Exact in quotes, and else made upper case.
    FoldsUpper,
}

/// How a text holds a character that cannot stand for itself.
#[derive(Clone, Copy, Debug)]
pub(super) enum Escape {
    /// Joined in as a call on its code, between literals with this prefix.
    Call { pattern: &'static str, prefix: &'static str },
    /// `\u000a`
    Unicode,
    /// `\x0a`
    Bytes,
    /// The whole text in hexadecimal, since the meaning of a backslash depends on a setting.
    Hexadecimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Double {
    /// An exponent makes it one.
    Exponent,
    /// It takes a cast, except beside another double.
    Cast(&'static str),
    /// It is one as it stands, but the engine's parser does not always round correctly.
    Plain,
}

/// How to tell a value that is not NULL and yet no number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nan {
    pub is: &'static str,
    pub is_not: &'static str,
    /// Whether it passes `x > t`. It never passes `x <= t`.
    pub is_greatest: bool,
}

/// What becomes of text that is no number, in a number's column.
#[derive(Clone, Copy, Debug)]
pub(super) enum BadText {
    /// The cast fails.
    Fails,
    /// The cast fails, and `lenient` gives NULL instead.
    FailsOrNull { lenient: &'static str },
    /// The cast gives a wrong number, and `is_bad` tells when.
    Misread { is_text: &'static str, is_bad: &'static str },
    /// The cast gives a wrong number. Uncast and compared with a cast constant, good text counts
    /// as its number and bad text as [`Nan`].
    ActsAsNan,
}

/// How a query raises an error of its own.
#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    /// By evaluating this with a message.
    Value(&'static str),
    /// By calling this function with a test that is true, and a constant message.
    Test(&'static str),
}

/// How a query computes a value once, uses it later, and leaves it out of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Staging {
    /// A chain of CTEs, and at the end `*` with this keyword.
    Ctes { exclude: &'static str },
    /// Such a chain without the table's columns, joined to each row.
    LateralCtes,
    /// A subquery for each stage, joined to each row by these words.
    Lateral { join: &'static str },
    /// A generator of one row.
    LateralView,
    /// A JSON array joined to each row. It carries only numbers.
    JsonTable,
    /// The same through `json_each`.
    JsonEach,
}

/// What the engine refuses under any setting.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub stages: usize,
    pub columns: usize,
    pub leaves_per_case: usize,
    pub bytes: usize,
}

impl Limits {
    pub const NONE: Self = Self {
        stages: usize::MAX,
        columns: usize::MAX,
        leaves_per_case: usize::MAX,
        bytes: usize::MAX,
    };
}

/// Puts `operand` in `pattern`.
pub(super) fn fill(pattern: &str, operand: &str) -> String {
    pattern.replace("{}", operand)
}
