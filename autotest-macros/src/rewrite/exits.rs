//! Turns a function's body into an expression, so that code can run after it.
//!
//! A closure or an async block would do that too, but would change what is borrowed across an `.await`, when the
//! arguments are dropped, and whom `#[track_caller]` names.

use super::tokens::{ends_with, is_punct, is_word, mentions, regrouped};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprBreak, Item, Lifetime, Macro, Token};

/// The body as a labelled block, which each `return` leaves. A `?` still leaves the function, with its error.
pub(super) fn as_expression(mut body: Block) -> TokenStream {
    let mut returns = Returns { label: Lifetime::new("'__body", Span::mixed_site()), is_used: false };
    returns.visit_block_mut(&mut body);
    let label = &returns.label;
    if returns.is_used { quote!(#label: #body) } else { body.to_token_stream() }
}

struct Returns {
    label: Lifetime,
    is_used: bool,
}

impl VisitMut for Returns {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if matches!(expression, Expr::Async(_) | Expr::Closure(_) | Expr::Const(_)) {
            return;
        }
        visit_mut::visit_expr_mut(self, expression);
        if let Expr::Return(exit) = expression {
            self.is_used = true;
            *expression = Expr::Break(ExprBreak {
                attrs: std::mem::take(&mut exit.attrs),
                break_token: Token![break](exit.return_token.span),
                label: Some(self.label.clone()),
                expr: exit.expr.take(),
            });
        }
    }

    /// Any other macro might put its input into a closure, where a `return` means something else.
    fn visit_macro_mut(&mut self, invocation: &mut Macro) {
        if ["select", "select_biased"].iter().any(|name| ends_with(&invocation.path, &[name])) {
            invocation.tokens = self.among_tokens(std::mem::take(&mut invocation.tokens));
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

impl Returns {
    /// Skips from whatever may start a closure, an async block or a function, to the end of its statement or branch.
    fn among_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let (mut replaced, mut is_nested) = (TokenStream::new(), false);
        for token in tokens {
            is_nested |= is_punct(&token, '|') || is_word(&token, "async") || is_word(&token, "fn");
            is_nested &= !is_punct(&token, ';') && !is_punct(&token, ',');
            match &token {
                TokenTree::Group(group) if !is_nested && mentions(group, "return") => {
                    replaced.extend([regrouped(group, self.among_tokens(group.stream()))]);
                }
                _ if !is_nested && is_word(&token, "return") => {
                    self.is_used = true;
                    let (keyword, label) = (Token![break](token.span()), &self.label);
                    replaced.extend(quote!(#keyword #label));
                }
                _ => replaced.extend([token]),
            }
        }
        replaced
    }
}
