//! Parses `"path", key = value, …`.

use serde_json::{Map, Value, json};
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Lit, LitStr, Token, bracketed, token};
use treecast_codegen::Options;

pub struct Arguments {
    pub path: LitStr,
    pub options: Options,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if !input.peek(LitStr) {
            return Err(
                input.error("expected the model's path as a string, such as \"model.json\"")
            );
        }
        let path = input.parse()?;
        let mut given = Map::new();
        let mut options = Options::default();
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if input.is_empty() {
                break;
            }
            let key: Ident = input.parse()?;
            input.parse::<Token![=]>()?;
            let at_key = |cause: String| syn::Error::new(key.span(), cause);
            if given.insert(key.to_string(), value(input)?).is_some() {
                return Err(at_key(format!("`{key}` is given twice")));
            }
            // Read again after each option, so that a fault is reported at its own.
            options = serde_json::from_value(json!(given))
                .map_err(|cause| at_key(format!("bad option `{key}`: {cause}")))?;
        }
        Ok(Self { path, options })
    }
}

/// A word may go without quotes, as in `input_type = f32`. A repeated option is a list.
fn value(input: ParseStream<'_>) -> syn::Result<Value> {
    if input.peek(token::Bracket) {
        let items;
        bracketed!(items in input);
        return Ok(items.parse_terminated(value, Token![,])?.into_iter().collect());
    }
    if let Some(word) = input.parse::<Option<Ident>>()? {
        return Ok(word.to_string().into());
    }
    match input.parse()? {
        Lit::Str(text) => Ok(text.value().into()),
        Lit::Bool(flag) => Ok(flag.value.into()),
        Lit::Int(number) => Ok(number.base10_parse::<i64>()?.into()),
        Lit::Float(number) => Ok(number.base10_parse::<f64>()?.into()),
        other => {
            Err(syn::Error::new(other.span(), "expected a word, a string, a number or a list"))
        }
    }
}
