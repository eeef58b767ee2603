//! Takes our attributes off an item, also from inside `cfg_attr`.

use super::law::{Kind, Law};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitStr, Meta, Path, Result, Token, parse_quote};

/// One of our attributes, with the `cfg_attr` conditions that it stood under.
pub(crate) struct Helper {
    pub name: String,
    pub meta: Meta,
    pub conditions: Vec<TokenStream>,
}

impl Helper {
    pub(crate) fn span(&self) -> Span {
        self.meta.path().span()
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new_spanned(self.meta.path(), message)
    }

    pub(crate) fn arguments(&self) -> Result<TokenStream> {
        match &self.meta {
            Meta::Path(_) => Ok(TokenStream::new()),
            Meta::List(list) => Ok(list.tokens.clone()),
            Meta::NameValue(_) => Err(self.error(format!("write this with parentheses: `#[{}(…)]`", self.name))),
        }
    }

    /// The condition of a `requires`, and where `waits` stands after it.
    pub(crate) fn precondition(&self) -> Result<(Expr, Option<Span>)> {
        let with_waits = |input: ParseStream<'_>| {
            let (condition, _, word): (Expr, Token![,], Ident) = (input.parse()?, input.parse()?, input.parse()?);
            input.parse::<Option<Token![,]>>()?;
            Ok((condition, word))
        };
        match with_waits.parse2(self.arguments()?) {
            Ok((condition, word)) if word == "waits" => Ok((condition, Some(word.span()))),
            Ok((_, word)) => Err(Error::new(word.span(), "only `waits` may follow the condition. Join two with `&&`")),
            Err(_) => Ok((self.expression("|s| amount <= s.balance")?, None)),
        }
    }

    /// The one expression in its parentheses.
    pub(crate) fn expression(&self, example: &str) -> Result<Expr> {
        let error = |_| {
            Error::new_spanned(
                &self.meta,
                format!("`#[{0}]` takes one expression, as in `#[{0}({example})]`", self.name),
            )
        };
        syn::parse2(self.arguments()?).map_err(error)
    }

    fn token(&self) -> Result<LitStr> {
        match &self.meta {
            Meta::NameValue(pair) => match &pair.value {
                Expr::Lit(ExprLit { lit: Lit::Str(token), .. }) => Some(token.clone()),
                _ => None,
            },
            _ => syn::parse2(self.arguments()?).ok(),
        }
        .ok_or_else(|| Error::new_spanned(&self.meta, "paste the token as the report shows it: `#[replay = \"…\"]`"))
    }
}

pub(super) fn is_our_name(name: &str) -> bool {
    Kind::named(name).is_some() || ["autotest", "requires", "replay", "with"].contains(&name)
}

/// `root` is the path of a renamed dependency.
fn our_name(meta: &Meta, root: Option<&Path>) -> Option<String> {
    let segments = &meta.path().segments;
    let (name, root) = (segments.last()?.ident.to_string(), root.and_then(|root| root.segments.last()));
    let is_renamed = root.is_some_and(|root| segments.iter().rev().skip(1).any(|it| it.ident == root.ident));
    (is_our_name(&name) && (segments.len() == 1 || segments[0].ident == "autotest" || is_renamed)).then_some(name)
}

/// The condition of a `cfg_attr`, and the attributes under it.
fn conditional(meta: &Meta) -> Option<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let list = meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let mut tokens = list.tokens.clone().into_iter();
    let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    let condition = tokens.by_ref().take_while(|token| !is_comma(token)).collect();
    Some((condition, Punctuated::parse_terminated.parse2(tokens.collect()).ok()?))
}

/// Gives back what is not ours of `meta`.
fn sift(meta: &Meta, root: Option<&Path>, conditions: &[TokenStream], helpers: &mut Vec<Helper>) -> Option<Meta> {
    if let Some(name) = our_name(meta, root) {
        helpers.push(Helper { name, meta: meta.clone(), conditions: conditions.to_vec() });
        return None;
    }
    let Some((condition, inner)) = conditional(meta) else { return Some(meta.clone()) };
    let found = helpers.len();
    let conditions = [conditions, std::slice::from_ref(&condition)].concat();
    let kept: Vec<Meta> = inner.iter().filter_map(|meta| sift(meta, root, &conditions, helpers)).collect();
    if helpers.len() == found {
        Some(meta.clone())
    } else {
        (!kept.is_empty()).then(|| parse_quote!(cfg_attr(#condition, #(#kept),*)))
    }
}

pub(crate) fn take(attributes: &mut Vec<Attribute>, root: Option<&Path>) -> Vec<Helper> {
    let mut helpers = Vec::new();
    attributes.retain_mut(|attribute| {
        sift(&attribute.meta, root, &[], &mut helpers).map(|kept| attribute.meta = kept).is_some()
    });
    helpers
}

/// The `#[cfg]` attributes, which whatever mentions the item must carry too.
pub(crate) fn cfgs(attributes: &[Attribute]) -> TokenStream {
    let conditions = attributes.iter().filter_map(|attribute| condition(&attribute.meta));
    quote!(#(#[cfg(#conditions)])*)
}

/// When an item with this attribute is compiled, if not always.
fn condition(meta: &Meta) -> Option<TokenStream> {
    if meta.path().is_ident("cfg") {
        let condition = &meta.require_list().ok()?.tokens;
        return Some(quote!(all(#condition)));
    }
    let (applies, inner) = conditional(meta)?;
    let conditions: Vec<_> = inner.iter().filter_map(condition).collect();
    (!conditions.is_empty()).then(|| quote!(any(not(#applies), all(#(#conditions),*))))
}

/// The laws of one item, and the tokens pasted among them, each with the position of the law that it stands below.
#[derive(Default)]
pub(crate) struct Laws {
    pub laws: Vec<Law>,
    pub replays: Vec<(LitStr, usize)>,
}

impl Laws {
    pub(crate) fn of(helpers: &[Helper]) -> Result<Self> {
        Self::among(&Vec::from_iter(helpers))
    }

    /// On a method, `#[mirrors(…)]` is no law but a part of its block's.
    pub(crate) fn of_method(helpers: &[Helper]) -> Result<Self> {
        if let Some(lawful) = helpers.iter().find(|helper| helper.name == "lawful") {
            return Err(lawful.error("`#[lawful]` is about all the values of a type: move it onto the block"));
        }
        Self::among(&Vec::from_iter(helpers.iter().filter(|helper| helper.name != "mirrors")))
    }

    fn among(helpers: &[&Helper]) -> Result<Self> {
        let mut found = Self::default();
        for helper in helpers {
            match Kind::named(&helper.name) {
                Some(kind) => found.laws.push(Law::parse(kind, helper)?),
                None if helper.name == "replay" => {
                    found.replays.push((helper.token()?, found.laws.len().saturating_sub(1)))
                }
                None if helper.name == "with" => {
                    return Err(helper.error("`#[with]` belongs on a parameter or a derived field"));
                }
                None => {}
            }
        }
        match helpers.iter().find(|helper| helper.name == "replay").filter(|_| found.laws.is_empty()) {
            Some(replay) => {
                Err(replay
                    .error("there is no law here to replay: paste the token directly below the law that printed it"))
            }
            None => Ok(found),
        }
    }
}
