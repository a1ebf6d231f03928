//! Why a file could not be compared with its model.

/// Verification could not be carried out. A mismatch is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file lacks the opening lines that say how it was made.
    #[error("its first lines do not say how treecast generated it; compile the model again")]
    NoStamp,
    /// The file was made from another model.
    #[error(
        "it is stale: it was generated from model {file}, and this model is {model}; \
         compile the model again"
    )]
    #[expect(missing_docs, reason = "the two fingerprints")]
    Stale { file: String, model: String },
    /// The file's options do not suit the model.
    #[error(transparent)]
    Codegen(#[from] treecast_codegen::Error),
    /// No answer of the model fills this many columns of saved predictions.
    #[error(
        "--expect names {given} columns, and the model has {classes} classes; name one column, \
         or one for each class"
    )]
    #[expect(missing_docs, reason = "named by the message")]
    Columns { given: usize, classes: usize },
    /// A compiler or other tool is not there.
    #[error("cannot start `{program}`: {cause}")]
    #[expect(missing_docs, reason = "named by the message")]
    Start { program: String, cause: std::io::Error },
    /// A compiler, or the program that it built, failed.
    #[error("`{program}` failed with {status}\n{output}")]
    #[expect(missing_docs, reason = "named by the message")]
    Failed { program: String, status: std::process::ExitStatus, output: String },
    /// The program that was built did not answer for every row.
    #[error("the program that runs the file gave {0} results, which is not one for each call")]
    Results(usize),
    /// The SQL was edited, so that the rows cannot be put in place of its table.
    #[error("the query does not read the table that its first lines name; compile the model again")]
    NoTable,
    /// A SQL client did not print a verdict on every row.
    #[error("`{program}` did not run the whole script\n{output}")]
    #[expect(missing_docs, reason = "named by the message")]
    Unanswered { program: String, output: String },
    /// A scratch file could not be used.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
