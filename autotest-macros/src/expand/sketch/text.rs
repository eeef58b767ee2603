//! The user's tokens as text that means the same outside their block.

use crate::parse::tokens;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

/// How expansions name the standard library, and how people do.
const STANDARD: [(&str, &str); 6] = [
    ("::autotest::__support::std::string::", ""),
    ("::autotest::__support::std::vec::Vec", "Vec"),
    ("::autotest::__support::std::boxed::", ""),
    ("::autotest::__support::std", "std"),
    ("::core::option::", ""),
    ("::core::", "std::"),
];

/// What the names around some code stand for.
#[derive(Default)]
pub(in crate::expand) struct Context {
    /// `Self` and the generic parameters.
    names: Vec<(Ident, TokenStream)>,
    /// The functions of the block, each with whether it is async.
    pub functions: Vec<(Ident, bool)>,
}

/// With `::<`, a type can also stand in an expression or a pattern.
pub(super) fn with_turbofish(ty: &Type) -> TokenStream {
    let mut ty = ty.clone();
    if let Type::Path(path) = &mut ty {
        for segment in &mut path.path.segments {
            if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                arguments.colon2_token.get_or_insert_default();
            }
        }
    }
    ty.into_token_stream()
}

/// The tokens in the place of another, from which their spacing is taken.
fn at(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), at(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(moved).collect()
}

pub(super) fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

/// Whether the name at this position is that of a field or a method, or a later part of a path.
pub(super) fn is_member(tokens: &[TokenTree], position: usize) -> bool {
    let before = |back: usize, wanted| is_punct(position.checked_sub(back).map(|at| &tokens[at]), wanted);
    (before(1, '.') && !before(2, '.')) || (before(1, ':') && before(2, ':'))
}

impl Context {
    pub(in crate::expand) fn new(own: Option<&Type>, generics: &[(Ident, GenericArgument)]) -> Self {
        let value = |argument: &GenericArgument| match argument {
            GenericArgument::Type(ty) => with_turbofish(ty),
            other => other.to_token_stream(),
        };
        let names = generics.iter().map(|(name, argument)| (name.clone(), value(argument))).collect();
        let mut context = Self { names, functions: Vec::new() };
        let own = own.and_then(|own| context.resolved(with_turbofish(own)));
        context.names.extend(own.map(|own| (Ident::new("Self", Span::call_site()), own)));
        context
    }

    fn resolved(&self, tokens: TokenStream) -> Option<TokenStream> {
        let (tokens, mut resolved) = (Vec::from_iter(tokens), TokenStream::new());
        for (position, token) in tokens.iter().enumerate() {
            resolved.extend(match token {
                TokenTree::Group(group) => {
                    // A fragment of a `macro_rules` binds more tightly than its text.
                    let is_loose = group.delimiter() == Delimiter::None && syn::parse2::<Type>(group.stream()).is_err();
                    (!is_loose || group.stream().into_iter().count() == 1).then_some(())?;
                    let mut inner = Group::new(group.delimiter(), self.resolved(group.stream())?);
                    inner.set_span(group.span());
                    inner.into_token_stream()
                }
                TokenTree::Ident(name) if name == "$crate" => return None,
                TokenTree::Ident(name) if !is_member(&tokens, position) => {
                    let value = self.names.iter().find(|known| known.0 == *name).map(|known| known.1.clone());
                    let goes_on = is_punct(tokens.get(position + 1), ':') && is_punct(tokens.get(position + 2), ':');
                    match value {
                        Some(ty) if goes_on && syn::parse2::<syn::Path>(ty.clone()).is_err() => {
                            at(quote!(<#ty>), name.span())
                        }
                        Some(value) => at(value, name.span()),
                        None if name == "Self" => return None,
                        None => name.to_token_stream(),
                    }
                }
                other => other.to_token_stream(),
            });
        }
        Some(resolved)
    }

    /// An expression, a pattern or an item. One that needs autotest has no text.
    pub(super) fn code(&self, code: &dyn ToTokens) -> Option<String> {
        let needs_autotest = |(name, is_member): &(Ident, bool)| !is_member && (name == "autotest" || name == "assume");
        (!tokens::identifiers(code).iter().any(needs_autotest)).then_some(())?;
        Some(tokens::text(&self.resolved(code.to_token_stream())?))
    }

    /// A type or a path, with no more spaces than it needs.
    pub(super) fn path(&self, ty: &dyn ToTokens) -> Option<String> {
        let is_word = |char: char| char.is_alphanumeric() || char == '_';
        let mut text = String::new();
        for piece in self.resolved(ty.to_token_stream())?.to_string().split_whitespace() {
            text.extend((text.ends_with(is_word) && piece.starts_with(is_word)).then_some(' '));
            text.push_str(piece);
        }
        let text = STANDARD.iter().fold(text, |text, (long, short)| text.replace(long, short));
        // What is left of an expansion's own names cannot be written elsewhere, and a literal may have lost a space.
        Some(text).filter(|text| !text.contains("__") && !text.contains('"'))
    }

    /// The type under test, or nothing for a free function.
    pub(super) fn owner(&self) -> Option<String> {
        self.names.iter().find(|known| known.0 == "Self").map_or(Some(String::new()), |own| self.path(&own.1))
    }
}
