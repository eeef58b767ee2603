//! Where generated code runs: with `Self` and the generic parameters standing for concrete types.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, GenericArgument, GenericParam, Generics, Result, Type};

/// A place where `Self` and the block's generics mean what they do in the block.
pub(super) struct Scope {
    pub aliases: TokenStream,
    pub ty: Type,
}

impl Scope {
    /// Statements that run `body` there, and end in the test that it gives.
    pub(super) fn running(&self, body: &TokenStream) -> TokenStream {
        let Self { aliases, ty } = self;
        quote! {
            #aliases
            trait __Scope { fn __run() -> ::autotest::__support::Test; }
            impl __Scope for #ty { fn __run() -> ::autotest::__support::Test { #body } }
            <#ty as __Scope>::__run()
        }
    }
}

/// An alias for each type and const parameter, and their names. `attribute` is where the user must give them.
pub(super) fn aliases(
    generics: &Generics,
    given: &[(Ident, GenericArgument)],
    attribute: Option<&str>,
) -> Result<(TokenStream, Vec<Ident>)> {
    let (mut aliases, mut names) = (TokenStream::new(), Vec::new());
    for parameter in &generics.params {
        let (name, example) = match parameter {
            GenericParam::Type(parameter) => (&parameter.ident, "i32"),
            GenericParam::Const(parameter) => (&parameter.ident, "4"),
            GenericParam::Lifetime(_) => continue,
        };
        match (given.iter().find(|given| given.0 == *name), parameter, attribute) {
            (Some((_, value)), GenericParam::Const(syn::ConstParam { ty, .. }), _) => {
                aliases.extend(quote!(const #name: #ty = #value;))
            }
            (Some((_, value)), ..) => aliases.extend(quote!(type #name = #value;)),
            (None, _, Some(attribute)) => {
                return Err(Error::new(
                    name.span(),
                    format!("say what `{name}` is in the tests, as in `#[{attribute}({name} = {example})]`"),
                ));
            }
            (None, ..) => continue,
        }
        names.push(name.clone());
    }
    match given.iter().find(|given| !names.contains(&given.0)) {
        Some((name, _)) => Err(Error::new(name.span(), format!("there is no generic parameter `{name}` here"))),
        None => Ok((aliases, names)),
    }
}
