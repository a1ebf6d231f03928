//! A generated file, matched with its model.

use std::borrow::Cow;

use treecast_codegen::{Accuracy, Inputs, Language, Options, Stamp};
use treecast_model::{Model, Precision};

use crate::Error;

/// A generated file to check.
#[derive(Clone, Debug)]
pub struct Subject<'a> {
    /// The model whose answers the file must give, with any cut-off from its options.
    pub model: Cow<'a, Model>,
    /// The file's language.
    pub language: Language,
    /// The options that the file says it was made with.
    pub options: Options,
    /// What the slots of its flat rows hold.
    pub inputs: Inputs,
    /// The bounds that its options promise, if they narrow the model's arithmetic.
    pub accuracy: Option<Accuracy>,
    /// The file's text.
    pub text: String,
}

impl<'a> Subject<'a> {
    /// Reads the file's stamp, and refuses a file that was made from another model.
    pub fn new(model: &'a Model, language: Language, text: String) -> Result<Self, Error> {
        let Stamp { fingerprint: file, options, .. } = Stamp::read(&text).ok_or(Error::NoStamp)?;
        let fingerprint = model.fingerprint();
        if file != fingerprint {
            return Err(Error::Stale { file, model: fingerprint });
        }
        let model = options.apply(model)?;
        let (inputs, accuracy) = (Inputs::new(&model, &options)?, Accuracy::of(&model, &options)?);
        Ok(Self { model, language, options, inputs, accuracy, text })
    }

    /// The type to which the file's inputs are rounded.
    pub fn input(&self) -> Precision {
        self.options.input_type.precision()
    }
}
