//! The code of each kind of point.
//!
//! It has the spans of the user's own tokens, so errors, warnings and panics are located as they were.

use super::tokens::{contains, ends, is_word, split_attributes};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Ident, Stmt, Token};

/// Writes the points of one function.
pub(super) struct Sites {
    function: String,
    is_in_macro: bool,
}

impl Sites {
    pub(super) fn of(function: &Ident) -> Self {
        Self { function: function.unraw().to_string(), is_in_macro: false }
    }

    pub(super) fn inside_a_macro(&self) -> Self {
        Self { function: self.function.clone(), is_in_macro: true }
    }

    /// A `&'static Site` for the line of the span.
    pub(super) fn site(&self, span: Span) -> TokenStream {
        let Self { function, is_in_macro } = self;
        quote_spanned! {span=>
            &::autotest::__support::Site {
                function: #function, file: ::autotest::__support::std::file!(), line: ::autotest::__support::std::line!(), is_in_macro: #is_in_macro
            }
        }
    }

    /// A point that has the span of the code, so that where the code is unreachable, the warning is still about it.
    pub(super) fn point_before(&self, code: &TokenStream, attributes: &TokenStream) -> Stmt {
        let (first, last) = ends(code);
        let point = self.point(first);
        Stmt::Expr(Expr::Verbatim(quote!(#attributes #point)), Some(Token![;](last)))
    }

    /// A point after a statement that ends in a call, which may be one that never returns.
    pub(super) fn point_after(&self, call: Span, attributes: &TokenStream) -> Stmt {
        let point = self.point(call);
        Stmt::Expr(Expr::Verbatim(quote!(#attributes #[allow(unreachable_code)] #point)), Some(Token![;](call)))
    }

    /// Puts a point before a call without a block, which would end the life of its temporaries.
    pub(super) fn precede(&self, call: &mut Expr) {
        let (first, last) = ends(&call.to_token_stream());
        let point = self.point(first);
        let (pair, second) = (quote_spanned!(first=> (#point, #call)), quote_spanned!(last=> .1));
        *call = Expr::Verbatim(quote!(#pair #second));
    }

    /// Puts a point after the expression's value is there.
    pub(super) fn pass(&self, value: &mut Expr, call: Span) {
        self.wrap("passing", value, call);
    }

    /// Lets the operand of an `.await` suspend.
    pub(super) fn suspend(&self, future: &mut Expr, keyword: Span) {
        self.wrap("suspending", future, keyword);
    }

    /// A statement that may suspend, and does nothing else.
    pub(super) fn pause(&self, span: Span) -> Stmt {
        let site = self.site(span);
        let pause = quote_spanned!(span=> ::autotest::__support::pause(#site).await);
        Stmt::Expr(Expr::Verbatim(pause), Some(Token![;](span)))
    }

    fn point(&self, span: Span) -> TokenStream {
        let site = self.site(span);
        quote_spanned!(span=> ::autotest::__support::point(#site))
    }

    fn wrap(&self, wrapper: &str, expression: &mut Expr, place: Span) {
        remove_parentheses(expression);
        let (attributes, operand) = split_attributes(expression);
        let ((first, last), site) = (ends(&operand), self.site(place));
        let (wrapper, arguments) = (Ident::new(wrapper, first), quote_spanned!(last=> (#site, #operand)));
        *expression =
            Expr::Verbatim(quote_spanned!(first=> #(#attributes)* ::autotest::__support::#wrapper #arguments));
    }
}

/// Where an expression becomes an argument or a tail, its parentheses would be warned of.
pub(super) fn remove_parentheses(expression: &mut Expr) {
    while let Expr::Paren(outer) = expression
        && outer.attrs.is_empty()
    {
        *expression = std::mem::replace(&mut outer.expr, Expr::PLACEHOLDER);
    }
}

/// Whether the body has been rewritten already.
pub(crate) fn has_points(body: &impl ToTokens) -> bool {
    contains(
        body,
        |tokens: &[TokenTree]| matches!(tokens, [module, _, _, function, ..] if is_word(module, "__support") && is_word(function, "point")),
    )
}
