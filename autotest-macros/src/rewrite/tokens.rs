//! Small questions about the tokens of a piece of syntax.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Path};

/// The attributes that a statement or an expression starts with, and the rest of it.
pub(super) fn split_attributes(syntax: &impl ToTokens) -> (Vec<Attribute>, TokenStream) {
    let tokens = syntax.to_token_stream();
    if !tokens.clone().into_iter().next().is_some_and(|first| is_punct(&first, '#')) {
        return (Vec::new(), tokens);
    }
    let split = |input: ParseStream<'_>| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    split.parse2(tokens.clone()).unwrap_or((Vec::new(), tokens))
}

/// The spans of the first and the last token. Code that starts and ends with them has the span of the whole.
pub(super) fn ends(tokens: &TokenStream) -> (Span, Span) {
    let mut spans = tokens.clone().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// Whether, at any depth, a run of tokens starts as the test asks.
pub(super) fn contains(syntax: &impl ToTokens, starts: fn(&[TokenTree]) -> bool) -> bool {
    let tokens = Vec::from_iter(syntax.to_token_stream());
    (0..tokens.len()).any(|at| {
        starts(&tokens[at..]) || matches!(&tokens[at], TokenTree::Group(group) if contains(&group.stream(), starts))
    })
}

/// Whether the identifier stands anywhere in the syntax.
pub(super) fn mentions(syntax: &impl ToTokens, name: &str) -> bool {
    syntax.to_token_stream().into_iter().any(|token| match &token {
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => is_word(&token, name),
    })
}

/// Whether the code uses a variable of this name, and not just a field or a module. A format string may use one too.
pub(super) fn uses_variable(code: &impl ToTokens, name: &str) -> bool {
    let tokens = Vec::from_iter(code.to_token_stream());
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => uses_variable(&group.stream(), name),
        TokenTree::Literal(text) => ['}', ':'].iter().any(|end| text.to_string().contains(&format!("{{{name}{end}"))),
        _ => {
            let is_member = match &tokens[..at] {
                [.., first, second] if is_punct(first, ':') => is_punct(second, ':'),
                [.., first, second] => !is_punct(first, '.') && is_punct(second, '.'),
                _ => false,
            };
            is_word(token, name) && !is_member && !tokens.get(at + 1).is_some_and(|next| is_punct(next, ':'))
        }
    })
}

pub(super) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(super) fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Whether the path's last segments have these names.
pub(super) fn ends_with(path: &Path, names: &[&str]) -> bool {
    let mut segments = path.segments.iter().rev();
    names.iter().rev().all(|name| segments.next().is_some_and(|segment| segment.ident == name))
}

/// The same delimiters, in the same place, around other tokens.
pub(super) fn regrouped(group: &proc_macro2::Group, stream: TokenStream) -> TokenTree {
    let mut changed = proc_macro2::Group::new(group.delimiter(), stream);
    changed.set_span(group.span());
    changed.into()
}
