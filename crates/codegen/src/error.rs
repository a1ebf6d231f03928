//! Why a model was not compiled.

/// The model cannot be compiled as asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An option is missing, or wrong whatever the model holds.
    #[error("{0}")]
    Usage(String),
    /// No exact code exists for this model with these options. The message gives the way out.
    #[error("{0}")]
    Unsupported(String),
    /// The options make the model invalid, as a cut-off on an unknown class does.
    #[error(transparent)]
    Model(#[from] treecast_model::Error),
    /// The generated Rust does not parse, which is a fault in treecast.
    #[error("the generated Rust does not parse: {0}")]
    Syntax(String),
    /// A template could not be rendered, which is a fault in treecast.
    #[error("cannot render a template: {0}")]
    Template(#[from] askama::Error),
}
