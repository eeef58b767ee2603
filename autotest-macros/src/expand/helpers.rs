//! The constants of the functions that the code under test calls, and of those that they call.
//!
//! This is a macro of its own, inside the test's code, so that a production build reads no files.

use super::constants::Harvest;
use super::sources::Sources;
use crate::parse::lexer::apart_from_the_compiler;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::path::Path;
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token};

/// The nearest helpers come first, and those beyond so many would only drown them.
const MOST_HELPERS: usize = 48;

/// Takes `__constants, "mention", …`, and gives the statements that add what those lead to.
pub(crate) fn helper_constants(input: syn::parse::ParseStream<'_>) -> syn::Result<TokenStream> {
    let (constants, _): (Ident, Token![,]) = (input.parse()?, input.parse()?);
    let mentions = Punctuated::<LitStr, Token![,]>::parse_terminated(input)?;
    let Some(file) = Span::call_site().unwrap().local_file() else { return Ok(quote!()) };
    let mentions = mentions.iter().map(LitStr::value).collect();
    let offers = apart_from_the_compiler(|| offers(&file, mentions));
    Ok(if offers.is_empty() { offers } else { quote!({ let __constants = #constants.with_helpers(); #offers }) })
}

fn offers(file: &Path, mentions: Vec<String>) -> TokenStream {
    let sources = Sources::around(file);
    let mut harvest = Harvest::in_helpers(&sources, mentions);
    let (mut next, mut helpers) = (0, 0);
    while let Some(mention) = harvest.mentions.get(next).filter(|_| helpers < MOST_HELPERS).cloned() {
        for helper in sources.find(&mention) {
            harvest.helper(&helper);
            helpers += 1;
        }
        next += 1;
    }
    if harvest.is_empty() { TokenStream::new() } else { harvest.own_offers() }
}
