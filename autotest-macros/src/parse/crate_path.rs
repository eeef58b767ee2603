//! The `crate = path` option, for a dependency that the user has renamed.

use super::attributes::is_our_name;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Meta, Path, Result, Token};

pub(super) fn value(input: ParseStream<'_>) -> Result<Path> {
    Path::parse_mod_style(input)
        .map_err(|error| Error::new(error.span(), "give the dependency's name without quotes, as in `crate = laws`"))
}

/// The path that one of an item's attributes gives. A malformed one is reported when that attribute is parsed.
pub(crate) fn of_item(item: TokenStream) -> Option<Path> {
    let is_attribute = |token: &TokenTree| match token {
        TokenTree::Punct(mark) => mark.as_char() == '#',
        TokenTree::Group(group) => group.delimiter() == Delimiter::Bracket,
        _ => false,
    };
    let attributes = Attribute::parse_outer.parse2(item.into_iter().take_while(is_attribute).collect()).ok()?;
    attributes.iter().find_map(|attribute| given_in(&attribute.meta))
}

fn given_in(meta: &Meta) -> Option<Path> {
    let list = meta.require_list().ok()?;
    let find = |input: ParseStream<'_>| {
        let mut path = None;
        while !input.is_empty() {
            let is_option = input.peek(Token![crate]) && input.peek2(Token![=]);
            input.parse::<TokenTree>()?;
            if is_option {
                input.parse::<Token![=]>()?;
                path = Some(value(input)?);
            }
        }
        Ok(path)
    };
    find.parse2(list.tokens.clone())
        .ok()?
        .filter(|_| list.path.segments.last().is_some_and(|last| is_our_name(&last.ident.to_string())))
}

/// The same of a type that derives `Generate`, where it stands alone in an `#[autotest(…)]`.
pub(crate) fn of_derive(attributes: &[Attribute]) -> Result<Option<Path>> {
    let Some(attribute) = attributes.iter().find(|attribute| attribute.path().is_ident("autotest")) else {
        return Ok(None);
    };
    let message = "on a type, `#[autotest]` takes only `crate = path`. Laws and settings go on its `impl` block";
    let parse = |input: ParseStream<'_>| {
        input.parse::<Token![crate]>()?;
        input.parse::<Token![=]>()?;
        let path = value(input)?;
        input.parse::<Option<Token![,]>>().map(|_| Some(path))
    };
    attribute.parse_args_with(parse).map_err(|_| Error::new_spanned(&attribute.meta, message))
}
