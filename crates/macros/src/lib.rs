//! Compiles a model file into the crate that is being built.

mod arguments;

use std::fmt::Display;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::quote;
use treecast_codegen::{Language, generate};

use arguments::Arguments;

/// Expands to the items that `treecast compile MODEL -o FILE.rs` writes.
///
/// The path is relative to the crate's `Cargo.toml`, and the crate rebuilds when the file changes.
/// The file may be treecast's, XGBoost's, LightGBM's or ONNX. The options of `compile` follow as
/// `key = value`.
///
/// ```
/// mod loan {
///     treecast_macros::include_tree!("tests/fixtures/loan.json", input_type = f32);
/// }
///
/// let applicant = loan::Features { employed: Some(true), income: 52_000.0, credit_score: 610.0 };
/// assert_eq!(loan::predict(&applicant).name(), "approve");
/// ```
#[proc_macro]
pub fn include_tree(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(Arguments { path, options }: Arguments) -> syn::Result<TokenStream> {
    let at_path =
        |cause: &dyn Display| syn::Error::new(path.span(), format!("{}: {cause}", path.value()));
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let file = std::path::absolute(root.join(path.value())).map_err(|error| at_path(&error))?;
    let bytes = std::fs::read(&file).map_err(|error| {
        at_path(&format_args!("{}; the path is relative to this crate's Cargo.toml", error.kind()))
    })?;
    let model = treecast_import::load(&bytes).map_err(|error| at_path(&error))?.model;
    let source = generate(&model, Language::Rust, &options).map_err(|error| at_path(&error))?;
    let items: TokenStream = source.text.parse()?;
    let file = file.to_string_lossy();
    Ok(quote! {
        // Tells the compiler to watch the file. The bytes are not kept.
        const _: &[u8] = ::core::include_bytes!(#file);
        #items
    })
}
